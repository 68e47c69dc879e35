"""`trace=` and the terms that choose its part of a run."""

import json
import unittest
from collections import Counter, defaultdict

from programs import PIPELINE, RunTest


def of_phase(trace, phase):
    return [event for event in trace["traceEvents"] if event["ph"] == phase]


def slices_by_thread(trace):
    threads = defaultdict(list)
    for event in of_phase(trace, "X"):
        threads[event["tid"]].append((event["ts"], event["ts"] + event["dur"]))
    return threads


class Trace(RunTest):
    def trace(self, *terms):
        self.log = self.simulate("trace=t.json", *terms).out
        return json.loads(self.read("t.json"))

    def test_it_changes_no_word_or_cycle(self):
        self.build(PIPELINE)
        plain = self.simulate().out, self.core()
        self.assertEqual((self.simulate("trace=t.json").out, self.core()), plain)

    def test_pes_are_processes_with_named_threads_and_placed_slices(self):
        self.build(PIPELINE)
        trace = self.trace()
        names = {(event["pid"], event["args"]["name"]) for event in of_phase(trace, "M")}
        self.assertLessEqual({(2, "(1, 0) relay"), (2, "main"), (2, "microthread 0"), (3, "router")}, names)
        slices = Counter((event["cat"], event["args"]["at"]) for event in of_phase(trace, "X"))
        self.assertEqual(slices["task", "dst.w:3"] // 60, 2)
        self.assertEqual(slices["transfer", "relay.w:5"], 12)
        self.assertIn(("wait", "src.w:2"), slices)

    def test_the_slices_of_a_thread_nest(self):
        self.build(PIPELINE)
        for slices in slices_by_thread(self.trace()).values():
            for start, end in slices:
                self.assertEqual([other for other in slices if start < other[0] < end < other[1]], [])

    def test_an_arrow_joins_each_send_to_its_receive_inside_slices(self):
        self.build(PIPELINE)
        trace = self.trace()
        starts, ends, threads = of_phase(trace, "s"), of_phase(trace, "f"), slices_by_thread(trace)
        self.assertEqual(Counter((start["pid"], end["pid"]) for start, end in zip(starts, ends)),
                         dict.fromkeys([(1, 2), (2, 4), (5, 6), (6, 8)], 60))
        for start, end in zip(starts, ends):
            self.assertEqual(start["id"], end["id"])
            self.assertLess(start["ts"], end["ts"])
        for event in starts + ends:
            self.assertTrue(any(first <= event["ts"] < last for first, last in threads[event["tid"]]), event)

    def test_a_wait_that_never_ends_reaches_the_end(self):
        self.build(PIPELINE | {"src.w": PIPELINE["src.w"].replace("60", "5")})
        trace = self.trace()
        last = [(event["name"], event["args"]["at"]) for event in of_phase(trace, "X")
                if event["cat"] == "wait" and event["ts"] + event["dur"] == trace["otherData"]["cycles"]]
        self.assertEqual(last, [("wait to receive", "relay.w:5")] * 2)

    def test_terms_choose_the_tiles_and_the_cycles(self):
        self.build(PIPELINE)
        trace = self.trace("trace_tiles=1,1,2,1", "trace_from=20", "trace_to=400")
        self.assertEqual({event["pid"] for event in trace["traceEvents"]}, {6, 7})
        timed = [event for event in trace["traceEvents"] if "ts" in event]
        self.assertEqual(min(event["ts"] for event in timed), 20)
        self.assertEqual(max(event["ts"] + event.get("dur", 0) for event in timed), 400)

    def test_a_resumed_run_is_traced_from_its_checkpoint(self):
        def slices(trace):
            return sorted((event["tid"], event["ts"], event["dur"], event["cat"], event["name"])
                          for event in of_phase(trace, "X"))

        self.build(PIPELINE)
        for cut in 1, 16, 23, 150, 401:
            whole = self.trace(f"trace_from={cut}")
            self.simulate(f"cycles={cut}", "checkpoint=saved")
            self.tool("simfabric", "resume=saved", "trace=t.json")
            resumed = json.loads(self.read("t.json"))
            self.assertEqual(resumed["otherData"], whole["otherData"])
            self.assertEqual(slices(resumed), slices(whole))
        log = self.tool("simfabric", "resume=saved", "trace=t.json", "trace_to=9").out
        self.assertIn("before the checkpoint", log)

    def test_it_stops_at_its_size_limit_and_the_run_goes_on(self):
        self.build(PIPELINE | {"src.w": PIPELINE["src.w"].replace("60", "3000"),
                               "relay.w": PIPELINE["relay.w"].replace("[0, 6)", "[0, 300)")})
        facts = self.trace("trace_limit=1", "strict")["otherData"]
        self.assertIn((self.folder / "t.json").stat().st_size, range(900000, 1000001))
        self.assertTrue(facts["truncated"])
        self.assertLess(facts["to"], facts["cycles"])
        self.assertIn(f"The trace stops at cycle {facts['to']}", self.log)

    def test_only_1024_tiles_are_traced_unless_asked(self):
        for height, said in (32, False), (33, True):
            self.build_kernel("xp n;\nn <+- 1;\n", f"rect(0 0 32 {height})")
            self.assertEqual(self.trace()["otherData"]["tiles"], [0, 0, 32, 32])
            self.assertEqual("only the 32 by 32 tiles" in self.log, said)

    def test_a_bad_choice_is_wrong_usage(self):
        self.build(PIPELINE)
        for term in ("trace_tiles=1", "trace_tiles=3,0,2,1", "trace_tiles=0,0,0,1", "trace_to=0",
                     "trace_limit=0"):
            self.assertIn(term.split("=")[0], self.simulate("trace=t.json", term, status=2).err)
        self.assertIn("needs `trace=FILE`", self.simulate("trace_to=5", status=2).err)


if __name__ == "__main__":
    unittest.main()
