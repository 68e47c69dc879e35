EXAMPLE = layer
PAINTVARS = P N TOKENS
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
