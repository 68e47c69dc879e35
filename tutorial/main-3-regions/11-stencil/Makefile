-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = W H B STEPS
SIMFLAGS = cycles=100000 strict
SIZE = $$(($(W) * $(B))) $$(($(H) * $(B)))

test: bench-sim.core ref.py
	miget image=$< symbol=plate.u data=u.txt order="y row x col"
	$(PYTHON) ../ref.py $(SIZE) $(STEPS) > want.txt
	fcmp a=u.txt b=want.txt aformat=sp bformat=sp report=1

bench.img: bench.obj ref.py
	$(PYTHON) ../ref.py $(SIZE) 0 > start.txt
	miset image=$< out=$@ symbol=plate.u data=start.txt order="y row x col"

clean: cleanup
