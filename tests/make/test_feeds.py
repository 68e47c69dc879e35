"""flute.mk: a run depends on its feeds' files."""

import os

from harness import ToolTest

MAKEFILE = """include $(FLUTEMK)
include $(TESTMK)
SIMFLAGS = strict feed=L0/2:$(FEED) drain=R0/2:y.txt:xp
test: bench-sim.core
made.txt: x.txt
\ttac $< > $@
"""


class Feeds(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("Makefile", MAKEFILE)
        self.write("test.rc", "row FEED=x.txt:xp\n")
        self.write("bench.paint", "paint(tile() color(2) [L>R])\n")
        self.write("x.txt", "1\n2\n")

    def make(self, *words):
        """Whether the simulator ran, and what its drain holds. File times are coarse, so it ages the run."""
        self.tool("make", *words)
        for path in (self.folder / "test-row").glob("bench*"):
            os.utime(path, ns=(0, path.stat().st_mtime_ns - 10**10))
        os.utime(self.folder / "bench.paint", (1, 1))
        return "simfabric" in self.read("test-row/make-log"), self.read("test-row/y.txt").split()

    def test_the_run_is_made_again_just_when_a_feed_changes_or_a_drain_is_gone(self):
        self.assertEqual(self.make(), (True, ["1", "2"]))
        self.assertEqual(self.make(), (False, ["1", "2"]))
        os.utime(self.write("x.txt", "3\n4\n"), (1, 1))
        self.assertEqual(self.make(), (True, ["3", "4"]))
        (self.folder / "test-row/y.txt").unlink()
        self.assertEqual(self.make(), (True, ["3", "4"]))

    def test_a_feed_s_file_is_made_first(self):
        self.assertEqual(self.make("-j4", "FEED=made.txt:xp"), (True, ["2", "1"]))
        self.write("x.txt", "3\n4\n5\n")
        os.utime(self.folder / "test-row/made.txt", (1, 1))
        self.assertEqual(self.make("-j4", "FEED=made.txt:xp"), (True, ["5", "4", "3"]))

    def test_a_name_that_make_cannot_hold_still_counts(self):
        self.write("Makefile", MAKEFILE.replace("$(FEED)", "'../my x:1.txt:xp'"))
        for text in "7", "88":
            self.write("my x:1.txt", text)
            self.assertEqual(self.make(), (True, [text]))
        self.assertFalse(self.make()[0])

    def test_a_pipe_is_read_every_time(self):
        self.write("Makefile", MAKEFILE.replace("$(FEED)", "<(printf AB)"))
        self.assertEqual([self.make(), self.make()], [(True, ["16961"])] * 2)

    def test_view_has_the_same_feeds(self):
        self.assertEqual(self.make("view", "FEED=made.txt:xp")[1], ["2", "1"])

    def test_the_flags_are_not_read_outside_a_row(self):
        self.write("Makefile", MAKEFILE.replace("$(FEED)", "$(or $(FEED),$(error no feed))"))
        self.assertEqual(self.make(), (True, ["1", "2"]))
