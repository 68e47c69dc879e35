// Statements, by kind: blocks and control flow are here, and the rest is handed on.
#pragma once

#include "lower/context.h"

void lower_statement(Lower *lower, AstNode *node);
void lower_sequence(Lower *lower, AstNodes statements);
