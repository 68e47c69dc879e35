"""Runs random fabrics on every engine, and compares their logs, exit statuses and core files.

A seed is one island: a strip of the fabric's full height with its own routes and scripts. The seeds of one
group stand side by side in one fabric, and share its kernels, its height and its cycle limits.
"""

import argparse
import os
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from island import Core
from script_kernels import STEP_WORDS, STEPS
from traffic import random_group, random_island

GROUP_SIZES = (1, 5, 25)
LONGEST_RUN = 12000  # cycles; random routes may close a ring
TIMEOUT_S = 120
PROFILE = "profile.json"
ENGINES = {"reference": ["engine=reference"], "default": ["threads=1"], "threads": ["threads=2"],
           "ranks": ["threads=1"]}
# The ranks are on this machine, which may have one core, and may be a container with no other user than root.
ENVIRONMENT = {"OMPI_MCA_btl": "self,vader", "OMPI_MCA_pml": "ob1",
               "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_mpi_yield_when_idle": "1",
               "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
STORIES = ["IDLE", "CYCLE LIMIT", "FAULT", "stuck", "deadlock", "orphan", "warning"]


@dataclass
class Outcome:
    status: int
    log: str
    files: list[bytes]  # the core file, and the profile if there is one


@dataclass
class Bench:
    """A folder with one fabric in it."""
    tools: Path
    folder: Path
    mpirun: str
    group_size: int
    terms: str = ""  # for every run of it
    window: str = ""  # for the default engine: bands that meet this often are slow on a busy machine

    def tool(self, name: str, *terms: str) -> None:
        done = subprocess.run([self.tools / name, *terms], cwd=self.folder, timeout=TIMEOUT_S, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode:
            shown = [line for line in done.stdout.splitlines() if "error" in line] or [done.stdout[-2000:]]
            raise RuntimeError(f"{name} exited {done.returncode}: {shown[0]}")

    def build(self, seeds: range) -> None:
        rng = random.Random(f"group {seeds[0] // self.group_size}")
        group = random_group(rng)
        cores: dict[tuple[int, int], Core] = {}  # by y and then x, the order of a data file
        self.terms = rng.choice(["", "window=200 "]) + f"profile={PROFILE}" * (rng.random() < 0.25)
        self.window = rng.choice(["", "", "window=3", "window=7", "window=50"])
        tiles, left = [], 0
        for seed in seeds:
            island = random_island(seed, group)
            tiles += island.paint_text(left)
            cores |= {(y, left + x): core for (x, y), core in island.cores.items()}
            left += island.width
        lines = [
            *(f"let c{color} = color({color})" for color in range(24)),
            f"let sockets = [{' '.join(f's{color}:c{color}' for color in range(8))}]", "union(", *tiles, ")"
        ]
        (self.folder / "bench.paint").write_text("\n".join(lines) + "\n")
        for kernel in group.kernels:
            (self.folder / f"{kernel.name}.w").write_text(kernel.text, encoding="utf-8")
        self.tool("paint", "source=bench.paint", "image=bench.img", "map=bench.map")
        words = []
        for _, core in sorted(cores.items()):
            steps = [word for step in core.script for word in step]
            words += [group.passes, len(core.script), core.ending, *steps]
            words += [0] * (STEPS * STEP_WORDS - len(steps))
        (self.folder / "orders.bin").write_bytes(struct.pack(f"<{len(words)}H", *words))
        self.tool("miset", "image=bench.img", "out=bench.img", "map=bench.map", "symbol=pe.orders",
                  "data=orders.bin")

    def simulate(self, engine: str, cycles: int) -> Outcome:
        outputs = core, _ = self.folder / f"{engine}.core", self.folder / PROFILE
        for path in outputs:
            path.unlink(missing_ok=True)
        launcher = [self.mpirun, "-n", "2"] if engine == "ranks" else []
        command = [*launcher, str(self.tools / "simfabric"), "elf=bench.img", f"core={core.name}",
                   f"cycles={cycles}", *ENGINES[engine], *self.terms.split()]
        command += self.window.split() * (engine == "default")
        try:
            done = subprocess.run(command,
                                  cwd=self.folder,
                                  timeout=TIMEOUT_S,
                                  env=ENVIRONMENT | dict(os.environ),
                                  stdin=subprocess.DEVNULL,
                                  capture_output=True,
                                  text=True)
        except subprocess.TimeoutExpired:
            return Outcome(-1, f"{engine} did not end", [])
        (self.folder / f"{engine}.log").write_text(done.stdout + done.stderr)
        return Outcome(done.returncode, done.stdout, [path.read_bytes() for path in outputs if path.exists()])

    def differs(self, engine: str, cycles: int) -> bool:
        return self.simulate(engine, cycles) != self.simulate("reference", cycles)


def first_disagreement(bench: Bench, seeds: range, engines: list[str],
                       seen: Counter[str]) -> tuple[str, int] | None:
    """Runs the fabric to its end, and again to a cycle on the way there."""
    bench.build(seeds)
    cycles = LONGEST_RUN
    for _ in range(2):
        wanted = bench.simulate("reference", cycles)
        stopped = re.search(r"stopped: .* after (\d+) cycles", wanted.log)
        if not stopped or not wanted.files:
            raise RuntimeError(f"the reference engine exited {wanted.status}: {wanted.log[:400]}")
        seen.update(story for story in STORIES if story in wanted.log)
        for engine in engines:
            if bench.simulate(engine, cycles) != wanted:
                return engine, cycles
        cycles = random.Random(seeds[0]).randint(1, min(int(stopped[1]), 1500))
    return None


def narrow(bench: Bench, seeds: range, engine: str, cycles: int) -> str:
    """Keeps one island that shows the difference, if one does alone, and finds the cycle where it starts."""
    for kept in (*(range(seed, seed + 1) for seed in seeds), seeds):
        bench.build(kept)
        if bench.differs(engine, cycles):
            break
    agreed = 0
    while cycles - agreed > 1:
        middle = (agreed + cycles) // 2
        agreed, cycles = (agreed, middle) if bench.differs(engine, middle) else (middle, cycles)
    bench.differs(engine, cycles)
    return f"seeds {kept[0]} to {kept[-1]}: {engine} differs at cycles={cycles} {bench.terms} {bench.window}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the build's bin folder")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    parser.add_argument("--group", type=int, choices=GROUP_SIZES, default=25, help="the seeds in one fabric")
    parser.add_argument("--engines", nargs="+", choices=list(ENGINES)[1:], default=list(ENGINES)[1:],
                        help="those to compare with the reference engine")
    parser.add_argument("--mpirun", default="mpirun", help="the MPI launcher")
    parser.add_argument("--keep", type=Path, default=Path(), help="where a failure's files are copied")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    first, end, seen, fabrics = options.first, options.first + options.count, Counter[str](), 0
    while first < end:
        seeds = range(first, min(end, first - first % options.group + options.group))
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(options.tools.resolve(), Path(folder), options.mpirun, options.group)
            try:
                found = first_disagreement(bench, seeds, options.engines, seen)
                problem = found and narrow(bench, seeds, *found)
            except RuntimeError as error:
                problem = f"seeds {seeds[0]} to {seeds[-1]}: {error}"
            if problem:
                kept = shutil.copytree(folder, options.keep / f"seed{first}", dirs_exist_ok=True)
                print(f"FAIL {problem}; see {kept}")
                return 1
        first, fabrics = seeds.stop, fabrics + 1
    print(f"{options.count} seeds in {fabrics} fabrics agree on reference, {', '.join(options.engines)}")
    print("logs with " + ", ".join(f"{story}: {seen[story]}" for story in STORIES))
    return 0


if __name__ == "__main__":
    sys.exit(main())
