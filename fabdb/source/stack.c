#include "source/stack.h"

#include <string.h>

// ---- Threads

static bool is_skipped(const Sight *sight, uint16_t address, bool *ends_task) {
  Instruction instruction;
  if (!kernel_instruction(sight->code->kernel, address, &instruction)) return false;
  *ends_task = instruction.ends_task;
  return instruction.guarded &&
         glimpse_predicate(&sight->glimpse, instruction.predicate) == instruction.negated;
}

static Thread thread_seen_at(const Sight *sight, int32_t point, uint16_t address) {
  Thread thread = {THREAD_ON_CORE, MAIN_THREAD, glimpse_thread(&sight->glimpse, MAIN_THREAD), .point = point};
  if (point != NO_INDEX && thread.spot.kind == SPOT_BEFORE && code_point(sight->code, point)->is_guarded &&
      is_skipped(sight, address, &(bool){false}))
    thread.trust = TRUST_FIXED;
  return thread;
}

Thread thread_at_point(const Sight *sight, int32_t point) {
  return thread_seen_at(sight, point, glimpse_thread(&sight->glimpse, MAIN_THREAD).instruction);
}

static int32_t point_of(const Code *code, Spot spot) {
  int32_t instruction = code_instruction_at(code, spot.instruction);
  if (instruction == NO_INDEX) return NO_INDEX;
  return spot.kind == SPOT_INSIDE ? code_inside(code, (uint32_t)instruction)
                                  : code_arrival(code, (uint32_t)instruction, spot.probe);
}

// An instruction that its guard skips changes nothing, so the source already stands at the next that will
// run.
bool thread_on_core(const Sight *sight, Thread *thread) {
  Spot spot = glimpse_thread(&sight->glimpse, MAIN_THREAD);
  const Code *code = sight->code;
  *thread = thread_at_point(sight, point_of(code, spot));
  bool ends_task = false;
  for (uint32_t next = (uint32_t)code_instruction_at(code, spot.instruction) + 1;
       thread->trust == TRUST_FIXED && next < code->kernel->notes.count &&
       is_skipped(sight, code_address(code, next - 1), &ends_task) && !ends_task;
       next++)
    *thread = thread_seen_at(sight, code_arrival(code, next, NO_INDEX), code_address(code, next));
  return spot.kind != SPOT_NOWHERE;
}

// A task starts with the probes that stand after its name.
static Spot start_of_task(const Kernel *kernel, uint16_t address) {
  VEC_EACH (probe, kernel->probes)
    if (probe->address == address && !probe->fall_through_only)
      return (Spot){SPOT_BEFORE, address, .probe = (int32_t)(probe - kernel->probes.items)};
  return (Spot){SPOT_BEFORE, address, .probe = NO_INDEX};
}

// The handlers of one dispatch stand for the one thread that waits there.
static void find_sleepers(const Sight *sight, Threads *threads) {
  TaskState tasks[TASK_COUNT];
  glimpse_tasks(&sight->glimpse, tasks);
  unsigned queues = 0;
  for (int id = 0; id < TASK_COUNT; id++) {
    const TaskState *task = &tasks[id];
    const CodeBlock *block = kernel_block(sight->code->kernel, task->entry);
    if (!block || !(task->is_activated || task->is_waiter || task->arrivals)) continue;
    bool is_dispatch = block->waits == WAITS_FOR_MESSAGE;
    if (is_dispatch && queues >> block->queue & 1) continue;
    if (is_dispatch) queues |= 1U << block->queue;
    Spot spot = start_of_task(sight->code->kernel, task->entry);
    threads->list[threads->count++] =
        (Thread){THREAD_BETWEEN_TASKS,        id,           spot,
                 point_of(sight->code, spot), TRUST_MEMORY, .is_in_dispatch = is_dispatch};
  }
}

void find_threads(const Sight *sight, Threads *threads) {
  threads->count = thread_on_core(sight, threads->list);
  for (int number = 0; number < MICROTHREAD_COUNT; number++) {
    Spot spot = glimpse_thread(&sight->glimpse, number);
    if (spot.kind != SPOT_NOWHERE)
      threads->list[threads->count++] = (Thread){THREAD_ON_MICROTHREAD,
                                                 number,
                                                 spot,
                                                 point_of(sight->code, spot),
                                                 spot.wakes_task ? TRUST_MEMORY : TRUST_CONSTANTS,
                                                 .is_background = !spot.is_awaited};
  }
  find_sleepers(sight, threads);
}

// ---- Frames

static StackFrame frame_at(const Code *code, int32_t point, uint16_t address, Trust trust, int depth) {
  if (point == NO_INDEX) return (StackFrame){NO_INDEX, NO_INDEX, .address = address, trust, depth};
  return (StackFrame){point, code_point(code, point)->scope, code_point(code, point)->at, address, trust,
                      depth};
}

// A thread in a dispatch has yet to enter the handler at whose start it seems to stand.
StackFrame thread_frame(const Sight *sight, const Thread *thread) {
  StackFrame frame = frame_at(sight->code, thread->point, thread->spot.instruction, thread->trust, 0);
  if (thread->is_in_dispatch && frame_up(sight, &frame)) frame.depth = 0;
  return frame;
}

static uint32_t term_value(const Sight *sight, const FormulaTerm *term, int words) {
  uint16_t halves[2] = {0};
  if (term->in_memory) glimpse_read(&sight->glimpse, term->place, (size_t)words, halves);
  for (int k = 0; k < words && !term->in_memory; k++)
    halves[k] = glimpse_register(&sight->glimpse, term->place + (unsigned)k);
  return halves[0] | (uint32_t)halves[1] << 16;
}

bool frame_value(const Sight *sight, const StackFrame *frame, int32_t entry, int words, uint32_t *value) {
  Formula formula = code_formula(sight->code, entry, frame->point);
  Trust trust = entry_moves(code_entry(sight->code, entry)) ? frame->trust : TRUST_ALL;
  if (!formula.is_known || trust == TRUST_FIXED) return false;
  *value = formula.addend;
  for (const FormulaTerm *term = formula.terms; term < formula.terms + FORMULA_TERMS; term++) {
    if (!term->factor) continue;
    if (trust > (term->in_memory ? TRUST_MEMORY : TRUST_ALL)) return false;
    *value += term->factor * term_value(sight, term, words);
  }
  if (words == 1) *value &= UINT16_MAX;
  return true;
}

// The call that the frame's function will return from, or NO_INDEX.
static int32_t find_call(const Sight *sight, const StackFrame *frame, int32_t function) {
  uint32_t address;
  Instruction call;
  if (!frame_value(sight, frame, function, 1, &address)) return NO_INDEX;
  int32_t next = code_instruction_at(sight->code, (uint16_t)address);
  bool follows_call =
      next > 0 &&
      kernel_instruction(sight->code->kernel, code_address(sight->code, (uint32_t)next - 1), &call) &&
      call.opcode == OP_CALL;
  return follows_call ? next - 1 : NO_INDEX;
}

// The point inside a call names only what the callee leaves alone, so a skipped guard here does not matter
// there.
bool frame_up(const Sight *sight, StackFrame *frame) {
  const Code *code = sight->code;
  int32_t function = frame->scope == NO_INDEX ? NO_INDEX : code->entries[frame->scope].frame;
  if (function == NO_INDEX || frame->depth + 1 >= MOST_FRAMES) return false;
  const ScopeEntry *entry = code_entry(code, function);
  if (entry->outer != NO_INDEX) {
    *frame =
        (StackFrame){frame->point, entry->outer, entry->at, frame->address, frame->trust, frame->depth + 1};
    return true;
  }
  int32_t call = find_call(sight, frame, function);
  if (call == NO_INDEX) return false;
  *frame = frame_at(code, code_inside(code, (uint32_t)call), code_address(code, (uint32_t)call),
                    frame->trust == TRUST_FIXED ? TRUST_ALL : frame->trust, frame->depth + 1);
  return true;
}

const char *frame_name(const Sight *sight, const StackFrame *frame) {
  int32_t function = frame->scope == NO_INDEX ? NO_INDEX : sight->code->entries[frame->scope].frame;
  return function == NO_INDEX ? "??" : code_entry(sight->code, function)->name;
}

// ---- Paths

// Two calls of one function from one statement differ in where they return to.
void frame_path(const Sight *sight, StackFrame frame, Path *path) {
  const Code *code = sight->code;
  path->count = 0;
  do {
    int32_t entry = frame.scope == NO_INDEX ? NO_INDEX : code->entries[frame.scope].context;
    while (entry != NO_INDEX && path->count < MOST_FRAMES) {
      const ScopeEntry *own = code_entry(code, entry);
      uint32_t call = own->outer == NO_INDEX ? (uint32_t)find_call(sight, &frame, entry) : 0;
      path->steps[path->count++] = (uint64_t)call << 32 | (uint32_t)entry;
      entry =
          own->kind == ENTRY_FRAME || own->outer == NO_INDEX ? NO_INDEX : code->entries[own->outer].context;
    }
  } while (frame_up(sight, &frame));
}

bool path_leads_to(const Path *outer, const Path *inner) {
  return outer->count <= inner->count && !memcmp(outer->steps, inner->steps + (inner->count - outer->count),
                                                 outer->count * sizeof *outer->steps);
}

bool path_is_alive(const Sight *sight, const Path *path) {
  Threads threads;
  Path other;
  find_threads(sight, &threads);
  for (const Thread *thread = threads.list; path->count && thread < threads.list + threads.count; thread++) {
    frame_path(sight, thread_frame(sight, thread), &other);
    if (!thread->is_background && other.count && other.steps[other.count - 1] == path->steps[path->count - 1])
      return true;
  }
  return false;
}
