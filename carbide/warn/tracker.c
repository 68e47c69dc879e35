// Keeps a walk's place, and computes forms. Only a temp that is assigned in one place keeps the form of its
// value. Any other could differ from turn to turn of a loop, or by the branch that was taken. It keeps only
// its first value, as the counter of a `while` has one, and only until the end of the block that assigned it.
#include "warn/tracker.h"

#include "isa/compute.h"

enum { STEPS_FOR_ANY_KERNEL = 1 << 20, STEPS_FOR_EACH_PART = 256, MAX_CALLS_NOTED = 8 };

static uint64_t mix(uint64_t seed, uint64_t value) {
  uint64_t hash = hash_bytes(seed, &value, sizeof value);
  return hash ^ hash >> 29;
}

static ValueForm new_symbol(Tracker *tracker) {
  return (ValueForm){.symbol = mix(0, ++tracker->symbols)};
}

static ValueForm constant_form(int64_t value) {
  return (ValueForm){.constant = value, .has_first = true, .first = value};
}

static void count_assignment(void *context, IrStmt *stmt) {
  Tracker *tracker = context;
  if (stmt->temp) tracker->assignments[stmt->temp->id]++;
  if (stmt->kind == IR_STORE && stmt->place.object)
    tracker->is_stored[ir_root(stmt->place.object)->id] = true;
}

Tracker tracker_start(Unit *unit, Arena *arena, const IrProgram *program, const SourceNotes *notes) {
  Tracker tracker = {.unit = unit,
                     .arena = arena,
                     .functions = ir_live_functions(program),
                     .locals = ARENA_ARRAY(arena, LocalVariables, program->functions.count),
                     .assignments = ARENA_ARRAY(arena, uint32_t, program->temps.count),
                     .is_stored = ARENA_ARRAY(arena, bool, program->objects.count),
                     .values = ARENA_ARRAY(arena, ValueForm, program->temps.count),
                     .versions = ARENA_ARRAY(arena, uint64_t, program->objects.count),
                     .steps_left = STEPS_FOR_ANY_KERNEL};
  for (size_t id = 0; id < program->temps.count; id++) tracker.values[id] = new_symbol(&tracker);
  VEC_EACH (local, notes->locals) {
    VEC_PUSH(arena, tracker.locals[local->function->id], local);
    if (local->temp && local->starts_unset) tracker.assignments[local->temp->id]++;
  }
  VEC_EACH (function, tracker.functions) {
    VEC_EACH (param, (*function)->params) tracker.assignments[(*param)->id]++;
    ir_visit_block(&(*function)->body, count_assignment, &tracker);
    tracker.steps_left += STEPS_FOR_EACH_PART * (int64_t)ir_block_size(&(*function)->body);
  }
  return tracker;
}

bool tracker_spend(Tracker *tracker, size_t steps) {
  tracker->steps_left -= (int64_t)steps;
  return tracker->steps_left > 0;
}

bool tracker_reach(Tracker *tracker, const IrStmt *stmt) {
  // A statement takes more time and memory than the other steps.
  enum { STEPS_FOR_A_STATEMENT = 8 };
  tracker->now.clock++;
  tracker->here.at = stmt->at;
  return tracker_spend(tracker, STEPS_FOR_A_STATEMENT);
}

// ---- Forms

bool form_is_constant(const ValueForm *form) {
  return !form->symbol && !form->term_count && !form->base;
}

uint64_t form_hash(const ValueForm *form) {
  uint64_t hash = mix(mix(form->symbol, (uint64_t)form->constant), form->base ? form->base->id + 1 : 0);
  for (int k = 0; k < form->term_count; k++)
    hash += mix(form->terms[k].loop->begin.clock, (uint64_t)form->terms[k].stride);
  return hash;
}

static int64_t wrapped(uint64_t value, ScalarType type) {
  return type_words(type) == 1 ? (int16_t)value : (int32_t)value;
}

// Adds `factor` times `other`. False if the sum has no form.
static bool add_form(ValueForm *sum, const ValueForm *other, int64_t factor, ScalarType type) {
  if (other->base && (sum->base || factor != 1)) return false;
  if (other->base) sum->base = other->base;
  sum->constant = wrapped((uint64_t)(sum->constant + factor * other->constant), type);
  sum->symbol += (uint64_t)factor * other->symbol;
  for (const FormTerm *term = other->terms; term < other->terms + other->term_count; term++) {
    int k = 0;
    while (k < sum->term_count && sum->terms[k].loop != term->loop) k++;
    if (k == MAX_FORM_TERMS) return false;
    if (k == sum->term_count) sum->terms[sum->term_count++] = (FormTerm){term->loop, 0};
    sum->terms[k].stride = wrapped((uint64_t)(sum->terms[k].stride + factor * term->stride), type);
    if (!sum->terms[k].stride) sum->terms[k] = sum->terms[--sum->term_count];
  }
  return true;
}

static bool add_product(ValueForm *sum, const ValueForm *a, const ValueForm *b, ScalarType type) {
  if (form_is_constant(a)) return add_form(sum, b, a->constant, type);
  return form_is_constant(b) && add_form(sum, a, b->constant, type);
}

static bool linear_form(const IrExpr *expr, const ValueForm *args, ValueForm *sum) {
  ScalarType type = expr->type;
  if (type_is_float(type) || type_is_float(expr->args[0]->type)) return false;
  switch (expr->op) {
  case IR_COPY:
  case IR_CONVERT: return add_form(sum, &args[0], 1, type);
  case IR_ADD:
  case IR_SUB:
    return add_form(sum, &args[0], 1, type) && add_form(sum, &args[1], expr->op == IR_ADD ? 1 : -1, type);
  case IR_MUL: return add_product(sum, &args[0], &args[1], type);
  case IR_MAC: return add_form(sum, &args[0], 1, type) && add_product(sum, &args[1], &args[2], type);
  case IR_SHL:
    return form_is_constant(&args[1]) && (uint64_t)args[1].constant < 16 &&
           add_form(sum, &args[0], 1 << args[1].constant, type);
  default: return false;
  }
}

static ValueForm operation_form(Tracker *tracker, const IrExpr *expr) {
  ValueForm args[3] = {0}, result = {0};
  uint32_t bits[3] = {0};
  uint64_t hash = mix(expr->op, expr->type);
  bool is_constant = true, has_first = true;
  for (int k = 0; k < expr->arg_count; k++) {
    args[k] = form_of(tracker, expr->args[k]);
    is_constant &= form_is_constant(&args[k]);
    has_first &= args[k].has_first;
    bits[k] = type_words(expr->args[k]->type) == 1 ? (uint16_t)args[k].first : (uint32_t)args[k].first;
    hash = mix(hash, form_hash(&args[k]));
  }
  has_first &= bits[1] || (expr->op != IR_DIV && expr->op != IR_REM);
  int64_t first =
      has_first ? wrapped(isa_compute(ir_opcode(expr), ROUND_NEAREST, bits[0], bits[1], bits[2]), expr->type)
                : 0;
  if (is_constant && has_first) return constant_form(first);
  if (!linear_form(expr, args, &result)) result = (ValueForm){.symbol = hash};
  if (form_is_constant(&result)) return constant_form(result.constant);
  for (int k = 0; k < expr->arg_count; k++)
    if (args[k].received > result.received) result.received = args[k].received;
  result.has_first = has_first;
  result.first = first;
  return result;
}

static ValueForm load_form(Tracker *tracker, const IrExpr *load) {
  if (ir_is_volatile(load->place)) return new_symbol(tracker);
  const IrObject *object = load->place.object;
  ValueForm offset = form_of(tracker, load->place.offset);
  uint64_t contents = mix(mix(object->id, tracker->epoch), tracker->versions[ir_root(object)->id]);
  return (ValueForm){.symbol = mix(contents, form_hash(&offset))};
}

ValueForm form_of(Tracker *tracker, const IrExpr *expr) {
  if (!tracker_spend(tracker, 1)) return new_symbol(tracker);
  switch (expr->kind) {
  case EXPR_CONST: return constant_form(wrapped(expr->bits, expr->type));
  case EXPR_TEMP: return tracker->values[expr->temp->id];
  case EXPR_ADDRESS: return (ValueForm){.base = expr->place.object};
  case EXPR_LOAD: return load_form(tracker, expr);
  case EXPR_OP: return operation_form(tracker, expr);
  default: return (ValueForm){.symbol = new_symbol(tracker).symbol, .received = tracker->now.clock};
  }
}

// ---- Statements

static void assign_temp(Tracker *tracker, const IrTemp *temp, const IrExpr *value) {
  ValueForm form = value ? form_of(tracker, value) : new_symbol(tracker);
  if (tracker->assignments[temp->id] > 1) {
    form =
        (ValueForm){.symbol = new_symbol(tracker).symbol, .has_first = form.has_first, .first = form.first};
    VEC_PUSH(tracker->arena, tracker->reassigned, temp);
  }
  tracker->values[temp->id] = form;
}

void tracker_forget_firsts(Tracker *tracker, size_t count) {
  while (tracker->reassigned.count > count)
    tracker->values[tracker->reassigned.items[--tracker->reassigned.count]->id].has_first = false;
}

void tracker_forget_memory(Tracker *tracker) {
  tracker->epoch++;
}

void tracker_assign(Tracker *tracker, const IrStmt *stmt) {
  if (stmt->temp) assign_temp(tracker, stmt->temp, stmt->kind == IR_SET ? stmt->value : NULL);
  bool iterates = stmt->kind == IR_WRITE && stmt->channel->kind == CHANNEL_ITERATOR;
  if (stmt->kind != IR_STORE && !iterates) return;
  const IrObject *object = iterates ? stmt->channel->walk.start.object : stmt->place.object;
  if (object)
    tracker->versions[ir_root(object)->id]++;
  else
    tracker_forget_memory(tracker);
}

void tracker_enter_call(Tracker *tracker, const IrStmt *call) {
  for (size_t k = 0; k < call->args.count; k++)
    assign_temp(tracker, call->function->params.items[k], call->args.items[k]);
  tracker->here.call = arena_copy(
      tracker->arena, &(TrackedCall){call, tracker->here.call, tracker->now.clock}, sizeof(TrackedCall));
}

void tracker_leave_call(Tracker *tracker) {
  const TrackedCall *call = tracker->here.call;
  tracker->here = (TrackedPlace){call->stmt->at, call->caller};
}

TrackedLoop *tracker_enter_loop(Tracker *tracker, const IrStmt *stmt) {
  TrackedLoop loop = {.outer = tracker->loop,
                      .depth = tracker->loop ? tracker->loop->depth + 1 : 1,
                      .turns = 1,
                      .begin = tracker->now};
  ValueForm first = stmt->value ? form_of(tracker, stmt->value) : (ValueForm){0};
  if (stmt->limit) {
    ValueForm turns = form_of(tracker, stmt->limit);
    loop.is_counted = add_form(&turns, &first, -1, TYPE_I32) && form_is_constant(&turns);
    loop.is_ragged = turns.term_count > 0;
    if (loop.is_counted) loop.turns = turns.constant;
    if (loop.turns < 1) return NULL;
  } else if (stmt->kind == IR_FOR) {
    loop.turns = INT16_MAX;
  }
  tracker->loop = arena_copy(tracker->arena, &loop, sizeof loop);
  if (!stmt->temp) return tracker->loop;
  ValueForm index = {
      .term_count = 1, .terms = {{tracker->loop, 1}}, .has_first = first.has_first, .first = first.first};
  tracker->values[stmt->temp->id] =
      add_form(&index, &first, 1, stmt->temp->type) ? index : new_symbol(tracker);
  return tracker->loop;
}

void tracker_leave_loop(Tracker *tracker) {
  tracker->loop->end = tracker->now;
  tracker->loop = tracker->loop->outer;
}

// ---- Messages

TrackedPlace users_place(const Tracker *tracker, TrackedPlace place) {
  while (place.call && (unit_in_library(tracker->unit, place.at) ||
                        unit_in_library(tracker->unit, place.call->stmt->function->at)))
    place = (TrackedPlace){place.call->stmt->at, place.call->caller};
  return place;
}

void note_calls(Diagnostic *diagnostic, TrackedPlace place, size_t clock) {
  int noted = 0;
  for (const TrackedCall *call = place.call; call && call->clock > clock; call = call->caller) {
    if (noted++ < MAX_CALLS_NOTED || !call->caller || call->caller->clock <= clock)
      diagnostic_note(diagnostic, call->stmt->at, "in this call of '%s'", call->stmt->function->name);
  }
}
