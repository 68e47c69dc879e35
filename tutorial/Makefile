# `make` runs the first row of every lesson, and `make TEST='*'` every row.
include tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

clean: cleanup
