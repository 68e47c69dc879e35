"""ref.py W N ROUNDS: prints each member's vector after that many rounds. After 0, they are the input."""

import sys

width: int = int(sys.argv[1])
length: int = int(sys.argv[2])
vectors = [[member + 1 + 10 * i for i in range(length)] for member in range(width)]
for _ in range(int(sys.argv[3])):
    vectors = [[sum(other[i] for other in vectors if other is not own) for i in range(length)]
               for own in vectors]
for vector in vectors:
    print(*vector)
