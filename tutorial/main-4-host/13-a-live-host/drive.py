"""drive.py STEPS: finds a matrix's largest eigenvalue, with Lesson 7's kernel making each product."""

import sys
from pathlib import Path

import numpy as np
import scheelite

import ref

STEPS = int(sys.argv[1])
HERE = Path(__file__).resolve().parent
LESSON_7 = HERE / "../../main-2-between-pes/07-tasks-and-dispatch"

program = scheelite.build(HERE / "bench.paint", lib=[LESSON_7], host=True)
x = np.array([1, 2, 3, 4], np.float16)

with program.start() as machine:
    machine.open("R0/3")
    for step in range(STEPS):
        for row, scale in enumerate(x):
            machine.call("L0/2", "wavelet", scale, row)
        machine.call("L0/2", "flush")
        machine.run(until=("R0/3", 4))
        y = machine.drain("R0/3", np.float16)

        print(f"cycle {machine.cycle}:", *y)
        np.testing.assert_array_equal(y, ref.product(machine["compute.A"], x))
        x = y / y.max()
