-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = N
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	miget image=$< symbol=blend.y data=y.txt
	$(PYTHON) ../ref.py $(N) > want.txt
	fcmp a=y.txt b=want.txt aformat=sp bformat=sp report=1

clean: cleanup
