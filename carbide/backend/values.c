// Value numbering: reusing a result that is already in a register.
//
// Each result gets a NumberedValue, and a table maps an opcode and the values of its sources to the value
// that they gave. When `a + b` is met again, the table has it, and the instruction becomes a move from the
// register that holds it. The move is usually dead afterwards, since readers are sent to that first holder.
//
// A word of memory is a value too. Most instructions load or store it as part of their work, so it is in no
// register. If it is soon needed again, the first instruction is split in two, which costs no cycle.
//
// What is learnt in a block holds in the blocks that it dominates, within a *run*. A run ends at a call, and
// at the top of a loop. Nothing is ever erased from the table. Instead an entry says where it was made, and a
// key includes a version of each piece of memory that it reads. A store raises that version, so older keys no
// longer match.
#include "backend/cues.h"
#include "backend/passes.h"
#include "base/table.h"

#include <string.h>

// In instructions. A longer life would take a register that is worth more than one load.
enum { FARTHEST_RELOAD = 24 };

// The result of one computation. `holder` may since have been assigned something else.
typedef struct NumberedValue {
  Reg *holder;
  // With no holder: the instruction that loads or stores it.
  Instr *user;
  Slot slot;
  size_t position;
  const Block *block;
} NumberedValue;

// What a register holds or a key stands for, and where that became so.
typedef struct Holding {
  NumberedValue *value;
  const Block *block;
  uint32_t run;
} Holding;

typedef struct ValueKey {
  uint32_t opcode, memory_version;
  struct {
    uint32_t kind, bits, object_version;
    const NumberedValue *value;
    const IrObject *object;
  } sources[SLOT_COUNT];
} ValueKey;

// The moves that have been split from an instruction.
typedef struct SplitMoves {
  InstrList loads;
  Instr *store;
} SplitMoves;

typedef struct Numbering {
  Backend *backend;
  Routine *routine;
  Arena arena;
  Table known;       // ValueKey to Holding
  Table splits;      // an instruction's address to its SplitMoves
  VEC(Holding) held; // by register ID
  Block *block;
  bool *dominates;           // by index: whether a block dominates the present one
  size_t position;           // counts the instructions
  uint32_t run;              // values of earlier runs are forgotten
  uint32_t memory_version;   // counts the instructions that may change any memory, or the rounding mode
  uint32_t *object_versions; // by object ID: counts the writes that change only it
} Numbering;

static NumberedValue *if_still_so(const Numbering *numbering, const Holding *holding) {
  return holding && holding->run == numbering->run && numbering->dominates[holding->block->index]
             ? holding->value
             : NULL;
}

static NumberedValue *held_by(const Numbering *numbering, const Reg *reg) {
  return if_still_so(numbering, &numbering->held.items[reg->id]);
}

static NumberedValue *look_up(const Numbering *numbering, const ValueKey *key) {
  return if_still_so(numbering, table_get(&numbering->known, key, sizeof *key));
}

static void learn(Numbering *numbering, const ValueKey *key, NumberedValue *value) {
  Holding holding = {value, numbering->block, numbering->run};
  table_put(&numbering->arena, &numbering->known, key, sizeof *key,
            arena_copy(&numbering->arena, &holding, sizeof holding));
}

static NumberedValue *hold(Numbering *numbering, Reg *reg, NumberedValue *value) {
  numbering->held.items[reg->id] = (Holding){value, numbering->block, numbering->run};
  return value;
}

static NumberedValue *new_value(Numbering *numbering, Reg *holder) {
  NumberedValue *value = ARENA_NEW(&numbering->arena, NumberedValue);
  value->holder = holder;
  return hold(numbering, holder, value);
}

static NumberedValue *value_in(Numbering *numbering, Reg *reg) {
  NumberedValue *value = held_by(numbering, reg);
  return value ? value : new_value(numbering, reg);
}

static bool is_held(const Numbering *numbering, const NumberedValue *value) {
  return value->holder && held_by(numbering, value->holder) == value;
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

// ---- Words of memory

// That of a move which loads the operand.
static void make_load_key(Numbering *numbering, const Instr *instr, Slot slot, ValueKey *key) {
  Instr load = {.opcode = move_opcode(isa_operand_type(instr->opcode, slot)),
                .args[SLOT_A] = instr->args[slot]};
  make_key(numbering, &load, key);
}

static void note_word(Numbering *numbering, const ValueKey *key, Instr *instr, Slot slot) {
  NumberedValue word = {NULL, instr, slot, numbering->position, numbering->block};
  learn(numbering, key, arena_copy(&numbering->arena, &word, sizeof word));
}

// Its instruction may since have become a move from a register.
static bool may_split(const Numbering *numbering, const NumberedValue *word) {
  return !word->holder && word->user->args[word->slot].kind == ARG_MEMORY &&
         numbering->position - word->position <= FARTHEST_RELOAD;
}

// Gives the word a register, between its instruction and a new move.
static void split_move(Numbering *numbering, NumberedValue *word) {
  Instr *user = word->user;
  ScalarType type = isa_operand_type(user->opcode, word->slot);
  Arg memory = user->args[word->slot];
  word->holder = routine_new_reg(numbering->backend, numbering->routine, type, NULL);
  VEC_PUSH(&numbering->arena, numbering->held, (Holding){word, word->block, numbering->run});
  Arg reg = user->args[word->slot] = arg_register(word->holder);
  bool stores = word->slot == SLOT_D;
  Instr *move = instr_new(numbering->backend, move_opcode(type), stores ? memory : reg, stores ? reg : memory,
                          user->at);
  move->thread = user->thread;
  SplitMoves *moves = table_get(&numbering->splits, (const void *)&user, sizeof(Instr *));
  if (!moves) {
    moves = ARENA_NEW(&numbering->arena, SplitMoves);
    table_put(&numbering->arena, &numbering->splits, (const void *)&user, sizeof(Instr *), moves);
  }
  if (stores)
    moves->store = move;
  else
    VEC_PUSH(&numbering->arena, moves->loads, move);
}

// Has each source in memory come from a register, if an earlier instruction had that word. A local may be
// unset, and `sanitize` must then see each read of it.
static void reuse_words(Numbering *numbering, Instr *instr) {
  for (Slot slot = SLOT_A; slot < SLOT_S; slot++) {
    if (instr->args[slot].kind != ARG_MEMORY) continue;
    ValueKey key;
    make_load_key(numbering, instr, slot, &key);
    NumberedValue *word = look_up(numbering, &key);
    if (word && may_split(numbering, word)) split_move(numbering, word);
    if (word && is_held(numbering, word))
      instr->args[slot] = arg_register(word->holder);
    else if ((!instr_is_move(instr) || !instr_written(instr)) &&
             instr->args[slot].object->storage != STORAGE_LOCAL)
      note_word(numbering, &key, instr, slot);
  }
}

static void note_stored(Numbering *numbering, Instr *instr) {
  ValueKey key;
  make_load_key(numbering, instr, SLOT_D, &key);
  if (instr_is_move(instr) && instr->args[SLOT_A].kind == ARG_REGISTER)
    learn(numbering, &key, value_in(numbering, instr->args[SLOT_A].reg));
  else if (isa_ops[instr->opcode].form != FORM_ACCUMULATE &&
           !(instr_is_move(instr) && instr->args[SLOT_A].kind == ARG_MEMORY))
    note_word(numbering, &key, instr, SLOT_D);
}

static void insert_moves(Numbering *numbering, Block *block) {
  Arena *arena = numbering->backend->arena;
  InstrList code = {0};
  EACH_INSTR (instr, block) {
    const SplitMoves *moves = table_get(&numbering->splits, (const void *)&instr, sizeof(Instr *));
    size_t first = code.count;
    for (size_t k = 0; moves && k < moves->loads.count; k++) VEC_PUSH(arena, code, moves->loads.items[k]);
    VEC_PUSH(arena, code, instr);
    if (moves && moves->store) VEC_PUSH(arena, code, moves->store);
    CodeCues before = instr->before, after = instr->after;
    instr->before = instr->after = (CodeCues){0};
    code.items[first]->before = before;
    code.items[code.count - 1]->after = after;
  }
  block->code = code;
}

// ---- Results

// Whether its result is in a register, so that its sources will not be needed.
static bool is_repeated(Numbering *numbering, const Instr *instr) {
  ValueKey key;
  make_key(numbering, instr, &key);
  const NumberedValue *value = instr_written(instr) ? look_up(numbering, &key) : NULL;
  return value && is_held(numbering, value);
}

// The value that a pure instruction gives, if it has been seen before. Otherwise it is now recorded.
static NumberedValue *find_result(Numbering *numbering, const Instr *instr, Reg *result) {
  Reg *copied =
      instr_is_move(instr) && instr->args[SLOT_A].kind == ARG_REGISTER ? instr->args[SLOT_A].reg : NULL;
  // The wavelet is left to its temp, which can then have the wavelet's register.
  if (copied && !(copied->fixed && copied->number == WAVELET_REGISTER)) return value_in(numbering, copied);
  ValueKey key;
  make_key(numbering, instr, &key);
  NumberedValue *value = look_up(numbering, &key);
  if (value && value->holder) return value;
  learn(numbering, &key, new_value(numbering, result));
  return NULL;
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
  bool pure = instr_is_pure(instr) && instr->role == ROLE_CODE;
  numbering->position += instr->role == ROLE_CODE;
  if (pure && !instr->copies && !is_repeated(numbering, instr)) reuse_words(numbering, instr);
  if (instr->callee) numbering->run++;
  if (instr->role == ROLE_CODE) note_writes(numbering, instr);
  if (pure && !instr->copies && instr->args[SLOT_D].kind == ARG_MEMORY) note_stored(numbering, instr);
  if (!result) return false;
  if (!pure || instr_read(instr, SLOT_D)) {
    new_value(numbering, result);
    return false;
  }
  NumberedValue *value = find_result(numbering, instr, result);
  if (!value) return false;
  bool is_needless = held_by(numbering, result) == value;
  bool is_constant = instr_is_move(instr) && instr->args[SLOT_A].kind == ARG_IMMEDIATE;
  if (!is_needless && (is_constant || !is_held(numbering, value))) {
    value->holder = result;
  } else { // even one that is about to go, so that no later reader splits a load from it
    instr->opcode = move_opcode(result->type);
    instr->args[SLOT_A] = arg_register(is_needless ? result : value->holder);
    instr->args[SLOT_B] = instr->args[SLOT_S] = (Arg){0};
  }
  if (!is_needless) hold(numbering, result, value);
  return is_needless;
}

static void number_values(Backend *backend, Routine *routine, uint32_t *object_versions) {
  Numbering numbering = {backend, routine, .run = 0};
  numbering.object_versions = object_versions;
  for (size_t k = 0; k < routine->regs.count; k++) VEC_PUSH(&numbering.arena, numbering.held, (Holding){0});
  numbering.dominates = ARENA_ARRAY(&numbering.arena, bool, routine->blocks.count);
  const Block **dominators = find_dominators(&numbering.arena, routine);
  EACH_BLOCK (block, routine) {
    const Block *above = numbering.block;
    for (; above && above != dominators[block->index]; above = dominators[above->index])
      numbering.dominates[above->index] = false;
    if (!above) {
      numbering.run++;
      dominators[block->index] = NULL;
    }
    numbering.block = block;
    numbering.dominates[block->index] = true;
    remove_instrs(backend, block, number_instr, &numbering);
  }
  EACH_BLOCK (block, routine) insert_moves(&numbering, block);
  arena_free(&numbering.arena);
}

void reuse_values(Backend *backend) {
  uint32_t *object_versions = ARENA_ARRAY(backend->arena, uint32_t, backend->program->objects.count);
  EACH_ROUTINE (routine, backend) number_values(backend, routine, object_versions);
}
