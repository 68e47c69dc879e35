// An access's *footprint* is the words that it takes over all the turns of its loops: a start, and a stride
// and a count for each loop. `∀i in [0, 8) a[2 * i + 1]` starts at element 1, and goes 8 times by 2.
//
// Two footprints meet if some turns make their difference less than an element. For that one and `a[2 * j]`,
// this asks for 2i - 2j = -1, with i and j from 0 to 7. We search the strides from the largest down, and give
// up a branch where the smaller ones cannot reach the rest or do not divide it. For rows, halves and strides
// of an array that takes a few steps. A loop around both threads is at the same turn in both, so its strides
// are subtracted first.
//
// Where the two starts differ by what only the run knows, they surely meet only if one takes every word that
// the other could, or if they meet in their first turns, where the counter of a `while` is still known.
#include "warn/footprints.h"

#include <stdlib.h>

enum { MAX_AXES = 2 * (MAX_FORM_TERMS + MAX_LOOPS), MAX_SEARCH_STEPS = 4096 };

typedef struct FootprintAxis {
  int64_t stride, count;
  const TrackedLoop *loop; // NULL for an iterator's own
  bool is_guarded;         // a test may leave out any of its turns
} FootprintAxis;

typedef struct Footprint {
  bool is_known;
  int64_t start, width; // in words from the start of the root
  uint64_t symbol;
  int axis_count;
  FootprintAxis axes[MAX_AXES];
} Footprint;

// How many elements the thread is sure to take from the iterator at this access.
static int64_t elements_taken(ThreadAccess use) {
  const Access *access = use.access;
  int64_t taken = 1;
  for (const TrackedLoop *loop = access->loop; loop && taken < INT32_MAX; loop = loop->outer) {
    if (loop->depth <= use.thread->loop_depth || loop->depth <= access->iterator->loop_depth ||
        (access->guard && loop->depth <= access->guard->loop_depth))
      break;
    taken *= loop->turns;
  }
  return taken;
}

// An iterator that has moved may stand anywhere, so only a whole round of it is known.
static void add_iterator_axes(Footprint *footprint, ThreadAccess use) {
  const IteratorState *iterator = use.access->iterator;
  int64_t left = elements_taken(use);
  footprint->is_known = iterator->loop_count > 0;
  for (int k = 0; k < iterator->loop_count; k++) {
    int64_t count = iterator->counts[k];
    if (left < count && iterator->has_moved) footprint->is_known = false;
    footprint->axes[footprint->axis_count++] =
        (FootprintAxis){.stride = iterator->strides[k], .count = left < count ? left : count};
    left = left < count ? 1 : left / count;
  }
}

static Footprint footprint_of(ThreadAccess use) {
  const Access *access = use.access;
  const ValueForm *offset = access->offset;
  Footprint footprint = {
      true, offset->constant + access->object->alias_offset, access->width, offset->symbol, 0, {{0}}};
  for (const FormTerm *term = offset->terms; term < offset->terms + offset->term_count; term++)
    footprint.axes[footprint.axis_count++] =
        (FootprintAxis){term->stride, term->loop->turns, term->loop,
                        access->guard && term->loop->depth <= access->guard->loop_depth};
  if (access->iterator) add_iterator_axes(&footprint, use);
  return footprint;
}

static int by_falling_stride(const void *a, const void *b) {
  int64_t left = ((const FootprintAxis *)a)->stride, right = ((const FootprintAxis *)b)->stride;
  return (left < right) - (left > right);
}

// Leaves the same words, with strides that are positive and fall. It is unknown if a test thins one out.
static void normalize(Footprint *footprint) {
  int kept = 0;
  for (int k = 0; k < footprint->axis_count; k++) {
    FootprintAxis axis = footprint->axes[k];
    if (!axis.stride) continue;
    footprint->is_known &= !axis.is_guarded;
    if (axis.count == 1) continue;
    if (axis.stride < 0) footprint->start += axis.stride * (axis.count - 1);
    axis.stride = llabs(axis.stride);
    footprint->axes[kept++] = axis;
  }
  footprint->axis_count = kept;
  qsort(footprint->axes, (size_t)kept, sizeof(FootprintAxis), by_falling_stride);
}

// A loop around both threads is at one turn, which only the run knows.
static Footprint within_thread(ThreadAccess use) {
  Footprint footprint = footprint_of(use);
  for (FootprintAxis *axis = footprint.axes; axis < footprint.axes + footprint.axis_count; axis++) {
    if (!axis->loop || axis->loop->depth > use.thread->loop_depth) continue;
    footprint.symbol += hash_bytes(axis->loop->begin.clock, &axis->stride, sizeof axis->stride);
    axis->stride = 0;
  }
  return footprint;
}

// The words from its start that it takes without a gap.
static int64_t solid_length(const Footprint *footprint) {
  int64_t length = footprint->width;
  for (int k = footprint->axis_count; k-- > 0 && footprint->axes[k].stride <= length;)
    length += footprint->axes[k].stride * (footprint->axes[k].count - 1);
  return length;
}

// Whether `solid` takes every word that `other` could.
static bool covers(ThreadAccess solid, ThreadAccess other) {
  Footprint wide = within_thread(solid), hull = within_thread(other);
  normalize(&wide);
  bool is_bounded = hull.is_known && hull.symbol == wide.symbol && !other.access->iterator;
  for (const FootprintAxis *axis = hull.axes; is_bounded && axis < hull.axes + hull.axis_count; axis++) {
    int64_t span = axis->stride * (axis->count - 1);
    is_bounded = !axis->stride || (axis->loop->is_counted && !axis->loop->is_left);
    hull.start += span < 0 ? span : 0;
    hull.width += llabs(span);
  }
  const IrObject *object = other.access->object;
  if (!is_bounded) hull = (Footprint){.start = object->alias_offset, .width = object->words};
  return wide.is_known && wide.symbol == hull.symbol && wide.start <= hull.start &&
         wide.start + solid_length(&wide) >= hull.start + hull.width;
}

// What it takes in the first turn of the loops around the thread, and with a symbol, of its own loops too.
static Footprint at_first(ThreadAccess use) {
  const Access *access = use.access;
  Footprint footprint = footprint_of(use);
  for (FootprintAxis *axis = footprint.axes; axis < footprint.axes + footprint.axis_count; axis++)
    if (axis->loop && axis->loop->depth <= use.thread->loop_depth) axis->count = 1;
  if (!footprint.symbol) return footprint;
  bool is_sure = !access->iterator && (!access->guard || !access->guard->loop_depth);
  return (Footprint){.is_known = is_sure && access->offset->has_first,
                     .start = access->offset->first + access->object->alias_offset,
                     .width = access->width};
}

static Footprint difference_of(Footprint a, Footprint b) {
  a.is_known &= b.is_known && a.symbol == b.symbol;
  a.start -= b.start;
  for (const FootprintAxis *axis = b.axes; axis < b.axes + b.axis_count; axis++) {
    int k = 0;
    while (k < a.axis_count && (!axis->loop || a.axes[k].loop != axis->loop)) k++;
    if (k == a.axis_count) a.axes[a.axis_count++] = (FootprintAxis){0, axis->count, axis->loop, false};
    a.axes[k].stride -= axis->stride;
    a.axes[k].is_guarded |= axis->is_guarded;
  }
  normalize(&a);
  return a;
}

static int64_t common_divisor(int64_t a, int64_t b) {
  return b ? common_divisor(b, a % b) : a;
}

// Whether some turns of the axes add up to between `low` and `high`.
static bool can_reach(const FootprintAxis *axes, int count, int64_t low, int64_t high, size_t *steps) {
  if (!count || high < 0) return low <= 0 && high >= 0;
  int64_t stride = axes[0].stride, rest = 0, divisor = stride;
  for (int k = 1; k < count; k++) {
    rest += axes[k].stride * (axes[k].count - 1);
    divisor = common_divisor(divisor, axes[k].stride);
  }
  if (high - high % divisor < low) return false;
  for (int64_t turn = low > rest ? (low - rest + stride - 1) / stride : 0;
       turn < axes[0].count && turn * stride <= high && ++*steps < MAX_SEARCH_STEPS; turn++) {
    if (can_reach(axes + 1, count - 1, low - turn * stride, high - turn * stride, steps)) return true;
  }
  return false;
}

bool surely_overlap(Tracker *tracker, ThreadAccess a, ThreadAccess b) {
  Footprint difference = difference_of(footprint_of(a), footprint_of(b));
  if (!difference.is_known) {
    if (covers(a, b) || covers(b, a)) return true;
    difference = difference_of(at_first(a), at_first(b));
  }
  size_t steps = 0;
  bool meets = difference.is_known &&
               can_reach(difference.axes, difference.axis_count, 1 - a.access->width - difference.start,
                         b.access->width - 1 - difference.start, &steps);
  tracker_spend(tracker, steps);
  return meets;
}
