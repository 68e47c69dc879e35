// Assigning whole structs and arrays, one number at a time.
#pragma once

#include "lower/context.h"

typedef void UnitVisitor(Lower *lower, Lowered unit, Lowered other, void *data);
// Visits each number of a place in order, and the same one of `other` if that is a place too.
void for_each_unit(Lower *lower, Lowered place, Lowered other, UnitVisitor *visit, void *data);
// Assigns any value, a whole struct or array too.
void assign_value(Lower *lower, Lowered target, Lowered source);
void fill_place(Lower *lower, Lowered place, Lowered number);
