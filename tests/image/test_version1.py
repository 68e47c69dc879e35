"""An image that the first release wrote still opens, and its machine code still means the same."""

from pathlib import Path

import harness

STORED = Path(__file__).resolve().parent / "version1" / "scale.image"


class Version1(harness.ToolTest):
    def values(self, image, symbol):
        return self.tool("miget", f"image={image}", f"symbol=scale.{symbol}").out.split()

    def test_it_holds_its_initializers_and_its_data(self):
        self.assertEqual(self.values(STORED, "x"), ["2", "4", "-6", "1"])
        self.assertEqual(self.values(STORED, "count"), ["10"])

    def test_it_disassembles_to_its_instructions(self):
        listing = self.tool("asm", "disassemble", f"image={STORED}").out
        for line in ["fmacs [T20] = [bias], [T10]", "add16 R2 = R2, R1", "loop16 R1 = again", "total is {}"]:
            self.assertIn(line, listing)

    def test_it_runs(self):
        log = self.tool("simfabric", f"elf={STORED}", "core=core", "strict").said
        self.assertIn("IDLE", log)
        self.assertEqual(self.values("core", "y"), ["2", "3", "-2", "1.5"])
        self.assertEqual(self.values("core", "total"), ["55"])
