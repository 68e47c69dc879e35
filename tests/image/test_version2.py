"""A stored image of version 2 still opens and runs, and only an image that needs that version has it."""

from pathlib import Path

import harness
from versions import format_version

STORED = Path(__file__).resolve().parent / "version2" / "post.image"


class Version2(harness.ToolTest):
    def test_it_disassembles_to_its_extent_and_its_bank(self):
        listing = self.tool("asm", "disassemble", f"image={STORED}").out
        for line in ["width(1101) height(1) left(5) bottom(3)", "route color(7) messages;",
                     "patch x(1105) y(3)"]:
            self.assertIn(line, listing)

    def test_it_runs(self):
        self.tool("simfabric", f"elf={STORED}", "core=core", "strict")
        self.assertEqual([self.tool("miget", "image=core", f"symbol=take.{name}").out
                          for name in ("got", "x", "y")],
                         ["42\n", "1105\n", "3\n"])

    def test_an_image_has_the_oldest_version_that_can_hold_it(self):
        layouts = {"paint(rect(0 0 1024 1280) color() [L>R])": 1, "rect(0 0 1025 1)": 2,
                   "rect(0 0 1 1281)": 2,
                   "tile(1 0)": 2, "tile(0 1)": 2, "mp(tile() bank(0))": 2, "bank(0) tile()": 1}
        for layout, version in layouts.items():
            self.write("a.paint", layout)
            self.tool("paint", "source=a.paint", "image=a.img", "vendor")
            self.assertEqual(format_version(self.folder / "a.img"), version, layout)
