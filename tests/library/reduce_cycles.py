"""Prints the table of docs/collectives.md: the cycles of a sum of B floats along a row of 32 PEs."""

from library_test import team_layout

import scheelite as s

PES = 32
SOURCE = """import collectives;
xp param B, CALLS;
sp v[B] = 1.0;
∀call in [0, CALLS) reduce_to_root(ROW, v, add);
"""


def reduce_cycles(floats: int, calls: int = 1) -> int:
    """From power-on until the fabric is idle."""
    result = s.build(team_layout(PES, 1, SOURCE, [("reduce_to_root", "ROW")], B=floats, CALLS=calls)).run()
    assert (result["v"][0] == 1 + calls * (PES - 1)).all()
    return result.cycles


def ideal_cycles(floats: int) -> int:
    return 2 * (PES - 1) + floats


if __name__ == "__main__":
    for size in (1 << k for k in range(12)):
        cycles, ideal = reduce_cycles(size), ideal_cycles(size)
        print(f"| {size} | {cycles} | {ideal} | {cycles / ideal:.2f} |")
