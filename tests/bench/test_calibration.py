"""Every row that `make calibrate` prints is pinned: by the table in docs/accuracy.md, which it must equal."""

import re
import sys

from harness import BIN, ROOT, ToolTest


class Calibration(ToolTest):
    def test_the_manual_has_the_table_that_the_tools_give(self):
        printed = self.tool(sys.executable, ROOT / "bench" / "calibrate" / "run", BIN).out
        page = (ROOT / "docs" / "accuracy.md").read_text("utf-8")
        [table] = re.findall(r"^\| Measurement \|.*\n(?:\|.*\n)+", page, re.M)
        self.maxDiff = None
        self.assertEqual(printed, table)
