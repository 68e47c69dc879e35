# `make` runs the first row of every example, and `make TEST='*'` every row.
include examples.mk
