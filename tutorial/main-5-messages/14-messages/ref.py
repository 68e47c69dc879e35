"""Makes this lesson's graph and the results that it should give. Each line is a vertex.

ref.py targets W H DEGREE N   the x and y at the end of each edge that leaves it
ref.py incoming W H DEGREE N  how many edges end at it
ref.py sums W H DEGREE N      the sum of the features that come along those
"""

import sys

width, height, degree, features = (int(word) for word in sys.argv[2:6])
vertices = [(x, y) for y in range(height) for x in range(width)]
targets = {vertex: [vertices[(number * number + 3 * edge + 1) % len(vertices)] for edge in range(degree)]
           for number, vertex in enumerate(vertices)}
sources: dict[tuple[int, int], list[tuple[int, int]]] = {vertex: [] for vertex in vertices}
for vertex in vertices:
    for target in targets[vertex]:
        sources[target].append(vertex)

for vertex in vertices:
    if sys.argv[1] == "targets":
        print(*(place for target in targets[vertex] for place in target))
    elif sys.argv[1] == "incoming":
        print(len(sources[vertex]))
    else:
        print(*(sum(x + 10 * y + i for x, y in sources[vertex]) for i in range(features)))
