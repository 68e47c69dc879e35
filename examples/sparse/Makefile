EXAMPLE = sparse
PAINTVARS = W H M N TOKENS
include $(dir $(lastword $(MAKEFILE_LIST)))../examples.mk
