// Each child of `parallel` is a thread, and becomes one arm of an IR_PARALLEL. Two threads that both send,
// or both receive, on one color would mix their values in one queue. So each thread *claims* the colors
// that it uses, through calls too, and a second claim is a warning.
#include "lower/statements/parallel.h"

#include "lower/channels/sockets.h"
#include "lower/emit.h"
#include "lower/statements/statements.h"

// The first use of a color in one direction, and the child that makes it.
typedef struct ColorClaim {
  SocketUse use;
  const AstNode *child;
} ColorClaim;

typedef VEC(ColorClaim) ColorClaims;

static const ColorClaim *claim_on(ColorClaims claims, const SocketUse *use) {
  VEC_EACH (claim, claims) {
    if (claim->use.sends == use->sends && share_color(claim->use.socket->ir, use->socket->ir)) return claim;
  }
  return NULL;
}

static void note_thread(Diagnostic *warning, const ColorClaim *claim) {
  Location child = claim->child->at;
  if (child.source != claim->use.at.source || location_line(child) != location_line(claim->use.at))
    diagnostic_note(warning, child, "that is in the thread that starts here");
}

static void report_shared(Lower *lower, const ColorClaim *first, const ColorClaim *second) {
  const IrChannel *socket = second->use.socket->ir;
  const char *verb = second->use.sends ? "send" : "receive";
  const char *color =
      socket->color == NO_INDEX ? "" : arena_printf(lower->arena, " (color %d)", socket->color);
  Diagnostic warning = diagnostic_warning(
      CODE_USED_BY_TWO_THREADS, second->use.at,
      "'%s'%s is used by two threads, which both %s, so their values may mix; put both in one thread",
      socket->name, color, verb);
  note_thread(&warning, second);
  diagnostic_note(&warning, first->use.at, "the other thread %ss here", verb);
  note_thread(&warning, first);
  unit_say(lower->unit, &warning);
}

// The frame's uses from `first` on are the child's.
static void claim_colors(Lower *lower, ColorClaims *claims, const AstNode *child, size_t first) {
  const LowerFrame *frame = lower->context.frame;
  ColorClaims own = {0};
  for (size_t i = first; i < frame->uses.count; i++) {
    ColorClaim claim = {frame->uses.items[i], child};
    if (claim_on(own, &claim.use)) continue;
    VEC_PUSH(lower->arena, own, claim);
    const ColorClaim *other = claim_on(*claims, &claim.use);
    if (other)
      report_shared(lower, other, &claim);
    else
      VEC_PUSH(lower->arena, *claims, claim);
  }
}

void lower_parallel(Lower *lower, AstNode *node) {
  Context outside = lower->context;
  ColorClaims claims = {0};
  VEC(IrBlock) arms = {0};
  outside.frame->waits = outside.frame->yields = true;
  VEC_EACH (each, node->items) {
    AstNode *child = *each;
    size_t first_use = outside.frame->uses.count;
    IrBlock arm = {0};
    // A declaration or a pragma serves the threads below it, and is no thread itself.
    bool is_thread = child->kind != AST_DECLARATION && child->kind != AST_LET && child->kind != AST_PRAGMA;
    lower->context.block = is_thread ? &arm : outside.block;
    lower->context.inherited.in_thread = is_thread || outside.inherited.in_thread;
    lower->context.inherited.thread = is_thread ? ++lower->threads : outside.inherited.thread;
    lower_statement(lower, child);
    lower->context.block = outside.block;
    if (is_thread) claim_colors(lower, &claims, child, first_use);
    // A background transfer is only started, which needs no thread.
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
