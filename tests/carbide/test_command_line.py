"""carbide's terms, its imports, its queues, and the files that it exchanges with Paint."""

import json
import re

from kernels import KernelTest

RECEIVER = """xp param N, W = 4;
socket rx, tx, spare;
hp A[N][W], y;
forever dispatch(rx) {
  wavelet(hp x, xp i) { y <+- A[i][0] * x; }
  flush() { tx[] <- y; }
}
"""
SENDER = "socket tx; hp x; xp i; tx[] <- wavelet(x, i); tx[] <- flush();"
WAVELET = {"name": "wavelet", "types": ["hp", "xp"]}


class Terms(KernelTest):
    def test_each_stage_can_be_dumped(self):
        source = "xp x[4], total; ∀i in [0, 4) x[i] <+- total;"
        stages = {stage: self.compile(source, f"dump={stage}").out
                  for stage in ("ast", "lowered", "ir", "tasks", "asm")}
        self.assertIn("assign +", stages["ast"])
        self.assertEqual(len(set(stages.values()) - {""}), 5)
        self.compile(source, "listing=k.s")
        self.assertEqual(self.read("k.s"), stages["asm"])

    def test_wrong_terms_exit_2(self):
        for terms in (["dump=everything"], ["arch=none"], ["set=N"], ["rpc=a", "listing=b"]):
            self.assertIn("error", self.compile("", *terms, status=2).err)

    def test_an_error_leaves_no_output(self):
        self.compile("x <- 1;", "listing=k.s", status=1)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["k.w"])

    def test_a_value_must_suit_its_parameter(self):
        self.accepts("xp param N; sp param G; hp param café;", "set=N=4.0", "set=G=1e-3", "set=cafe\u0301=2")
        self.refuses("xp param N;", "k.w:1:10:", "does not fit", terms=["set=N=1.5"])
        self.refuses("socket tx;", "k.w:1:8:", "no such color", terms=["set=tx={.color=24}"])

    def test_imports_look_beside_the_importer_and_then_along_the_path(self):
        self.write("first/a.w", "import b; xp const A = 1;")
        self.write("first/b.w", "xp const B = 1;")
        self.write("second/a.w", "xp const A = 2;")
        self.write("b.w", "xp const B = 3;")
        self.accepts('import a; static_assert(A + B == 2, "");', "libpath=first", "libpath=second")
        self.write("arch_hdr.w", "xp const OWN = 1;")
        self.accepts("import arch_hdr; xp x <- OWN;")


class Queues(KernelTest):
    def queues(self, source, *terms):
        listing = self.compile(source, "dump=asm", *terms).out
        found = re.findall(r"^queue (\w+) (in|out) id\((\d)\) color\((\d+)\)", listing, re.M)
        return {(side, name): (int(queue), int(color)) for name, side, queue, color in found}

    def test_queues_go_in_declaration_order_around_pins(self):
        queues = self.queues("sp socket unused, a, b [[id=0]], c, d; d[] <- c[] + b[]; a[] <- a[];")
        self.assertEqual({key: queue for key, (queue, _) in queues.items()},
                         {("in", "a"): 1, ("in", "b"): 0, ("in", "c"): 2, ("out", "a"): 0, ("out", "d"): 1})
        self.assertEqual(len({color for _, color in queues.values()}), 4)

    def test_sockets_of_one_color_share_a_queue(self):
        queues = self.queues("sp socket a, b, c [[id=5]]; sp x <- a[] + b[] + c[];",
                             "set=a={.color=7}", "set=c={.color=7}")
        self.assertEqual(queues, {("in", "a"): (5, 7), ("in", "b"): (0, 23), ("in", "c"): (5, 7)})


class HandlerFiles(KernelTest):
    def collect(self, source, *terms):
        self.assertEqual(self.compile(source, "rpc=k.json", *terms).said, "")
        return json.loads(self.read("k.json"))

    def against(self, source, socket, *terms, status=0):
        self.write("agreed.json", json.dumps({"version": 1, "sockets": [socket]}))
        return self.compile(source, "rpco=agreed.json", "dump=asm", *terms, status=status).said

    def test_rpc_lists_handlers_and_uses(self):
        facts = self.collect(RECEIVER, "set=N=3", "set=rx={.color=5}")
        rx, tx, spare = facts["sockets"]
        self.assertEqual([{key: value for key, value in handler.items() if key != "at"}
                          for handler in rx["handlers"]],
                         [WAVELET | {"index": 1, "scale": 4}, {"name": "flush", "types": [], "id": 63}])
        self.assertEqual((rx["color"], rx["dispatch"]["line"], rx["plain_receive"]), (5, 4, None))
        self.assertEqual((tx["color"], tx["packed_send"]["line"], spare["used"]), (None, 6, False))
        self.assertEqual([(param["bound"], param["default"]) for param in facts["params"]],
                         [(True, False), (False, True)])

    def test_an_unbound_parameter_leaves_the_file_incomplete(self):
        facts = self.collect(RECEIVER)
        self.assertEqual((facts["complete"], len(facts["params"]), len(facts["sockets"])), (False, 2, 3))

    def test_the_first_pass_gives_no_warning(self):
        facts = self.collect("[[unknown]] u16 route address(0x7c00);")
        self.assertTrue(facts["routes_at_run_time"])

    def test_a_receiver_takes_the_agreed_ids(self):
        handlers = [WAVELET, {"name": "flush", "types": [], "id": 40}]
        self.assertIn("id(40)", self.against(RECEIVER, {"name": "rx", "handlers": handlers}, "set=N=3"))

    def test_a_sender_scales_the_index_as_agreed(self):
        reaches = [WAVELET | {"index": 1, "scale": 8}, {"name": "flush", "types": [], "id": 40}]
        listing = self.against(SENDER, {"name": "tx", "reaches": reaches})
        self.assertRegex(listing, r"sll16 .*0x0003")
        self.assertIn("0x00280000", listing)

    def test_a_call_needs_a_handler_with_as_many_arguments(self):
        reaches = [WAVELET, {"name": "flush", "types": ["sp"], "id": 63}]
        said = self.against(SENDER, {"name": "tx", "reaches": reaches}, status=1)
        self.assertIn("k.w: error: RPC function declaration for [flush] not found in scope.\n", said)
        self.assertIn("flush(sp)", said)

    def test_a_bad_file_is_refused_with_its_reason(self):
        for reaches, reason in (([{"name": "f", "types": []}], "a named handler needs an id"),
                                ([{"name": "f", "types": [], "id": 3}], "an id, index or scale is out of"),
                                ([{"types": []}], "each socket and handler needs a name"),
                                ([{"name": "wavelet"}], "each handler needs a list of types"),
                                ([{"name": "wavelet", "types": ["wv"]}], "a handler has an unknown type"),
                                ([WAVELET | {"types": ["sp", "xp"], "index": 1, "scale": 2}], "an index"),
                                (WAVELET, "handlers come in lists")):
            said = self.against("", {"name": "s", "reaches": reaches}, status=1)
            self.assertIn(f"agreed.json: error: bad handler file: {reason}", said)

    def test_a_bad_place_in_an_agreed_file_does_no_harm(self):
        handlers = [{"name": "flush", "types": [], "id": 40, "at": {"file": 1, "line": -1}}]
        self.assertIn("id(40)", self.against(RECEIVER, {"name": "rx", "handlers": handlers}, "set=N=3"))
