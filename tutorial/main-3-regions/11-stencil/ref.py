"""ref.py COLUMNS ROWS STEPS: prints the whole plate after that many steps. It knows nothing of PEs."""

import sys

columns: int = int(sys.argv[1])
rows: int = int(sys.argv[2])
# A hot cell in every seven, each way. A cell that is not here is a wall's.
plate = {(x, y): 64.0 * (x % 7 == 2 and y % 7 == 1) for x in range(columns) for y in range(rows)}
for _ in range(int(sys.argv[3])):
    plate = {(x, y): sum(plate.get(near, 0) for near in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]) / 4
             for x, y in plate}
for y in range(rows):
    print(*(plate[x, y] for x in range(columns)))
