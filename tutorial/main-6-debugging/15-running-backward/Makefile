-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = DAYS HOURS
PAINTFLAGS = debug
SIMFLAGS = cycles=1000000 strict

test: bench-sim.core temperatures.txt ref.py
	miget image=$< symbol=office.highs data=highs.txt
	$(PYTHON) ../ref.py highs < temperatures.txt > want-highs.txt
	fcmp a=highs.txt b=want-highs.txt aformat=sp bformat=sp report=1 limit=0
	miget image=$< symbol=station.records data=records.txt
	$(PYTHON) ../ref.py records < temperatures.txt > want-records.txt
	fcmp a=records.txt b=want-records.txt aformat=xp bformat=xp report=1 limit=0

temperatures.txt: ref.py
	$(PYTHON) $< temperatures $(DAYS) $(HOURS) > $@

bench.img: bench.obj temperatures.txt
	miset image=$< out=$@ symbol=station.temperature data=temperatures.txt

clean: cleanup
