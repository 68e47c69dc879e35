"""ref.py N: prints ten times each of the first N odd numbers."""

import sys

count: int = int(sys.argv[1])
print(*range(10, 20 * count, 20))
