// Making scopes and marks, and carrying them through inlining and through the passes that reorder loops.
#include "ir/scopes.h"

#include "ir/cues.h"

static void follow_temp(void *context, const IrExpr *expr) {
  (void)context;
  if (expr->kind == EXPR_TEMP) expr->temp->is_cued = true;
}

IrScope *ir_new_scope(IrProgram *program, IrScope scope) {
  if (scope.value) ir_visit_expr(scope.value, follow_temp, NULL);
  return arena_copy(program->arena, &scope, sizeof scope);
}

IrCues ir_mark(IrProgram *program, IrMark mark, Location at) {
  IrCues cues = {0};
  ir_add_cue(program, &cues,
             (IrCue){.kind = CUE_MARK, .at = at, .mark = arena_copy(program->arena, &mark, sizeof mark)},
             NULL, 0);
  return cues;
}

bool ir_is_mark(const void *unused, const IrCue *cue) {
  (void)unused;
  return cue->kind == CUE_MARK;
}

// ---- Inlining

static const IrScope *copy_scope(ScopeCopier *copier, const IrScope *scope) {
  IrProgram *program = copier->program;
  uintptr_t key = (uintptr_t)scope;
  IrScope *made = scope ? table_get(&copier->copies, &key, sizeof key) : NULL;
  if (made || !scope) return made;
  IrScope copy = *scope;
  copy.outer = scope->outer ? copy_scope(copier, scope->outer) : copier->call->scope;
  if (!scope->outer) copy.at = copier->call->at;
  if (copy.value) copy.value = ir_rewrite(program, copy.value, copier->rename, copier->context);
  table_put(program->arena, &copier->copies, &key, sizeof key, made = ir_new_scope(program, copy));
  return made;
}

// The statement's list of cues is its own, since they have just been renamed.
void ir_inline_scopes(ScopeCopier *copier, IrStmt *stmt) {
  stmt->scope = copy_scope(copier, stmt->scope);
  VEC_EACH (cue, stmt->cues) {
    if ((*cue)->kind != CUE_MARK) continue;
    IrMark mark = *(*cue)->mark;
    mark.scope = copy_scope(copier, mark.scope);
    *cue = ir_mark(copier->program, mark, (*cue)->at).items[0];
  }
}

// ---- Loops

typedef struct Blurring {
  IrProgram *program;
  IrBlur *blur;
  IrCues marks;
} Blurring;

static void note_object(void *context, IrObject *object) {
  Blurring *blurring = context;
  VEC_PUSH(blurring->program->arena, blurring->blur->objects, object);
}

static void note_statement(void *context, IrStmt *stmt) {
  Blurring *blurring = context;
  Arena *arena = blurring->program->arena;
  if (ir_assigned_temp(stmt)) VEC_PUSH(arena, blurring->blur->temps, ir_assigned_temp(stmt));
  ir_visit_written(stmt, note_object, blurring);
  VEC_EACH (cue, stmt->cues) {
    if ((*cue)->kind == CUE_KEEP) VEC_PUSH(arena, blurring->blur->temps, (*cue)->temp);
    if ((*cue)->kind == CUE_MARK) VEC_PUSH(arena, blurring->marks, *cue);
  }
}

static void remove_marks(void *context, IrStmt *stmt) {
  stmt->cues = ir_cues_without(context, stmt->cues, ir_is_mark, NULL);
  stmt->scope = NULL;
}

static bool changes_anything_first(const IrStmt *loop) {
  VEC_EACH (cue, loop->body.items[0]->cues)
    if ((*cue)->kind == CUE_MARK || (*cue)->kind == CUE_KEEP) return (*cue)->kind == CUE_KEEP;
  return true;
}

// Nothing has changed at the body's first mark. Nor is anything out of order in one vector instruction.
void ir_blur_loop(IrProgram *program, IrStmt *loop, IrBlock *block, size_t first) {
  IrBlock made = {block->items + first, block->count - first, 0};
  Blurring blurring = {program, ARENA_NEW(program->arena, IrBlur), {0}};
  if (loop->temp) VEC_PUSH(program->arena, blurring.blur->temps, loop->temp);
  ir_visit_block(&loop->body, note_statement, &blurring);
  if (!made.count || !blurring.marks.count) return;
  ir_visit_block(&made, remove_marks, program);
  const IrCue *opening = blurring.marks.items[0];
  blurring.blur->outer = opening->mark->blur;
  IrCues cues = {0};
  VEC_EACH (cue, blurring.marks) {
    IrMark mark = *(*cue)->mark;
    if (cue != blurring.marks.items || changes_anything_first(loop)) mark.blur = blurring.blur;
    if (mark.stop) cues = ir_join_cues(program, cues, ir_mark(program, mark, (*cue)->at));
  }
  bool is_in_order = made.count == 1 && made.items[0]->kind == IR_VECTOR && blurring.marks.count == 1;
  IrMark during = {opening->mark->scope, STOP_NEVER, is_in_order ? opening->mark->blur : blurring.blur};
  ir_hand_cues(program, ir_join_cues(program, cues, ir_mark(program, during, opening->at)), &made, 0);
}
