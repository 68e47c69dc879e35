// An offset is *affine* if it is a sum of constant multiples of the loops' indexes, plus a part that no
// loop changes. `12 * i + 2 * j + base` is, and `i * j` is not. An iterator needs its walk in that form.
//
// If the loops' ranges are constant too, the least and greatest offsets follow from the strides, and an
// *overrun* of the array is found without running anything. It is a warning only if the access is sure to
// happen. So a frame collects its overruns, and its caller takes them over only where the call is under no
// condition.
#include "lower/values/bounds.h"

#include "lower/emit.h"
#include "lower/report.h"
#include "lower/values/value.h"

typedef struct Splitter {
  Lower *lower;
  OffsetByLoops *affine;
  bool depends; // on one of the loops
} Splitter;

static int loop_number(const Splitter *splitter, const IrExpr *expr) {
  const OpenLoop *loop = splitter->lower->context.loops;
  for (size_t k = 0; expr->kind == EXPR_TEMP && k < splitter->affine->count; k++, loop = loop->outside.loops)
    if (loop->stmt->temp == expr->temp) return (int)k;
  return NO_INDEX;
}

static void note_index(void *data, const IrExpr *expr) {
  Splitter *splitter = data;
  splitter->depends |= loop_number(splitter, expr) != NO_INDEX;
}

// Adds `factor` times the expression. Offsets wrap at 16 bits, so factors may too.
static bool add_term(Splitter *splitter, IrExpr *expr, int64_t factor) {
  Lower *lower = splitter->lower;
  OffsetByLoops *affine = splitter->affine;
  factor = (int16_t)factor;
  expr = ir_bare(expr);
  int k = loop_number(splitter, expr);
  if (k != NO_INDEX) {
    affine->strides[k] = (int16_t)(affine->strides[k] + factor);
    return true;
  }
  if (expr->kind == EXPR_OP && !type_is_float(expr->type)) {
    IrExpr *a = expr->args[0], *b = expr->args[1];
    if (expr->op == IR_ADD || expr->op == IR_SUB)
      return add_term(splitter, a, factor) && add_term(splitter, b, expr->op == IR_ADD ? factor : -factor);
    if (expr->op == IR_MUL && b->kind == EXPR_CONST) return add_term(splitter, a, factor * (int16_t)b->bits);
    if (expr->op == IR_SHL && b->kind == EXPR_CONST)
      return add_term(splitter, a, b->bits < 16 ? factor * (1 << b->bits) : 0);
    if (expr->op == IR_CONVERT && loop_number(splitter, a) != NO_INDEX) return add_term(splitter, a, factor);
  }
  splitter->depends = false;
  ir_visit_expr(expr, note_index, splitter);
  if (splitter->depends) return false;
  IrExpr *term =
      word_op(lower, IR_MUL, ir_retype(lower->program, expr, TYPE_I16), word_constant(lower, factor));
  affine->rest = word_op(lower, IR_ADD, affine->rest, term);
  return true;
}

bool affine_offset(Lower *lower, IrExpr *offset, size_t count, OffsetByLoops *affine) {
  *affine = (OffsetByLoops){word_constant(lower, 0), ARENA_ARRAY(lower->arena, int64_t, count), count};
  return add_term(&(Splitter){.lower = lower, .affine = affine}, offset, 1);
}

// ---- Constant ranges

// The offsets that the loops inside one can add, from the first turn of each.
typedef struct LoopExtent {
  int64_t stride, turns, down, up;
} LoopExtent;

// The first of the loop's turns in which some offset leaves [0, last], or NO_INDEX.
static int64_t first_bad_turn(LoopExtent reach, int64_t start, int64_t last) {
  if (start + reach.down < 0 || start + reach.up > last) return 0;
  if (!reach.stride) return NO_INDEX;
  int64_t turn =
      (reach.stride > 0 ? (last - start - reach.up) / reach.stride : (start + reach.down) / -reach.stride) +
      1;
  return turn < reach.turns ? turn : NO_INDEX;
}

// One place, or one element that a line names several times, as in `a[i] = a[i] + 1`.
static bool is_same_mistake(const Overrun *a, const Overrun *b) {
  if (a->at.source != b->at.source) return false;
  return a->at.offset == b->at.offset || (a->index == b->index && string_equal(a->name, b->name) &&
                                          location_line(a->at) == location_line(b->at));
}

void add_overrun(Lower *lower, Overrun *overrun) {
  LowerFrame *frame = lower->context.frame;
  VEC_EACH (known, frame->overruns) {
    if (is_same_mistake(*known, overrun)) return;
  }
  enum { MAX_OVERRUNS = 100 };
  if (frame->overruns.count < MAX_OVERRUNS) VEC_PUSH(lower->arena, frame->overruns, overrun);
}

static size_t open_loop_count(const Lower *lower) {
  size_t count = 0;
  for (const OpenLoop *loop = lower->context.loops; loop; loop = loop->outside.loops) count++;
  return count;
}

bool stays_below(Lower *lower, IrExpr *index, int64_t size) {
  OffsetByLoops affine;
  if (index->traits || !affine_offset(lower, index, open_loop_count(lower), &affine) ||
      affine.rest->kind != EXPR_CONST)
    return false;
  int64_t least = ir_const_value(affine.rest), greatest = least;
  const OpenLoop *loop = lower->context.loops;
  for (size_t k = 0; k < affine.count; k++, loop = loop->outside.loops) {
    int64_t stride = affine.strides[k];
    if (stride && !loop->is_constant) return false;
    least += stride * (stride < 0 ? loop->high - 1 : loop->low);
    greatest += stride * (stride < 0 ? loop->low : loop->high - 1);
  }
  return least >= 0 && greatest < size;
}

void check_ranges(Lower *lower, Lowered place) {
  const IrObject *object = place.object;
  size_t count = open_loop_count(lower);
  OffsetByLoops affine;
  if (!count || object->words > MEMORY_WORDS || !object->element_words || place.expr->traits ||
      !affine_offset(lower, place.expr, count, &affine) || affine.rest->kind != EXPR_CONST)
    return;
  LoopExtent *reaches = ARENA_ARRAY(lower->arena, LoopExtent, count), inner = {0};
  int64_t offset = ir_const_value(affine.rest), last = (int64_t)object->words - place.type->words;
  const OpenLoop *loop = lower->context.loops;
  for (size_t k = 0; k < count; k++, loop = loop->outside.loops) {
    if (affine.strides[k] && !loop->is_constant) return;
    reaches[k] = (LoopExtent){affine.strides[k], loop->high - loop->low, inner.down, inner.up};
    int64_t span = affine.strides[k] * (reaches[k].turns - 1);
    *(span < 0 ? &inner.down : &inner.up) += span;
    offset = (int16_t)(offset + affine.strides[k] * loop->low);
  }
  for (size_t k = count; k-- > 0;) {
    int64_t turn = first_bad_turn(reaches[k], offset, last);
    if (turn == NO_INDEX) return;
    offset += turn * reaches[k].stride;
  }
  int64_t width = object->element_words;
  Overrun overrun = {user_location(lower, place.at), object->name,
                     (offset - (offset < 0 ? width - 1 : 0)) / width, object->words / width};
  add_overrun(lower, arena_copy(lower->arena, &overrun, sizeof overrun));
}
