"""ref.py COLUMNS ROWS STEPS OUT: writes the picture after that many steps, as raw sp values."""

import sys

import numpy as np
from numpy.typing import NDArray


def noise(columns: int, rows: int) -> NDArray[np.float32]:
    return np.random.default_rng(12).random((rows, columns), dtype=np.float32)


def blurred(picture: NDArray[np.float32], steps: int) -> NDArray[np.float32]:
    for _ in range(steps):
        edged = np.pad(picture, 1)
        picture = (picture + edged[1:-1, :-2] + edged[1:-1, 2:] + edged[:-2, 1:-1] + edged[2:, 1:-1]) / 5
    return picture


if __name__ == "__main__":
    width, height, count = map(int, sys.argv[1:4])
    blurred(noise(width, height), count).tofile(sys.argv[4])
