"""The benchmarks that count simulated cycles are pinned by their tables in the manual."""

import re
import sys

from harness import BIN, ROOT, ToolTest


class Tables(ToolTest):
    maxDiff = None

    def assert_page_has_table(self, benchmark, page, heading):
        printed = self.tool(sys.executable, ROOT / "bench" / benchmark / "run", BIN).out
        text = (ROOT / "docs" / page).read_text("utf-8")
        [table] = re.findall(rf"^\| {heading} \|.*\n(?:\|.*\n)+", text, re.M)
        self.assertEqual(printed, table)

    def test_the_manual_has_every_row_of_the_calibration(self):
        self.assert_page_has_table("calibrate", "accuracy.md", "Measurement")

    def test_the_loops_give_their_listings_results_in_the_cycles_of_the_manual(self):
        self.assert_page_has_table("loops", "fast-loops.md", "Loop")
