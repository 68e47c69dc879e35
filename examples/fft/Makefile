EXAMPLE = fft
PAINTVARS = P M
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
