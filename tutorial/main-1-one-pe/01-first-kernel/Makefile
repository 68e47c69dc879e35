-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = N
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	miget image=$< symbol=squares.total data=total.txt
	$(PYTHON) ../ref.py $(N) > want.txt
	fcmp a=total.txt b=want.txt aformat=i32 bformat=i32 report=1

clean: cleanup
