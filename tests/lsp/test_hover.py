"""Hover: types, values, colors and loops."""

from editing import PROJECT, EditorTest


class Hover(EditorTest):
    def setUp(self):
        super().setUp()
        self.save(PROJECT)

    def assert_says(self, name, wanted):
        for place, text in wanted.items():
            self.assertIn(text, self.hover(name, place) or "", place)

    def test_a_name_has_its_declaration_and_what_it_has_come_to(self):
        self.assertEqual(self.hover("send.w", "‸HALF"),
                         "```tungsten\nxp const HALF = N / 2\n```\n\nType: `xp`\n\nValue: 4")
        self.assert_says("send.w", {
            "twice(‸a": "Type: `sp[8]`", "a[‸N]": "Value: 8", "‸tx[]": "Color: 5", "‸back[]": "Color: 7",
            "‸twice": "function twice(sp v) -> sp\n", "‸ends[0]": "`struct point[2]`", "].‸x": "sp x",
            "← ‸add": "add(sp amount)\n"})
        self.assertIsNone(self.hover("send.w", "socket‸ tx"))

    def test_a_generic_function_has_the_type_of_each_copy(self):
        self.edit("k.w", "sp const TENTH = 1. / 10;\nfunction f<T>(T v) -> T { return abs(v); }\n"
                  "sp a; xp b;\na ← f(a); b ← f(b);")
        self.assert_says("k.w", {"abs(‸v": "Type: `sp`, `xp`", "‸TENTH": "Value: 0.1", "‸abs": "abs(a)"})

    def test_values_outlast_a_mistake_elsewhere(self):
        self.replace("send.w", "back[] ← add(1.);", "back[] ← add(1.")
        self.assert_says("send.w", {"‸HALF": "Value: 4", "‸tx[]": "Color: 5"})
        self.replace("send.w", "add(1.", "add(nothing);")
        self.assert_says("send.w",
                         {"‸HALF": "Value: 4", "a[‸N]": "Value: 8", "‸tx[]": "Color: 5", "twice(‸a": "sp[8]"})

    def test_a_loop_says_what_it_became(self):
        self.assert_says("send.w",
                         {"‸∀i": "This loop became the vector instruction fadds.", "[0, ‸N)": "fadds"})
        self.edit("k.w", """sp m[4][4], x[8];
            ∀r ∈ [0, 4)
              ∀c ∈ [0, 4) m[r][c] ← 0;
            ∀i ∈ [0, 8) { if (x[i] > 1.) break; x[i] ← 1.; }""")
        self.assert_says("k.w", {"‸∀r": "nest of loops became", "‸∀c": "nest of loops became",
                                 "‸∀i": "not a vector instruction: "})

    def test_nothing_that_is_guessed_passes_for_known(self):
        self.edit("k.w", "xp param N;\nxp const K = 2 * N, L = 3;\nsp x[N];\n∀i ∈ [0, N) x[i] ← 0;\n")
        self.assertEqual(self.hover("k.w", "‸x[i]"), "```tungsten\nsp x[N]\n```")
        self.assertNotIn("Value", self.hover("k.w", "‸K"))
        self.assert_says("k.w", {"x[‸N]": "Value: unknown", "‸L": "Value: 3",
                                 "‸∀": "If each unbound parameter is 16, this loop became"})

    def test_a_layout_has_values_too(self):
        self.replace("bench.paint", "color(7)", "color()")
        self.assert_says("bench.paint", {"back:‸west": "Color: 23", "N:‸N": "Value: 4",
                                         "let ‸middle": "a region of 1 by 1 tiles",
                                         "‸hstack": "hstack(region ...)",
                                         "‸end('other": "define end(kernel wire route)"})
        self.assert_says("wires.paint", {"rx:‸wire": "Color: 23, 5"})
        self.assert_says("other.w", {"‸rx": "Color: 23"})
