EXAMPLE = bfs
PAINTVARS = P N DEGREE
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
