"""A stored image of version 3 still opens and runs, and only an image that needs that version has it."""

from pathlib import Path

import harness
from versions import format_version

STORED = Path(__file__).resolve().parent / "version3" / "calls.image"
CALLS = "∀i in [0, 2) tx[] <- f(i, 1);"
SUM = "function sum(xp m) { xp s = 0; ∀i in [0, m) s += i; return s; }"


class Version3(harness.ToolTest):
    def test_it_disassembles_to_its_outbox_bursts_and_asides(self):
        listing = self.tool("asm", "disassemble", f"image={STORED}").out
        for words in ["outbox(pending)", ".pack=call", "aside twice {", "print hex"]:
            self.assertIn(words, listing)

    def test_it_runs(self):
        log = self.tool("simfabric", f"elf={STORED}", "core=core", "strict").out
        self.assertIn("ask.w:17: 660 14a\n", log)
        self.assertEqual(self.tool("miget", "image=core", "symbol=ask.seen").out, "330\n")

    def test_an_image_has_the_oldest_version_that_can_hold_it(self):
        self.write("take.w", "socket rx; forever dispatch(rx) { f(xp a, xp b) {} }")
        self.write("a.paint", "let c = color() hstack(paint(code(tile() 'k [tx:c]) c [C>R])"
                              " paint(code(tile() 'take [rx:c]) c [L>C]))")
        kernels = {"": 1, f"parallel {{ {CALLS} {CALLS} }}": 3,
                   "wv store[4]; fifo q = {.mem=store, .socket=tx}; q[] <- 1;": 3,
                   'print("{}", n);': 1, 'print("{:x}", n);': 3, f'{SUM} print("{{}}", sum(n));': 3}
        for kernel, version in kernels.items():
            self.write("k.w", f"socket tx; xp n; {CALLS} {kernel}")
            self.tool("paint", "source=a.paint", "image=a.img")
            self.assertEqual(format_version(self.folder / "a.img"), version, kernel)
