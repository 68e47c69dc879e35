"""cmake/setup, on a make-believe machine whose apt-get and sudo only record how they were called."""

import shutil

from harness import ROOT, ToolTest


class Setup(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("calls", "")
        for name in "cmake", "ninja", "flex", "python3", "cc", "mpicc", "mpirun":
            self.program(name, "")
        self.program("id", "echo 1000")
        self.program("sudo", 'echo -n "sudo " >> calls; exec "$@"')
        self.program("apt-get", 'echo "apt-get $*" >> calls')
        (self.folder / "bin/env").symlink_to(shutil.which("env"))

    def program(self, name, script):
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def set_up(self, status=0, **variables):
        env = {"PATH": str(self.folder / "bin")} | variables
        return self.tool(ROOT / "cmake/setup", "build", status=status, env=env).said

    def test_a_complete_machine_is_left_alone(self):
        self.program("bison", "")
        self.assertEqual(self.set_up() + self.read("calls"), "")

    def test_just_what_is_missing_is_named_and_installed_through_sudo(self):
        self.assertIn("missing: bison\n", self.set_up())
        self.assertRegex(self.read("calls"), r"^sudo apt-get update.*\nsudo apt-get install( -\S+)+ bison\n$")

    def test_root_needs_no_sudo(self):
        self.program("id", "echo 0")
        self.set_up()
        self.assertRegex(self.read("calls"), "^apt-get update")

    def test_a_variable_turns_installing_off(self):
        self.assertIn("try again: bison", self.set_up(status=1, APT="no"))
        self.assertEqual(self.read("calls"), "")

    def test_without_apt_the_packages_are_named(self):
        (self.folder / "bin/apt-get").unlink()
        self.assertIn("try again: bison", self.set_up(status=1))

    def test_mpi_is_installed_but_not_required(self):
        self.program("bison", "")
        (self.folder / "bin/mpicc").unlink()
        self.assertIn("Going on without", self.set_up(APT="no"))
        self.set_up()
        self.assertIn("mpi-default-dev", self.read("calls"))
