"""Makes this lesson's input and the results that it should give.

ref.py matrix W H         the matrix, a row to a line
ref.py products W H NVEC  the matrix times each vector, a product to a line
"""

import sys

width: int = int(sys.argv[2])
height: int = int(sys.argv[3])
matrix = [[row * width + column + 1 for column in range(width)] for row in range(height)]

if sys.argv[1] == "matrix":
    for elements in matrix:
        print(*elements)
else:
    for vector in range(int(sys.argv[4])):
        print(*(sum(a * x for x, a in enumerate(elements, start=vector)) for elements in matrix))
