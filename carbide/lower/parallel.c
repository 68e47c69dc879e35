// `parallel`: each child is a thread.
#include "lower/state.h"

// The first use of a color, in each direction, by the threads so far.
typedef VEC(Use) Claims;

static const Use *claim_on(Claims claims, size_t count, const Use *use) {
  for (size_t i = 0; i < count; i++)
    if (claims.items[i].sends == use->sends && share_color(claims.items[i].socket->ir, use->socket->ir))
      return &claims.items[i];
  return NULL;
}

// The uses from `first` on are one thread's.
static void claim_colors(Lower *lower, Claims *claims, size_t first) {
  const Frame *frame = lower->context.frame;
  size_t earlier = claims->count;
  Claims own = {0};
  for (size_t i = first; i < frame->uses.count; i++) {
    const Use *use = &frame->uses.items[i];
    if (claim_on(own, own.count, use)) continue;
    VEC_PUSH(lower->arena, own, *use);
    const Use *other = claim_on(*claims, earlier, use);
    const char *verb = use->sends ? "send" : "receive";
    int color = use->socket->ir->color;
    const char *what = color == NO_INDEX ? "" : arena_printf(lower->arena, " (color %d)", color);
    if (!other)
      VEC_PUSH(lower->arena, *claims, *use);
    else if (unit_warning(lower->unit, use->at,
                          "'%s'%s is used by two threads, which both %s, so their values may mix; put both "
                          "in one thread",
                          use->socket->ir->name, what, verb))
      diag_note(lower->unit->diagnostics, other->at, "the other thread %ss here", verb);
  }
}

void lower_parallel(Lower *lower, Node *node) {
  Context outside = lower->context;
  Claims claims = {0};
  VEC(IrBlock) arms = {0};
  outside.frame->waits = outside.frame->yields = true;
  VEC_EACH (each, node->items) {
    Node *child = *each;
    size_t first_use = outside.frame->uses.count;
    IrBlock arm = {0};
    // A declaration or a pragma serves the threads below it, and is no thread itself.
    bool is_thread = child->kind != NODE_DECLARATION && child->kind != NODE_LET && child->kind != NODE_PRAGMA;
    lower->context.block = is_thread ? &arm : outside.block;
    lower->context.in_thread = is_thread || outside.in_thread;
    lower->context.thread = is_thread ? ++lower->threads : outside.thread;
    lower_statement(lower, child);
    lower->context.block = outside.block;
    if (is_thread) claim_colors(lower, &claims, first_use);
    if (arm.count == 1 && arm.items[0]->kind == IR_SPAWN)
      emit_block(lower, &arm);
    else if (arm.count)
      VEC_PUSH(lower->arena, arms, arm);
  }
  lower->context = outside;
  if (!arms.count) return;
  IrStmt *stmt = emit(lower, IR_PARALLEL);
  VEC_EACH (arm, arms) VEC_PUSH(lower->arena, stmt->arms, *arm);
}
