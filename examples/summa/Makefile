EXAMPLE = summa
PAINTVARS = P N
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
