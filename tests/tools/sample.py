"""Tests that start from the image drawn in tests/image/sample.h, as s.img and s.map."""

import numpy as np
import numpy.typing as npt

import harness

WRITE_SAMPLE = harness.BIN.parent / "test-bin" / "write_sample"


class SampleTest(harness.ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.build()

    def build(self, *sizes: int) -> None:
        (self.folder / "s.map").unlink(missing_ok=True)
        self.tool(WRITE_SAMPLE, "s.img", *sizes)
        self.tool("milink", "image=s.img", "map=s.map")

    def miset(self, symbol: str, data: str, *terms: str, status: int = 0) -> str:
        return self.tool("miset", "image=s.img", "out=s.img", "map=s.map", f"symbol={symbol}", f"data={data}",
                         *terms, status=status).said

    def miget(self, symbol: str, *terms: str, status: int = 0) -> str:
        return self.tool("miget", "image=s.img", "map=s.map", f"symbol={symbol}", *terms, status=status).said

    def put(self, symbol: str, values: npt.NDArray[np.generic], *terms: str) -> None:
        self.write("in.bin", values.tobytes())
        self.assertEqual(self.miset(symbol, "in.bin", *terms), "")

    def assert_holds(self, symbol: str, values: npt.NDArray[np.generic], *terms: str) -> None:
        self.miget(symbol, "data=out.bin", *terms)
        got = np.fromfile(self.folder / "out.bin", values.dtype)
        np.testing.assert_array_equal(got, values.ravel())

    def assert_says(self, said: str, *phrases: str) -> None:
        for phrase in phrases:
            self.assertIn(phrase, said)

    def assert_refused(self, symbol: str, data: str, *phrases: str, order: str = "") -> None:
        """miset fails with one error that has these phrases, and leaves the image as it was."""
        before = (self.folder / "s.img").read_bytes()
        said = self.miset(symbol, data, *([f"order={order}"] if order else []), status=1)
        self.assert_says(said, *phrases)
        self.assertEqual(said.count("error: "), 1, said)
        self.assertEqual((self.folder / "s.img").read_bytes(), before)
