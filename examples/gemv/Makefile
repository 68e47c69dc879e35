EXAMPLE = gemv
PAINTVARS = W H M N
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
