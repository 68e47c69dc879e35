"""A test that lacks a program shows in CTest as skipped, or as failed where skips are not allowed."""

import re
import sys

from harness import ROOT, ToolTest

HEADING = "import sys, unittest, ranks, skips\nfrom pathlib import Path\nclass Cases(unittest.TestCase):\n"
PASSES = "    def test_passes(self): skips.need('no-such-program', 'sh')\n"
SKIPS = "    def test_skips(self): skips.need('no-such-program')\n"
# Each module, and what becomes of it.
MODULES = {
    "passes": (PASSES, "Passed"),
    "one_case_skips": (PASSES + SKIPS, "Skipped"),
    "class_skips": (PASSES + "    setUpClass = lambda: skips.need('no-such-program')\n", "Skipped"),
    "no_mpi": ("    def test_ranks(self): ranks.launcher(2, Path('empty/bin'))\n", "Skipped"),
    "skips_and_fails": (SKIPS + "    def test_fails(self): self.fail()\n", "Failed"),
    "has_no_case": ("    pass\n", "Failed"),
}
PROJECT = f"""cmake_minimum_required(VERSION 3.16)
project(probe NONE)
enable_testing()
set(PROJECT_SOURCE_DIR "{ROOT}")
set(SCHEELITE_PYTHON "{sys.executable}")
include("{ROOT}/tests/support/Tests.cmake")
scheelite_test(script COMMAND ${{SCHEELITE_PYTHON}} script.py)
"""


class Skips(ToolTest):
    def verdicts(self, *options):
        self.write("script.py", "import sys, skips\nsys.exit(skips.status_of(lambda: skips.need('no-such')))")
        for name, (cases, _) in MODULES.items():
            self.write(f"{name}.py", HEADING + cases)
        self.write("CMakeLists.txt",
                   PROJECT + "".join(f"scheelite_python_test({name}.py)\n" for name in MODULES))
        self.tool("cmake", "-S", ".", "-B", ".", *options)
        return dict(re.findall(r"Test +#\d+: \S*/(\w+) [.* ]*(\w+)", self.tool("ctest", status=None).out))

    def test_a_skip_shows_and_fails_only_where_none_is_allowed(self):
        wanted = {name: verdict for name, (_, verdict) in MODULES.items()} | {"script": "Skipped"}
        self.assertEqual(self.verdicts(), wanted)
        self.assertEqual(self.verdicts("-DSCHEELITE_ALLOW_SKIPS=OFF"),
                         {name: verdict.replace("Skipped", "Failed") for name, verdict in wanted.items()})
