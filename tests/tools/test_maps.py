"""Maps as Makefiles and editors leave them."""

import unicodedata

import numpy as np

from sample import SampleTest

GAINS = "7 7 9\n7 7 9\n"


class Maps(SampleTest):
    def test_an_order_cut_from_a_line_with_sed_is_the_maps(self):
        script = r"grep 'grid.halves ' s.map | sed -e 's/  //g' -e 's/^.*\[\|\].*//g' -e 's/<[0-9]*//g'"
        order = self.tool("sh", "-c", script).out.rstrip("\n")
        self.assertEqual(order.split(), ["y", "x", "n0", "n1"])
        self.put("grid.halves", np.arange(24, dtype="<u2"), f"order={order}")
        self.assert_holds("grid.halves", np.arange(24, dtype="<u2"))

    def test_a_map_cut_down_has_just_its_lines(self):
        self.tool("sh", "-c", "grep 'grid.gain' s.map | sed 's/  //g' > cut && mv cut s.map")
        self.assertEqual(self.miget("gain"), GAINS)
        self.assert_says(self.miget("grid.u", status=1), "no such symbol", "cut from this map")

    def test_the_map_may_be_left_out(self):
        self.assertEqual(self.tool("miget", "image=s.img", "symbol=grid.gain").out, GAINS)

    def test_a_map_reads_the_same_however_it_was_saved(self):
        text = self.read("s.map")
        for saved in [text.encode("utf-8-sig"), text.encode("utf-16"), text.encode("utf-16-be"),
                      text.rstrip(),
                      text.replace("\n", "\r\n"), text.replace(" ", "\t"), text.replace(" ", "\u00a0"),
                      text.replace("\n", "\n\n# a remark\n"), unicodedata.normalize("NFD", text),
                      text + text]:
            self.write("s.map", saved)
            self.assertEqual(self.miget("grid.gain"), GAINS)

    def test_a_map_of_another_build_gives_both_files_and_ids(self):
        old = self.read("s.map")
        self.build(2, 2, 4)
        ids = [text.split()[2] for text in (old, self.read("s.map"))]
        self.write("s.map", old)
        self.assert_says(self.miget("grid.u", status=1), "s.map: error:", "another build", "s.img", *ids)

    def test_a_bad_line_is_shown(self):
        head, _, line, *_ = self.read("s.map").splitlines()
        for bad in ["grid.u", line[:-2], line.replace("0x0", "0x7000"), line.replace("1+x", "900+x"),
                    line.replace("n<4", "n<99999999999999999999"), line.replace("grid", "gone")]:
            self.write("s.map", f"{head}\n{bad}\n")
            self.assert_says(self.miget("grid.u", status=1), "s.map:2:1: error: bad map", bad)

    def test_a_file_that_is_no_text_is_a_bad_map(self):
        for content in [(self.folder / "s.img").read_bytes(), bytes(range(256))]:
            self.write("s.map", content)
            self.assert_says(self.miget("grid.u", status=1), "s.map", "bad map")
