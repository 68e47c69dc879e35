// What each declaration stands for, frame by frame.
#pragma once

#include "lower/context.h"

LowerFrame *frame_new(Lower *lower, AstNode *function, IrFunction *ir);
LowerBinding *bind_value(Lower *lower, AstNode *declaration, Lowered value);
void frame_set(Lower *lower, LowerFrame *frame, const AstNode *declaration, LowerBinding *binding);
// NULL for a range that no loop runs over.
LowerBinding *binding_of(Lower *lower, AstNode *declaration);
LowerBinding *binding_if_made(Lower *lower, const AstNode *declaration);
