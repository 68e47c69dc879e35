"""For the tests that compare engines: proof that each engine really ran, and runs that are cut in pieces."""

import json
import os
import random
import unittest
from pathlib import Path
from typing import Any

STATS = "sim_stats.json"


def need_cores(count: int) -> None:
    """Skips the test if simfabric would use fewer threads than that."""
    if len(os.sched_getaffinity(0)) < count:
        raise unittest.SkipTest(f"needs {count} cores")


def host_is_wide() -> bool:
    """Whether simfabric makes native code here: see lib/isa/host.h."""
    return {"avx2", "fma", "bmi2"} <= set(Path("/proc/cpuinfo").read_text().split())


def checked_stats(folder: Path, engine: str, threads: int = 1, ranks: int = 1) -> dict[str, Any]:
    """The stats of the last run there with `json=1`, which must have been made in this way to its end."""
    stats: dict[str, Any] = json.loads((folder / STATS).read_text())
    (folder / STATS).unlink()
    used = stats["engine"], stats["threads"], stats["ranks"]
    if used != (engine, threads, ranks):
        raise AssertionError(f"the run's engine, threads and ranks were {used}, not {engine, threads, ranks}")
    return stats


def cut_run(tools: Path) -> Path:
    """The program of tests/equivalence/cut_run.c."""
    return tools.parent / "test-bin" / "cut_run"


def random_legs(rng: random.Random, length: int, limit: int, fast: str) -> list[str]:
    """Terms for cut_run that cut a run of `length` cycles a few times, and end on the way `fast` at `limit`.

    Some cuts come close together, since a restored channel must give its buffers back while they still move.
    """
    cycles = [rng.randint(0, rng.choice([length, min(length, 1500)])) for _ in range(rng.randint(2, 4))]
    cycles += [cycle + rng.choice([1, 3]) for cycle in cycles if rng.random() < 0.6]
    cycles = sorted(min(cycle, length) for cycle in cycles)
    between = rng.choices(["reference", fast, "on", "back"], [2, 4, 1, 1], k=len(cycles) - 1)
    ways = [rng.choice(["reference", fast]), *between, fast]
    return [*(f"leg={way}:{cycle}" for way, cycle in zip(ways, [*cycles, limit])),
            f"window={3 + length // rng.choice([200, 30, 5])}", f"history_windows={rng.choice([1, 4, 10])}"]
