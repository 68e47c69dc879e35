"""Makes this lesson's input and the results that it should give.

ref.py vectors N NVEC OUT     the vectors to send
ref.py results N IMAGE OUT    the transpose of the image's A times each of the image's vectors
"""

import struct
import subprocess
import sys
from pathlib import Path


def half(value: float) -> float:
    """The nearest half-precision number."""
    return float(struct.unpack("<e", struct.pack("<e", value))[0])


def read(image: str, symbol: str) -> list[float]:
    data = subprocess.check_output(["miget", f"image={image}", f"symbol={symbol}", "data=/dev/stdout"])
    return [value for (value,) in struct.iter_unpack("<e", data)]


def rows(values: list[float], length: int) -> list[list[float]]:
    return [values[start:start + length] for start in range(0, len(values), length)]


def vectors(length: int, count: int) -> list[float]:
    """They count up and down by turns: 1 2 3 4, then 4 3 2 1."""
    return [length - i if vector % 2 else i + 1 for vector in range(count) for i in range(length)]


def results(length: int, image: str) -> list[float]:
    elements = read(image, "compute.A")
    matrix = rows(elements, len(elements) // length)
    found = []
    for vector in rows(read(image, "send.x"), length):
        total = [0.0] * len(matrix[0])
        for scale, row in zip(vector, matrix):
            # One rounding for each multiply-add, as on the PE.
            total = [half(so_far + element * scale) for so_far, element in zip(total, row)]
        found += total
    return found


def main() -> None:
    job, length, argument, out = sys.argv[1:]
    values = vectors(int(length), int(argument)) if job == "vectors" else results(int(length), argument)
    Path(out).write_bytes(struct.pack(f"<{len(values)}e", *values))


if __name__ == "__main__":
    main()
