-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = N W NVEC
PAINTFLAGS = verbose
SIMFLAGS = cycles=100000 strict

test: y.bin want.bin
	fcmp a=y.bin b=want.bin aformat=hp bformat=hp report=1 limit=0

x.bin: ref.py
	$(PYTHON) $< vectors $(N) $(NVEC) $@

bench.img: bench.obj bench.map x.bin
	miset image=$< out=$@ map=bench.map symbol=send.x data=x.bin order="v n"

want.bin: ref.py bench.img
	$(PYTHON) $< results $(N) bench.img $@

y.bin: bench-sim.core bench.map
	miget image=$< map=bench.map symbol=recv.y data=$@

clean: cleanup
