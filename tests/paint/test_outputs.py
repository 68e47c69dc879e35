"""The files that Paint writes beside the image."""

import json
import os

from layouts import PaintTest

PAIR = """let link = color(5)
hstack(paint(code(tile() 'caller [tx:link GAIN:0.5]) link [C>R])
       name(paint(code(rect(0 0 2 1) 'counter [rx:link]) link [L>CR|R]) 'counters))"""


class Outputs(PaintTest):

    def build_pair(self, *terms):
        self.write("caller.w", "sp param GAIN;\nsocket tx;\ntx[] <- wavelet(GAIN);\ntx[] <- clear();\n")
        self.write(
            "counter.w", "socket rx;\nsp total;\n"
            "forever dispatch(rx) { wavelet(sp v) { total <+- v; } clear() { total <- 0.; } }\n")
        self.assertEqual(self.paint(PAIR, *terms).said, "")

    def test_listing(self):
        self.build_pair("listing=l.json")
        caller, counter = json.loads(self.read("l.json"))["kernels"]
        self.assertEqual((caller["parameters"], caller["sockets"]), ({"GAIN": 0.5}, {"tx": 5}))
        self.assertEqual((counter["regions"], counter["tiles"], counter["calls"][0]["line"]),
                         (["counters"], 2, 3))
        self.assertEqual(self.read(counter["listing"]), counter["text"])

    def test_entrymap_note_and_annotate(self):
        self.build_pair("entrymap=e.txt", "note=n.txt", "annotate")
        self.assertEqual([line.split() for line in self.read("e.txt").splitlines()],
                         [["color", "5", "task", "0", "rx.wavelet(sp)", "counter"],
                          ["color", "5", "task", "63", "rx.clear()", "counter"]])
        for text in ("fabric: 3 by 1", "color 5: routes on 3 tiles", "counter: 2 tiles",
                     "1 input and 0 output queues"):
            self.assertIn(text, self.read("n.txt"))
        self.assertIn("// Placed at line 3 of a.paint.", self.read("counter_artefacts/counter.s"))

    def test_under_vendor_the_listings_also_have_the_vendors_ending(self):
        def listings(layout, *terms):
            self.paint(layout, *terms)
            return sorted(os.listdir(self.folder / "k_artefacts"))

        self.write("k.w", "xp param N;\nxp n <- N;\n")
        one, two = "code(tile() 'k [N:1])", "hstack(code(tile() 'k [N:1]) code(tile() 'k [N:2]))"
        self.assertEqual(listings(one), ["k.s"])
        self.assertEqual(listings(two, "vendor"), ["k-1.s", "k-1.yeti", "k-2.s", "k-2.yeti"])
        self.assertEqual(listings(one, "vendor"), ["k.s", "k.yeti"])
        self.assertEqual(self.read("k_artefacts/k.yeti"), self.read("k_artefacts/k.s"))

    def test_the_picture_names_regions_and_colors_and_does_not_grow_with_the_area(self):
        self.paint("name(code(paint(rect(0 0 4 4) color(7) [L>CR]) 'idle) 'grid)", "ps=small.ps")
        self.paint("name(code(paint(rect(0 0 1000 1000) color(7) [L>CR]) 'idle) 'grid)", "ps=large.ps")
        for text in ("%!PS-Adobe", "(grid)", "(color 7)", "0 0 4 4 1 1 {"):
            self.assertIn(text, self.read("small.ps"))
        self.assertLessEqual(len(self.read("large.ps")), len(self.read("small.ps")))

    def test_make_rebuilds_when_any_input_changes_or_goes(self):
        folder = "my $lib #1 a=b 50%: x"
        inputs = [
            self.write(f"{folder}/{name}", text) for name, text in {
                "sizes.paint": "let n = 1",
                "k.w": "import helper;",
                "helper.w": "xp v;"
            }.items()
        ]
        self.paint("include \"sizes.paint\" code(tile() 'k)", f"lib={folder}", "depend=a.d")
        self.write("Makefile", "a.img:\n\t@true\ninclude a.d\n")
        self.tool("make", "-q", "a.img", status=0)
        for path in (*inputs, self.folder / "a.paint"):
            before = path.stat().st_mtime
            os.utime(path, (before + 100, before + 100))
            self.tool("make", "-q", "a.img", status=1)
            os.utime(path, (before, before))
        inputs[2].unlink()
        self.tool("make", "a.img", status=0)

    def test_if_one_output_cannot_be_written_none_is(self):
        self.write("a.map", "old")
        self.fails("code(tile() 'idle)", "absent/n.txt", terms=["note=absent/n.txt"])
        self.fails("code(tile() 'idle)", "/dev/full", terms=["note=/dev/full"])
        self.assertEqual(self.read("a.map"), "old")
