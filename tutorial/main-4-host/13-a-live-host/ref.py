"""What Lesson 7's kernel should give."""

import numpy as np
from numpy.typing import NDArray


def product(matrix: NDArray[np.float16], vector: NDArray[np.float16]) -> NDArray[np.float16]:
    """The rows, each scaled by its element, with one rounding for each multiply-add."""
    total = np.zeros(matrix.shape[1], np.float16)
    for scale, row in zip(vector, matrix):
        total = (total + row.astype(np.float64) * float(scale)).astype(np.float16)
    return total
