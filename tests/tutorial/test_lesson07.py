"""What Lesson 7 says of dispatches in its prose. test_lessons.py checks its quotes."""

import re
import shutil

from case import check_case
from harness import ROOT, ToolTest

LESSON = ROOT / "tutorial/main-2-between-pes/07-tasks-and-dispatch"
PAIR = """-- bench.paint --
let link = color()
hstack(paint(code(tile() 'source [tx:link]) link [C>R]) paint(code(tile() 'sink [rx:link]) link [L>C]))
"""


class LessonTest(ToolTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(LESSON, self.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("test-*"))

    def make(self, row, status=0):
        return self.tool("make", f"TEST={row}", status=status).out

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))

    def values(self, row, symbol="recv.y", form="hp"):
        text = self.tool("miget", f"image=test-{row}/bench-sim.core", f"map=test-{row}/bench.map",
                         f"symbol={symbol}", form).out
        return [float(word) for word in text.split()]

    def listing(self, kernel):
        return "".join(path.read_text() for path in self.folder.glob(f"test-tutorial/{kernel}_artefacts/*.s"))

    def task(self, kernel, header):
        """The instructions of the task that has this header."""
        body = re.search(rf"^task {re.escape(header)} .*\n((?s:.*?))^}}", self.listing(kernel), re.M)
        self.assertTrue(body, self.listing(kernel))
        return [line for line in re.sub(r"//.*", "", body[1]).split("\n") if ";" in line]


class Program(LessonTest):
    def test_the_reference_reads_the_matrix_from_the_image_and_rounds_once_a_step(self):
        self.edit("compute.w", "{4, 5, 6, 7}, {8, 9, 10, 11}", "{0.1, 1000.5, 6, 7}, {8, -667.3, 0.7, 341.3}")
        self.make("two")
        self.assertNotEqual(self.values("two")[0], 80)

    def test_a_named_message_may_have_any_name(self):
        for kernel in "send.w", "compute.w":
            self.edit(kernel, "flush()", "eov()")
        self.make("two")

    def test_each_kernel_is_read_for_its_handlers_and_then_compiled_against_them(self):
        self.make("tutorial")
        log = self.read("test-tutorial/make-log")
        for kernel in "send", "compute", "recv":
            commands = "\n".join(re.findall(rf"^.*carbide .*\b{kernel}\.w.*", log, re.M))
            self.assertEqual(re.findall(r" (rpco?)=", commands), ["rpc", "rpco"])


class Listing(LessonTest):
    def setUp(self):
        super().setUp()
        self.make("tutorial")

    def test_the_top_level_is_task_8_and_only_unblocks_task_0(self):
        [instruction] = self.task("compute", "main id(8) status(active)")
        self.assertEqual(instruction.strip(), "ublk 0x0000;")
        self.assertRegex(self.listing("compute"), r"ublk 0x0000; +//@\.\./compute\.w:10\n")

    def test_the_data_handler_is_task_0_and_one_indexed_multiply_add(self):
        [instruction] = self.task("compute", "matvec_wavelet id(0) status(block)")
        operands = re.fullmatch(r"fmach \[T2\w+\] = \[T0\w+\], \[(T1\w+)\], R2;", instruction.strip())
        self.assertTrue(operands, instruction)
        self.assertRegex(self.listing("compute"), rf"register\({operands[1]}\) = .*=A, \.length=4.*\.index")

    def test_flush_is_task_63_and_blocks_task_0_while_it_sends_on_the_main_thread(self):
        instructions = self.task("compute", "matvec_flush id(63)")
        self.assertRegex(instructions[0], r"\bblk 0x0000;")
        self.assertRegex(instructions[-1], r"\bublk 0x0000;")
        self.assertRegex(self.listing("compute"), r"\nsend \w+ register.*\.upr=NONE")

    def test_the_sender_scales_the_index_and_sends_one_wavelet_a_call(self):
        self.assertRegex(self.listing("send"), r"sll16 (R\w) = R\w, 0x0002;(?s:.*)merge32 \[T2\w+\] = \1, ")


class Pitfalls(LessonTest):
    def test_a_handler_that_also_counts_its_index_gets_6_from_two_wavelets_a_call(self):
        self.edit("compute.w", "socket tx;", "socket tx;\nxp count;")
        self.edit("compute.w", "* scale;", "* scale;\ncount <+- row;")
        self.make("tutorial")
        self.assertEqual(self.values("tutorial", "compute.count", "decimal"), [6])
        # With the dispatch never armed, the log counts what was sent: 4 calls and the flush.
        self.edit("compute.w", "forever matvec", "if (count) forever matvec")
        self.tool("make", "clean")
        self.make("tutorial", status=2)
        counts = re.findall(r"orphan.*?(\d+) wavelet", self.read("test-tutorial/bench-sim.log"))
        self.assertEqual(sum(map(int, counts)), 4 * 2 + 1)

    def plain_sends(self, kind, handler, check):
        check_case(f"""{PAIR}-- source.w --
socket tx;\n{kind} v[5] = {{1, 2, 3, 4, 5}};\n∀i ∈ [0, 5) tx[] ← v[i];
-- sink.w --\nsocket rx;\nxp seen;\nforever dispatch(rx) {{ {handler} }}
-- check --\n{check}\n""")

    def test_five_plain_words_start_a_handler_twice(self):
        self.plain_sends("xp", "wavelet() { seen <+- 1; }", "expect sink.seen xp 2\n"
                         "build-says once per wavelet\nrun-fails\nlog half-wavelet")

    def test_that_handler_sees_the_first_word_of_each_pair(self):
        self.plain_sends("xp", "wavelet(xp v) { seen <+- v; }", "expect sink.seen xp 4\nrun-fails")

    def test_32_bit_values_start_it_once_each_and_its_argument_may_go_unused(self):
        self.plain_sends("sp", "wavelet(hp w) { seen <+- 1; }", "expect sink.seen xp 5\nbuild-quiet")

    def test_plain_sends_never_start_a_named_handler(self):
        self.plain_sends("sp", "edge() { seen <+- 1; }", "expect sink.seen xp 0\n"
                         "build-says no wavelet handler\nrun-fails\nlog orphan")
