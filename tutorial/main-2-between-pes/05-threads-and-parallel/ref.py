"""ref.py N: prints the blend of the two sensors' streams, in double precision."""

import sys

count: int = int(sys.argv[1])
print(*((12 + 24 * i / count) / (i + 1) for i in range(count)))
