// An exchange (../cores/exchange.h) whose sends all come before its receives. Where one of its steps cannot
// be made at once, it leaves at that step's op, with a ring.
#include "fast/cores/exchange.h"
#include "fast/native/compiler.h"

#include <limits.h>

bool exchange_is_native(const Exchange *exchange) {
  for (const FastOp *op = exchange->first; op < exchange->receives; op++)
    if (op->plan->errand == ERRAND_IN) return false;
  return true;
}

static void compile_send(Compiler *compiler, const FastOp *op) {
  Code *code = &compiler->code;
  CodeLabel lack = compiler_leaving(compiler, op, true);
  x86(code, X_LOAD | X_64, RING, IN_CORE(outputs[op->queue]));
  x86(code, X_LOAD_U16, RDX, IN_RING(capacity));
  x86(code, X_CMP | X_16, RDX, IN_RING(count));
  x86_jump(code, IF_EQUAL, lack);
  x86(code, X_LOAD_U16, RCX, IN_RING(tail));
  x86(code, X_CMP, NOW, in_slot(RING, RCX));
  x86_jump(code, IF_LESS, lack);
  check_byte_is_zero(code, IN_RING(is_framed), lack);
  x86(code, X_LOAD_U16, RAX, IN_RING(latency));
  x86(code, X_ADD, RAX, rm_register(NOW));
  x86(code, X_STORE, RAX, in_slot(RING, RCX));
  if (op->masks[SLOT_A])
    x86(code, X_LOAD, RAX, memory_word(op->at[SLOT_A]));
  else
    x86_set(code, RAX, op->immediates[SLOT_A]);
  x86(code, X_LEA, RSI, rm_element(RCX, RDX, 1, 0));
  x86(code, X_STORE, RAX, in_slot(RING, RSI));
  trade_move_end(code, TRADE_GIVE, RCX, RDX);
  x86_with(code, X_ADD, rm_register(NOW), 1);
  trade_announce(compiler, TRADE_GIVE);
}

// Of the arrivals, none of which counts as earlier than NOW, it puts the earliest in RSI and the latest in
// RDI. R8 gets them all from NOW, a byte apart.
static void find_arrivals(Compiler *compiler, const Exchange *exchange, CodeLabel lack) {
  Code *code = &compiler->code;
  x86_set(code, RSI, NEVER);
  x86(code, X_LOAD, RDI, rm_register(NOW));
  for (const FastOp *op = exchange->receives; op < exchange->wait; op++) {
    x86(code, X_LOAD | X_64, RING, IN_CORE(inputs[op->queue]));
    x86_with(code, X_CMP | X_16, IN_RING(count), 0);
    x86_jump(code, IF_EQUAL, lack);
    x86_with(code, X_CMP | X_16, IN_RING(marked), 0);
    x86_jump(code, IF_NOT_EQUAL, lack);
    x86(code, X_LOAD_U16, RCX, IN_RING(head));
    x86(code, X_LOAD, RAX, in_slot(RING, RCX));
    choose(code, RAX, IF_LESS, rm_register(NOW));
    choose(code, RSI, IF_GREATER, rm_register(RAX));
    choose(code, RDI, IF_LESS, rm_register(RAX));
    // The bytes may overlap for now. Taking the earliest from each of them at once undoes that.
    if (op == exchange->receives) x86_set(code, R8, 0);
    x86_shift(code, SHIFT_LEFT | X_64, R8, CHAR_BIT);
    x86(code, X_SUB, RAX, rm_register(NOW));
    x86(code, X_ADD | X_64, R8, rm_register(RAX));
  }
}

// Puts their Turns in the frame, and their start in NOW.
static void find_turns(Compiler *compiler, const Exchange *exchange, CodeLabel lack) {
  Code *code = &compiler->code;
  x86(code, X_LEA, RAX, rm_at(RDI, QUEUE_COUNT));
  x86(code, X_CMP, RAX, rm_register(ALONE_UNTIL));
  x86_jump(code, IF_NOT_LESS, lack);
  x86(code, X_SUB, RDI, rm_register(RSI));
  x86_with(code, X_CMP, rm_register(RDI), LATEST_REMEMBERED);
  x86_jump(code, IF_GREATER, lack);
  x86(code, X_LOAD, RAX, rm_register(RSI));
  x86(code, X_SUB, RAX, rm_register(NOW));
  x86_with(code, X_SUB | X_64, rm_register(RAX), 1);
  x86_set(code, RCX,
          UINT64_MAX / UINT8_MAX >> CHAR_BIT * (QUEUE_COUNT - (exchange->wait - exchange->receives)));
  x86(code, X_IMUL | X_64, RAX, rm_register(RCX));
  x86(code, X_SUB | X_64, R8, rm_register(RAX));
  x86_set(code, RAX, TURNS_HASH);
  x86(code, X_IMUL | X_64, RAX, rm_register(R8));
  x86_shift(code, SHIFT_RIGHT | X_64, RAX, 64 - TURNS_BITS);
  x86_shift(code, SHIFT_LEFT, RAX, (uint8_t)__builtin_ctz(sizeof(Turns)));
  x86(code, X_LOAD | X_64, RCX, IN_FRAME(fast));
  x86(code, X_ADD | X_64, RAX, rm_at(RCX, offsetof(FastBand, turns)));
  x86(code, X_CMP | X_64, R8, rm_at(RAX, offsetof(Turns, arrivals)));
  x86_jump(code, IF_NOT_EQUAL, lack);
  x86_with(code, X_ADD | X_64, rm_at(RCX, offsetof(FastBand, taken[SHORTCUT_KNOWN_TURNS])), 1);
  x86(code, X_STORE | X_64, RAX, IN_FRAME(turns));
  x86(code, X_LOAD, NOW, rm_register(RSI));
}

static void load_from_turns(Code *code, size_t offset) {
  x86(code, X_LOAD | X_64, RAX, IN_FRAME(turns));
  x86(code, X_LOAD_U8, RAX, rm_at(RAX, (int64_t)offset));
}

static void compile_receive(Compiler *compiler, const FastOp *op) {
  Code *code = &compiler->code;
  x86(code, X_LOAD | X_64, RING, IN_CORE(inputs[op->queue]));
  x86(code, X_LOAD_U16, RCX, IN_RING(head));
  x86(code, X_LOAD_U16, RDX, IN_RING(capacity));
  load_from_turns(code, offsetof(Turns, taken) + (size_t)(op - op->exchange->receives));
  x86(code, X_LOAD_U16, RSI, IN_RING(credit));
  x86(code, X_ADD, RSI, rm_register(NOW));
  x86(code, X_ADD, RAX, rm_register(RSI));
  x86(code, X_STORE, RAX, in_slot(RING, RCX));
  x86(code, X_LEA, RSI, rm_element(RCX, RDX, 1, 0));
  x86(code, X_LOAD, RAX, in_slot(RING, RSI));
  x86(code, X_STORE, RAX, memory_word(op->at[SLOT_D]));
  trade_move_end(code, TRADE_TAKE, RCX, RDX);
  trade_announce(compiler, TRADE_TAKE);
}

// Receives that are taken in the order of their ops must not differ from ones that are taken by turns.
static bool store_apart(const Exchange *exchange) {
  for (const FastOp *op = exchange->receives; op < exchange->wait; op++)
    for (const FastOp *other = exchange->receives; other < op; other++)
      if (other->at[SLOT_D] == op->at[SLOT_D]) return false;
  return true;
}

void exchange_compile(Compiler *compiler, const Exchange *exchange, CodeLabel gathering) {
  Code *code = &compiler->code;
  x86(code, X_LEA, RAX, rm_at(NOW, exchange->cycles + (exchange->receives - exchange->first)));
  x86(code, X_CMP, RAX, rm_register(ALONE_UNTIL));
  x86_jump(code, IF_GREATER, compiler->decline);
  x86_with(code, X_ADD, rm_register(NOW), exchange->cycles);
  for (const FastOp *op = exchange->first; op < exchange->receives; op++) compile_send(compiler, op);
  code_put_label(code, gathering);
  if (exchange->receives < exchange->wait) {
    CodeLabel lack = compiler_leaving(compiler, exchange->receives, true);
    find_arrivals(compiler, exchange, lack);
    if (!store_apart(exchange)) x86_jump(code, ALWAYS, lack);
    find_turns(compiler, exchange, lack);
    for (const FastOp *op = exchange->receives; op < exchange->wait; op++) compile_receive(compiler, op);
    load_from_turns(code, offsetof(Turns, end));
    x86(code, X_ADD, NOW, rm_register(RAX));
  }
  x86_jump(code, ALWAYS, compiler_label(compiler, exchange->wait + 1));
}
