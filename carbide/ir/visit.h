// Walking, comparing, copying and rewriting the IR.
#pragma once

#include "ir/ir.h"

// A statement's nested blocks: the kth, or NULL past the last.
IrBlock *ir_nested_block(IrStmt *stmt, size_t k);

typedef void IrStmtVisitor(void *context, IrStmt *stmt);
// Every statement in and below, parents first.
void ir_visit_stmt(IrStmt *stmt, IrStmtVisitor *visit, void *context);
void ir_visit_block(const IrBlock *block, IrStmtVisitor *visit, void *context);

typedef void IrSlotVisitor(void *context, IrExpr **slot);
// The statement's own expressions, in the order of their evaluation. A vector's scalar d is not one of them.
void ir_visit_slots(IrStmt *stmt, IrSlotVisitor *visit, void *context);

typedef void IrExprVisitor(void *context, const IrExpr *expr);
// Every node, in the order of evaluation: of one expression, or of a statement's own.
void ir_visit_expr(const IrExpr *expr, IrExprVisitor *visit, void *context);
void ir_visit_exprs(IrStmt *stmt, IrExprVisitor *visit, void *context);

// Returns what replaces a node whose operands are already rewritten, or the node itself.
typedef IrExpr *IrRewriter(void *context, IrExpr *expr);
IrExpr *ir_rewrite(IrProgram *program, IrExpr *expr, IrRewriter *rewrite, void *context);
void ir_rewrite_stmt(IrProgram *program, IrStmt *stmt, IrRewriter *rewrite, void *context);
// Replaces `temp` in the statement's own expressions and cues.
void ir_substitute_own(IrProgram *program, IrStmt *stmt, const IrTemp *temp, IrExpr *value);
// Replaces `temp` in the statement and all below it.
void ir_substitute(IrProgram *program, IrStmt *stmt, const IrTemp *temp, IrExpr *value);

// The temp that the statement itself assigns, or NULL.
IrTemp *ir_assigned_temp(const IrStmt *stmt);
// Those of all of the statement's own expressions.
unsigned ir_stmt_traits(IrStmt *stmt);
typedef void IrObjectVisitor(void *context, IrObject *object);
// Each object that the statement itself may store to. NULL stands for any.
void ir_visit_written(IrStmt *stmt, IrObjectVisitor *visit, void *context);
// True for a loop that holds no other.
bool ir_is_innermost_loop(IrStmt *stmt);
// True for an IR_FOR with constant bounds. Its `turns` may be below 1.
bool ir_constant_turns(const IrStmt *stmt, int64_t *turns);
// True if it uses a socket, a FIFO or a stream.
bool ir_vector_waits(const IrVector *vector);
// True for an IR_VECTOR that waits, and may do so on a microthread.
bool ir_is_threaded_transfer(const IrStmt *stmt);
typedef void IrChannelVisitor(void *context, const IrChannel *channel, bool writes);
// Each channel whose elements the statement itself takes or gives. A flush and a flip count as giving.
void ir_visit_channels(IrStmt *stmt, IrChannelVisitor *visit, void *context);
// True if it has any such channel.
bool ir_moves_elements(IrStmt *stmt);
// True if the statement itself uses a socket, a FIFO or a stream.
bool ir_stmt_waits(IrStmt *stmt);
// The IR_SLEEP that ends the loop of an `await`, or NULL for any other statement.
IrStmt *ir_await_sleep(const IrStmt *stmt);
// True if the statement itself may change what the condition of an `await` reads.
bool ir_changes_awaited(const IrProgram *program, IrStmt *stmt);
// Without any IR_COPY around it.
IrExpr *ir_bare(IrExpr *expr);
bool ir_same_expr(IrExpr *a, IrExpr *b);
// In statements and expression nodes: a measure of code size.
size_t ir_block_size(const IrBlock *block);

// Marks a loop that runs only where a faster form of it cannot, so that it stays scalar and unexplained.
void ir_keep_as_fallback(IrStmt *loop);
// Appends a deep copy of each statement.
void ir_copy_block(IrProgram *program, IrBlock *to, const IrBlock *from);
// Moves the statements of `from` to the end of `to`.
void ir_append_block(IrProgram *program, IrBlock *to, const IrBlock *from);
// Appends `temp = value`, and returns the temp's value. With no `temp`, a new one is made.
IrExpr *ir_add_set(IrProgram *program, IrBlock *block, IrTemp *temp, IrExpr *value, Location at);
void ir_add_store(IrProgram *program, IrBlock *block, IrPlace place, IrExpr *value, Location at);
// A new hidden variable for one value.
IrPlace ir_new_cell(IrProgram *program, const char *name, ScalarType type, Location at);

typedef VEC(IrFunction *) IrFunctionList;
// The functions that can run, handlers included, each after those that it calls.
IrFunctionList ir_live_functions(const IrProgram *program);
