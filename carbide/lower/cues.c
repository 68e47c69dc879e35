// Makes the cues for indexes, for locals and for calls of the library.
//
// When `m[i][j]` is lowered, the statement that will evaluate it does not exist yet. So the place collects a
// cue for each index. When it is accessed or saved, its offset takes them along, and at the end of lowering
// each statement gathers those of its expressions.
#include "lower/cues.h"

#include "lower/bindings.h"
#include "lower/emit.h"
#include "lower/report.h"
#include "lower/scopes.h"
#include "lower/statements/statements.h"
#include "lower/values/bounds.h"
#include "lower/values/places.h"

// `s.m` for `s.m[i]` and for `s.m.reverse()`.
static const char *array_name(Lower *lower, const AstNode *node) {
  if (node->kind == AST_MEMBER)
    return arena_printf(lower->arena, "%s.%s", array_name(lower, node->left), node->name);
  if (node->kind == AST_CALL && node->left->kind == AST_MEMBER) return array_name(lower, node->left->left);
  if (node->kind == AST_INDEX || node->kind == AST_CALL) return array_name(lower, node->left);
  return node->kind == AST_NAME ? node->name : "an array";
}

// Every run checks that an access stays inside its variable.
static bool spans_variable(Lowered array, const Type *axis) {
  return array.object && array.expr->kind == EXPR_CONST && !array.expr->bits && !axis->length &&
         (int64_t)axis->count * axis->stride == array.object->words;
}

static Lowered with_index_cue(Lower *lower, Lowered array, const AstNode *node, IrExpr *const *args,
                              size_t count) {
  IrCue cue = {
      .kind = CUE_INDEX, .name = array_name(lower, node), .at = user_location(lower, lower->context.at)};
  ir_add_cue(lower->program, &array.cues, cue, args, count);
  return array;
}

Lowered cue_index(Lower *lower, Lowered array, const AstNode *node, IrExpr *index) {
  const Type *axis = array.type;
  if (array.is_unchecked || spans_variable(array, axis) ||
      (!axis->length && stays_below(lower, index, axis->count)))
    return array;
  IrExpr *args[] = {index, array_length(lower, axis)};
  return with_index_cue(lower, array, node, args, COUNT_OF(args));
}

Lowered cue_slice(Lower *lower, Lowered array, const AstNode *node, const Type *axis, IrExpr *from,
                  IrExpr *length) {
  bool is_inside = !axis->length && length->kind == EXPR_CONST &&
                   stays_below(lower, from, axis->count - ir_const_value(length) + 1);
  if (array.is_unchecked || spans_variable(array, axis) || is_inside) return array;
  IrExpr *args[] = {from, array_length(lower, axis), word_constant(lower, 0), length,
                    word_constant(lower, 1)};
  return with_index_cue(lower, array, node, args, COUNT_OF(args));
}

IrExpr *carrying_cues(Lower *lower, IrExpr *expr, IrCues cues) {
  if (!cues.count) return expr;
  IrExpr *carrier = arena_copy(lower->arena, expr, sizeof *expr);
  carrier->cues = arena_copy(lower->arena, &cues, sizeof cues);
  return carrier;
}

// ---- Locals

static void mark_copy(void *context, IrStmt *stmt) {
  (void)context;
  stmt->copies = true;
}

void mark_copies(Lower *lower, size_t first) {
  const IrBlock *block = lower->context.block;
  for (size_t k = first; k < block->count; k++) ir_visit_stmt(block->items[k], mark_copy, NULL);
}

// A local that lies on other words has their values.
static void cue_locals(Lower *lower, const AstNode *statement, IrCues *cues) {
  VEC_EACH (each, statement->items) {
    const AstNode *item = *each;
    const LowerBinding *binding =
        item->is_global || item->role != DECL_VARIABLE ? NULL : binding_if_made(lower, item);
    if (!binding || (binding->value.kind != LOWERED_VARIABLE && binding->value.kind != LOWERED_PLACE))
      continue;
    IrObject *object = binding->value.object;
    if (object) object->declared_by = lower->context.inherited.thread + 1;
    if (item->right || binding->base || (object && (object->alias || object->address != NO_INDEX))) continue;
    IrCue cue = {CUE_UNSET, item->name, item->at, object ? NULL : binding->value.expr->temp,
                 .object = object};
    ir_add_cue(lower->program, cues, cue, NULL, 0);
  }
}

void lower_declaring(Lower *lower, AstNode *statement, Declarations *declarations) {
  struct Declaration declaration = {.position = lower->context.block->count};
  lower_statement(lower, statement);
  scope_add_locals(lower, statement);
  if (statement->kind == AST_DECLARATION) cue_locals(lower, statement, &declaration.cues);
  if (declaration.cues.count) VEC_PUSH(lower->arena, *declarations, declaration);
}

void cue_declarations(Lower *lower, Declarations declarations) {
  VEC_EACH (declaration, declarations)
    ir_hand_cues(lower->program, declaration->cues, lower->context.block, declaration->position);
}

// ---- Gathering

typedef struct Gathering {
  Lower *lower;
  IrCues cues;
} Gathering;

static bool is_gathered(const void *gathering, const IrCue *cue) {
  VEC_EACH (other, ((const Gathering *)gathering)->cues)
    if (*other == cue) return true;
  return false;
}

// `?:`, `&&` and `||` may evaluate an operand that the source would skip, but only one that cannot fail.
static void gather_from(Gathering *gathering, const IrExpr *expr) {
  IrProgram *program = gathering->lower->program;
  if (expr->kind == EXPR_LOAD) gather_from(gathering, expr->place.offset);
  for (int k = 0; k < expr->arg_count; k++) {
    bool may_be_skipped = expr->op == IR_SELECT ? k < 2 : expr->op == IR_AND || expr->op == IR_OR;
    if (!may_be_skipped || expr->args[k]->traits & TRAITS_OBSERVABLE) gather_from(gathering, expr->args[k]);
  }
  if (expr->cues)
    gathering->cues =
        ir_join_cues(program, gathering->cues, ir_cues_without(program, *expr->cues, is_gathered, gathering));
}

static void gather_slot(void *gathering, IrExpr **slot) {
  gather_from(gathering, *slot);
}

// An aside's arguments are evaluated whether it uses them or not.
static void gather_statement(void *context, IrStmt *stmt) {
  Lower *lower = context;
  Gathering gathering = {lower, stmt->cues};
  if (stmt->kind != IR_ASIDE) ir_visit_slots(stmt, gather_slot, &gathering);
  stmt->cues = gathering.cues;
  if (stmt->kind == IR_CALL && unit_in_library(lower->unit, stmt->function->at) &&
      !unit_in_library(lower->unit, stmt->at))
    ir_add_cue(lower->program, &stmt->cues,
               (IrCue){.kind = CUE_CALL, .name = stmt->function->name, .at = stmt->at}, NULL, 0);
}

void gather_cues(Lower *lower) {
  IrFunctionList functions = ir_live_functions(lower->program);
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, gather_statement, lower);
  VEC_EACH (file, lower->unit->files)
    if (file->in_library) VEC_PUSH(lower->arena, lower->program->library, file->source);
}
