EXAMPLE = stencil
PAINTVARS = W H N STEPS
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
