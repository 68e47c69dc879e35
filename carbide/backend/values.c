// Value numbering: reusing a result that is already in a register.
//
// Each result gets a NumberedValue, and a table maps an opcode and the values of its sources to the value
// that they gave. When `a + b` is met again, the table has it, and the instruction becomes a move from the
// register that holds it. The move is usually dead afterwards, since readers are sent to that first holder.
//
// Values are known only within a run: a chain of blocks that each have one way in, with no call. Nothing is
// ever erased from the table. Instead a key includes the number of the run, and a version of each piece of
// memory that it reads. A store raises that version, so older keys no longer match.
#include "backend/cues.h"
#include "backend/passes.h"
#include "base/table.h"

#include <string.h>

// The result of one computation. `holder` may since have been assigned something else.
typedef struct NumberedValue {
  Reg *holder;
  uint32_t run;
} NumberedValue;

typedef struct ValueKey {
  uint32_t opcode, run, memory_version;
  struct {
    uint32_t kind, bits, object_version;
    const NumberedValue *value;
    const IrObject *object;
  } sources[SLOT_COUNT];
} ValueKey;

typedef struct Numbering {
  Arena arena;
  Table known;               // ValueKey to NumberedValue
  NumberedValue **held;      // by register ID
  uint32_t run;              // values of earlier runs are forgotten
  uint32_t memory_version;   // counts the instructions that may change any memory, or the rounding mode
  uint32_t *object_versions; // by object ID: counts the writes that change only it
} Numbering;

static NumberedValue *new_value(Numbering *numbering, Reg *holder) {
  NumberedValue *value = ARENA_NEW(&numbering->arena, NumberedValue);
  *value = (NumberedValue){holder, numbering->run};
  return numbering->held[holder->id] = value;
}

static NumberedValue *value_in(Numbering *numbering, Reg *reg) {
  NumberedValue *value = numbering->held[reg->id];
  return value && value->run == numbering->run ? value : new_value(numbering, reg);
}

static bool is_held(const Numbering *numbering, const NumberedValue *value) {
  return numbering->held[value->holder->id] == value;
}

// In a vector instruction, a source that is also d means the running result, so that must not change.
static void read_first_holders(Numbering *numbering, Instr *instr) {
  const Reg *running = instr_is_vector(instr) ? instr_written(instr) : NULL;
  for (int at = SLOT_D; at <= AT_COUNT; at++) {
    Arg *arg = &instr->args[at];
    if (!arg->reg || arg->reg == running || (at == SLOT_D && arg->kind == ARG_REGISTER)) continue;
    const NumberedValue *value = value_in(numbering, arg->reg);
    if (is_held(numbering, value) && value->holder != running) arg->reg = value->holder;
  }
}

static void make_key(Numbering *numbering, const Instr *instr, ValueKey *key) {
  const OpInfo *info = &isa_ops[instr->opcode];
  memset(key, 0, sizeof *key);
  key->opcode = instr->opcode;
  key->run = numbering->run;
  if (type_is_float(info->source) || type_is_float(info->destination))
    key->memory_version = numbering->memory_version;
  for (int slot = SLOT_A; slot < SLOT_COUNT; slot++) {
    const Arg *arg = &instr->args[slot];
    key->sources[slot].kind = arg->kind;
    key->sources[slot].bits = arg->value;
    key->sources[slot].value = arg->reg ? value_in(numbering, arg->reg) : NULL;
    key->sources[slot].object = arg->object;
    if (arg->kind != ARG_MEMORY) continue;
    key->memory_version = numbering->memory_version;
    key->sources[slot].object_version = numbering->object_versions[ir_root(arg->object)->id];
  }
}

// The value that a pure instruction gives, if it has been seen before. Otherwise it is now recorded.
static NumberedValue *find_result(Numbering *numbering, const Instr *instr, Reg *result) {
  Reg *copied =
      instr_is_move(instr) && instr->args[SLOT_A].kind == ARG_REGISTER ? instr->args[SLOT_A].reg : NULL;
  // The wavelet is left to its temp, which can then have the wavelet's register.
  if (copied && !(copied->fixed && copied->number == WAVELET_REGISTER)) return value_in(numbering, copied);
  ValueKey key;
  make_key(numbering, instr, &key);
  NumberedValue *value = table_get(&numbering->known, &key, sizeof key);
  if (!value) table_put(&numbering->arena, &numbering->known, &key, sizeof key, new_value(numbering, result));
  return value;
}

// While an instruction waits on a channel, a microthread may write anything.
static void note_writes(Numbering *numbering, const Instr *instr) {
  bool reaches_all = isa_ops[instr->opcode].form < FORM_UNARY;
  for (int slot = SLOT_D; slot < SLOT_S; slot++)
    reaches_all |= instr->args[slot].desc && instr->args[slot].desc->kind > DESCRIPTOR_WALK;
  const Arg *d = &instr->args[SLOT_D];
  IrObject *object = d->desc ? d->desc->object : d->object;
  if (!reaches_all && !d->desc && d->kind != ARG_MEMORY) return;
  if (reaches_all || !object || ir_root(object)->address != NO_INDEX)
    numbering->memory_version++;
  else
    numbering->object_versions[ir_root(object)->id]++;
}

// True if the instruction changes nothing.
static bool number_instr(void *context, Instr *instr) {
  Numbering *numbering = context;
  read_first_holders(numbering, instr);
  Reg *result = instr_written(instr);
  bool pure = instr_is_pure(instr);
  if (instr->callee) numbering->run++;
  if (instr->role == ROLE_CODE) note_writes(numbering, instr);
  if (!result) return false;
  if (!pure || instr->role != ROLE_CODE || instr_read(instr, SLOT_D)) {
    new_value(numbering, result);
    return false;
  }
  NumberedValue *value = find_result(numbering, instr, result);
  if (!value) return false;
  if (numbering->held[result->id] == value) return true;
  bool is_constant = instr_is_move(instr) && instr->args[SLOT_A].kind == ARG_IMMEDIATE;
  if (is_constant || !is_held(numbering, value)) {
    value->holder = result;
  } else {
    instr->opcode = move_opcode(result->type);
    instr->args[SLOT_A] = arg_register(value->holder);
    instr->args[SLOT_B] = instr->args[SLOT_S] = (Arg){0};
  }
  numbering->held[result->id] = value;
  return false;
}

static void number_values(Backend *backend, Routine *routine, uint32_t *object_versions) {
  Numbering numbering = {0};
  numbering.object_versions = object_versions;
  numbering.held = ARENA_ARRAY(&numbering.arena, NumberedValue *, routine->regs.count);
  const Block *before = NULL;
  EACH_BLOCK (block, routine) {
    bool follows =
        before && (before->next == block || (before->ending == END_BRANCH && before->taken == block));
    if (!follows || block->entry || block->predecessors != 1) numbering.run++;
    remove_instrs(backend, block, number_instr, &numbering);
    before = block;
  }
  arena_free(&numbering.arena);
}

void reuse_values(Backend *backend) {
  uint32_t *object_versions = ARENA_ARRAY(backend->arena, uint32_t, backend->program->objects.count);
  EACH_ROUTINE (routine, backend) number_values(backend, routine, object_versions);
}
