"""The loops of bench/loops/ give their listings' results, in the cycles that docs/fast-loops.md prints."""

import re
import sys

from harness import BIN, ROOT, ToolTest


class Loops(ToolTest):
    def test_the_manual_has_the_table_that_the_tools_give(self):
        printed = self.tool(sys.executable, ROOT / "bench" / "loops" / "run", BIN).out
        page = (ROOT / "docs" / "fast-loops.md").read_text("utf-8")
        [table] = re.findall(r"^\| Loop \|.*\n(?:\|.*\n)+", page, re.M)
        self.maxDiff = None
        self.assertEqual(printed, table)
