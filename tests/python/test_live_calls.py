"""A host's calls of handlers, against those of a real sender."""

import re
import warnings

import numpy as np
from hosted import IN, OUT, HostTest

import scheelite as s

SENDER = "paint(code(tile() 'sender [tx:color(2)]) color(2) [C>R])"
# Each receiver notes what it is given, in order.
NOTES = "socket rx;\nu32 notes[24];\nxp count;\nfunction note(u32 v) { notes[count] <- v; count <+- 1; }\n"


def receiver(handlers, declarations=""):
    return f"{NOTES}{declarations}\nforever dispatch(rx) {{ {handlers} }}\n"


def row(*kernels):
    """Receivers that one color reaches from the left."""
    tiles = " ".join(f"code(tile() '{kernel} [rx:color(2)])" for kernel in kernels)
    return f"paint(hstack({tiles}) color(2) [L>CR|R])"


def indexed(stride, arguments="hp x, xp i"):
    return receiver(f"wavelet({arguments}) {{ A[i][0] <+- x; }}", f"hp A[4][{stride}];")


def sender(calls):
    sends = (f"tx[] <- {name}({', '.join(map(repr, arguments))});\n" for name, *arguments in calls)
    return "socket tx;\n" + "".join(sends)


class Calls(HostTest):
    def check(self, calls, layout=None, host=True, **kernels):
        """The receivers end as they do with a sender in the host's place. Returns the host's result."""
        layout = layout or row(*kernels)
        sent = self.build(layout=f"hstack({SENDER} {layout})", sender=sender(calls), **kernels).run()
        program = self.build(layout=layout, host=host, **kernels)
        with program.start(strict=True) as machine:
            for call in calls:
                machine.call(IN, *call)
            machine.run()
            called = machine.result()
        for name in program:
            self.assertEqual(called[name].tobytes(), sent[name].tobytes(), name)
        self.assertTrue(any(called[name].any() for name in program))
        return called

    def test_named_handlers_take_every_type(self):
        handlers = """none() { note(1); }
            short(xp a, u16 b, hp c) { note(a); note(b); note(bitcast(u16, c)); }
            ρ̄(i32 a, u32 b, sp c) { note(a); note(b); note(bitcast(u32, c)); }"""
        self.check([("none",), ("short", -7, 65535, 0.1), ("ρ̄", -2**31, 2**32 - 1, 0.1),
                    ("short", 40000, -1, 2049), ("none",), ("ρ̄", 3, 4, 16777217)], a=receiver(handlers))

    def test_wavelet_handlers_of_every_form(self):
        for handler, calls in [
                ("wavelet() { note(1); }", [(), (5, 6)]),
                ("wavelet(xp a) { note(a); }", [(-2,), (3,)]),
                ("wavelet(sp a) { note(bitcast(u32, a)); }", [(-0.3,)]),
                ("wavelet(wv a) { note(bitcast(u32, a)); }", [(0x12345678,)]),
                ("wavelet(hp a, xp b) { note(bitcast(u16, a)); note(b); }", [(1.5, -3), (2.5, 4)]),
                ("wavelet(i32 a, hp b, u16 c) { note(a); note(bitcast(u16, b)); note(c); }", [(-5, 0.5, 9)])]:
            with self.subTest(handler):
                self.check([("wavelet", *call) for call in calls], a=receiver(handler))

    def test_an_index_shares_the_wavelet_in_either_place(self):
        self.check([("wavelet", 1.5, 3), ("wavelet", -2.0, 1)], a=indexed(5))
        self.check([("wavelet", 3, 1.5), ("wavelet", 1, -2.0)], a=indexed(3, "xp i, hp x"))

    def test_receivers_are_made_to_agree_on_ids_and_encodings(self):
        for host in True, False:
            self.check([("up", 5), ("down",), ("up", 6)], host=host,
                       a=receiver("up(xp v) { note(v); } down() { note(1); }"),
                       b=receiver("down() { note(2); } up(xp v) { note(-v); }"))
            self.check([("wavelet", 1.5, 3)], host=host, a=indexed(2), b=indexed(3))

    def test_a_call_follows_switches_and_color_swaps(self):
        layout = """hstack(paint(colorpair(tile() color(2) color(9)) color(9) [LXR])
                           paint(code(tile() 'a [rx:color(9)]) color(9) [L>C; L>R])
                           paint(code(tile() 'b [rx:color(9)]) color(9) [L>C]))"""
        self.check([("go", 4)], layout, a=receiver("stop() { } go(xp v) { note(v); }"),
                   b=receiver("go(xp v) { note(v); }"))

    def test_each_port_has_its_own_handlers_on_every_side_and_after_a_resume(self):
        layout = """let grid = rect(0 0 2 3)
            union(code(tile(0 2) 'a [rx:color(2)]) paint(tile(0 2) color(2) [U>C])
                  code(tile(1 0) 'b [rx:color(2)]) paint(tile(1 0) color(2) [D>C])
                  name(paint(code(rect(1 1 1 2) 'b [rx:color(2)]) color(2) [R>C]) 'right) grid)"""
        program = self.build(layout=layout, a=receiver("other() { } go(xp v) { note(v); }"),
                             b=receiver("go(i32 v, i32 w) { note(v + w); }"))
        with program.start() as machine:
            machine.call("U0/2", "go", 1)
            saved = machine.save(self.folder / "saved")
        with s.resume(saved) as machine:
            for number, port in enumerate(["D1/2", "R1/2", "R02/2"]):
                machine.call(port, "go", number, np.int64(70000))
            machine.run()
            self.assertEqual([machine["a.notes"][0], machine["b.notes"][0], *machine["right.notes"][:, 0]],
                             [1, 70000, 70001, 70002])

    def test_a_route_that_is_written_at_run_time_leads_to_the_dispatches_on_its_color(self):
        kernel = "import registers;\n" + receiver("go(xp v) { note(v); }", "set_route(2, FROM_L | TO_C);")
        with self.build(kernel, "code(tile() 'k [rx:color(2)])").start() as machine:
            machine.run()
            machine.call(IN, "go", 7)
            machine.run()
            self.assertEqual(machine["notes"][0], 7)

    def test_wrong_calls_send_nothing(self):
        machine = self.start("socket rx, tx;\nforever dispatch(rx) { add(xp a, hp b) { tx[] <- a + b; } }\n")
        with self.assertRaisesRegex(s.SymbolError, re.escape("`sub` cannot be called at L0/2, which reaches "
                                                             "add(xp, hp)")):
            machine.call(IN, "sub", 1, 2)
        for words, arguments in [("the call has 1", [1]), ("argument 1.*1.5 does not fit", [1.5, 2]),
                                 ("65536 does not fit", [65536, 2]), ("argument 2.*not fit", [1, 1e6]),
                                 ("takes one xp", ["1", 2]), ("takes one hp", [1, [2, 3]]),
                                 ("argument 1", [10**30, 2])]:
            with self.subTest(words), self.assertRaisesRegex(s.DataError, words):
                machine.call(IN, "add", *arguments)
        machine.call(IN, "add", 1, np.float16(2.5))
        machine.run()
        self.assertEqual(machine.drain(OUT, np.float16).tolist(), [3.5])


class Conflicts(HostTest):
    """A layout that a host cannot call still builds."""

    def refusal(self, program, *call):
        with program.start() as machine, self.assertRaises(s.Error) as caught:
            machine.call(IN, *call)
        return str(caught.exception)

    def test_handlers_of_one_name_with_different_arguments(self):
        program = self.build(layout=row("a", "b"), a=receiver("go(xp v) { } stop() { note(1); }"),
                             b=receiver("stop() { note(2); } go(sp v) { }"))
        self.assertRegex(self.refusal(program, "go", 1), r"go\(xp\).*a.w:6.*go\(sp\).*different arguments")
        with program.start() as machine:
            machine.call(IN, "stop")
            machine.run()
            self.assertEqual([machine["a.notes"][0], machine["b.notes"][0]], [1, 2])

    def test_more_handlers_than_there_are_ids(self):
        kernels = {name: receiver(" ".join(f"{name}{n}() {{ }}" for n in range(20))) for name in "ab"}
        self.assertRegex(self.refusal(self.build(layout=row("a", "b"), **kernels), "a0"), "a0.*b0.*task IDs")

    def test_without_host_a_dispatch_that_a_kernel_calls_keeps_its_encoding(self):
        layout = """vstack(hstack(paint(code(tile() 'a [rx:color(2)]) color(2) [L>CR])
                                   paint(code(tile() 'b [rx:color(2)]) color(2) [U>C; L>C]))
                            hstack(tile() paint(code(tile() 'sender [tx:color(2)]) color(2) [C>D])))"""
        kernels = {"a": indexed(2), "b": indexed(3), "sender": sender([("wavelet", 1.5, 3)])}
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            plain, hosted = (self.build(layout=layout, host=host, **kernels) for host in (False, True))
        self.assertIn("build with `host`", self.refusal(plain, "wavelet", 1, 1))
        self.assertLess(plain.run().cycles, hosted.run().cycles)
        with hosted.start() as machine:
            machine.call(IN, "wavelet", 2.5, 1)
            machine.run()
            self.assertEqual(machine["a.A"][1, 0], 2.5)

    def test_an_image_with_no_call_from_the_edge_has_no_attachment(self):
        for layout, has in (row("a"), True), (f"hstack({SENDER} {row('a')})", False):
            program = self.build(layout=layout, a=receiver("go() { }"), sender=sender([("go",)]))
            self.assertEqual(b"entrances\0" in program.path.read_bytes(), has)
