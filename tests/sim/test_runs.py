"""Whole runs: the fast engine's wrong guesses, faults that it overshoots, long runs, and ranks."""

import shutil
import unittest

from harness import BIN, environment
from listings import ListingTest, main_task

PAIR = """let c = color(3)
          vstack(paint(code(tile() 'give [tx:c]) c [C>U]) paint(code(tile() 'take [rx:c]) c {route}))"""
GIVE = "queue tx out id(0) color(3); send s register(T20) = { .qid=0 };"
TAKE = """queue rx in id(0) color(3); recv r register(T10) = { .qid=0 }; variable xp got;"""
COUNT_FOREVER = "add16 [got] = [got], [T10];"
MPIRUN = shutil.which("mpirun") if (BIN.parent / "lib" / "scheelite" / "ranks.so").exists() else None


def spin(turns):
    return f"mov32 D0 = {turns}; spin: loop32 D0 = spin;"


class Guesses(ListingTest):
    """In each, the wavelets could all have been delivered before the core gets to stop them."""

    def stopped_by(self, code, declarations="", route="[D>C]"):
        take = main_task(f"add16 [got] = [got], [T11]; {spin(100)} {code}",
                         TAKE + declarations + "recv u register(T11) = { .qid=0, .upr=0 };")
        self.build(PAIR.format(route=route), give=main_task("mov32 [T20] = 0x10001 count(1000);", GIVE),
                   take=take)
        self.assertIn("stuck", self.simulate())
        self.assertTrue(20 < self.values("take.got")[0] < 1000)

    def test_a_route_is_written_through_a_computed_address(self):
        self.stopped_by("mov16 R2 = 0x7c00; mov16 [3+R2] = 0x8000;")

    def test_a_route_is_written_under_a_running_stream(self):
        self.stopped_by("mov16 [route] = 0x8000;", "variable u16 route address(0x7c03);")

    def test_an_input_queue_is_recolored_under_a_running_stream(self):
        self.stopped_by("mov16 [queue] = 9;", "variable u16 queue address(0x7bc0);")

    def test_a_switch_is_flipped_under_a_running_stream(self):
        self.stopped_by("flip 0;", "queue back out id(0) color(3);", route="[D>C; L>C]")

    def test_a_command_is_sent_down_a_plain_route(self):
        give = main_task("mov32 [T20] = 1 count(3); mov32 [T21] = 0x01c00000; mov32 [T20] = 1 count(3);",
                         GIVE + "send c register(T21) = { .qid=0, .length=1, .pack=control };")
        self.build(PAIR.format(route="[D>C]"), give=give, take=main_task(COUNT_FOREVER, TAKE))
        self.assertIn("3 wavelets", self.simulate())
        self.assertEqual(self.values("take.got"), [3])

    def test_single_wavelets_fill_a_whole_channel(self):
        give = main_task("again: add16 [sent] = [sent], 1; mov32 [T20] = 1; wait 1; jmp again;",
                         """queue tx out id(0) color(3); variable xp sent;
                            send s register(T20) = { .qid=0, .length=1, .upr=0 };""")
        for delay in (1, 2, 4, 30):
            take = main_task(f"mov16 R2 = 9; again: add32 D4 = D4, [T10] count(1); {spin(delay)}"
                             "loop16 R2 = again;", TAKE)
            self.build(PAIR.format(route="[D>C]"), give=give, take=take)
            self.simulate("cycles=90", "profile")
            self.simulate()
            self.assertEqual(self.values("give.sent"), [9 + 20 + 1])


class Ends(ListingTest):
    COUNTER = main_task("again: add16 [turns] = [turns], 1; jmp again;", "variable xp turns;")

    def test_a_fault_stops_every_tile_in_its_cycle(self):
        self.build("vstack(code(tile() 'counter) code(tile() 'faulty))",
                   counter=self.COUNTER, faulty=main_task(spin(349) + "div16 R2 = R2, R3;"))
        for terms in ((), ("threads=2",)):
            self.assertIn("FAULT after 701 cycles", self.simulate(*terms, status=1))
            self.assertEqual(self.values("counter.turns"), [100])

    def test_the_cycle_limit_splits_a_vector_instruction(self):
        declarations = "variable xp x[n=100]; vector d register(T20) = { .base=x, .length=100, .stride=1 };"
        self.build("code(tile() 'k)", k=main_task("mov16 [T20] = 1;", declarations))
        self.assertIn("CYCLE LIMIT after 4 cycles", self.simulate("cycles=4"))
        self.assertEqual(self.values("k.x"), [1] * 15 + [0] * 85)

    def test_a_run_that_ends_at_the_limit_is_idle(self):
        self.build("code(tile() 'k)", k=main_task("nop; nop;"))
        self.assertIn("IDLE after 3 cycles", self.simulate("cycles=3"))
        self.assertIn("CYCLE LIMIT after 2 cycles", self.simulate("cycles=2"))

    def test_a_run_may_pass_two_to_the_thirty_second_cycles(self):
        code = "mov32 D2 = 140000000; fdivs [T20] = 0, 0x3f800000 count(D2); mov16 [T21] = 7;"
        self.build(PAIR.format(route="[D>C]"),
                   give=main_task(code,
                                  """variable u32 x; queue tx out id(0) color(3);
                                     vector d register(T20) = { .base=x, .stride=0 };
                                     send s register(T21) = { .qid=0, .length=1 };"""),
                   take=main_task("mov16 [0x7b34] = 4; add16 R0 = 0, [T10] count(1);"
                                  "mov16 [got] = [0x7b32];", TAKE))
        log = self.tool("simfabric", "elf=bench.img", "core=bench.core").out
        self.assertIn(f"IDLE after {32 * 140000000 + 13} cycles", log)
        self.assertEqual(self.values("take.got"), [1])

    def test_a_port_or_a_color_past_the_last_is_none(self):
        for code in ("mov16 [0x7c03] = 0xf0;", "mov16 [0x7bc0] = 31;"):
            self.build(PAIR.format(route="[D>C]"), give=main_task("mov32 [T20] = 1 count(3);", GIVE),
                       take=main_task(code + "add16 [got] = [got], [T10] count(6);", TAKE))
            log = self.simulate()
            self.assertIn("3 wavelets", log)
            self.assertIn("0 of 6", log)

    def test_memory_that_no_variable_covers_reads_zero_and_keeps_what_is_written(self):
        self.build("code(tile() 'k)", k=main_task(
            "mov16 R1 = 5; mov16 [got] = [0x4000]; mov16 [0x4000] = R1; add16 [got+1] = [0x4000], R1;",
            "variable xp got[n=2] = { 9, 9 };"))
        self.simulate()
        self.assertEqual(self.values("k.got"), [0, 10])


@unittest.skipUnless(MPIRUN, "needs MPI")
class Ranks(ListingTest):
    def launch(self, ranks, *terms, status=0):
        local = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                 "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_btl": "self,vader",
                 "OMPI_MCA_pml": "ob1", "OMPI_MCA_oob_tcp_if_include": "lo", "OMPI_MCA_plm": "isolated",
                 "ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0"}
        return self.tool(MPIRUN, "-n", ranks, BIN / "simfabric", "elf=bench.img", *terms, status=status,
                         env=environment() | local)

    def setUp(self):
        super().setUp()
        self.build(PAIR.format(route="[D>C]"),
                   give=main_task("mov32 [T20] = 0x10001 count(100);", GIVE),
                   take=main_task("add16 [got] = [got], [T10] count(190);", TAKE))

    def test_more_ranks_than_rows_give_what_one_process_does(self):
        self.assertEqual(self.launch(3, "core=ranks.core").out, self.simulate())
        self.assertEqual((self.folder / "ranks.core").read_bytes(), (self.folder / "bench.core").read_bytes())

    def test_a_core_file_that_cannot_be_written_ends_every_rank(self):
        self.assertIn("missing/bench.core", self.launch(2, "core=missing/bench.core", status=1).err)


if __name__ == "__main__":
    unittest.main()
