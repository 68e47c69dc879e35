-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = W H NVEC
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	miget image=$< symbol=collect.y data=y.txt order="v y"
	$(PYTHON) ../ref.py products $(W) $(H) $(NVEC) > want.txt
	fcmp a=y.txt b=want.txt aformat=sp bformat=sp report=1 limit=0

bench.img: bench.obj ref.py
	$(PYTHON) ../ref.py matrix $(W) $(H) > a.txt
	miset image=$< out=$@ symbol=matrix.a data=a.txt order="y x"

clean: cleanup
