EXAMPLE = cg
PAINTVARS = W H N
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
