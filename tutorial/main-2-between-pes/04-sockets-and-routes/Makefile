-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = N GAP
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	miget image=$< symbol=recv.y data=y.txt
	$(PYTHON) ../ref.py $(N) > want.txt
	fcmp a=y.txt b=want.txt aformat=xp bformat=xp report=1

clean: cleanup
