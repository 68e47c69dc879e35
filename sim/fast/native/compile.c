// Goes through a kernel. Each op has a label, and starts by leaving if its time is up.
#include "fast/native/compiler.h"

#include "fast/cores/exchange.h"
#include "isa/host.h"
#include "machine/core/control.h"

#include <sys/mman.h>

// ---- Entering and leaving

static const Register SAVED[] = {CORE, MEMORY, NOW, STOP, RING, ALONE_UNTIL};
_Static_assert((sizeof(Frame) + (COUNT_OF(SAVED) + 1) * sizeof(void *)) % 16 == 0,
               "calls need an aligned stack");

// A NativeRun.
static void compile_entry(Code *code) {
  for (size_t i = 0; i < COUNT_OF(SAVED); i++) x86_push(code, SAVED[i]);
  x86_with(code, X_SUB | X_64, rm_register(RSP), sizeof(Frame));
  x86(code, X_STORE | X_64, RDI, IN_FRAME(fast));
  x86_set(code, RAX, SINGLE_NAN);
  x86(code, X_STORE, RAX, IN_FRAME(nan));
  x86_set(code, RAX, 0);
  x86(code, X_STORE | X_64, RAX, IN_FRAME(dashes));
  x86(code, X_LOAD | X_64, CORE, rm_register(RSI));
  x86(code, X_LOAD | X_64, MEMORY, IN_CORE(memory));
  x86(code, X_LOAD, NOW, rm_register(RCX));
  x86(code, X_LOAD, STOP, rm_register(R8));
  x86(code, X_LOAD, ALONE_UNTIL, rm_register(R9));
  x86_jump_to(code, RDX);
}

// A NativeEnd is returned in RAX and RDX.
static void compile_leaving(Compiler *compiler) {
  Code *code = &compiler->code;
  code_put_label(code, compiler->leave);
  x86_set(code, RING, 0);
  code_put_label(code, compiler->leave_with_ring);
  x86(code, X_LOAD | X_64, RDX, rm_register(RING));
  x86_shift(code, SHIFT_LEFT | X_64, NOW, 32);
  x86(code, X_OR | X_64, RAX, rm_register(NOW));
  x86(code, X_LOAD | X_64, RDI, IN_FRAME(fast));
  x86(code, X_LOAD | X_64, RCX, IN_FRAME(dashes));
  x86(code, (X_ADD + X_TO_RM) | X_64, RCX, rm_at(RDI, offsetof(FastBand, taken[SHORTCUT_DASH])));
  x86_with(code, X_ADD | X_64, rm_register(RSP), sizeof(Frame));
  for (size_t i = COUNT_OF(SAVED); i-- > 0;) x86_pop(code, SAVED[i]);
  x86_return(code);
}

static void leave_at(Compiler *compiler, const FastOp *op, bool with_ring) {
  x86_set(&compiler->code, RAX, compiler_label(compiler, op));
  x86_jump(&compiler->code, ALWAYS, with_ring ? compiler->leave_with_ring : compiler->leave);
}

CodeLabel compiler_leaving(Compiler *compiler, const FastOp *op, bool with_ring) {
  Code *code = &compiler->code;
  CodeLabel label = code_labels(code, 1);
  code->is_cold = true;
  code_put_label(code, label);
  leave_at(compiler, op, with_ring);
  code->is_cold = false;
  return label;
}

static void begin_op(Compiler *compiler, const FastOp *op, bool has_ring) {
  Code *code = &compiler->code;
  compiler->decline = compiler_leaving(compiler, op, false);
  if (has_ring) compiler->lack = compiler_leaving(compiler, op, true);
  code_put_label(code, compiler_label(compiler, op));
  x86(code, X_CMP, NOW, rm_register(STOP));
  x86_jump(code, IF_NOT_LESS, compiler->decline);
}

static void go_to(Compiler *compiler, const FastOp *to, Time cycles) {
  x86_with(&compiler->code, X_ADD, rm_register(NOW), cycles);
  x86_jump(&compiler->code, ALWAYS, compiler_label(compiler, to));
}

// ---- Commands

static void compile_branch(Compiler *compiler, const FastOp *op) {
  Code *code = &compiler->code;
  Rm d = memory_word(op->at[SLOT_D]);
  CodeLabel not_taken = code_labels(code, 1);
  if (op->way == WAY_CALL) {
    x86_set(code, RAX, branch_decide(OP_CALL, op->op, 0).d);
    x86(code, X_STORE | X_16, RAX, d);
  } else if (op->way != WAY_JMP) {
    x86_with(code, op->way == WAY_LOOP16 ? X_SUB | X_16 : X_SUB, d, 1);
    x86_jump(code, IF_EQUAL, not_taken);
  }
  go_to(compiler, op->target, op->cycles);
  code_put_label(code, not_taken);
  x86_with(code, X_ADD, rm_register(NOW), op->skip_cycles);
}

static void compile_task_command(Code *code, const FastOp *op) {
  uint64_t bit = (uint64_t)1 << op->immediates[SLOT_A];
  x86_set(code, RAX, op->way == WAY_UBLK ? ~bit : bit);
  x86(code, ((op->way == WAY_UBLK ? X_AND : X_OR) + X_TO_RM) | X_64, RAX,
      op->way == WAY_ACTVT ? IN_CORE(activated) : IN_CORE(blocked));
  x86_with(code, X_ADD, rm_register(NOW), op->cycles);
}

static bool is_branch(const FastOp *op) {
  return op->way == WAY_JMP || op->way == WAY_CALL || op->way == WAY_LOOP16 || op->way == WAY_LOOP32;
}

static bool is_task_command(const FastOp *op) {
  return op->way == WAY_BLK || op->way == WAY_UBLK || op->way == WAY_ACTVT;
}

// False if the op only leaves.
static bool compile_op(Compiler *compiler, FastOp *op) {
  Code *code = &compiler->code;
  Work work;
  bool is_work = work_study(&work, compiler, op),
       is_exchange = op->way == WAY_EXCHANGE && exchange_is_native(op->exchange);
  bool loads = op->expected && op->op->class == CLASS_COMMAND;
  bool is_native = is_work || loads || is_exchange || is_branch(op) || is_task_command(op);
  if (!is_native && !op->is_guarded) {
    code_put_label(code, compiler_label(compiler, op));
    leave_at(compiler, op, false);
    return false;
  }
  begin_op(compiler, op, is_work && work.with_ring != SLOT_COUNT);
  if (op->is_guarded) {
    CodeLabel skip = code_labels(code, 1);
    x86_with(code, X_CMP | X_16, memory_word(op->guard), op->guard_value);
    x86_jump(code, IF_NOT_EQUAL, skip);
    code->is_cold = true;
    code_put_label(code, skip);
    go_to(compiler, op->next, op->skip_cycles);
    code->is_cold = false;
  }
  if (loads) descriptors_load(compiler, op);
  if (is_work && op->expected) descriptors_check(compiler, op);
  if (is_work) work_compile(compiler, &work);
  if (is_exchange)
    exchange_compile(compiler, op->exchange, compiler->gatherings + compiler_label(compiler, op));
  if (is_branch(op)) compile_branch(compiler, op);
  if (is_task_command(op)) compile_task_command(code, op);
  if (!is_native) x86_jump(code, ALWAYS, compiler->decline);
  if (!op->next->op) x86_jump(code, ALWAYS, compiler_label(compiler, op->next));
  return is_native;
}

// ---- Handlers

// As core_start_task, for a wavelet of data.
static void compile_handler_start(Compiler *compiler, int queue) {
  Code *code = &compiler->code;
  x86(code, X_LOAD | X_64, RING, IN_CORE(inputs[queue]));
  trade_compile(compiler, TRADE_TAKE, 1);
  x86_vector(code, V_STORE, FIRST_WAVELET, 0, rm_register(RAX));
  x86(code, X_STORE, RAX, memory_word(AT_REGISTERS + WAVELET_REGISTER));
  x86_shift(code, SHIFT_RIGHT, RAX, WAVELET_INDEX.first);
  x86(code, X_STORE | X_16, RAX, memory_word(AT_REGISTERS + INDEX_REGISTER));
  x86_set(code, RAX, (uint64_t)queue);
  x86(code, X_STORE8, RAX, IN_CORE(last_task));
  trade_announce(compiler, TRADE_TAKE);
  go_to(compiler, &compiler->fast->ops[compiler->program->entries[queue]->index],
        compiler->machine->task_start - 1);
}

static bool binds(const Program *program) {
  for (const Op *op = program->ops; op < program->ops + program->op_count; op++)
    if (op->class == CLASS_COMMAND && op->instruction.opcode == OP_BIND) return true;
  return false;
}

// It starts a handler if no task has been activated or could be by a teardown, and only one queue starts any.
static void compile_between_tasks(Compiler *compiler) {
  Code *code = &compiler->code;
  const Program *program = compiler->program;
  unsigned handled = binds(program) ? 0 : program->inputs & program->has_entry;
  begin_op(compiler, &compiler->fast->ops[program->op_count], true);
  x86(code, X_LOAD | X_64, RDX, IN_CORE(blocked));
  x86_with(code, X_XOR | X_64, rm_register(RDX), -1);
  x86_set(code, RAX, 1U << TASK_TEARDOWN);
  x86(code, X_OR | X_64, RAX, IN_CORE(activated));
  x86(code, X_AND | X_64, RAX, rm_register(RDX));
  x86_set(code, RCX, program->has_entry);
  x86(code, X_TEST | X_64, RAX, rm_register(RCX));
  x86_jump(code, IF_NOT_EQUAL, compiler->decline);
  x86_with(code, X_AND, rm_register(RDX), program->inputs);
  for (; handled; handled &= handled - 1) {
    CodeLabel other = code_labels(code, 1);
    x86_with(code, X_CMP, rm_register(RDX), (int32_t)(handled & -handled));
    x86_jump(code, IF_NOT_EQUAL, other);
    compile_handler_start(compiler, __builtin_ctz(handled));
    code_put_label(code, other);
  }
  x86_jump(code, ALWAYS, compiler->decline);
}

// ---- The whole

// No page is ever both writable and executable. NULL if the host refuses.
static uint8_t *install(const Code *code) {
  uint8_t *start = mmap(NULL, code_length(code), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return NULL;
  code_link(code, start);
  if (mprotect(start, code_length(code), PROT_READ | PROT_EXEC) == 0) return start;
  munmap(start, code_length(code));
  return NULL;
}

void native_compile(FastProgram *fast, FastOp *ops, Arena *arena, const Machine *machine,
                    const Program *program) {
  if (!host_is_wide()) return;
  Arena scratch = {0};
  Compiler compiler = {.code = code_new(&scratch), .machine = machine, .program = program, .fast = fast};
  Code *code = &compiler.code;
  code_labels(code, program->op_count + 1);
  compiler.gatherings = code_labels(code, program->op_count);
  compiler.leave = code_labels(code, 2);
  compiler.leave_with_ring = compiler.leave + 1;
  compile_entry(code);
  compile_leaving(&compiler);
  bool *is_native = ARENA_ARRAY(&scratch, bool, program->op_count + 1);
  for (uint32_t i = 0; i < program->op_count; i++) is_native[i] = compile_op(&compiler, &ops[i]);
  compile_between_tasks(&compiler);
  is_native[program->op_count] = true;
  CodeLabel readings = dockets_compile(&compiler, arena, ops);
  trades_finish(&compiler);
  uint8_t *start = install(code);
  if (start) {
    fast->native = arena_copy(arena, &(Native){(NativeRun *)start, start, code_length(code)}, sizeof(Native));
    for (uint32_t i = 0; i <= program->op_count; i++) {
      if (is_native[i]) ops[i].native = start + code_offset(code, i);
      if (is_native[i] && ops[i].way == WAY_EXCHANGE)
        ops[i].exchange->gathering = start + code_offset(code, compiler.gatherings + i);
      if (ops[i].docket) ops[i].docket->reading = start + code_offset(code, readings + i);
    }
  }
  arena_free(&scratch);
}

void native_free(const FastProgram *fast) {
  if (fast->native) munmap(fast->native->start, fast->native->length);
}
