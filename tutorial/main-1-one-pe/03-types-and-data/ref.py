"""Makes this lesson's input and the results that it should give, rounding wherever the PE does.

ref.py readings N          N readings, in tenths of a degree Celsius
ref.py degrees < READINGS  each in degrees Fahrenheit
ref.py mean < READINGS     the mean of those
"""

import struct
import sys


def hp(value: float) -> float:
    return float(struct.unpack("e", struct.pack("e", value))[0])


def sp(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def degrees() -> list[float]:
    return [hp(sp(int(reading) * sp(0.18) + 32)) for reading in sys.stdin.read().split()]


def mean(values: list[float]) -> float:
    total = 0.0
    for value in values:
        total = sp(total + value)
    return sp(total / len(values))


if sys.argv[1] == "readings":
    print(*(day * 73 % 371 for day in range(int(sys.argv[2]))))
elif sys.argv[1] == "degrees":
    print(*degrees())
else:
    print(mean(degrees()))
