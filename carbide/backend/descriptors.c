// Descriptor allocation.
//
// A vector operand is named by a descriptor register. There is a bank of 16 for each of the slots a, b and d,
// and the banks are allocated one at a time. A register can be preset, which costs nothing at run time, or be
// loaded from memory by `ldt`, which takes some cycles. Equal descriptors share a register, and in most
// kernels all of them can be preset.
//
// If some are left over, or have a base that only the run knows, the busiest are preset and the remaining
// registers are scratch. The pass tries each number of presets, and keeps the one whose loads should cost
// least. A load that is the same on every turn of an innermost loop is pinned: it is done once, before the
// loop. Nothing is expected to stay in a scratch register over a call or the end of a task.
//
// Under `vendor`, a base that only the run knows is loaded just before each use, as in the vendor's code.
#include "backend/passes.h"
#include "backend/regions.h"
#include "base/table.h"

#include <stdlib.h>

enum { BANK_SIZE = DESCRIPTOR_REGISTERS / 3 };
// A control wavelet often has to follow its data at once, however seldom it is sent.
enum { CONTROL_WEIGHT = 1000 };

// One of the different descriptors that a bank's operands use.
typedef struct Distinct {
  Desc desc;
  double weight;    // of its uses with a constant base
  size_t rank;      // by weight; at first, the order of appearance
  IrObject *memory; // its copy for `ldt`, once needed
} Distinct;

// What a scratch register is loaded with.
typedef struct Load {
  Distinct *distinct;
  Reg *offset; // or NULL
} Load;

typedef struct DescriptorUse {
  Instr *instr;
  Load load;
  double weight;
  bool varies; // its offset is assigned within its region
} DescriptorUse;

typedef struct Bank {
  Backend *backend;
  Slot slot;
  int first_register;
  CodeRegions regions;
  VEC(DescriptorUse) uses; // in layout order
  size_t *first_uses;      // by region, and one more
  VEC(Distinct *) distinct;
  size_t constant_count; // those with a use whose base is constant
  bool has_offsets;
  size_t presets;
} Bank;

// The scratch registers, from `presets` up, at one point of a region.
typedef struct Scratch {
  Load held[BANK_SIZE];
  size_t last_use[BANK_SIZE];
  size_t pinned; // these first ones were loaded before the loop
} Scratch;

static Distinct *find_distinct(Bank *bank, Table *known, const Desc *desc) {
  uintptr_t key[] = {desc->kind,
                     (uintptr_t)desc->object,
                     desc->offset,
                     desc->length,
                     (uint16_t)desc->stride,
                     (uintptr_t)desc->shape,
                     desc->queue,
                     desc->packing,
                     desc->add_index,
                     (uintptr_t)desc->microthread,
                     desc->done,
                     desc->continuation ? (uintptr_t)desc->continuation->entry->task : 0};
  Distinct *distinct = table_get(known, key, sizeof key);
  if (distinct) return distinct;
  distinct = ARENA_NEW(bank->backend->arena, Distinct);
  *distinct = (Distinct){.desc = *desc, .rank = bank->distinct.count};
  VEC_PUSH(bank->backend->arena, bank->distinct, distinct);
  table_put(bank->backend->arena, known, key, sizeof key, distinct);
  return distinct;
}

static bool reloads(const Bank *bank, Load load) {
  return load.offset && bank->backend->program->vendor_code;
}

static void gather_region(Bank *bank, const CodeRegion *region, const CodeRegion **written_in) {
  size_t first = bank->uses.count;
  for (size_t i = 0; i < region->count; i++) {
    double weight = region->routine->weight * region->blocks[i]->weight;
    EACH_INSTR (instr, region->blocks[i]) {
      if (instr_written(instr)) written_in[instr_written(instr)->id] = region;
      const Arg *arg = &instr->args[bank->slot];
      if (arg->desc)
        VEC_PUSH(bank->backend->arena, bank->uses, (DescriptorUse){instr, {NULL, arg->reg}, weight, false});
    }
  }
  for (size_t i = first; i < bank->uses.count; i++) {
    DescriptorUse *use = &bank->uses.items[i];
    use->varies =
        reloads(bank, use->load) || (use->load.offset && written_in[use->load.offset->id] == region);
    bank->has_offsets |= use->load.offset != NULL;
  }
}

static void gather_uses(Bank *bank) {
  size_t most_registers = 0;
  EACH_ROUTINE (routine, bank->backend) {
    if (routine->regs.count > most_registers) most_registers = routine->regs.count;
  }
  const CodeRegion **written_in = ARENA_ARRAY(bank->backend->arena, const CodeRegion *, most_registers);
  bank->first_uses = ARENA_ARRAY(bank->backend->arena, size_t, bank->regions.count + 1);
  for (size_t i = 0; i < bank->regions.count; i++) {
    gather_region(bank, &bank->regions.items[i], written_in);
    bank->first_uses[i + 1] = bank->uses.count;
  }
}

// Without `lengths`, descriptors that differ only in length become one, and instructions keep their counts.
static void find_all_distinct(Bank *bank, bool lengths) {
  Table known = {0};
  bank->distinct.count = bank->constant_count = 0;
  VEC_EACH (use, bank->uses) {
    Desc desc = *use->instr->args[bank->slot].desc;
    if (!lengths && desc.kind != DESCRIPTOR_WALK) desc.length = LENGTH_ENDLESS;
    Distinct *distinct = use->load.distinct = find_distinct(bank, &known, &desc);
    if (use->load.offset) continue;
    bank->constant_count += distinct->weight == 0;
    // Even a use that is never expected to run weighs something.
    distinct->weight += (1 + use->weight) * (desc.packing == PACK_CONTROL ? CONTROL_WEIGHT : 1);
  }
}

static bool all_fit(const Bank *bank) {
  return bank->constant_count + bank->has_offsets <= BANK_SIZE;
}

static int busiest_first(const void *left, const void *right) {
  const Distinct *a = *(Distinct *const *)left, *b = *(Distinct *const *)right;
  if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
  return a->rank < b->rank ? -1 : 1;
}

static void rank_distinct(Bank *bank) {
  find_all_distinct(bank, true);
  if (!all_fit(bank)) {
    size_t with_lengths = bank->constant_count;
    find_all_distinct(bank, false);
    if (bank->constant_count == with_lengths) find_all_distinct(bank, true);
  }
  if (!all_fit(bank) || bank->has_offsets)
    qsort(bank->distinct.items, bank->distinct.count, sizeof(Distinct *), busiest_first);
  for (size_t i = 0; i < bank->distinct.count; i++) bank->distinct.items[i]->rank = i;
}

static bool is_preset(const Bank *bank, Load load) {
  return !load.offset && load.distinct->rank < bank->presets;
}

// The index of the scratch register that holds `load`, or `count`.
static size_t find_held(const Scratch *scratch, size_t count, Load load) {
  size_t i = 0;
  while (i < count && (scratch->held[i].distinct != load.distinct || scratch->held[i].offset != load.offset))
    i++;
  return i;
}

// Pins as many of a loop's constant loads as there is room for, keeping a register for any others.
static Scratch pin_loads(const Bank *bank, size_t region) {
  Scratch scratch = {0};
  if (!bank->regions.items[region].preheader) return scratch;
  size_t room = BANK_SIZE - bank->presets;
  bool others = false;
  for (size_t i = bank->first_uses[region]; i < bank->first_uses[region + 1]; i++) {
    const DescriptorUse *use = &bank->uses.items[i];
    if (is_preset(bank, use->load) || find_held(&scratch, scratch.pinned, use->load) < scratch.pinned)
      continue;
    if (use->varies || scratch.pinned == room)
      others = true;
    else
      scratch.held[scratch.pinned++] = use->load;
  }
  // Two spare registers let one load run ahead of the other's use.
  size_t most = !others ? room : room > 2 ? room - 2 : 0;
  while (scratch.pinned > most) scratch.held[--scratch.pinned] = (Load){0};
  return scratch;
}

// The cycles that loads are expected to take with the present number of presets.
static double estimate_loads(const Bank *bank) {
  double cycles = 0,
         each = bank->presets == BANK_SIZE - 1 ? bank->backend->program->machine->descriptor_load : 1;
  for (size_t i = 0; i < bank->regions.count; i++) {
    if (bank->first_uses[i] == bank->first_uses[i + 1]) continue;
    const CodeRegion *region = &bank->regions.items[i];
    Scratch scratch = pin_loads(bank, i);
    if (region->preheader)
      cycles += (double)scratch.pinned * region->routine->weight * region->preheader->weight;
    for (size_t k = bank->first_uses[i]; k < bank->first_uses[i + 1]; k++) {
      const DescriptorUse *use = &bank->uses.items[k];
      if (!is_preset(bank, use->load) && find_held(&scratch, scratch.pinned, use->load) == scratch.pinned)
        cycles += each * use->weight;
    }
  }
  return cycles;
}

static void choose_presets(Bank *bank) {
  bank->presets = bank->constant_count;
  if (all_fit(bank) && !bank->has_offsets) return;
  size_t best = 0;
  double least = 0;
  for (size_t presets = 0; presets < BANK_SIZE && presets <= bank->constant_count; presets++) {
    bank->presets = presets;
    double cycles = estimate_loads(bank);
    if (presets > 0 && cycles > least) continue;
    best = presets;
    least = cycles;
  }
  bank->presets = best;
}

static uint32_t scratch_register(const Bank *bank, size_t index) {
  return (uint32_t)bank->first_register + (uint32_t)(bank->presets + index);
}

static bool holds_back_load(const Instr *instr, uint32_t number, const Reg *offset) {
  for (int slot = SLOT_D; slot < SLOT_S; slot++)
    if (instr->args[slot].kind == ARG_DESCRIPTOR && instr->args[slot].value == number) return true;
  return instr->callee || instr->role != ROLE_CODE || (offset && instr_written(instr) == offset);
}

// Adds an `ldt` near the end of `code`, far enough back to hide its delay if it can go there.
static void add_load(Bank *bank, InstrList *code, size_t index, Load load, Location at) {
  Backend *backend = bank->backend;
  Distinct *distinct = load.distinct;
  if (!distinct->memory) {
    distinct->memory = backend_new_words(backend, distinct->desc.name, DESCRIPTOR_WORDS, distinct->desc.at);
    datum_of(backend, distinct->memory)->is_descriptor = true;
    VEC_PUSH(backend->arena, backend->descriptors,
             (Declared){distinct->desc, bank->slot, 0, distinct->memory});
  }
  Arg target = {.kind = ARG_DESCRIPTOR, .value = scratch_register(bank, index)};
  Instr *instr = instr_new(backend, OP_LDT, target, arg_memory(distinct->memory, 0), at);
  instr->args[SLOT_B] = load.offset ? arg_register(load.offset) : arg_immediate(0);
  VEC_PUSH(backend->arena, *code, instr);
  size_t place = code->count - 1;
  for (int ahead = 1; ahead < backend->program->machine->descriptor_load && place > 0; ahead++, place--) {
    if (reloads(bank, load) || holds_back_load(code->items[place - 1], target.value, load.offset)) break;
    code->items[place] = code->items[place - 1];
  }
  code->items[place] = instr;
}

static uint32_t find_register(Bank *bank, Scratch *scratch, InstrList *code, const DescriptorUse *use) {
  if (is_preset(bank, use->load)) return (uint32_t)bank->first_register + (uint32_t)use->load.distinct->rank;
  size_t room = BANK_SIZE - bank->presets, index = find_held(scratch, room, use->load);
  if (index == room) {
    index = scratch->pinned;
    for (size_t i = index; i < room; i++)
      if (scratch->last_use[i] < scratch->last_use[index]) index = i;
    scratch->held[index] = reloads(bank, use->load) ? (Load){0} : use->load;
    add_load(bank, code, index, use->load, use->instr->at);
  }
  scratch->last_use[index] = code->count + 1;
  return scratch_register(bank, index);
}

// Returns the use after the block's last.
static const DescriptorUse *rewrite_block(Bank *bank, Block *block, Scratch scratch,
                                          const DescriptorUse *use) {
  InstrList code = {0};
  EACH_INSTR (instr, block) {
    Arg *arg = &instr->args[bank->slot];
    if (arg->desc) {
      uint32_t number = find_register(bank, &scratch, &code, use);
      arg->desc->length = use->load.distinct->desc.length;
      *arg = (Arg){.kind = ARG_DESCRIPTOR, .desc = arg->desc, .value = number};
      use++;
    }
    VEC_PUSH(bank->backend->arena, code, instr);
    const Reg *written = instr_written(instr);
    for (size_t i = scratch.pinned; i < BANK_SIZE; i++)
      if (instr->callee || (written && scratch.held[i].offset == written)) scratch.held[i] = (Load){0};
  }
  block->code = code;
  return use;
}

static void allocate_bank(Bank *bank) {
  gather_uses(bank);
  if (!bank->uses.count) return;
  rank_distinct(bank);
  choose_presets(bank);
  for (size_t i = 0; i < bank->presets; i++) {
    Declared preset = {bank->distinct.items[i]->desc, bank->slot, bank->first_register + (int)i, NULL};
    VEC_PUSH(bank->backend->arena, bank->backend->descriptors, preset);
  }
  for (size_t i = 0; i < bank->regions.count; i++) {
    const CodeRegion *region = &bank->regions.items[i];
    const DescriptorUse *use = &bank->uses.items[bank->first_uses[i]];
    Scratch scratch = pin_loads(bank, i);
    for (size_t k = 0; k < scratch.pinned; k++)
      add_load(bank, &region->preheader->code, k, scratch.held[k], region->preheader->at);
    for (size_t k = 0; k < region->count; k++) use = rewrite_block(bank, region->blocks[k], scratch, use);
  }
}

void allocate_descriptors(Backend *backend) {
  static const Slot slots[] = {SLOT_A, SLOT_B, SLOT_D};
  CodeRegions regions = find_regions(backend);
  for (int i = 0; i < (int)COUNT_OF(slots); i++)
    allocate_bank(
        &(Bank){.backend = backend, .slot = slots[i], .first_register = i * BANK_SIZE, .regions = regions});
}
