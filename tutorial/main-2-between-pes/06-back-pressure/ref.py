"""ref.py N: prints what the western PE should receive, and then the eastern one."""

import sys

count: int = int(sys.argv[1])
for first in 2000, 1000:
    print(*range(first, first + count))
