"""The fast engine's shortcuts, and runs cut by snapshots, against the reference engine, on random listings.

SCHEELITE_SEEDS=FIRST:END runs other seeds.
"""

import os
import random
import re
import unittest
from collections import Counter

from engines import checked_stats, cut_run, need_cores, random_legs
from harness import BIN, SANITIZED, ToolTest
from random_listings import random_pair

# Two tiles have no routers to simulate. tests/equivalence reaches those shortcuts.
OF_ROUTERS = {"flow_to_one", "flow_to_many", "tie", "worm"}
PROFILE = "profile=profile.json"


class Shortcuts(ToolTest):
    def outcome(self, program, *terms, engine="fast", threads=1):
        done = self.tool(program, "elf=bench.img", "core=bench.core", "json=1", *terms, status=None)
        self.assertEqual(done.err, "", terms)
        self.taken.update(checked_stats(self.folder, engine, threads)["shortcuts"])
        profile = self.read("profile.json") if PROFILE in terms else None
        return done.status, done.out, (self.folder / "bench.core").read_bytes(), profile

    def compare(self, seed, limit):
        def whole(*terms, **way):
            return self.outcome("simfabric", f"cycles={limit}", *terms, **way)

        where = f"seed {seed}, cycles={limit}"
        want = whole("engine=reference", PROFILE, engine="reference")
        length = int(re.search(r"after (\d+) cycle", want[1])[1])
        self.assertEqual(whole(PROFILE), want, f"{where}, profiled")
        self.assertEqual(whole()[:3], want[:3], where)
        self.assertEqual(whole("threads=2", f"window={1 + seed % 9}", threads=2)[:3], want[:3], where)
        rng = random.Random(where)
        legs = random_legs(rng, length, limit, "fast")
        self.assertEqual(self.outcome(cut_run(BIN), *legs)[:3], want[:3], f"{where} {legs}")
        legs = random_legs(rng, length, limit, "threads")
        self.assertEqual(self.outcome(cut_run(BIN), PROFILE, *legs, threads=2), want, f"{where} {legs}")
        return want[1], length

    def test_every_shortcut_matches_the_reference_in_words_cycles_and_profile(self):
        need_cores(2)
        seeds = range(*map(int, os.environ.get("SCHEELITE_SEEDS", "0:3" if SANITIZED else "0:30").split(":")))
        finished, self.taken = 0, Counter()
        for seed in seeds:
            for name, text in random_pair(seed).items():
                self.write(name, text)
            self.tool("paint", "source=bench.paint", "image=bench.img", "map=bench.map")
            log, length = self.compare(seed, 10**7)
            finished += "IDLE" in log and "stuck" not in log
            self.compare(seed, random.Random(seed).randint(1, length))
        self.assertGreater(finished, len(seeds) * 0.8)
        if not SANITIZED:
            self.assertEqual({name for name, count in self.taken.items() if count == 0} - OF_ROUTERS, set())


if __name__ == "__main__":
    unittest.main()
