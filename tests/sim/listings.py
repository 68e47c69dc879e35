"""Runs hand-written listings on both engines, which must agree."""

import re

from harness import ToolTest


def main_task(code: str, declarations: str = "") -> str:
    return f"{declarations}\ntask main id(8) status(active) {{\n{code}\n}}\n"


class ListingTest(ToolTest):
    def build(self, layout: str, **listings: str) -> None:
        for name, text in listings.items():
            self.write(f"{name}.s", text)
        self.write("bench.paint", layout)
        self.tool("paint", "source=bench.paint", "image=bench.img", "map=bench.map")

    def simulate(self, *terms: str, status: int = 0) -> str:
        """The log."""
        want = self.tool("simfabric", "elf=bench.img", "core=want.core", "engine=reference", *terms,
                         status=status)
        got = self.tool("simfabric", "elf=bench.img", "core=bench.core", *terms, status=status)
        self.assertEqual(got.out, want.out)
        self.assertEqual((self.folder / "bench.core").read_bytes(), (self.folder / "want.core").read_bytes())
        return got.out

    def cycles(self) -> int:
        found = re.search(r"IDLE after (\d+) cycle", self.simulate())
        assert found
        return int(found[1])

    def values(self, symbol: str) -> list[int]:
        text = self.tool("miget", "image=bench.core", f"symbol={symbol}", "decimal").out
        return list(map(int, text.split()))
