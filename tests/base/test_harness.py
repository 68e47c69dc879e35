"""The case runner fails when it should. If it did not, no case would mean anything."""

import pages
from case import check_case
from harness import BIN, ToolTest

PROGRAM = "-- bench.paint --\ncode(tile() 'k)\n-- k.w --\nxp x;\nx <- 7;\n-- check --\n"


class Runner(ToolTest):
    def test_each_kind_of_line_can_fail(self):
        check_case(PROGRAM + "expect k.x xp 7\nrun miget image=bench.core symbol=x\nsays 7\n")
        for line in ["expect k.x xp 8", "build-fails", "run-fails", "build-says odd", "log odd",
                     "no-log IDLE", "cycles 0 0", "listing k fmach", "run false", "fails true",
                     "run true\nsays odd", "run echo odd\nnever-says odd", "says odd", "expct k.x xp 7", ""]:
            with self.subTest(line), self.assertRaises(AssertionError):
                check_case(PROGRAM + line + "\n", thorough=False)

    def check_with_wrapper(self, tool, script):
        """Run a good case with one tool spoiled: the script runs after it, and sees its terms."""
        self.write(f"bin/{tool}", f'#!/bin/sh\n"{BIN / tool}" "$@" || exit\n{script}\n').chmod(0o755)
        for path in BIN.iterdir():
            if path.name != tool:
                (self.folder / "bin" / path.name).symlink_to(path)
        check_case(PROGRAM + "expect k.x xp 7\n", self.folder / "bin")

    def test_engines_that_differ_are_caught(self):
        with self.assertRaisesRegex(AssertionError, "core files differ"):
            self.check_with_wrapper("simfabric", "echo >> reference.elf-core")

    def test_a_lossy_disassembly_is_caught(self):
        with self.assertRaisesRegex(AssertionError, "changes when disassembled"):
            self.check_with_wrapper("asm", "echo >> again.img")

    def test_a_page_s_examples_are_built_together_and_can_fail(self):
        page = ("```tungsten file=k.w\nxp param N;\nxp x[N];\n```\n```paint\ncode(tile() 'k [N:2])\n```\n"
                "```text\nnot code\n```\n```tungsten\nx <- 1;\n```\n")
        (_, good), (line, bad) = pages.examples(page)
        check_case(good)
        self.assertEqual(line, 11)
        with self.assertRaisesRegex(AssertionError, "not declared"):
            check_case(bad)
