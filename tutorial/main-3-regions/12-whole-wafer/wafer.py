"""wafer.py W H: blurs a picture on W by H PEs, and checks it against NumPy."""

import sys

import numpy as np
import scheelite

import ref

W, H = map(int, sys.argv[1:])
B, STEPS = 2, 4

program = scheelite.build("bench.paint", lib=["../11-stencil"], W=W, H=H, B=B, STEPS=STEPS)
picture = ref.noise(W * B, H * B)
program["plate.u"] = picture.reshape(H, B, W, B).swapaxes(1, 2)
result = program.run()
got = result["plate.u"].reshape(H, W, B, B).swapaxes(1, 2).reshape(picture.shape)

np.testing.assert_allclose(got, ref.blurred(picture, STEPS), rtol=1e-5)
print(f"{W * H} PEs agree with NumPy after {result.cycles} cycles")
