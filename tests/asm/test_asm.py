"""The command line of asm. docs/messages/assembly.md has an example of each message."""

import struct

from harness import ROOT, ToolTest

LISTINGS = ROOT / "tests" / "asm" / "listings"


class AsmTest(ToolTest):
    def assemble(self, text, *terms, status=0):
        self.write("k.s", text)
        return self.tool("asm", "source=k.s", "image=k.pe", *terms, status=status)

    def listing(self, *terms):
        return self.tool("asm", "disassemble", "image=k.pe", *terms).out

    def image(self):
        return (self.folder / "k.pe").read_bytes()

    def refused(self, text, phrase, *terms):
        (self.folder / "k.pe").unlink(missing_ok=True)
        done = self.assemble(text, *terms, status=1)
        self.assertIn(phrase, done.err)
        self.assertEqual(done.err.count("error:"), 1, done.err)
        self.assertFalse((self.folder / "k.pe").exists())

    def test_every_form_is_printed_as_it_was_written(self):
        for name in ("kernel.s", "fabric.s"):
            text = (LISTINGS / name).read_text("utf-8")
            self.assertEqual(self.assemble(text).said, "")
            self.assertEqual(self.listing(), text)

    def test_a_listing_may_be_saved_in_any_usual_way(self):
        text = (LISTINGS / "kernel.s").read_text("utf-8") + "variable xp é;"
        self.assemble(text)
        want = self.image()
        for saved in ("\ufeff" + text.replace("\n", "\r\n"), text.replace("  ", "\t\u00a0"),
                      text.replace("é", "e\u0301"), text.encode("utf-16")):
            self.assemble(saved)
            self.assertEqual(self.image(), want)

    def test_variables_without_an_address_go_after_the_others_and_are_aligned(self):
        self.assemble("variable xp a; variable sp b; variable xp c[n=2] address(4); variable xp d;")
        self.assertRegex(self.listing(), r"(?s)a address\(0x0006.*b address\(0x0008.*d address\(0x000a")

    def test_a_float_is_rounded_to_the_type_of_its_place(self):
        self.assemble("variable sp s[n=2] = { -1.5, 1e-45 }; variable hp h[n=3] = { 0.1*3 };"
                      "task t { fmuls D0 = D0, 0.1; faddh R0 = R0, -2.0; mov16 R0 = 1.0; mov32 D0 = 1.0; }")
        listing = self.listing()
        for bits in ("{ 0x0000, 0xbfc0, 0x0001 }", "{ 0x2e66*3 }", "D0, 0x3dcccccd", "R0, 0xc000",
                     "R0 = 0x3c00", "D0 = 0x3f800000"):
            self.assertIn(bits, listing)

    def test_a_task_stands_for_its_id_where_one_is_wanted(self):
        self.assemble("recv r = { .qid=0, .upr=0, .activate=t }; task t id(9) { actvt t; bind t, t; }")
        self.assertRegex(self.listing(), r"(?s)\.activate=9.*actvt 0x0009.*bind 0x0009, t;")

    def test_a_listing_without_source_lines_gets_its_own(self):
        self.assemble("task t {\n\n nop;\n}")
        self.assertRegex(self.listing(), r"nop; +//@k\.s:3\n")

    def test_a_blocks_line_may_follow_either_brace(self):
        self.assemble("task a { //@k.w:1\n nop; }\ntask b { nop; } //@k.w:2\n")
        self.assertRegex(self.listing(), r"(?s)task a { +//@k\.w:1\n.*task b { +//@k\.w:2\n")

    def test_the_map_serves_miget(self):
        self.assemble("variable xp v[n=2] = { 7, -3 };", "map=k.map")
        self.assertEqual(self.tool("miget", "image=k.pe", "map=k.map", "symbol=k.v").out.split(), ["7", "-3"])

    def test_data_from_miset_comes_back_inline_or_from_a_file(self):
        self.assemble((LISTINGS / "fabric.s").read_text("utf-8"), "map=k.map")
        self.write("u.bin", struct.pack("<12f", *range(12)))
        self.tool("miset", "image=k.pe", "out=k.pe", "map=k.map", "symbol=grid.u", "data=u.bin")
        want = self.image()
        for terms in ([], ["data=words.bin"]):
            text = self.listing(*terms)
            self.assemble(text, *terms)
            self.assertEqual(self.image(), want)
        self.refused(text, "data=FILE")
        self.refused(text, "wrong size", "data=u.bin")

    def test_a_build_id_that_is_not_the_hash_is_kept(self):
        text = 'fabric arch(sdr) width(1) height(1) build("fedcba9876543210");\n'
        self.assemble(text)
        self.assertEqual(self.listing(), text)

    def test_an_error_has_its_line_and_a_caret(self):
        done = self.assemble("variable xp total;\ntask t { mov16 R0 = [totl]; }\n", status=1)
        first, line, caret = done.err.splitlines()
        self.assertEqual(first, "k.s:2:21: error: 'totl' is not declared; did you mean 'total'?")
        self.assertEqual(caret.index("^"), line.index("["))

    def test_each_limit_is_reached_and_not_passed(self):
        rows = [("local xp v[n={}]; task t {{ nop; }}", 24574, "out of PE memory"),
                ("local sp v address({});", 24574, "out of PE memory"),
                ("local xp v address({});", 0x7f0f, "out of PE memory"),
                ("local xp v[n=3] = {{ 0*{} }};", 3, "too many words"),
                ("task t {{ mov16 R0 = {}; }}", 0xffff, "does not fit"),
                ("task t {{ mov16 R0 = -{}; }}", 0x8000, "does not fit"),
                ("task t {{ mov32 D0 = {}; }}", 0xffffffff, "bad number"),
                ("task t {{ mov16 [T20] = 0 count({}); }}", 0xffff, "does not fit"),
                ("local hp v = {{ {}.0 }};", 65519, "does not fit"),
                ("task t id({}) {{ }}", 63, "does not fit"),
                ("queue q in id({}) color(0);", 7, "does not fit"),
                ("queue q in id(0) color({});", 23, "does not fit"),
                ("recv r = {{ .qid=0, .upr={} }};", 12, "does not fit"),
                ("recv r = {{ .qid=0, .length={} }};", 0xfffe, "does not fit"),
                ("fabric width({}) height(1);", 32767, "does not fit"),
                ("fabric width(1024) height({});", 1280, "does not fit"),
                ("fabric width(8) height(1) left({});", 32760, "does not fit"),
                ("fabric width(1) height(2) bottom(5); patch x(0) y({});", 6, "does not fit"),
                ("fabric width(5) height(1); patch x(0, {}, 2) y(0);", 3, "does not fit")]
        for text, limit, phrase in rows:
            with self.subTest(text):
                self.assemble(text.format(limit))
                self.refused(text.format(limit + 1), phrase)
        self.assemble("local xp v" + "[n=1]" * 8 + ";")
        self.refused("local xp v" + "[n=1]" * 9 + ";", "too many dimensions")

    def test_errors_stop_at_twenty(self):
        done = self.assemble("task t {" + "jmp nowhere;\n" * 50 + "}", status=1)
        self.assertEqual(done.err.count("not declared"), 20)
        self.assertIn("too many errors", done.err)

    def test_terms_must_name_one_job(self):
        for terms in ([], ["source=k.s"], ["disassemble"], ["disassemble", "source=k.s", "image=k.pe"]):
            self.tool("asm", *terms, status=2)

    def test_the_reference_page_is_current(self):
        self.assertEqual((ROOT / "docs" / "instructions.md").read_text("utf-8"),
                         self.tool("asm", "instructions").out,
                         "write it again with `asm instructions > docs/instructions.md`")
