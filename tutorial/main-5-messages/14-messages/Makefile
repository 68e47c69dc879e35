-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

PAINTVARS = W H DEGREE N
SIMFLAGS = cycles=100000 strict
GRAPH = $(W) $(H) $(DEGREE) $(N)

test: bench-sim.core ref.py
	miget image=$< symbol=vertex.sum data=sum.txt order="y x i"
	$(PYTHON) ../ref.py sums $(GRAPH) > want.txt
	fcmp a=sum.txt b=want.txt aformat=sp bformat=sp report=1 limit=0

bench.img: bench.obj ref.py
	$(PYTHON) ../ref.py targets $(GRAPH) > targets.txt
	$(PYTHON) ../ref.py incoming $(GRAPH) > incoming.txt
	miset image=$< out=half.img symbol=vertex.target data=targets.txt order="y x edge axis"
	miset image=half.img out=$@ symbol=vertex.incoming data=incoming.txt order="y x"

clean: cleanup
