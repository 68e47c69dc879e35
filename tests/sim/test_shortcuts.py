"""The fast engine's shortcuts against the reference engine, on random listings.

SCHEELITE_SEEDS=FIRST:END runs other seeds.
"""

import os
import random
import re
import unittest

from harness import ToolTest
from random_listings import random_pair


class Shortcuts(ToolTest):
    def outcome(self, *terms):
        done = self.tool("simfabric", "elf=bench.img", "core=bench.core", *terms, status=None)
        profile = self.read("profile.json") if "profile=profile.json" in terms else None
        return done.status, done.out, (self.folder / "bench.core").read_bytes(), profile

    def compare(self, seed, *terms):
        want = self.outcome("engine=reference", "profile=profile.json", *terms)
        self.assertEqual(self.outcome("profile=profile.json", *terms), want, f"seed {seed} {terms}, profiled")
        for way in (["threads=1"], ["threads=2", f"window={1 + seed % 9}"]):
            self.assertEqual(self.outcome(*way, *terms)[:3], want[:3], f"seed {seed} {terms} {way}")
        return want[1]

    def test_every_shortcut_matches_the_reference_in_words_cycles_and_profile(self):
        seeds = range(*map(int, os.environ.get("SCHEELITE_SEEDS", "0:30").split(":")))
        finished = 0
        for seed in seeds:
            for name, text in random_pair(seed).items():
                self.write(name, text)
            self.tool("paint", "source=bench.paint", "image=bench.img", "map=bench.map")
            log = self.compare(seed)
            finished += "IDLE" in log and "stuck" not in log
            cycles = int(re.search(r"after (\d+) cycle", log)[1])
            self.compare(seed, f"cycles={random.Random(seed).randint(1, cycles)}")
        self.assertGreater(finished, len(seeds) * 0.8)


if __name__ == "__main__":
    unittest.main()
