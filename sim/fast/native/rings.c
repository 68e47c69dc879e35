// A dash's steps on its ring, one a cycle: what ring_take_data or ring_put_data does for each. There is one
// routine for each kind and count, which ends with the flags at IF_EQUAL if it has made them.
#include "fast/native/compiler.h"

#define IN_FAST_RING(field)                                                                                  \
  rm_at(RING, (int64_t)offsetof(FastRing, field) - (int64_t)offsetof(FastRing, ring))
#define IN_FAST_CORE(field)                                                                                  \
  rm_at(CORE, (int64_t)offsetof(FastCore, field) - (int64_t)offsetof(FastCore, core))

// The routines' registers.
#define SLOT RCX
#define DELAY R8
#define BITS R9 // as far from the ring's bits as RING is from its stamps
#define ZERO R10
#define CAPACITY R11

static void next_slot(Code *code, Register slot, Register capacity) {
  x86_with(code, X_ADD, rm_register(slot), 1);
  x86(code, X_CMP, slot, rm_register(capacity));
  x86(code, X_CMOV + IF_EQUAL, slot, rm_register(ZERO));
}

// Goes back if those that it wants are all plain.
static void check_marks(Code *code, int count, CodeLabel back, CodeLabel refuse) {
  x86(code, X_LOAD, RAX, rm_register(SLOT));
  x86(code, X_LEA | X_64, R8,
      rm_element(RING, CAPACITY, sizeof(Time) + sizeof(uint32_t), offsetof(Ring, stamps)));
  for (int i = 0; i < count; i++) {
    x86(code, X_LOAD_U8, R9, rm_element(R8, RAX, 1, 0));
    x86(code, X_TEST, R9, rm_register(R9));
    x86_jump(code, IF_NOT_EQUAL, refuse);
    next_slot(code, RAX, CAPACITY);
  }
  x86_jump(code, ALWAYS, back);
}

// A ring's stamps are at least a cycle apart, so only the last can hold the last step up.
static void check_end(Code *code, int count, CodeLabel refuse) {
  x86(code, X_LEA, RAX, rm_at(SLOT, count - 1));
  if (count > 1) {
    x86(code, X_LOAD, R8, rm_register(RAX));
    x86(code, X_SUB, R8, rm_register(CAPACITY));
    x86(code, X_CMOV + IF_NOT_BELOW, RAX, rm_register(R8));
  }
  x86(code, X_CMP, ALONE_UNTIL, in_slot(RING, RAX));
  x86_jump(code, IF_NOT_GREATER, refuse);
  x86(code, X_LEA, RAX, rm_at(NOW, count - 1));
  x86(code, X_CMP, ALONE_UNTIL, rm_register(RAX));
  x86_jump(code, IF_NOT_GREATER, refuse);
}

static void make_steps(Code *code, Trade trade, int count) {
  x86(code, X_LOAD_U16, DELAY, trade == TRADE_TAKE ? IN_RING(credit) : IN_RING(latency));
  x86(code, X_LEA | X_64, BITS, rm_element(RING, CAPACITY, sizeof(Time), 0));
  for (int i = 0; i < count; i++) {
    choose(code, NOW, IF_LESS, in_slot(RING, SLOT));
    x86(code, X_LEA, RAX, rm_element(NOW, DELAY, 1, 0));
    x86(code, X_STORE, RAX, in_slot(RING, SLOT));
    x86_vector(code, trade == TRADE_TAKE ? V_LOAD : V_STORE, FIRST_WAVELET + i, 0, in_slot(BITS, SLOT));
    x86_with(code, X_ADD, rm_register(NOW), 1);
    next_slot(code, SLOT, CAPACITY);
  }
}

static Rm end_of(Trade trade) {
  return trade == TRADE_TAKE ? IN_RING(head) : IN_RING(tail);
}

static void store_end(Code *code, Trade trade, Register slot, int count) {
  if (trade == TRADE_TAKE) {
    // The head has made a lap unless it is higher than it was, which sets the carry.
    x86(code, (X_CMP + X_TO_RM) | X_16, slot, IN_RING(head));
    x86_with(code, X_SBB, IN_RING(laps), -1);
  }
  x86(code, X_STORE | X_16, slot, end_of(trade));
  x86_with(code, (trade == TRADE_TAKE ? X_SUB : X_ADD) | X_16, IN_RING(count), count);
}

void trade_move_end(Code *code, Trade trade, Register slot, Register capacity) {
  x86(code, X_XOR, ZERO, rm_register(ZERO));
  next_slot(code, slot, capacity);
  store_end(code, trade, slot, 1);
}

static void write_routine(Code *code, Trade trade, int count) {
  CodeLabel refuse = code_labels(code, 3), has_marks = refuse + 1, is_plain = refuse + 2;
  // A core with packed queues has no use for their rings, and is spared the fetching of one.
  if (trade == TRADE_TAKE) check_byte_is_zero(code, IN_FAST_CORE(packed_queues), refuse);
  x86(code, X_LOAD_U16, SLOT, end_of(trade));
  x86(code, X_LOAD_U16, CAPACITY, IN_RING(capacity));
  x86(code, X_XOR, ZERO, rm_register(ZERO));
  if (trade == TRADE_TAKE) {
    x86_with(code, X_CMP | X_16, IN_RING(count), count);
    x86_jump(code, IF_BELOW, refuse);
    x86_with(code, X_CMP | X_16, IN_RING(marked), 0);
    x86_jump(code, IF_NOT_EQUAL, has_marks);
  } else {
    x86(code, X_LOAD_U16, RAX, IN_RING(count));
    x86_with(code, X_ADD, rm_register(RAX), count);
    x86(code, X_CMP, RAX, rm_register(CAPACITY));
    x86_jump(code, IF_ABOVE, refuse);
    check_byte_is_zero(code, IN_RING(is_framed), refuse);
  }
  code_put_label(code, is_plain);
  check_end(code, count, refuse);
  make_steps(code, trade, count);
  store_end(code, trade, SLOT, count);
  x86(code, X_XOR, RAX, rm_register(RAX));
  x86_return(code);
  code_put_label(code, refuse);
  x86_with(code, X_OR, rm_register(RAX), 1);
  x86_return(code);
  code_put_label(code, has_marks);
  if (trade == TRADE_TAKE) check_marks(code, count, is_plain, refuse);
}

void trades_finish(Compiler *compiler) {
  for (Trade trade = TRADE_TAKE; trade < TRADE_KINDS; trade++) {
    for (int count = 1; count <= LONGEST_DASH; count++) {
      if (!compiler->trades[trade][count]) continue;
      code_put_label(&compiler->code, compiler->trades[trade][count]);
      write_routine(&compiler->code, trade, count);
    }
  }
}

void trade_compile(Compiler *compiler, Trade trade, int count) {
  CodeLabel *routine = &compiler->trades[trade][count];
  if (!*routine) *routine = code_labels(&compiler->code, 1);
  x86_call(&compiler->code, *routine);
  x86_jump(&compiler->code, IF_NOT_EQUAL, compiler->lack);
}

void trade_compile_reading(Code *code, int count) {
  _Static_assert(sizeof(Reader) == 2 * sizeof(uint64_t), "a Reader is found by twice its number");
  x86(code, X_LOAD | X_64, RING, IN_FAST_CORE(readers));
  x86(code, X_ADD, RAX, rm_register(RAX));
  x86(code, X_LEA | X_64, RING, rm_element(RING, RAX, sizeof(uint64_t), offsetof(Readers, of)));
  x86(code, X_LOAD | X_64, BITS, rm_at(RING, offsetof(Reader, log)));
  x86(code, X_LOAD_U8, RAX, rm_at(RING, offsetof(Reader, next)));
  for (int i = 0; i < count; i++) {
    x86_with(code, X_AND, rm_register(RAX), LOG_WORDS - 1);
    x86_vector(code, V_LOAD, FIRST_WAVELET + i, 0, rm_element(BITS, RAX, sizeof(uint32_t), 0));
    x86_with(code, X_ADD, rm_register(RAX), 1);
  }
  x86(code, X_STORE8, RAX, rm_at(RING, offsetof(Reader, next)));
}

void trade_announce(Compiler *compiler, Trade trade) {
  Code *code = &compiler->code;
  CodeLabel wakes = code_labels(code, 2), back = wakes + 1;
  x86(code, X_LOAD_U16, RAX, IN_RING(count));
  x86(code, X_CMP | X_16, RAX, trade == TRADE_TAKE ? IN_FAST_RING(wake_below) : IN_FAST_RING(awaited));
  x86_jump(code, trade == TRADE_TAKE ? IF_BELOW : IF_NOT_BELOW, wakes);
  code_put_label(code, back);
  code->is_cold = true;
  code_put_label(code, wakes);
  x86(code, X_LOAD | X_64, RDI, IN_FRAME(fast));
  x86(code, X_LOAD | X_64, RSI, rm_register(RING));
  x86_call_c(code, trade == TRADE_TAKE ? (uintptr_t)ring_announce_room : (uintptr_t)ring_announce);
  x86_jump(code, ALWAYS, back);
  code->is_cold = false;
}
