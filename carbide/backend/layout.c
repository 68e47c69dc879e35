// Data layout: giving an address to each object that the code uses.
//
// Objects with an `address` in the source go first, and the rest fill the gaps between them. A function's
// frame is its locals, parameters and spilled values. Nothing recurses, so a frame has a fixed address, above
// those of its callers, and functions that are never live together share their words (FrameKind says which).
//
// Memory has eight banks, and a vector instruction runs at full rate only if its two sources start in
// different ones. Such sources are rivals, and an object moves up by a few words if that avoids its rivals'
// banks. What the program writes comes first and what it only reads last, as a simulated PE needs memory of
// its own only for the first part.
//
// The vendor's compiler takes no care over banks. So under `vendor` there are no rivals, and each top-level
// variable has the bank that it would have if they all lay in the order of their declarations.
#include "backend/passes.h"

#include <string.h>

// Gaps beyond this many are not worth the search.
enum { MAX_GAPS = 64 };
#define NO_END UINT64_MAX

typedef struct Gap {
  uint64_t start, end;
} Gap;

// Two sources of one vector instruction, which run at full rate only from different banks.
typedef struct BankRival {
  const IrObject *other;
  uint32_t distance; // they clash if this object's address is the other's plus this
  double weight;
} BankRival;

typedef VEC(IrObject *) Objects;
typedef VEC(BankRival) BankRivals;

typedef struct DataLayout {
  Backend *backend;
  Arena arena;
  VEC(Gap) gaps; // ascending; the last has no end
  bool *placed;  // by object ID
  BankRivals *rivals;
  int *banks; // likewise: where it must start, or NO_INDEX
  uint64_t end;
} DataLayout;

// ---- What is used

static void mark(Backend *backend, IrObject *object, bool written) {
  if (!object) return;
  if (object->alias) mark(backend, object->alias, written);
  Datum *datum = datum_of(backend, object);
  datum->written |= written;
  if (datum->used) return;
  datum->used = true;
  VEC_EACH (fixup, datum->fixups) mark(backend, fixup->target, false);
}

static void mark_descriptor(Backend *backend, const Desc *desc, bool written) {
  bool keeps_place = desc->kind == DESCRIPTOR_CURSOR || desc->kind == DESCRIPTOR_FIFO;
  mark(backend, desc->object, written || keeps_place);
  mark(backend, desc->shape, false);
  if (!keeps_place) return;
  VEC_EACH (fixup, datum_of(backend, desc->object)->fixups) mark(backend, fixup->target, written);
}

// An object whose address is taken may be written through it.
static void mark_instr(Backend *backend, const Instr *instr) {
  for (int at = 0; at < ARGS_PER_INSTR; at++) {
    const Arg *arg = &instr->args[at];
    mark(backend, arg->object, at == SLOT_D || arg->kind == ARG_IMMEDIATE);
    if (arg->desc) mark_descriptor(backend, arg->desc, at == SLOT_D);
  }
}

// ---- Banks

// The object where a source starts, or NULL if that is not known.
static const IrObject *source_start(Backend *backend, const Desc *desc, uint32_t *offset) {
  if (!desc || !desc->object || desc->kind == DESCRIPTOR_FIFO) return NULL;
  bool is_cursor = desc->kind == DESCRIPTOR_CURSOR;
  IrObject *object = is_cursor ? datum_of(backend, desc->object)->walks : desc->object;
  if (!object) return NULL;
  *offset = is_cursor ? desc->object->initial.items[CURSOR_BASE] : desc->offset;
  if (object->alias) *offset += (uint32_t)object->alias_offset;
  return ir_root(object);
}

static void add_rivals(DataLayout *layout, const Instr *instr, double weight) {
  uint32_t offset_a = 0, offset_b = 0;
  const IrObject *a = source_start(layout->backend, instr->args[SLOT_A].desc, &offset_a);
  const IrObject *b = source_start(layout->backend, instr->args[SLOT_B].desc, &offset_b);
  if (!a || !b || a == b) return;
  if (instr->args[AT_COUNT].kind == ARG_IMMEDIATE) weight *= instr->args[AT_COUNT].value;
  VEC_PUSH(&layout->arena, layout->rivals[a->id], (BankRival){b, offset_b - offset_a, weight});
  VEC_PUSH(&layout->arena, layout->rivals[b->id], (BankRival){a, offset_a - offset_b, weight});
}

static double clash_weight(DataLayout *layout, const IrObject *object, uint64_t address) {
  uint32_t period = layout->backend->program->machine->bank_period;
  double weight = 0;
  VEC_EACH (rival, layout->rivals[object->id]) {
    uint32_t clashing = datum_of(layout->backend, rival->other)->address + rival->distance;
    if (layout->placed[rival->other->id] && (address - clashing) % period == 0) weight += rival->weight;
  }
  return weight;
}

// The best of the first few addresses from `start` that suit the object.
static uint64_t next_address(DataLayout *layout, const IrObject *object, uint64_t start) {
  uint64_t first = (start + object->align - 1) / object->align * object->align, best = first;
  double least = -1;
  int bank = layout->banks[object->id];
  for (uint64_t step = 0; step < BANK_COUNT && least != 0; step++) {
    uint64_t address = first + step * object->align;
    if (bank != NO_INDEX && (int)(address % BANK_COUNT) != bank) continue;
    double weight = clash_weight(layout, object, address);
    if (least >= 0 && weight >= least) continue;
    best = address;
    least = weight;
  }
  return best;
}

// ---- Placing

static void set_address(DataLayout *layout, const IrObject *object, uint64_t address) {
  datum_of(layout->backend, object)->address = (uint32_t)address;
  layout->placed[object->id] = true;
}

// Takes a range out of the gaps.
static void occupy(DataLayout *layout, uint64_t start, uint64_t end, size_t most_gaps) {
  if (end > layout->end) layout->end = end;
  for (size_t i = 0; i < layout->gaps.count; i++) {
    Gap gap = layout->gaps.items[i];
    if (gap.end <= start || gap.start >= end) continue;
    layout->gaps.items[i].start = end < gap.end ? end : gap.end;
    if (gap.start >= start || layout->gaps.count >= most_gaps) continue;
    VEC_PUSH(&layout->arena, layout->gaps, gap);
    Gap *here = &layout->gaps.items[i++];
    memmove(here + 1, here, (layout->gaps.count - i) * sizeof *here);
    *here = (Gap){gap.start, start};
  }
}

static void place(DataLayout *layout, const IrObject *object) {
  VEC_EACH (gap, layout->gaps) {
    if (gap->end - gap->start < object->words) continue;
    uint64_t address = next_address(layout, object, gap->start);
    if (address + object->words > gap->end) continue;
    set_address(layout, object, address);
    occupy(layout, address, address + object->words, MAX_GAPS);
    return;
  }
}

static bool needs_place(DataLayout *layout, const IrObject *object) {
  return datum_of(layout->backend, object)->used && !object->alias && !layout->placed[object->id];
}

static void place_fixed(DataLayout *layout, const IrObject *object) {
  uint64_t address = (uint64_t)object->address;
  set_address(layout, object, address);
  if (address < MEMORY_WORDS) occupy(layout, address, address + object->words, SIZE_MAX);
}

static void choose_banks(DataLayout *layout) {
  const IrProgram *program = layout->backend->program;
  uint64_t end = 0;
  EACH_POINTER (IrObject, object, program->objects) {
    layout->banks[object->id] = object->bank;
    if (!program->vendor_code || object->storage != STORAGE_EXPORTED || object->alias ||
        object->address != NO_INDEX)
      continue;
    uint64_t address = next_address(layout, object, end);
    layout->banks[object->id] = (int)(address % BANK_COUNT);
    end = address + object->words;
  }
}

// ---- Frames

static Objects *gather_frames(DataLayout *layout) {
  const Backend *backend = layout->backend;
  Objects *frames = ARENA_ARRAY(&layout->arena, Objects, backend->program->functions.count);
  EACH_POINTER (IrObject, object, backend->program->objects) {
    if (!needs_place(layout, object) || object->storage == STORAGE_EXPORTED || !object->owner) continue;
    if (backend->frames[object->owner->id] != FRAME_PRIVATE && !object->initial.count &&
        BANK_COUNT % object->align == 0)
      VEC_PUSH(&layout->arena, frames[object->owner->id], object);
  }
  return frames;
}

// Frames while they are stacked. Addresses are relative to the first.
typedef struct Stack {
  Objects *frames; // by function ID
  uint64_t *tops;  // likewise: above its frame, or until that is placed, above its callers'
  Objects stacked;
  uint64_t highest;
} Stack;

static void stack_frame(DataLayout *layout, Stack *stack, const Routine *routine, uint64_t floor) {
  uint64_t *top = &stack->tops[routine->function->id];
  if (*top < floor) *top = floor;
  EACH_POINTER (IrObject, object, stack->frames[routine->function->id]) {
    if (layout->placed[object->id]) continue;
    uint64_t address = next_address(layout, object, *top);
    set_address(layout, object, address);
    VEC_PUSH(&layout->arena, stack->stacked, object);
    *top = address + object->words;
  }
  if (*top > stack->highest) stack->highest = *top;
  EACH_BLOCK (block, routine) {
    EACH_INSTR (instr, block) {
      uint64_t *callee_top = instr->callee ? &stack->tops[instr->callee->function->id] : top;
      if (*callee_top < *top) *callee_top = *top;
    }
  }
}

// A frame starts above those of all its callers. The main thread's waiting frames come first, as whatever
// another task runs must lie above them all.
static Stack stack_frames(DataLayout *layout) {
  const Backend *backend = layout->backend;
  Stack stack = {.frames = gather_frames(layout),
                 .tops = ARENA_ARRAY(&layout->arena, uint64_t, backend->program->functions.count)};
  for (int pass = 0; pass < 2; pass++) {
    uint64_t above_waiting = stack.highest;
    for (size_t i = backend->routines.count; i-- > 0;) {
      const Routine *routine = backend->routines.items[i];
      bool comes_first = routine->on_main_thread && backend->frames[routine->function->id] != FRAME_BRIEF;
      if (comes_first == (pass == 0))
        stack_frame(layout, &stack, routine, routine->on_main_thread ? 0 : above_waiting);
    }
  }
  return stack;
}

// The frames lie together, moved by whole rows of banks so that each object keeps its bank and alignment.
static void place_frames(DataLayout *layout) {
  Stack stack = stack_frames(layout);
  uint64_t words = stack.highest;
  VEC_EACH (gap, layout->gaps) {
    uint64_t base = (gap->start + BANK_COUNT - 1) / BANK_COUNT * BANK_COUNT;
    if (!words || base + words > gap->end) continue;
    EACH_POINTER (IrObject, object, stack.stacked)
      datum_of(layout->backend, object)->address += (uint32_t)base;
    occupy(layout, base, base + words, MAX_GAPS);
    return;
  }
}

static void survey_uses(DataLayout *layout, bool spread_banks) {
  Backend *backend = layout->backend;
  EACH_POINTER (IrObject, object, backend->program->objects) {
    bool presets = object->initial.count && (object->alias || object->address != NO_INDEX);
    if (object->storage == STORAGE_EXPORTED || presets) mark(backend, object, false);
  }
  EACH_POINTER (IrObject, object, backend->probed) mark(backend, object, false);
  EACH_POINTER (IrChannel, socket, backend->program->channels) {
    if (!socket->outbox || socket->output_queue == NO_INDEX) continue;
    mark(backend, socket->outbox->block, true);
    mark(backend, socket->outbox->walk.start.object, true);
  }
  EACH_ROUTINE (routine, backend) {
    EACH_BLOCK (block, routine) {
      EACH_INSTR (instr, block) {
        mark_instr(backend, instr);
        if (spread_banks) add_rivals(layout, instr, routine->weight * block->weight);
      }
    }
  }
}

typedef enum DataSection { SECTION_WRITTEN, SECTION_LOADED, SECTION_CONSTANT, SECTION_COUNT } DataSection;

// A variable that is only read may still be set for each tile when the image is loaded.
static DataSection section_of(Backend *backend, const IrObject *object) {
  if (datum_of(backend, object)->written) return SECTION_WRITTEN;
  return object->storage == STORAGE_EXPORTED ? SECTION_LOADED : SECTION_CONSTANT;
}

uint64_t lay_out_data(Backend *backend, bool spread_banks) {
  const IrProgram *program = backend->program;
  DataLayout layout = {.backend = backend};
  layout.placed = ARENA_ARRAY(&layout.arena, bool, program->objects.count);
  layout.rivals = ARENA_ARRAY(&layout.arena, BankRivals, program->objects.count);
  layout.banks = ARENA_ARRAY(&layout.arena, int, program->objects.count);
  VEC_PUSH(&layout.arena, layout.gaps, (Gap){0, NO_END});
  survey_uses(&layout, spread_banks && !program->vendor_code);
  choose_banks(&layout);
  EACH_POINTER (IrObject, object, program->objects) {
    if (needs_place(&layout, object) && object->address != NO_INDEX) place_fixed(&layout, object);
  }
  place_frames(&layout);
  for (DataSection section = 0; section < SECTION_COUNT; section++) {
    EACH_POINTER (IrObject, object, program->objects) {
      if (needs_place(&layout, object) && section_of(backend, object) == section) place(&layout, object);
    }
  }
  EACH_POINTER (IrObject, object, program->objects) {
    if (!object->alias || !datum_of(backend, object)->used) continue;
    uint32_t address = datum_of(backend, object->alias)->address + (uint32_t)object->alias_offset;
    set_address(&layout, object, address);
  }
  arena_free(&layout.arena);
  return layout.end;
}
