"""Tungsten's scalar types and what each operation gives, on bit patterns.

Floats are rounded from exact ratios of integers, so nothing here depends on the host's rounding.
"""

import math
import operator
import struct
from collections.abc import Callable
from dataclasses import dataclass

NEAREST, UP, DOWN, TOWARD_ZERO = range(4)


class Invalid(Exception):
    """The language does not define what this program does."""


@dataclass(frozen=True, eq=False)
class Scalar:
    name: str
    words: int
    signed: bool = True
    fraction: int = 0  # bits; 0 for an integer

    @property
    def bits(self) -> int:
        return 16 * self.words

    @property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def most(self) -> int:
        return self.least + (1 << self.bits) - 1


XP, U16 = Scalar("xp", 1), Scalar("u16", 1, signed=False)
I32, U32 = Scalar("i32", 2), Scalar("u32", 2, signed=False)
HP, SP = Scalar("hp", 1, fraction=10), Scalar("sp", 2, fraction=23)
INTEGERS = (XP, U16, I32, U32)
SCALARS = (*INTEGERS, HP, SP)

NAN = {HP: 0x7e00, SP: 0x7fc00000}
INFINITY = {HP: 0x7c00, SP: 0x7f800000}
LEAST_EXPONENT = {HP: -14, SP: -126}
SIGN = {kind: 1 << kind.bits - 1 for kind in SCALARS}
MASK = {kind: (1 << kind.bits) - 1 for kind in SCALARS}
UNPACK = {HP: struct.Struct("<e").unpack, SP: struct.Struct("<f").unpack}


def common(a: Scalar, b: Scalar) -> Scalar:
    """The type of an operation on these two."""
    return max(a, b, key=lambda kind: (kind.fraction, kind.words, not kind.signed))


def integer(kind: Scalar, bits: int) -> int:
    return bits - 2 * (bits & SIGN[kind]) if kind.signed else bits


def number(kind: Scalar, bits: int) -> float:
    if not kind.fraction:
        return integer(kind, bits)
    return float(UNPACK[kind](bits.to_bytes(2 * kind.words, "little"))[0])


def round_quotient(top: int, bottom: int, negative: bool, mode: int) -> int:
    """The magnitude top / bottom as a whole number."""
    whole, rest = divmod(top, bottom)
    if mode == NEAREST:
        return whole + (2 * rest + whole % 2 > bottom)
    return whole + (rest > 0 and mode == (DOWN if negative else UP))


def round_ratio(kind: Scalar, top: int, bottom: int, mode: int) -> int:
    """The float for top / bottom, which is not zero."""
    negative = (top < 0) != (bottom < 0)
    top, bottom = abs(top), abs(bottom)
    exponent = top.bit_length() - bottom.bit_length()
    exponent -= top << max(-exponent, 0) < bottom << max(exponent, 0)
    exponent = max(exponent, LEAST_EXPONENT[kind])
    unit = exponent - kind.fraction
    bits = round_quotient(top << max(-unit, 0), bottom << max(unit, 0), negative, mode)
    bits += exponent - LEAST_EXPONENT[kind] << kind.fraction
    if bits >= INFINITY[kind]:
        bits = INFINITY[kind] - (mode not in (NEAREST, DOWN if negative else UP))
    return bits | SIGN[kind] * negative


def encode(kind: Scalar, value: float, mode: int = NEAREST) -> int:
    """A number converted to a type."""
    if kind.fraction:
        if value != value:
            return NAN[kind]
        if value == 0 or math.isinf(value):
            return (INFINITY[kind] if value else 0) | SIGN[kind] * (math.copysign(1, value) < 0)
        return round_ratio(kind, *value.as_integer_ratio(), mode)
    if isinstance(value, int):
        return value & MASK[kind]
    if value != value:
        return 0
    top, bottom = abs(min(max(value, float(kind.least)), float(kind.most))).as_integer_ratio()
    return round_quotient(top, bottom, value < 0, mode) * (-1 if value < 0 else 1) & MASK[kind]


def add_floats(kind: Scalar, a: float, b: float, mode: int) -> int:
    """a + b with one rounding. A double holds any product of two floats exactly, so this also fuses."""
    if a == -b and mode == DOWN:
        return encode(kind, -(-a - b))
    if a == -b or not math.isfinite(a + b):
        return encode(kind, a + b)
    (a_top, a_bottom), (b_top, b_bottom) = a.as_integer_ratio(), b.as_integer_ratio()
    return round_ratio(kind, a_top * b_bottom + b_top * a_bottom, a_bottom * b_bottom, mode)


def divide_floats(kind: Scalar, a: float, b: float, mode: int) -> int:
    if b == 0:
        return encode(kind, a * math.copysign(math.inf, b))
    if a == 0 or not math.isfinite(a + b):
        return encode(kind, a / b)
    (a_top, a_bottom), (b_top, b_bottom) = a.as_integer_ratio(), b.as_integer_ratio()
    return round_ratio(kind, a_top * b_bottom, b_top * a_bottom, mode)


def extreme(kind: Scalar, a: float, b: float, sign: int) -> int:
    """The lesser (sign 1) or the greater (sign -1). A NaN loses, and -0 is less than 0."""
    return encode(kind, min(a, b, key=lambda x: (x != x, sign * x, sign * math.copysign(1, x))))


def quotient(a: int, b: int) -> int:
    if b == 0:
        raise Invalid("division by zero")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def shift_count(count: int) -> int:
    if count < 0:
        raise Invalid("a negative shift count")
    return min(count, 64)


ON_FLOATS: dict[str, Callable[[Scalar, float, float, int], int]] = {
    "+": add_floats,
    "-": lambda kind, a, b, mode: add_floats(kind, a, -b, mode),
    "*": lambda kind, a, b, mode: encode(kind, a * b, mode),
    "/": divide_floats,
    "min": lambda kind, a, b, mode: extreme(kind, a, b, 1),
    "max": lambda kind, a, b, mode: extreme(kind, a, b, -1),
}
ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": quotient,
    "%": lambda a, b: a - b * quotient(a, b),
    "&": operator.and_, "|": operator.or_, "^": operator.xor, "min": min, "max": max,
    "<<": lambda a, b: a << shift_count(b),
    ">>": lambda a, b: a >> shift_count(b),
}
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge,
}
