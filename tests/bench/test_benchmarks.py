"""Each benchmark, made small, builds with no message and matches its C twin in every bit."""

import runpy
import struct
import sys

from harness import BIN, ROOT, ToolTest

sys.path.insert(0, str(ROOT / "bench"))
BENCH = runpy.run_path(str(ROOT / "bench" / "run"))


class Benchmarks(ToolTest):

    def test_small_runs_are_quiet_and_exact(self):
        values = [1 + i / 97 for i in range(5 * 3 * 4 * 4)]
        self.tool("cc", "-O1", "-ffp-contract=off", ROOT / "bench" / "twin.c", "-o", "twin", "-lm")
        for name, bench in BENCH["BENCHMARKS"].items():
            with self.subTest(name):
                block = min(bench.block, 4)
                count = 5 * 3 * block**(2 if bench.twin == "diffuse" else 1)
                self.write("in.bin", struct.pack(f"<{count}f", *values[:count]))
                self.tool("./twin", bench.twin, 5, 3, block, 6, "in.bin", "want.bin")
                order = [f"order={bench.order}"] if bench.order else []
                built = self.tool("paint", f"source={ROOT / 'bench' / bench.layout}.paint", "image=b.img",
                                  "set=W=5", "set=H=3", f"set=B={block}", "set=STEPS=6")
                self.assertEqual(built.said, "")
                self.tool("miset", "image=b.img", "out=b.img", "symbol=grid.u", "data=in.bin", *order)
                self.tool("simfabric", "elf=b.img", "core=b.core", "strict")
                self.tool("miget", "image=b.core", f"symbol={bench.result}", "data=got.bin", *order)
                self.assertEqual((self.folder / "got.bin").read_bytes(),
                                 (self.folder / "want.bin").read_bytes())

    def test_chain_gives_the_same_sums_through_ports(self):
        measure = runpy.run_path(str(ROOT / "bench" / "host"))["measure"]
        for run in measure(BIN, self.folder, {"W": 5, "H": 3, "B": 4, "STEPS": 6}, threads=1):
            self.assertIn("IDLE", run.output)

    def test_the_debugger_reaches_each_programs_breakpoints(self):
        bench = runpy.run_path(str(ROOT / "bench" / "debugger"))
        for program in bench["PROGRAMS"]:
            figures = bench["measure"](BIN, self.folder, program._replace(block=4, steps=6), side=2)
            self.assertGreater(figures["cycles"], 6 * 30)
