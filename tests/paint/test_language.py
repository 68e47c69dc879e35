"""Paint's syntax, arithmetic, names and includes."""

import shutil

from harness import BIN
from layouts import PaintTest


class Arithmetic(PaintTest):

    def test_operators(self):
        for expression, want in {
                "1 + 2 * 3 - 4": "3",
                "(1 + 2) * 3": "9",
                "10 - 3 - 2": "5",
                "10 - (3 - 2)": "9",
                "-2 * -3": "6",
                "7 / 2": "3",
                "-7 / 2": "-3",
                "-7 // 2": "-4",
                "7 // -2": "-4",
                "idiv(-7 2)": "-3",
                "-7 % 4": "-3",
                "mod(-7 4)": "1",
                "7.0 / 2": "3.5",
                "7.5 // 2": "3.0",
                "0.1 + 0.2": "0.30000000000000004",
                "1e3": "1000.0",
                "0x10": "16",
                "010": "10",
                "1 + 1 == 2": "1",
                "2 <= 1.5": "0",
                "'a != \"a\"": "0",
                "min(3 1 2)": "1",
                "max(1 2.5)": "2.5",
                "setif(0 1 / 0 5)": "5",
                "9007199254740993 > 9007199254740992": "1",
                "(-9223372036854775807 - 1) % -1": "0",
        }.items():
            with self.subTest(expression):
                self.assertEqual(self.value(expression), want)

    def test_a_minus_after_a_space_starts_an_argument_only_among_arguments(self):
        self.assertEqual(self.value("text(length([5 -1]) length([5 - 1]) length([5-1]) length([(5 -1)]))"),
                         "2111")
        self.assertEqual(self.value("n", "let n = 5 -1"), "4")
        self.assertEqual(self.value("f(2)", "define f(x) {\n let y = x\n -y\n}"), "-2")

    def test_integers_never_wrap(self):
        for expression in ("9223372036854775808", "9223372036854775807 + 1", "4294967296 * 4294967296",
                           "(-9223372036854775807 - 1) / -1", "-(-9223372036854775807 - 1)", "1e308 * 10"):
            self.fails(expression, "does not fit", "a.paint:1:")

    def test_division_by_zero(self):
        for expression in ("1 / 0", "1 // 0", "1 % 0", "mod(1 0)", "idiv(1 0)", "1.5 / 0"):
            self.fails(expression, "division by zero", "a.paint:1:")

    def test_lists_and_maps(self):
        for expression, want in {
                "at(range(3 9) 2)": "5",
                "length(range(4 2))": "0",
                "at([1, 2] 5 -1)": "-1",
                "at([] 'k 7)": "7",
                "at(concat([1] [] [2 3]) 2)": "3",
                "at(merge([a:1 b:2] [] [a:3]) 'a)": "3",
                "length(merge([a:1 b:2] [a:3]))": "2",
                "at(entry(text('s 1) 4) 's1)": "4",
                "at([let:1] 'let)": "1",
        }.items():
            with self.subTest(expression):
                self.assertEqual(self.value(expression), want)
        self.fails("at([1 2] 2)", "bad argument", "index 2", "size 2")

    def test_brackets_are_a_route_only_if_they_read_as_one(self):
        self.assertEqual(self.value("text(at([DX] 0) at([C > 1] 0) [C > R])", "let DX = 4 let C = 2"),
                         "41[C>R]")


class Names(PaintTest):

    def test_the_command_line_gives_free_names(self):
        terms = ["set", "A=2", "set=B=1.5", "set", "C=fast", "set", "A=-3", "set", "UNUSED="]
        self.assertEqual(self.value("text(A * B C)", terms=terms), "-4.5fast")
        self.fails("N", "`N` is not declared", "`set N=` is empty", terms=["set", "N="])

    def test_a_define_sees_the_top_level_as_it_is_at_the_call_and_changes_nothing(self):
        before = "define f() { n : max(9)  n + 1 } let n = 1 let first = f() let n = 20"
        self.assertEqual(self.value('text(first " " f() " " n)', before), "10 21 20")

    def test_a_define_does_not_see_its_callers_variables(self):
        self.fails("define f() { x } define g(x) { f() } g(1)", "`x` is not declared", "call of `f`",
                   "call of `g`")

    def test_defines_nest_come_later_and_win_over_built_ins(self):
        self.assertEqual(self.value("n", "let n = f(2) define f(a) { define g(b) { a * b } g(5) }"), "10")
        self.assertEqual(self.value("width(width)", "let width = 3 define width(x) { x + 1 }"), "4")

    def test_composed_and_decomposed_names_are_one(self):
        self.assertEqual(self.value("cafe\u0301 + θ′", "\ufefflet caf\u00e9 = 1\r\nlet\u00a0θ′ = 2"), "3")

    def test_an_unknown_name_suggests_the_nearest(self):
        self.fails("let length2 = 1 lenght2", "not declared", "`length2`")
        self.fails("hstakc()", "not declared", "`hstack`")
        self.fails("paint(tile() color() [L>Q])", "not declared", "if this is a route")

    def test_fresh_colors_count_down_and_avoid_later_fixed_ones(self):
        tiles = self.tiles("let a = color() let b = color() color(22) paint(paint(tile() a [L>R]) b [R>L])")
        self.assertEqual(tiles[0, 0].routes, {23: "[L>R]", 21: "[R>L]"})


class Syntax(PaintTest):

    def test_errors_name_the_place_and_what_was_expected(self):
        for program, phrases in {
                "let = 3": ["1:5", "syntax error", "expected a name"],
                "let a 3": ["1:7", "syntax error", "'='"],
                "union(tile()\nlet a = 1": ["2:1", "syntax error", "')'"],
                "rect (0 0 1 1)": ["syntax error", "no space before"],
                "tile();": ["1:7", "syntax error"],
                "// note\ntile()": ["1:1", "floor division"],
                "let a = 3 − 1": ["1:11", "type `-`"],
                "let a = 2x": ["1:10", "syntax error"],
                "tile()\n(* a (* b *)": ["2:1", "unterminated"],
                'include "a': ["1:9", "unterminated"],
                "[a:1 2]": ["1:6", "syntax error"],
                "[a:1 a:2]": ["1:6", "twice"],
                "[LR>C]": ["one input"],
                "[L>C*; R>C*]": ["only one position"],
                "[L>C; ring; R>C]": ["options come last"],
                "[L>C; pop=never]": ["`adv` or `always`"],
                "": ["no layout"],
                "tile() 3": ["1:8", "no layout"],
                "rect(0 0 0 4)": ["no layout", "empty"],
        }.items():
            with self.subTest(program):
                self.fails(program, *phrases)
        self.fails(b"tile()\n\xff", "invalid UTF-8")

    def test_calls_are_checked(self):
        for program in ("rect(0 0 1)", "rect(0 0 -1 1)", "rect(0 0 1.5 1)", "tile(1)", "hstackrep(tile() -1)",
                        "paint(tile() 3 [L>R])", "union(tile() 3)", "setif(1 2)", "setif('a 1 2)", "'a + 1",
                        "code(tile() 'idle [a:[1]])", "define f(a) { a } f()", "name(tile() \"a b\")",
                        "arrayplace(tile() [0 1] [k:[1]])", "hstackrep(tile() @n)"):
            with self.subTest(program):
                self.fails(program, "bad argument", "a.paint:1:")

    def test_split_is_refused(self):
        self.fails("split(tile() 1)", "not supported")

    def test_a_repeated_stack_fills_the_placeholder_that_it_names(self):
        tiles = self.tiles("vstackrep(hstackrep(code(tile() 'idle [V:@x + 10 * @y]) 2 1 'x) 2 0 'y)")
        self.assertEqual({place: tile.parameters["V"] for place, tile in tiles.items()},
                         {(0, 0): 0, (2, 0): 1, (0, 1): 10, (2, 1): 11})
        self.assertEqual(self.paint("hstackrep(tile() 2 0 'x)", "portable").said, "")

    def test_portable_warns_of_each_extension_once_and_of_nothing_else(self):
        for program in ("(* (* *) *)", "tile(0, 0)", "tile(0 -1)", "5 % 2", "1 < 2", "min(1 2)", "[]",
                        "vflip(tile())", "[L>R; pop=always]", "code(tile() 'idle)", "@i + 1",
                        "let f = 1 define f() { 1 }", "define f(r) { width(r) } f(tile()) f(tile())",
                        "rep(code(tile() 'k [a:@i]) 'i 2 1 0)"):
            with self.subTest(program):
                self.assertEqual(self.paint(f"{program} tile()", "portable").err.count("not portable"), 1)
                self.assertEqual(self.paint(f"{program} tile()").said, "")
        published = "let c = color() let r = rect(0 0 7//2 4-1) "
        published += "r : paint(c [C>D; U>D*; pop=adv ring]) setif(1 hflip(r) r)"
        self.assertEqual(self.paint(published, "portable").said, "")


class Includes(PaintTest):

    def test_the_includers_folder_comes_before_each_lib(self):
        self.write("one/p.paint", 'include "q.paint"')
        self.write("one/q.paint", "let n = 1")
        self.write("two/p.paint", "let n = 2")
        self.write("q.paint", "let n = 3")
        self.assertEqual(self.value("n", 'include "p.paint"', ["lib=absent", "lib=one", "lib=two"]), "1")
        self.fails('include "r.paint"', "cannot find", "`.`, `one`", terms=["lib=one"])

    def test_a_cycle_is_found_by_any_path(self):
        self.write("sub/b.paint", '\ninclude "../a.paint"')
        self.fails('include "sub/b.paint"', "include cycle", "sub/b.paint:2:1", "a.paint:1:1")

    def test_the_installed_library_and_the_user_keep_their_own_names(self):
        self.write(
            "tools/share/paint/shapes.paint",
            "let size = 2  let wire = color()  define twice(n) { size * n }  define other() { 7 }\n"
            "define four() { assert(width(tile()) == 1) twice(size) }\n"
            "define need(n) { assert(n > 0 \"n is \" n) }")
        (self.folder / "tools/bin").mkdir()
        shutil.copy(BIN / "paint", self.folder / "tools/bin")

        def run(program):
            self.write("a.paint", program)
            return self.tool("tools/bin/paint", "source=a.paint", status=1).err

        self.assertIn(
            "error: 4 0 5 7 color 23",
            run('define twice(n) { 0 } define width(r) { 9 } let size = 5 '
                'include "shapes.paint" include "shapes.paint"\n'
                'error(four() " " twice(1) " " size " " other() " " wire)'))
        self.assertIn("a.paint:2:1: error: n is -1", run('include "shapes.paint"\nneed(-1)'))
