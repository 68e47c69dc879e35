"""Completion, mostly in texts that do not parse."""

from editing import PROJECT, EditorTest
from lsp_client import position


class Completion(EditorTest):
    def setUp(self):
        super().setUp()
        self.save(PROJECT)

    def offered(self, name, text, kind=None):
        """The labels, likeliest first."""
        self.edit(name, text.replace("‸", ""))
        items = self.client.ask("completion", self.uri(name), position(text, text.index("‸")))["items"]
        return [item["label"] for item in sorted(items, key=lambda item: item["sortText"])
                if kind in (None, item["kind"])]

    def in_send(self, line, kind=None):
        return self.offered("send.w", PROJECT["send.w"].replace("pair ends;\n", f"pair ends;\n{line}\n"),
                            kind)

    def test_the_names_in_scope_come_nearest_first(self):
        text = """xp top;
            function f(sp v) {
              { xp gone; }
              xp here;
              ∀i ∈ [0, 2) here ← (1 + ‸
              xp later;
            }
            xp below;"""
        self.assertEqual(self.offered("k.w", text, 6), ["i", "here", "v", "below", "top"])
        self.assertEqual(self.offered("k.w", "xp top;\n∀i ∈ [0, 2) top ← max(1, ‸\ntop ← 1;", 6),
                         ["i", "top"])
        self.assertEqual(self.offered("k.w", "xp top;\nto‸\nxp below;", 6), ["top"])
        self.assertLessEqual({"twice", "pair", "N", "tx", "max", "sp", "forever"},
                             set(self.in_send("a[0] ← tw‸")))
        self.assertEqual(self.offered("k.w", "xp top;\nmain { if (top) { xp in; while (‸", 6), ["in", "top"])

    def test_members(self):
        for line in ("ends[1].‸", "a[0] ← twice(ends[HALF - 1].‸", "if (ends[0].x‸ >",
                     "struct point p = {.‸"):
            self.assertEqual(set(self.in_send(line)), {"x", "y"}, line)
        self.assertLessEqual({"size", "slice", "base"}, set(self.in_send("ends.‸")))
        self.assertEqual(self.in_send("tx.‸"), ["flip"])

    def test_handlers_are_those_that_the_socket_reaches(self):
        self.assertEqual(set(self.in_send("tx[] ← ‸", 2)), {"add", "clear"})
        self.assertEqual(set(self.in_send("back[] <- d‸;", 2)), {"add", "drop"})
        self.assertEqual(self.in_send("a[0] ← ‸", 2), [])

    def test_imports(self):
        self.assertLessEqual({"shapes", "math"}, set(self.in_send("import ‸")))

    def test_nothing_is_offered_in_a_comment_a_string_or_a_number(self):
        for line in ("// ends[0].‸", "/* a ‸ */", 'print("a ‸");', "a[0] ← 1.‸"):
            self.assertEqual(self.in_send(line), [], line)

    def test_in_a_layout(self):
        start = 'include "wires.paint"\nlet east = color()\n'
        self.assertEqual(self.offered("bench.paint", start + "define f(n) { let m = 1 hstack(‸\n}", 6),
                         ["m", "n", "east"])
        self.assertLessEqual({"end", "hstack", "N", "let"},
                             set(self.offered("bench.paint", start + "let r = h‸")))
        self.assertEqual(set(self.offered("bench.paint", start + "code(tile() '‸")),
                         {"send", "recv", "other", "shapes"})
        self.assertEqual(set(self.offered("bench.paint", start + "code(tile() 'send [N:4 ‸")),
                         {"N", "tx", "back"})
        self.assertIn("east", self.offered("bench.paint", start + "code(tile() 'send [tx:‸])"))
