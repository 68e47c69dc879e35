# Runs the lessons of this part.
include ../tutorial.mk
include $(FLUTEMK)
include $(TESTMK)

clean: cleanup
