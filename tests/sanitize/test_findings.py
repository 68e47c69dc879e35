"""`sanitize` finds exactly what the comments in kernels/ say, and changes no word and no cycle.

A line that ends in `// finds: TEXT` must get a warning with that text. A race may be reported at its line
marked `// other` instead. `// peer: NAME` gives the kernel a neighbour on its sockets `rx` and `tx`.
"""

import json
import re
from pathlib import Path

from harness import ToolTest

KERNELS = sorted((Path(__file__).parent / "kernels").glob("*.w"))
PEERS = {
    "echo": "socket rx, tx;\n∀i in [0, ∞) tx[] <- (u32)rx[];\n",
    "talk": "sp socket rx, tx;\nsp last;\n∀i in [0, ∞) last <- rx[];\n∀i in [0, 48) tx[] <- 1.;\n",
    "call": "socket rx, tx;\ntx[] <- -2:xp;\ntx[] <- clear(0, 5);\ntx[] <- wavelet(1.:hp, 6);\n",
}


def layout(kernel):
    if "// peer:" not in kernel:
        return "code(tile() 'k)"
    sends = "tx:out" if "tx" in kernel else ""
    return f"""let out = color()  let back = color()
hstack(paint(paint(code(tile() 'k [{sends} rx:back]) out [C>R]) back [R>C])
       paint(paint(code(tile() 'peer [rx:out tx:back]) out [L>C]) back [C>L]))"""


class Findings(ToolTest):
    def build(self, kernel, terms):
        self.write("k.w", kernel)
        self.write("bench.paint", layout(kernel))
        for name in re.findall(r"// peer: (\w+)", kernel):
            self.write("peer.w", PEERS[name])
        self.tool("paint", "source=bench.paint", "image=bench.img", "map=bench.map", *terms)

    def simulate(self, *terms):
        """The warnings, and all else that the run leaves."""
        done = self.tool("simfabric", "elf=bench.img", "core=bench.core", "diagnostics=json", *terms)
        messages = [json.loads(line) for line in done.err.splitlines()]
        core = self.tool("asm", "disassemble", "image=bench.core").out
        return ([message for message in messages if message.get("kind") == "warning"],
                (done.out, core[:core.index('attachment "outcome"')]))

    def check(self, kernel, warnings):
        lines = dict(enumerate(kernel.splitlines(), 1))
        wanted = {at: line.partition("// finds: ")[2] for at, line in lines.items() if "finds:" in line}
        found = {}
        for warning in warnings:
            self.assertEqual((warning["file"], warning["tile"]), ("k.w", 0), warning)
            self.assertIn(f"at cycle {warning['cycle']}", warning["message"])
            line = warning["line"]
            if lines[line].endswith("// other"):
                line = min(wanted, key=lambda at: (wanted[at] not in warning["message"], abs(at - line)))
            found.setdefault(line, []).append(warning["message"])
        self.assertFalse([(line, lines[line], found.get(line)) for line in set(found) ^ set(wanted)])
        for line, text in wanted.items():
            self.assertEqual([text in message for message in found[line]], [True], found[line])

    def test_each_kernel_in_both_kinds_of_code(self):
        for path in KERNELS:
            for terms in [], ["vendor"]:
                with self.subTest(path.name, terms=terms):
                    kernel = path.read_text("utf-8")
                    self.build(kernel, terms)
                    warnings, results = self.simulate("sanitize")
                    self.check(kernel, warnings)
                    self.assertEqual(self.simulate()[1], results)
                    self.write("again.s", self.tool("asm", "disassemble", "image=bench.img").out)
                    self.tool("asm", "source=again.s", "image=again.img")
                    self.tool("cmp", "bench.img", "again.img")
