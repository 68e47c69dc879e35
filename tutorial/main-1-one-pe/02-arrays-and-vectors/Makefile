-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = N
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	for name in speed coarse distance; do miget image=$< symbol=track.$$name; done > got.txt
	$(PYTHON) ../ref.py $(N) > want.txt
	fcmp a=got.txt b=want.txt aformat=sp bformat=sp report=1 limit=0

clean: cleanup
