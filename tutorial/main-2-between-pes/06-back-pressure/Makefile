-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = N
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	miget image=$< symbol=pair.theirs data=theirs.txt
	$(PYTHON) ../ref.py $(N) > want.txt
	fcmp a=theirs.txt b=want.txt aformat=sp bformat=sp report=1 limit=0

clean: cleanup
