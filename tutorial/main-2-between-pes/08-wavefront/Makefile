-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = W STEPS
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	miget image=$< symbol=row.paths data=paths.txt
	$(PYTHON) ../ref.py $(W) $(STEPS) > want.txt
	fcmp a=paths.txt b=want.txt aformat=u32 bformat=u32 report=1

clean: cleanup
