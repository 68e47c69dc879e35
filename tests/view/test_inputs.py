"""fabview's command line: what it accepts, what it refuses, and how large its page may grow."""

import json
import random

from harness import ToolTest
from programs import DEADLOCK, PAIR, hosted_page, simulate


class Inputs(ToolTest):
    def setUp(self):
        super().setUp()
        simulate(self.folder, PAIR)

    def refused(self, term, phrase):
        said = self.tool("fabview", "core=bench.core", term, "out=report.html", status=1).err
        self.assertIn(f"{term.split('=')[1]}: error: ", said)
        self.assertIn(phrase, said)
        self.assertFalse((self.folder / "report.html").exists())

    def changed(self, kind, change):
        content = json.loads(self.read(f"{kind}.json"))
        change(content)
        self.write("changed.json", json.dumps(content))
        return f"{kind}=changed.json"

    def test_files_of_another_program_are_refused(self):
        simulate(self.folder / "other", DEADLOCK)
        for kind in ("profile", "trace"):
            self.refused(f"{kind}=other/{kind}.json", f"{kind} of another program")

    def test_files_of_another_run_are_refused(self):
        simulate(self.folder / "short", PAIR, "cycles=5")
        for kind in ("profile", "trace"):
            self.refused(f"{kind}=short/{kind}.json", f"{kind} of another run: it has 5 cycles")

    def test_a_file_of_another_kind_is_refused(self):
        self.refused("profile=trace.json", "another kind of file")
        self.refused("trace=profile.json", "another kind of file")
        self.refused("trace=bench.core", "not JSON")

    def test_a_file_cut_short_is_refused(self):
        for kind in ("profile", "trace"):
            text = self.read(f"{kind}.json").rstrip()
            for length in (0, 1, 17, len(text) // 2, len(text) - 1):
                self.write("cut.json", text[:length])
                self.refused(f"{kind}=cut.json", "cut short")

    def test_numbers_out_of_range_are_refused(self):
        self.refused(self.changed("profile", lambda file: file["tiles"].update(issuing=[1, 2, 1, 9])),
                     "tiles that the fabric lacks")
        self.refused(self.changed("profile", lambda file: file["tiles"].update(issuing=[0, 1, 1])),
                     'number 4 of "issuing"')
        self.refused(self.changed("profile", lambda file: file["links"][0].update(color=24)), "0 to 23")
        self.refused(self.changed("profile", lambda file: file.update(version=2)), "version 2")
        hop = {"cat": "hop", "pid": 3, "ts": 0, "args": {"color": 5, "port": "R"}}
        self.refused(self.changed("trace", lambda file: file["traceEvents"].append(hop)),
                     "tiles that the fabric lacks")

    def test_damaged_lines_sends_and_stays_are_refused(self):
        task = {"cat": "task", "name": "main", "pid": 1, "tid": 32, "ts": 0, "dur": 5}
        for event, phrase in ((task | {"args": {"address": 0, "lines": [3, 0, 3, 0]}}, "within their task"),
                              (task | {"args": {"address": 0, "lines": [3]}}, "must be pairs"),
                              (task | {"cat": "send", "ts": -0.5}, '"ts" must be'),
                              (task | {"cat": "queued", "args": {"color": 5, "port": "Z"}}, '"port" must')):
            self.refused(self.changed("trace", lambda file: file["traceEvents"].append(event)), phrase)

    def test_a_log_must_be_simfabrics_and_of_the_same_run(self):
        self.write("short.log", self.tool("simfabric", "elf=bench.elf", "cycles=5", status=None).out)
        self.refused("log=short.log", "log of another run: it has 5 cycles")
        self.refused("log=bench.core", "bad log: it has no line `simfabric stopped")
        self.refused("log=missing.log", "No such file")
        self.refused("check_log=missing.log", "No such file")

    def test_a_check_is_a_pass_or_a_fail(self):
        said = self.tool("fabview", "core=bench.core", "check=maybe", "out=report.html", status=2).err
        self.assertIn("write `check=pass` or `check=fail`", said)

    def test_damaged_ports_are_refused(self):
        hosted_page(self.folder / "hosted", rows=2, values=3)
        listing = self.tool("asm", "disassemble", "image=hosted/bench.core").out
        for good, bad, phrase in (('"drain"', '"sink"', "feed, drain or wire"),
                                  ('"offset":2', '"offset":1', "not at the fabric's edge"),
                                  ('"offset":2', '"offset":-9', "not at the fabric's edge"),
                                  ('"offset"', '"other"', '"offset" must be'),
                                  ('"side":"R"', '"side":"C"', "not at the fabric's edge"),
                                  ('"words":[0,2', '"words":[0,3', "tiles that the fabric lacks")):
            self.write("bad.s", listing.replace(*(text.replace('"', '\\"') for text in (good, bad))))
            self.tool("asm", "source=bad.s", "image=bad.core")
            self.assertIn(phrase, self.tool("fabview", "core=bad.core", "out=report.html", status=1).err)

    def test_the_layout_of_json_and_unknown_keys_change_nothing(self):
        self.tool("fabview", "core=bench.core", "trace=trace.json", "out=first.html")
        self.write("other.json", json.dumps({"more": 1} | json.loads(self.read("trace.json")), indent=2,
                                            sort_keys=True))
        self.tool("fabview", "core=bench.core", "trace=other.json", "out=second.html")
        self.assertEqual(self.read("first.html"), self.read("second.html"))


class Size(ToolTest):
    def test_a_wafer_of_random_data_stays_under_20_mb(self):
        self.write("k.w", "sp u[8];\n")
        self.write("bench.paint", "code(rect(0 0 760 1170) 'k)\n")
        self.write("u.bin", random.Random(1).randbytes(760 * 1170 * 32))
        self.tool("paint", "source=bench.paint", "image=bench.elf", "map=bench.map")
        self.tool("miset", "image=bench.elf", "out=bench.elf", "map=bench.map", "symbol=k.u", "data=u.bin")
        self.tool("fabview", "core=bench.elf", "out=report.html")
        self.assertTrue(4e6 < (self.folder / "report.html").stat().st_size <= 20e6)
