"""The installed tree and the .deb: a copy of the tutorial runs from each, wherever the tree is moved."""

import shutil

from harness import BIN, ToolTest, plain_environment
from skips import need

LESSON = "copy/main-2-between-pes/07-tasks-and-dispatch"
PASSES = "PASS tutorial [ N=4 W=4 NVEC=1 ARCH=sdr ]\nPASS two [ N=4 W=4 NVEC=2 ARCH=sdr ]\n"


class Installed(ToolTest):
    def install(self):
        self.tool("cmake", "--install", BIN.parent, "--prefix", self.folder / "prefix")
        return self.folder / "prefix"

    def assert_lesson_passes(self, folder=LESSON, **variables):
        env = plain_environment() | {"PATH": "/usr/bin:/bin"} | variables
        self.assertEqual(self.tool("make", "-sC", folder, "clean", "check", "TEST=*", env=env).said, PASSES)

    def test_the_tree_has_the_tools_their_pages_and_nothing_built_by_a_lesson(self):
        prefix = self.install()
        for tool in "carbide paint asm simfabric miset miget mielf elfmi milink weight fcmp".split():
            self.assertTrue((prefix / "bin" / tool).exists(), tool)
            self.assertTrue((prefix / f"share/man/man1/{tool}.1").exists(), tool)
        self.assertTrue((prefix / "bin/simfabric-sdk").samefile(prefix / "bin/simfabric"))
        self.assertEqual(list(prefix.rglob("test-*")), [])

    def test_the_tutorial_runs_where_it_is_installed_and_as_a_copy(self):
        shutil.copytree(self.install() / "share/tutorial", self.folder / "copy")
        self.assert_lesson_passes()
        self.assert_lesson_passes(LESSON.replace("copy", "prefix/share/tutorial"))

    def test_a_moved_tree_is_found_by_path_or_by_flutemk(self):
        moved = self.install().rename(self.folder / "ailleurs é")
        shutil.copytree(moved / "share/tutorial", self.folder / "copy")
        self.assert_lesson_passes(PATH=f"{moved}/bin:/usr/bin:/bin")
        self.assert_lesson_passes(FLUTEMK=f"{moved}/share/build/flute.mk".replace(" ", "\\ "))

    def test_the_package_names_its_dependencies_and_runs_the_tutorial(self):
        need("dpkg-shlibdeps")
        self.tool("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("scheelite_*.deb")
        depends = self.tool("dpkg-deb", "--field", package, "Depends").out
        for name in "make", "python3", "libelf", "libjansson", "libutf8proc":
            self.assertIn(name, depends)
        self.tool("dpkg", "-x", package, "root")
        shutil.copytree(self.folder / "root/usr/share/tutorial", self.folder / "copy")
        self.assert_lesson_passes(PATH=f"{self.folder}/root/usr/bin:/usr/bin:/bin")
