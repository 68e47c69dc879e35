-include $(dir $(lastword $(MAKEFILE_LIST)))../../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

test:
	PYTHONPATH="$$(dirname "$$(command -v simfabric)")/../share/python" SCHEELITE_CACHE=cache \
	  $(NUMPY_PYTHON) -B ../drive.py $(STEPS)

clean: cleanup
