"""Measures the math library's errors and cycles: math_errors.py [SAMPLES] prints the manual's table."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import scheelite as s

Array = NDArray[Any]
EXACT: dict[str, Callable[[Array], Array]] = {
    "reciprocal": lambda x: 1 / x, "sqrt": np.sqrt, "rsqrt": lambda x: 1 / np.sqrt(x), "exp": np.exp,
    "log": np.log, "sin": np.sin, "cos": np.cos, "tanh": np.tanh, "floor": np.floor,
}
SINE_RANGE = 65536
PER_TILE = 2048


def evaluate(function: str, inputs: Array, is_scalar: bool = False) -> tuple[Array, int]:
    """The function of each input, and the cycles of a run in which each tile takes PER_TILE of them."""
    tiles = -(-inputs.size // PER_TILE)
    kind = "hp" if inputs.dtype == np.float16 else "sp"
    loop = "[[vectorize.enable(off)]]" * is_scalar + f"∀i in [0, {PER_TILE}) v[i] <- {function}(v[i]);"
    source = f"import math;\n{kind} v[{PER_TILE}];\n{loop}\n"
    program = s.build(s.code(s.rect(0, 0, 1, tiles), s.Kernel("apply", source)))
    program["v"] = np.resize(inputs, (tiles, PER_TILE))
    result = program.run()
    return result["v"].ravel()[:inputs.size], result.cycles


def single_inputs(function: str, count: int) -> Array:
    """Special values, then equal shares of any bit pattern, of moderate values, and of values near 1."""
    draw = np.random.default_rng(7)
    limit = {"sin": SINE_RANGE, "cos": SINE_RANGE, "exp": 110}.get(function, 12)
    special = [0, -0.0, np.inf, -np.inf, np.nan, 1e-45, -1e-45, 1e-40, 1.1754944e-38, 3.4028235e38, 1, -1]
    values: Array
    values = np.concatenate([np.array(special, np.float32),
                             draw.integers(0, 2**32, count // 3, np.uint32).view(np.float32),
                             draw.uniform(-limit, limit, count // 3).astype(np.float32),
                             draw.uniform(-2, 2, count // 3 + 2).astype(np.float32)])
    if function in ("sin", "cos"):
        far = np.isfinite(values) & (abs(values) > SINE_RANGE)
        values[far] = np.fmod(values[far], np.float32(SINE_RANGE))
    return values


def worst_error(function: str, inputs: Array) -> float:
    """In units in the last place. A wrong NaN, infinity or sign of zero is an infinite error."""
    got, _ = evaluate(function, inputs)
    with np.errstate(all="ignore"):
        exact = EXACT[function](inputs.astype(np.float64))
        rounded = exact.astype(inputs.dtype)
        info = np.finfo(inputs.dtype)
        exponent = np.frexp(np.maximum(abs(exact), float(info.tiny)))[1]
        error = abs(got - exact) / np.ldexp(float(info.eps), exponent - 1)
    special = ~np.isfinite(rounded) | (exact == 0)
    equal = (got == rounded) & (np.signbit(got) == np.signbit(rounded))
    same = np.where(np.isnan(rounded), np.isnan(got), equal)
    return float(np.where(special, np.where(same, 0, np.inf), np.nan_to_num(error, nan=np.inf)).max())


def all_halves() -> Array:
    return np.arange(65536, dtype=np.uint16).view(np.float16)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    typical = np.linspace(0.1, 4, PER_TILE)
    print("| Function | `sp` error | `hp` error | `sp` cycles | `hp` cycles | `sp` cycles, scalar |")
    print("|---|--:|--:|--:|--:|--:|")
    for function in EXACT:
        errors = [worst_error(function, inputs) for inputs in (single_inputs(function, count), all_halves())]
        cycles = [f"{evaluate(function, typical.astype(kind), is_scalar)[1] / PER_TILE:.0f}"
                  for kind, is_scalar in (("f4", False), ("f2", False), ("f4", True))]
        print(f"| `{function}` | {errors[0]:.2f} | {errors[1]:.2f} | {' | '.join(cycles)} |")


if __name__ == "__main__":
    main()
