"""Makes this lesson's input and the results that it should give.

ref.py temperatures DAYS HOURS  a line for each day; the third day of each week is below freezing
ref.py highs < TEMPERATURES     each day's highest
ref.py records < TEMPERATURES   how many days were warmer than all before them
"""

import sys

MEANS = [4, 2, -9, 1, 7, 5, 3]


def highs() -> list[float]:
    return [max(map(float, line.split())) for line in sys.stdin]


if sys.argv[1] == "temperatures":
    days, hours = map(int, sys.argv[2:])
    for day in range(days):
        print(*(MEANS[day % 7] + (hour * 5 + day) % 8 / 2 for hour in range(hours)))
elif sys.argv[1] == "highs":
    print(*highs())
else:
    found = highs()
    print(sum(all(high > earlier for earlier in found[:day]) for day, high in enumerate(found)))
