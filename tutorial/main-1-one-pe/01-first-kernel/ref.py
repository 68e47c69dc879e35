"""ref.py N: prints the sum of the first N squares, by its closed form."""

import sys

count: int = int(sys.argv[1])
print(count * (count + 1) * (2 * count + 1) // 6)
