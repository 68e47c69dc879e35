"""ref.py W STEPS: prints the number of paths to each corner, a street to a line, as a u32 holds it."""

import math
import sys

width: int = int(sys.argv[1])
steps: int = int(sys.argv[2])
for street in range(1, width + 1):
    print(*(math.comb(street + corner, corner) % 2**32 for corner in range(steps)))
