"""The library's patterns: their results, their cycles and their complaints."""

import numpy as np
from library_test import LibraryTest

import scheelite as s

DATA = "import patterns;\nsp a[48], b[48], c[48], m[6][8], t[8][6], r;\nxp n[48], from = 3, to = 20;\n"
FUNCTIONS = """
function twice(sp x) { return x + x; }
function affine(sp x) { return 2.0 * x + 1.0; }
function second_difference(sp w[]) { return w[0] + w[2] - w[1]; }
"""
# A call, and the loop that it stands for.
BY_HAND = {
    "map(c, a, twice);": "∀i in [0, 48) c[i] <- a[i] + a[i];",
    "map(a, a, affine);": "∀i in [0, 48) a[i] <- 2.0 * a[i] + 1.0;",
    "map(n, n, abs);": "∀i in [0, 48) n[i] <- abs(n[i]);",
    "map(c.slice(0, 24), a.reverse().stride(2), twice);":
        "∀i in [0, 24) c[i] <- a[47 - 2 * i] + a[47 - 2 * i];",
    "map(t, m.transpose(), twice);": "∀i in [0, 8) ∀j in [0, 6) t[i][j] <- m[j][i] + m[j][i];",
    "zip(c, a, b, multiply);": "∀i in [0, 48) c[i] <- a[i] * b[i];",
    "r <- reduce(a, 0.0, add);": "sp so <- 0.0; ∀i in [0, 48) so <- so + a[i]; r <- so;",
    "r <- reduce(a.stride(3), -∞, max);": "sp so <- -∞; ∀i in [0, 16) so <- max(so, a[3 * i]); r <- so;",
    "r <- reduce(m.transpose(), 0.0, subtract);":
        "sp so <- 0.0; ∀i in [0, 8) ∀j in [0, 6) so <- so - m[j][i]; r <- so;",
    "scan(c, a, add);": "sp so <- a[0]; c[0] <- so; ∀i in [1, 48) { so <- add(so, a[i]); c[i] <- so; }",
    "slide(c.slice(0, 46), a, 3, second_difference);": "∀i in [0, 46) c[i] <- a[i] + a[i + 2] - a[i + 1];",
}


def one_tile(source):
    return s.code(s.tile(), s.Kernel("k", source))


class PatternsTest(LibraryTest):
    def run_with_data(self, source):
        program = s.build(one_tile(source))
        random = np.random.default_rng(7)
        for name, symbol in program.symbols.items():
            if symbol.shape:
                program[name] = random.integers(-9, 10, symbol.shape)
        return program, program.run()

    def test_a_pattern_gives_the_results_and_takes_the_cycles_of_its_loop(self):
        for call, loop in BY_HAND.items():
            with self.subTest(call):
                (_, ours), (_, theirs) = (self.run_with_data(f"{DATA}{FUNCTIONS}{{ {body} }}")
                                          for body in (call, loop))
                for name in "acntr":
                    np.testing.assert_array_equal(ours[name], theirs[name])
                self.assertLessEqual(ours.cycles, theirs.cycles)

    def test_patterns_match_numpy_in_three_dimensions_and_across_types(self):
        before, after = self.run_with_data("""import patterns;
            xp box[3][4][5], sums[3][4][5], down[3][4][5], tops[3][4][3], least;
            hp halves[3][5][4];
            i32 products[3][4][5];
            function half(xp x) { return (hp)x * 0.5; }
            function wide(xp x, hp y) { return (i32)x * 10000 * (i32)(y * 2.0); }
            function top(xp w[]) { return reduce(w, w[0], max); }
            map(halves, box.transpose(1), half);
            zip(products, box, halves.transpose(1), wide);
            scan(sums, box, add);
            scan(down.transpose(1), box.transpose(1), max);
            slide(tops, box, 3, top);
            least <- reduce(box.slice(1, 3, 2), 100, min);""")
        box = before["box"].astype(int)
        windows = np.lib.stride_tricks.sliding_window_view(box, 3, axis=2)
        wanted = {"halves": box.swapaxes(1, 2) / 2, "products": box * box * 10000, "sums": box.cumsum(2),
                  "down": np.maximum.accumulate(box, 1), "tops": windows.max(3), "least": box[..., 1:3].min()}
        for name, values in wanted.items():
            np.testing.assert_array_equal(after[name], values, name)

    def test_a_slice_may_have_bounds_that_only_the_run_knows_and_may_be_empty(self):
        before, after = self.run_with_data(DATA + """
            map(b.slice(from, to), a.slice(from, to), abs);
            to <- from;
            scan(c.slice(from, to), a.slice(from, to), add);
            r <- reduce(a.slice(from, to), 5.0, add);""")
        b = before["b"]
        b[3:20] = abs(before["a"][3:20])
        np.testing.assert_array_equal(after["b"], b)
        np.testing.assert_array_equal(after["c"], before["c"])
        self.assertEqual(after["r"], 5)

    def test_a_wrong_shape_is_an_error_at_the_call(self):
        for call, text in {"map(c, a.stride(2), abs);": "one shape", "zip(m, m, t, add);": "one shape",
                           "scan(a, m, add);": "one shape",
                           "slide(c, a, 3, twice);": "one value a window"}.items():
            with self.subTest(call):
                self.assert_refused(one_tile(DATA + call + FUNCTIONS), "k.w", 4, text)

    def test_a_wrong_size_at_run_time_is_a_fault_at_the_call(self):
        with self.assertRaisesRegex(s.RunError, r"k\.w:4"):
            s.build(one_tile(DATA + "map(c, a.slice(from, to), abs);")).run()

    def test_portable_warns_of_the_import(self):
        self.write("k.w", "import patterns;\n")
        said = self.tool("carbide", "source=k.w", "listing=k.s", "portable").err
        self.assertRegex(said, r"k\.w:1:.*warning")
