"""ref.py N: prints the stone's speeds, its place at every second second, and the distance that it falls."""

import sys

seconds: int = int(sys.argv[1])
print(*(10 * t + 5 for t in range(seconds)))
print(*(20 * k * k for k in range(seconds // 2)))
print(5 * seconds * seconds)
