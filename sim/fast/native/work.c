// A scalar instruction or a dash, in this order: every check, the wavelets that it takes, its elements, the
// wavelets that it gives, and its cursors. A dash that gives has its results in registers until then, so it
// may still leave.
#include "fast/native/compiler.h"

#include "machine/core/cursor.h"

// The register that has the address of an indexed side or an iterator. A scalar instruction's result is
// stored after a call to C.
static Register address_of(const Work *work, Slot slot) {
  return slot == SLOT_A ? RSI : slot == SLOT_B ? RDX : work->is_dash ? RDI : RING;
}

static Rm stride_of(Slot slot) {
  return IN_FRAME(strides[slot]);
}

// ---- Checks

// Declines unless the register is from `low` to `high`. It changes RCX.
static void check_between(Compiler *compiler, Register reg, int32_t low, int32_t high) {
  Code *code = &compiler->code;
  x86(code, X_LEA, RCX, rm_at(reg, -(int64_t)low));
  x86_with(code, X_CMP, rm_register(RCX), high - low);
  x86_jump(code, low <= high ? IF_ABOVE : ALWAYS, compiler->decline);
}

static void check_even(Compiler *compiler, Register reg) {
  x86_set(&compiler->code, RCX, 1);
  x86(&compiler->code, X_TEST, RCX, rm_register(reg));
  x86_jump(&compiler->code, IF_NOT_EQUAL, compiler->decline);
}

// Puts the address of its first element in its register, and an iterator's stride in RAX too.
static void find_side(Code *code, const Work *work, Slot slot) {
  const WorkSide *side = &work->sides[slot];
  Register address = address_of(work, slot);
  if (side->reach == REACH_ITERATOR) {
    x86(code, X_LOAD_U16, address, memory_word(side->at + CURSOR_ADDRESS));
    x86(code, X_LOAD_I16 | X_64, RAX, memory_word(side->at + CURSOR_SHAPE + SHAPE_STRIDES));
    x86(code, X_STORE | X_64, RAX, stride_of(slot));
  } else if (side->reach == REACH_INDEXED) {
    x86(code, X_LOAD_U16, address, memory_word(side->index));
    if (!side->at) return;
    x86_with(code, X_ADD, rm_register(address), side->at);
    x86(code, X_LOAD_U16, address, rm_register(address));
  }
}

static void open_indexed(Compiler *compiler, const Work *work, Slot slot) {
  Code *code = &compiler->code;
  const WorkSide *side = &work->sides[slot];
  Register address = address_of(work, slot);
  int32_t reach = side->stride * (work->count - 1);
  find_side(code, work, slot);
  check_between(compiler, address, side->limits.low - earlier(reach, 0),
                side->limits.high - side->words - later(reach, 0));
  if (side->words == 2) check_even(compiler, address);
}

// All of its elements must lie in the current row.
static void open_iterator(Compiler *compiler, const Work *work, Slot slot) {
  _Static_assert(CURSOR_SOURCE == 0 && CURSOR_ORIGIN == 1, "one comparison reads both");
  Code *code = &compiler->code;
  const WorkSide *side = &work->sides[slot];
  Register address = address_of(work, slot);
  x86_with(code, X_CMP, memory_word(side->at), side->at << 16);
  x86_jump(code, IF_NOT_EQUAL, compiler->decline);
  x86(code, X_LOAD_U16, RAX, memory_word(side->at + CURSOR_TURNS));
  x86(code, X_LOAD_I16, RCX, memory_word(side->at + CURSOR_SHAPE + SHAPE_COUNTS));
  x86(code, X_SUB, RCX, rm_register(RAX));
  x86_with(code, X_CMP, rm_register(RCX), work->count);
  x86_jump(code, IF_LESS, compiler->decline);
  find_side(code, work, slot);
  check_between(compiler, address, side->limits.low, side->limits.high - side->words);
  if (work->count > 1) {
    x86_set(code, R8, (uint64_t)work->count - 1);
    x86(code, X_IMUL, R8, rm_register(RAX));
    x86(code, X_ADD, R8, rm_register(address));
    check_between(compiler, R8, side->limits.low, side->limits.high - side->words);
  }
  if (side->words == 1) return;
  x86(code, X_OR, RAX, rm_register(address));
  check_even(compiler, RAX);
}

static void open_stream(Compiler *compiler, const WorkSide *side) {
  Code *code = &compiler->code;
  x86(code, X_LOAD_U16, RAX, memory_word(side->at + CURSOR_SOURCE));
  check_between(compiler, RAX, 1, QUEUE_COUNT);
  x86(code, X_LOAD | X_64, RING, rm_element(CORE, RCX, sizeof(Ring *), offsetof(Core, inputs)));
}

static void open_side(Compiler *compiler, const Work *work, Slot slot) {
  const WorkSide *side = &work->sides[slot];
  if (side->reach == REACH_INDEXED) open_indexed(compiler, work, slot);
  if (side->reach == REACH_ITERATOR) open_iterator(compiler, work, slot);
  if (side->reach == REACH_STREAM) open_stream(compiler, side);
  if (side->reach == REACH_QUEUE)
    x86(&compiler->code, X_LOAD | X_64, RING,
        slot == SLOT_D ? IN_CORE(outputs[side->at]) : IN_CORE(inputs[side->at]));
}

// ---- Time

// Sets the flags to IF_EQUAL if the sources start in one bank.
static void test_clash(Compiler *compiler, const Work *work) {
  Code *code = &compiler->code;
  int32_t fixed = 0;
  for (Slot slot = SLOT_A; slot <= SLOT_B; slot++)
    fixed ^= work->sides[slot].reach == REACH_FIXED ? work->sides[slot].at : 0;
  x86_set(code, RAX, (uint32_t)fixed);
  for (Slot slot = SLOT_A; slot <= SLOT_B; slot++)
    if (work->sides[slot].reach != REACH_FIXED) x86(code, X_XOR, RAX, rm_register(address_of(work, slot)));
  x86_with(code, X_AND, rm_register(RAX), compiler->machine->bank_period - 1);
}

// Follows test_clash, if it may clash.
static void choose_cycles(Code *code, const Work *work, Register reg, const Time cycles[2]) {
  x86_set(code, reg, (uint64_t)cycles[0]);
  if (!work->may_clash) return;
  x86_set(code, RCX, (uint64_t)cycles[1]);
  x86(code, X_CMOV + IF_EQUAL, reg, rm_register(RCX));
}

// Puts the time that a dash with no ring takes in R8, and that with scattered elements in R9.
static void find_cycles(Compiler *compiler, const Work *work) {
  Code *code = &compiler->code;
  if (work->may_clash) test_clash(compiler, work);
  choose_cycles(code, work, R8, work->cycles[0]);
  if (memcmp(work->cycles[0], work->cycles[1], sizeof work->cycles[0]) == 0) return;
  choose_cycles(code, work, R9, work->cycles[1]);
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    if (work->sides[slot].reach != REACH_ITERATOR) continue;
    // A source may also repeat one element, and 1 and 2 are single bits.
    x86(code, X_LOAD, RAX, stride_of(slot));
    x86_with(code, slot == SLOT_D ? X_CMP : X_AND, rm_register(RAX),
             slot == SLOT_D ? work->sides[slot].words : ~work->sides[slot].words);
    x86(code, X_CMOV + IF_NOT_EQUAL, R8, rm_register(R9));
  }
}

static void take_time_in_memory(Compiler *compiler, const Work *work) {
  Code *code = &compiler->code;
  find_cycles(compiler, work);
  x86(code, X_ADD, R8, rm_register(NOW));
  x86(code, X_CMP, R8, rm_register(ALONE_UNTIL));
  x86_jump(code, IF_GREATER, compiler->decline);
  x86(code, X_LOAD, NOW, rm_register(R8));
}

// ---- Elements and cursors

static Value value_of(const Work *work, Slot slot, int index) {
  const WorkSide *side = &work->sides[slot];
  int32_t offset = side->reach == REACH_ITERATOR ? 0 : index * side->stride;
  if (side->reach == REACH_VALUE) return (Value){.kind = VALUE_CONSTANT, .bits = side->value};
  if (side->reach == REACH_FIXED)
    return (Value){.kind = VALUE_IN_MEMORY, .rm = memory_word(side->at + offset)};
  if (side->reach >= REACH_QUEUE)
    return (Value){.kind = VALUE_IN_VECTOR, .rm = rm_register(FIRST_WAVELET + index)};
  return (Value){
      .kind = VALUE_IN_MEMORY,
      .rm = rm_element(MEMORY, address_of(work, slot), sizeof(uint16_t), offset * (int64_t)sizeof(uint16_t))};
}

static void compute(Code *code, const Work *work) {
  for (int index = 0; index < work->count; index++) {
    Value values[SLOT_COUNT];
    for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++) values[slot] = value_of(work, slot, index);
    element_compile(code, work, index, values);
    for (Slot slot = SLOT_D; slot < SLOT_S; slot++)
      if (work->sides[slot].reach == REACH_ITERATOR)
        x86(code, X_ADD | X_64, address_of(work, slot), stride_of(slot));
  }
}

static void carry(uint16_t *iterator) {
  cursor_carry(iterator, iterator);
}

// Each first goes on along its row, if only to its end. From there it moves to the next.
static void close_iterators(Code *code, const Work *work) {
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++)
    if (work->sides[slot].reach == REACH_ITERATOR)
      x86(code, X_STORE | X_16, address_of(work, slot), memory_word(work->sides[slot].at + CURSOR_ADDRESS));
  for (const WorkSide *side = work->sides; side < work->sides + SLOT_S; side++) {
    if (side->reach != REACH_ITERATOR) continue;
    CodeLabel within_row = code_labels(code, 1);
    x86(code, X_LOAD_U16, RAX, memory_word(side->at + CURSOR_TURNS));
    x86_with(code, X_ADD, rm_register(RAX), work->count);
    x86(code, X_STORE | X_16, RAX, memory_word(side->at + CURSOR_TURNS));
    x86(code, X_CMP | X_16, RAX, memory_word(side->at + CURSOR_SHAPE + SHAPE_COUNTS));
    x86_jump(code, IF_LESS, within_row);
    x86(code, X_LEA | X_64, RDI, memory_word(side->at));
    x86_call_c(code, (uintptr_t)carry);
    code_put_label(code, within_row);
  }
}

void work_compile(Compiler *compiler, const Work *work) {
  Code *code = &compiler->code;
  bool has_ring = work->with_ring != SLOT_COUNT;
  Trade trade = work->with_ring == SLOT_D ? TRADE_GIVE : TRADE_TAKE;
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) open_side(compiler, work, slot);
  if (has_ring && work->may_clash) {
    test_clash(compiler, work);
    x86_jump(code, IF_EQUAL, compiler->decline);
  }
  if (work->is_dash && !has_ring) take_time_in_memory(compiler, work);
  if (has_ring && trade == TRADE_TAKE) trade_compile(compiler, trade, work->count);
  compute(code, work);
  if (has_ring && trade == TRADE_GIVE) trade_compile(compiler, trade, work->count);
  close_iterators(code, work);
  if (has_ring) trade_announce(compiler, trade);
  if ((has_ring || !work->is_dash) && work->cycles[0][0])
    x86_with(code, X_ADD, rm_register(NOW), work->cycles[0][0]);
  if (work->is_dash) x86_with(code, X_ADD | X_64, IN_FRAME(dashes), 1);
}

void work_compile_reading(Compiler *compiler, const Work *work) {
  Code *code = &compiler->code;
  const WorkSide *source = &work->sides[work->with_ring];
  if (source->reach == REACH_STREAM) {
    x86(code, X_LOAD_U16, RAX, memory_word(source->at + CURSOR_SOURCE));
    x86_with(code, X_SUB, rm_register(RAX), 1);
  } else {
    x86_set(code, RAX, (uint64_t)source->at);
  }
  trade_compile_reading(code, work->count);
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) find_side(code, work, slot);
  compute(code, work);
  close_iterators(code, work);
}
