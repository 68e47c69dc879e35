-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = N
SIMFLAGS = cycles=100000 strict

test: bench-sim.core tenths.txt ref.py
	miget image=$< symbol=station.degrees data=degrees.txt
	$(PYTHON) ../ref.py degrees < tenths.txt > want-degrees.txt
	fcmp a=degrees.txt b=want-degrees.txt aformat=hp bformat=hp report=1 limit=0
	miget image=$< symbol=station.mean data=mean.txt
	$(PYTHON) ../ref.py mean < tenths.txt > want-mean.txt
	fcmp a=mean.txt b=want-mean.txt aformat=sp bformat=sp report=1 limit=0

tenths.txt: ref.py
	$(PYTHON) $< readings $(N) > $@

bench.img: bench.obj tenths.txt
	miset image=$< out=$@ symbol=station.tenths data=tenths.txt

clean: cleanup
