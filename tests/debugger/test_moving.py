"""Breakpoints, watches and steps, forward and backward, and the stops that fabdb makes by itself."""

from debugging import ONE_TILE, SUMS, DebuggerTest, cycles, places, values
from harness import ROOT

CHECKED = """\
xp a[n=4];
xp r;
∀i in [0, 4) a[i] <- i * i;
∀i in [0, 4) {
  xp v <- a[i];
  assert(v < 5);
  r <- r + v;
}
"""


class Breakpoints(DebuggerTest):
    def test_a_condition_and_a_count_choose_the_stop_in_both_directions(self):
        self.build(ONE_TILE, "debug", k=SUMS)
        said = self.fabdb("break k.w:10 if k == 2; continue 2; p value; c; p value; rc 2; p value; rc; rc")
        self.assertEqual(values(said), ["12", "22", "2"])
        self.assertIn("No more reverse-execution history", said)
        self.assertEqual(cycles(said)[-1], 0)

    def test_a_line_with_no_code_means_the_next_that_has(self):
        self.build(ONE_TILE, k=SUMS)
        self.assertIn("Breakpoint 1 at k.w:16\n", self.fabdb("break 14"))

    def test_lines_that_share_an_instruction_stop_in_turn_with_their_own_values(self):
        self.build(ONE_TILE, k="xp r;\nmain {\n  xp a <- 2;\n  xp b <- a + 1;\n  a <- b * 2;\n  r <- a;\n}\n")
        said = self.fabdb("break 4; break 5; break 6; c; p a; c; p b; c; p a; rc; p a; rc")
        self.assertEqual(places(said), ["main 4", "main 5", "main 6", "main 5", "main 4"])
        self.assertEqual((values(said), len(set(cycles(said)))), (["2", "3", "6", "2"], 1))

    def test_they_can_be_temporary_disabled_changed_and_deleted(self):
        self.build(ONE_TILE, "debug", k=SUMS)
        said = self.fabdb("tbreak row_sum; break 19; break 22; disable 2; c; c; enable 2; condition 2 i == 1;"
                          "rc; p i; delete 2; info breakpoints; run; delete; c")
        self.assertEqual(places(said), ["row_sum 7", "main 22", "main 19", "main 22"])
        self.assertEqual(values(said), ["1"])
        self.assertIn("The run has ended.", said)

    def test_a_handler_is_found_by_its_name_in_optimized_code(self):
        self.build_calls(3)
        said = self.fabdb("break add; c; p amount; c; p amount; c; p sum; rc; p amount; p sum")
        self.assertEqual(values(said), ["1", "2", "3", "2", "1"])
        self.assertEqual(said.count("tile (1, 0), add at receiver.w:5"), 4)

    def test_each_tile_stops_unless_one_is_named(self):
        self.build_swap()
        self.assertEqual(values(self.fabdb("break 12; c; p theirs[0]; c; p theirs[0]; rc; p theirs[0]")),
                         ["200", "100", "200"])
        self.assertEqual(values(self.fabdb("break 12 tile 1 0; c; p theirs[0]; c; p mine[0]")), ["100", "-1"])

    def test_a_watch_stops_after_a_write_and_backward_before_it(self):
        self.build(ONE_TILE, k=SUMS)
        said = self.fabdb("watch total; c; c; p total; c; rc; p total; delete; watch table; rc")
        self.assertIn("total, written at k.w:19\nOld value = 6\nNew value = 52\n", said)
        self.assertIn("Old value = 138\nNew value = 52\n", said)
        self.assertEqual(values(said), ["52", "52"])
        self.assertIn("table[2][3], written at k.w:16\nOld value = 23\nNew value = 0\n", said)

    def test_a_watch_sees_what_a_microthread_writes_and_only_on_its_tile(self):
        self.build_swap()
        said = self.fabdb("tile 1 0; watch theirs[7]; c; c")
        self.assertEqual(said.count("written at"), 1)
        self.assertIn("written at swap.w:10\nOld value = 0\nNew value = 107\n", said)

    def test_a_print_is_shown_each_time_the_run_passes_it_forward(self):
        self.build(ONE_TILE, "debug", k=SUMS)
        said = self.fabdb("break 20; c; c; rc; n; delete; c")
        self.assertEqual([line[-1] for line in said.splitlines() if "k.w:20: row" in line], list("0012"))


class Steps(DebuggerTest):
    def test_next_goes_over_calls_and_step_into_them(self):
        self.build(ONE_TILE, "debug", k=SUMS)
        self.assertEqual(places(self.fabdb("next; n; n; n; n; n")),
                         ["main 17", "main 18", "main 19", "main 20", "main 18", "main 19"])
        self.assertEqual(places(self.fabdb("n 2; step; s; s; s; s; finish; s")),
                         ["main 18", "row_sum 7", "row_sum 8", "row_sum 9", "row_sum 10", "row_sum 9",
                          "main 18", "main 19"])

    def test_steps_back_undo_steps_forward(self):
        for terms in (), ("debug",):
            self.build(ONE_TILE, *terms, k=SUMS)
            for step in "next", "step", "stepi":
                with self.subTest(terms=terms, step=step):
                    said = self.fabdb(f"{step};" * 9 + f"reverse-{step};" * 8)
                    stops = list(zip(cycles(said), places(said)))
                    self.assertEqual(len(stops), 17)
                    self.assertEqual(stops, stops[::-1])

    def test_reverse_finish_goes_to_the_call(self):
        self.build(ONE_TILE, "debug", k=SUMS)
        said = self.fabdb("tbreak 10 if value == 12; c; reverse-finish; p i; rn")
        self.assertEqual((places(said)[1], values(said)), ("main 18", ["1"]))

    def test_a_step_keeps_to_its_thread(self):
        self.build_swap()
        said = self.fabdb("tbreak 8 tile 1 0 if i == 30; c; n; n; p word; rn; rn; p word")
        self.assertEqual(places(said), ["main 8", "main 7", "main 8", "main 7", "main 8"])
        self.assertEqual(values(said), ["231", "230"])

    def test_next_goes_over_a_parallel(self):
        self.build_swap()
        said = self.fabdb("n; n; p theirs[39]")
        self.assertEqual((places(said), values(said)), (["main 5", "main 12"], ["239"]))

    def test_goto_gives_the_memory_of_a_run_that_ends_there(self):
        self.build_swap()
        order = [900, 300, 1500, 299, 1200]
        shown = values(self.fabdb("".join(f"goto {cycle}; p theirs;" for cycle in order)))
        for cycle, text in zip(order, shown, strict=True):
            self.tool("simfabric", "elf=b.elf", f"cycles={cycle}", "core=core")
            words = self.tool("miget", "image=core", "symbol=west.theirs").out.split()
            self.assertEqual(expanded(text), words)


def expanded(array: str) -> list[str]:
    """The elements of `{1, 0 <repeats 12 times>}`."""
    items = [item.split() for item in array.strip("{}").split(", ")]
    return [item[0] for item in items for _ in range(int(item[2]) if item[1:] else 1)]


class Stops(DebuggerTest):
    def test_a_failed_assert_stops_on_its_line(self):
        self.build(ONE_TILE, "debug", k=CHECKED)
        said = self.fabdb("c; p i; p v; p r; rn; rn; p i")
        self.assertIn("k.w:6: fault: assertion failed: v < 5", said)
        self.assertEqual((places(said), values(said)), (["main 6", "main 5", "main 7"], ["3", "9", "5", "2"]))

    def test_so_does_one_in_a_vectorized_loop(self):
        self.build(ONE_TILE, k=CHECKED)
        said = self.fabdb("c; p v")
        self.assertEqual((places(said), values(said)), (["main 6"], ["<optimized out>"]))

    def test_a_fault_stops_before_its_instruction(self):
        self.build(ONE_TILE, k="xp a[n=4], r, at;\n∀i in [0, 40) {\n  at <+- 3000;\n  r <- r + a[at];\n}\n")
        said = self.fabdb("c; p at; p i; c")
        self.assertEqual(said.count("Stopped just before the fault"), 2)
        self.assertEqual((places(said), values(said)), (["main 4", "main 4"], ["27000", "8"]))

    def test_a_starved_receive_stops_on_its_tile(self):
        self.build_calls(6)
        said = self.fabdb("tile 1 0; c; p i; tile 1 0; p sum")
        self.assertRegex(said, r"Stopped at a deadlock, cycle \d+, tile \(0, 0\), main at sender.w:6")
        self.assertEqual(values(said), ["3", "10"])


class Engines(DebuggerTest):
    def test_all_say_the_same_of_many_tiles(self):
        self.tool("paint", f"source={ROOT}/bench/cell.paint", "image=b.elf", "set=W=9", "set=H=8",
                  "set=STEPS=12")
        script = ("break cell.w:22 tile 4 4 if t == 7; c; p t; n; rn; rn; si; rsi; info threads; info queues;"
                  "delete; break cell.w:22 if t == 9; c 30; rc 3; why; delete; goto 100; bt; c")
        said = self.fabdb(script, "engine=reference")
        self.assertEqual((values(said), said.count("Breakpoint 2, cycle")), (["7"], 2))
        self.assertNotIn("error", said)
        for terms in ("threads=1",), ("threads=3",), ("history=0",):
            self.assertEqual(self.fabdb(script, *terms), said, terms)
