"""fcmp: limits, special values and lengths."""

import numpy as np

import harness

CODES = {"sp": "<f4", "hp": "<f2", "xp": "<i2", "u32": "<u4"}


class Fcmp(harness.ToolTest):
    def fcmp(self, a, b, *terms, status, types=("sp", "sp")):
        self.write("a.bin", np.array(a, CODES[types[0]]).tobytes())
        self.write("b.bin", np.array(b, CODES[types[1]]).tobytes())
        return self.tool("fcmp", "a=a.bin", "b=b.bin", f"aformat={types[0]}", f"bformat={types[1]}", *terms,
                         status=status).said

    def test_the_limit_is_a_part_of_the_largest_magnitude_in_b(self):
        self.fcmp([-8, 1], [-8, 0], "limit=0.125", status=0)
        self.fcmp([-8, 1.0000001], [-8, 0], "limit=0.125", status=1)

    def test_the_default_limit_is_that_of_the_coarser_type(self):
        for types, near, far in [(("sp", "sp"), 1000.009, 1000.011), (("hp", "sp"), 1010, 1010.5),
                                 (("xp", "u32"), 1000, 1001)]:
            self.fcmp([near], [1000], status=0, types=types)
            self.fcmp([far], [1000], status=1, types=types)

    def test_nan_and_infinity_match_only_themselves(self):
        self.fcmp([np.nan, np.inf, -0.0], [np.nan, np.inf, 0], status=0)
        for a, b in [(np.nan, 1), (1, np.nan), (np.inf, -np.inf), (1, np.inf)]:
            self.fcmp([a, 1e30], [b, 1e30], "limit=1e300", status=1)
        self.fcmp([np.inf, 2], [np.inf, 1], status=1)

    def test_the_worst_element_is_printed_and_a_report_adds_the_others(self):
        said = self.fcmp([1, 3, 9], [1, 2, 4], status=1)
        self.assertIn("worst element 2: a = 9, b = 4, difference 5", said)
        self.assertIn("2 of 3 elements differ", said)
        self.assertNotIn("element 1:", said)
        self.assertIn("element 1: a = 3, b = 2", self.fcmp([1, 3, 9], [1, 2, 4], "report=1", status=1))

    def test_lengths_must_be_equal_and_whole(self):
        self.assertIn("it has 1 values, and b.bin has 2", self.fcmp([1], [1, 2], status=1))
        self.write("a.bin", bytes(9))
        self.assertIn("wrong size",
                      self.tool("fcmp", "a=a.bin", "b=b.bin", "aformat=sp", "bformat=sp", status=1).err)

    def test_text_and_numpy_files_are_read_by_their_names(self):
        np.save(self.folder / "a.npy", np.array([0.5, 2], ">f2"))
        self.write("b.csv", "x,y\n0.5,2\n")
        self.assertIn("all 2 elements agree",
                      self.tool("fcmp", "a=a.npy", "b=b.csv", "aformat=hp", "bformat=sp").out)

    def test_bad_terms_are_wrong_usage(self):
        for term in ("limit=-1", "limit=nan", "limit=0,01", "aformat=dp"):
            self.assertIn(term, self.fcmp([1], [1], term, status=2))
