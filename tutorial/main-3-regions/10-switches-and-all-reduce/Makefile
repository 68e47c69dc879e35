-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = W N ROUNDS
SIMFLAGS = cycles=100000 strict

test: bench-sim.core ref.py
	miget image=$< symbol=member.v data=v.txt
	$(PYTHON) ../ref.py $(W) $(N) $(ROUNDS) > want.txt
	fcmp a=v.txt b=want.txt aformat=i32 bformat=i32 report=1

bench.img: bench.obj ref.py
	$(PYTHON) ../ref.py $(W) $(N) 0 > start.txt
	miset image=$< out=$@ symbol=member.v data=start.txt

clean: cleanup
