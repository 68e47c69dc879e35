// Finds the dockets: the longest rows of receives whose checks can all be made before the first.
#include "fast/native/compiler.h"

#include <stdlib.h>

// The works of a row's ops.
typedef struct Row {
  Work works[LONGEST_DOCKET];
  int count;
} Row;

// The words that say where a side's elements are.
static Bounds steering_of(const WorkSide *side) {
  if (side->reach == REACH_INDEXED) return (Bounds){side->index, side->index + 1};
  int words = side->reach == REACH_ITERATOR ? CURSOR_WORDS : side->reach == REACH_STREAM ? STREAM_WORDS : 0;
  return words ? (Bounds){side->at, side->at + words} : (Bounds){INT32_MIN, INT32_MIN};
}

// Whether the first could spoil what was checked for the second. Two sides may be one iterator, if their
// elements are alike.
static bool may_steer(const Work *first, const Work *second) {
  for (const WorkSide *side = second->sides; side < second->sides + SLOT_S; side++) {
    if (bounds_overlap(work_reach(first, SLOT_D), steering_of(side))) return true;
    for (const WorkSide *moved = first->sides; moved < first->sides + SLOT_S; moved++) {
      bool is_same = side->reach == moved->reach && side->at == moved->at && side->words == moved->words;
      if (moved->reach == REACH_ITERATOR && !is_same && bounds_overlap(steering_of(moved), steering_of(side)))
        return true;
    }
  }
  return false;
}

static bool can_join(const Row *row, const Work *work) {
  const WorkSide *source = &work->sides[work->with_ring];
  for (const Work *other = row->works; other < row->works + row->count; other++) {
    const WorkSide *others = &other->sides[other->with_ring];
    if (other->count != work->count || may_steer(other, work) ||
        (others->reach == source->reach && others->at == source->at))
      return false;
  }
  return !may_steer(work, work);
}

static Row find_row(const Compiler *compiler, const FastOp *op) {
  Row row = {0};
  for (; row.count < LONGEST_DOCKET && (!row.count || !op->is_guarded); op++) {
    Work *work = &row.works[row.count];
    if (op->way != WAY_VECTOR || !work_study(work, compiler, op)) break;
    if ((work->with_ring != SLOT_A && work->with_ring != SLOT_B) || !can_join(&row, work)) break;
    row.count++;
    if (op->gap || op->op->ends_task) break;
  }
  return row;
}

static void add_check(Docket *docket, const WorkSide *side, int count) {
  for (DocketCheck *check = docket->checks; check < docket->checks + docket->check_count; check++) {
    if (side->reach != REACH_ITERATOR || !check->is_iterator || check->at != side->at) continue;
    check->count += count;
    return;
  }
  docket->checks[docket->check_count++] =
      (DocketCheck){side->reach == REACH_ITERATOR, (int16_t)side->at, (int16_t)side->index,
                    (int16_t)side->stride,         (int16_t)count,    side->limits,
                    (uint8_t)side->words};
}

static Docket *new_docket(Arena *arena, const Work *works, int count, const HotSpots *hot) {
  Docket *docket = arena_alloc(arena, sizeof *docket + (size_t)count * (SLOT_S - 1) * sizeof(DocketCheck));
  docket->hot = hot;
  docket->length = (uint8_t)works->count;
  for (const Work *work = works; work < works + count; work++) {
    const WorkSide *source = &work->sides[work->with_ring];
    docket->lines[docket->line_count++] = source->reach == REACH_QUEUE
                                              ? (DocketLine){AT_ZERO, (uint16_t)(source->at + 1)}
                                              : (DocketLine){(int16_t)(source->at + CURSOR_SOURCE), 0};
    docket->has_streams |= source->reach == REACH_STREAM;
    for (const WorkSide *side = work->sides; side < work->sides + SLOT_S; side++)
      if (side->reach == REACH_INDEXED || side->reach == REACH_ITERATOR) add_check(docket, side, work->count);
  }
  return docket;
}

// ---- Hot spots

// A core's memory may start anywhere in a line, so this may miss one or fetch one twice.
static void add_hot_words(HotSpots *hot, Bounds words) {
  enum { LINE_WORDS = POOL_LINE / sizeof(uint16_t), CLOSE = LINE_WORDS / 2 };
  for (int32_t word = words.low; words.low < words.high && word < words.high + CLOSE - 1; word += CLOSE) {
    int16_t at = (int16_t)earlier(word, words.high - 1);
    bool is_known = hot->word_count == MOST_HOT_WORDS;
    for (int i = 0; i < hot->word_count; i++) is_known |= abs(hot->words[i] - at) < CLOSE;
    if (!is_known) hot->words[hot->word_count++] = at;
  }
}

static void add_hot_side(HotSpots *hot, const Work *work, Slot slot) {
  const WorkSide *side = &work->sides[slot];
  add_hot_words(hot, side->reach == REACH_FIXED ? work_reach(work, slot) : steering_of(side));
  if (side->reach == REACH_QUEUE && slot == SLOT_D) hot->outputs |= 1U << side->at;
  bool is_new = side->reach == REACH_ITERATOR && hot->iterator_count < MOST_HOT_ITERATORS;
  for (int i = 0; i < hot->iterator_count; i++) is_new &= hot->iterators[i] != side->at;
  if (is_new) hot->iterators[hot->iterator_count++] = (int16_t)side->at;
}

// It takes each branch to be taken.
static const HotSpots *find_hot_spots(const Compiler *compiler, Arena *arena, const FastOp *op, int row) {
  enum { MOST_OPS = 40 };
  HotSpots *hot = ARENA_NEW(arena, HotSpots);
  for (int i = 0; i < MOST_OPS && op->op && (op->way != WAY_BY_THE_BOOK || op->expected);
       i++, op = op->target ? op->target : op->next) {
    Work work;
    hot->expects |= op->expected != NULL;
    if (!work_study(&work, compiler, op)) continue;
    if (i >= row && (work.with_ring == SLOT_A || work.with_ring == SLOT_B)) break;
    for (Slot slot = SLOT_D; slot < SLOT_S; slot++) add_hot_side(hot, &work, slot);
  }
  return hot;
}

// ---- The whole

// A docket may start at any op of a row, and goes to the row's end.
CodeLabel dockets_compile(Compiler *compiler, Arena *arena, FastOp *ops) {
  Code *code = &compiler->code;
  CodeLabel readings = code_labels(code, compiler->program->op_count);
  for (uint32_t first = 0; first < compiler->program->op_count;) {
    Row row = find_row(compiler, &ops[first]);
    const HotSpots *hot = row.count ? find_hot_spots(compiler, arena, &ops[first], row.count) : NULL;
    for (int i = 0; i < row.count; i++) {
      ops[first + i].docket = new_docket(arena, &row.works[i], row.count - i, hot);
      code_put_label(code, readings + first + i);
      work_compile_reading(compiler, &row.works[i]);
    }
    first += row.count ? row.count : 1;
    if (!row.count) continue;
    x86_with(code, X_ADD, rm_register(NOW), ops[first - 1].gap);
    x86_jump(code, ALWAYS, (CodeLabel)(ops[first - 1].next - ops));
  }
  return readings;
}
