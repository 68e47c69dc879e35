-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = W H B STEPS
PAINTFLAGS = lib=../../11-stencil
SIMFLAGS = cycles=1000000 strict
SIZE = $$(($(W) * $(B))) $$(($(H) * $(B)))

test: bench-sim.core ref.py
	miget image=$< symbol=plate.u data=u.bin order="y row x col"
	$(NUMPY_PYTHON) ../ref.py $(SIZE) $(STEPS) want.bin
	fcmp a=u.bin b=want.bin aformat=sp bformat=sp report=1

bench.img: bench.obj ref.py
	$(NUMPY_PYTHON) ../ref.py $(SIZE) 0 start.bin
	miset image=$< out=$@ symbol=plate.u data=start.bin order="y row x col"

clean: cleanup
