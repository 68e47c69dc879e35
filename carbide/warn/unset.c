// Warns of a local that may be read before it is set. An array or a struct counts as set by any write to it.
//
// One walk (tracker.h) follows whether each local is unset, set, or set on only some paths (paths.h). Taken
// at its word, that would warn of many correct programs, so two rules let a read off.
//
//   if (found) out <- where;                      ∀i { if (i > 0) d[i] <- x[i] - last; last <- x[i]; }
//
// On the left, `where` is set on some paths only, but the read is behind a test that is *related* to those
// that chose the path: some variable has had a part in both. Such a local is reported only if an input chose
// the path, and no related test has come since.
//
// On the right, an earlier turn has set `last`. A loop, a `parallel` and a handler are *rounds*, within which
// the walk's order is not the run's. A read in a round is only a *suspect* until the round ends, and is
// cleared by a write in the round that may be the first. The walk takes a local to be set once it has been
// read, so the write in `s <+- x[i]` is not such a one.
#include "warn/conditions.h"
#include "warn/paths.h"

typedef struct Suspect {
  WatchedLocal *local;
  TrackedPlace place, setter;
  bool is_unset; // on every path
  size_t since;  // a first write after this clock clears it
} Suspect;

typedef VEC(Suspect) Suspects;

// A run-time test that the walk is behind.
typedef struct OpenTest {
  Influences influences, with_outer;
  size_t clock;
} OpenTest;

// What is known of a temp or a root object.
typedef struct Holder {
  WatchedLocal *local;
  Influences influences;
} Holder;

// Where a jump goes, and how many tests were open at the start of that loop or function.
typedef struct JumpTargets {
  Meeting *exit, *next_turn, *end;
  size_t loop_tests, function_tests;
} JumpTargets;

typedef struct UnsetSearch {
  Tracker *tracker;
  Paths paths;
  Holder *temps, *objects;
  VEC(OpenTest) tests;
  VEC(Suspects) suspects; // by open round
  Suspects lasting;
  Table reported;
  JumpTargets targets;
  ElseChain chain;
  bool is_awaiting;
  size_t jumps, returns; // how many the walk has met in the open function
  Influences result;
} UnsetSearch;

static void report(UnsetSearch *search, const Suspect *suspect) {
  Tracker *tracker = search->tracker;
  const LocalVariable *variable = suspect->local->variable;
  if (tracker->steps_left <= 0 || suspect->local->last_setting > suspect->since ||
      table_get(&search->reported, &variable->at, sizeof variable->at))
    return;
  table_put(tracker->arena, &search->reported, &variable->at, sizeof variable->at, search);
  const char *name = variable->temp ? variable->temp->name : variable->object->name;
  TrackedPlace place = users_place(tracker, suspect->place);
  Diagnostic warning = diagnostic_warning(
      CODE_READ_BEFORE_SET, place.at, "'%s' %s read before %s is set; give it a value where it is declared",
      name, suspect->is_unset ? "is" : "may be", variable->is_number ? "it" : "any of it");
  note_calls(&warning, place, suspect->local->call ? suspect->local->call->clock : 0);
  diagnostic_note(&warning, variable->at, "it is declared here, and a local starts with no particular value");
  if (!suspect->is_unset && suspect->setter.at.source)
    diagnostic_note(&warning, users_place(tracker, suspect->setter).at,
                    "it is set here, but that may not run");
  warning.subject = name;
  unit_say(tracker->unit, &warning);
}

// ---- Tests and rounds

static Influences open_tests(const UnsetSearch *search) {
  return search->tests.count ? search->tests.items[search->tests.count - 1].with_outer : 0;
}

static void open_test(UnsetSearch *search, Influences influences) {
  OpenTest test = {influences, (open_tests(search) | influences) & ~FROM_INPUT, ++search->tracker->now.clock};
  VEC_PUSH(search->tracker->arena, search->tests, test);
}

// Of the open tests, those from the `first` on that were made after `clock`.
static Influences tests_since(UnsetSearch *search, size_t first, size_t clock) {
  Influences influences = 0;
  for (size_t k = search->tests.count;
       k-- > first && search->tests.items[k].clock > clock && tracker_spend(search->tracker, 1);)
    influences |= search->tests.items[k].influences;
  return influences;
}

static void open_round(UnsetSearch *search, Location at, bool is_lasting) {
  Tracker *tracker = search->tracker;
  Round round = {{at, tracker->here.call}, search->paths.rounds.count, tracker->now.clock, is_lasting};
  VEC_PUSH(tracker->arena, search->paths.rounds, round);
  VEC_PUSH(tracker->arena, search->suspects, (Suspects){0});
}

static void close_round(UnsetSearch *search) {
  search->paths.rounds.count--;
  Suspects suspects = search->suspects.items[--search->suspects.count];
  VEC_EACH (suspect, suspects) report(search, suspect);
}

// It waits for the end of the outermost round that the local outlasts.
static void add_suspect(UnsetSearch *search, Suspect suspect) {
  const Round *outermost = NULL;
  bool is_lasting = false;
  for (size_t k = search->paths.rounds.count; k-- > 0 && tracker_spend(search->tracker, 1);) {
    if (starts_anew(suspect.local, &search->paths.rounds.items[k])) break;
    outermost = &search->paths.rounds.items[k];
    is_lasting |= outermost->is_lasting;
  }
  if (!outermost) {
    report(search, &suspect);
    return;
  }
  if (suspect.is_unset) suspect.since = outermost->begin;
  Suspects *suspects = is_lasting ? &search->lasting : &search->suspects.items[outermost->depth];
  VEC_PUSH(search->tracker->arena, *suspects, suspect);
}

// ---- Reads and writes

static Holder *holder_of(UnsetSearch *search, const IrObject *object) {
  return object ? &search->objects[ir_root(object)->id] : NULL;
}

static Influences own_bit(size_t number) {
  return (Influences)2 << hash_bytes(0, &number, sizeof number) % 63;
}

static Influences holder_bit(const UnsetSearch *search, const Holder *holder) {
  return own_bit((size_t)(holder - search->temps));
}

static Influences read_holder(UnsetSearch *search, Holder *holder) {
  if (!holder) return FROM_INPUT;
  WatchedLocal *local = holder->local;
  if (local && local->state.setness != LOCAL_SET) {
    LocalState state = local->state;
    bool is_unset = state.setness == LOCAL_UNSET;
    // The first `await` tests its condition before whatever it waits for has run.
    if (search->is_awaiting && !search->tests.count && local->awaits == search->tracker->now.awaits &&
        (is_unset || state.only_by_handlers))
      report(search,
             &(Suspect){.local = local, .place = search->tracker->here, .is_unset = true, .since = SIZE_MAX});
    else if (is_unset || (local->variable->is_number && state.tests & FROM_INPUT &&
                          !(state.tests & tests_since(search, 0, state.since) & ~FROM_INPUT)))
      add_suspect(search, (Suspect){local, search->tracker->here, local->setter, is_unset,
                                    search->tracker->now.clock});
    paths_set(&search->paths, local, (LocalState){.setness = LOCAL_SET});
  }
  return holder->influences | holder_bit(search, holder);
}

static void write_holder(UnsetSearch *search, Holder *holder, Influences value, bool is_whole) {
  if (!holder) return;
  holder->influences =
      (is_whole ? holder->influences & ~FROM_INPUT : holder->influences) | value | open_tests(search);
  WatchedLocal *local = holder->local;
  if (!local || local->state.setness == LOCAL_SET) return;
  local->last_setting = ++search->tracker->now.clock;
  local->setter = search->tracker->here;
  paths_set(&search->paths, local, (LocalState){.setness = LOCAL_SET});
}

static Influences read_expr(UnsetSearch *search, const IrExpr *expr);

// `?:`, `&&` and `||` may have become operations that evaluate what the source skips.
static Influences read_behind(UnsetSearch *search, const IrExpr *expr, Influences test) {
  Meeting after = paths_fork(&search->paths);
  open_test(search, test);
  Influences influences = read_expr(search, expr);
  search->tests.count--;
  paths_back(&search->paths, &after);
  return influences;
}

// In `i == 0 || x[i] > best`, no input decides the first turn.
static Influences of_either(Influences a, Influences b) {
  return ((a | b) & ~FROM_INPUT) | (a & b);
}

static bool is_truth(const IrExpr *expr) {
  if (expr->kind != EXPR_OP) return false;
  return expr->op == IR_AND || expr->op == IR_OR ? is_truth(expr->args[1])
                                                 : expr->op >= IR_EQ && expr->op <= IR_LE;
}

static Influences read_operation(UnsetSearch *search, const IrExpr *expr) {
  if (expr->op == IR_SELECT) {
    Influences test = read_expr(search, expr->args[2]), yes = read_behind(search, expr->args[0], test);
    return test | yes | read_behind(search, expr->args[1], test);
  }
  Influences influences = read_expr(search, expr->args[0]);
  if ((expr->op == IR_AND || expr->op == IR_OR) && is_truth(expr))
    return of_either(influences, read_behind(search, expr->args[1], influences));
  if (expr->op == IR_MAX) return of_either(influences, read_expr(search, expr->args[1]));
  for (int k = 1; k < expr->arg_count; k++) influences |= read_expr(search, expr->args[k]);
  return influences;
}

static Influences read_expr(UnsetSearch *search, const IrExpr *expr) {
  if (!tracker_spend(search->tracker, 1)) return 0;
  switch (expr->kind) {
  case EXPR_CONST: return 0;
  case EXPR_TEMP: return read_holder(search, &search->temps[expr->temp->id]);
  case EXPR_OP: return read_operation(search, expr);
  case EXPR_LOAD: {
    Influences index = read_expr(search, expr->place.offset);
    return index | read_holder(search, holder_of(search, expr->place.object));
  }
  case EXPR_ADDRESS:
    // Any store through an address may set it from now on.
    write_holder(search, holder_of(search, expr->place.object), FROM_INPUT, false);
    return 0;
  case EXPR_READ:
    if (expr->channel->kind == CHANNEL_ITERATOR)
      return read_holder(search, holder_of(search, expr->channel->walk.start.object));
    return FROM_INPUT | own_bit(~(size_t)expr->channel->id);
  default: return FROM_INPUT;
  }
}

typedef struct Operands {
  UnsetSearch *search;
  Influences influences;
  bool asserts;
} Operands;

static void read_operand(void *context, IrExpr **slot) {
  Operands *operands = context;
  operands->influences |= read_expr(operands->search, *slot);
}

static void write_temp(UnsetSearch *search, const IrTemp *temp, Influences value) {
  Holder *holder = &search->temps[temp->id];
  // The two sides of a `&&` or a `||` that needs a branch are set in turn.
  bool is_second_side =
      !temp->name && search->tests.count &&
      search->tests.items[search->tests.count - 1].influences & holder_bit(search, holder) &&
      search->tracker->assignments[temp->id] > 1;
  write_holder(search, holder, is_second_side ? of_either(holder->influences, value) : value, true);
}

// ---- Control

static void walk_block(UnsetSearch *search, const IrBlock *block);

// After a branch that may have jumped, the rest of the loop or the function is behind its test too.
static void walk_branch(UnsetSearch *search, const IrStmt *stmt, Influences test) {
  ValueForm condition = form_of(search->tracker, stmt->value);
  if (form_is_constant(&condition)) {
    walk_block(search, condition.constant ? &stmt->body : &stmt->otherwise);
    return;
  }
  size_t tests = search->tests.count, jumps = search->jumps;
  Meeting after = paths_fork(&search->paths);
  after.is_branch = true;
  ElseChain chain = extend_chain(search->tracker, search->chain, stmt);
  int branches = chain.outcomes ? 2 : 1;
  Influences inside = 0;
  for (int k = 0; k < branches; k++) {
    paths_back(&search->paths, &after);
    if (k) search->chain = chain;
    open_test(search, test);
    walk_block(search, k ? &stmt->otherwise : &stmt->body);
    inside |= tests_since(search, tests, 0);
    search->tests.count = tests;
    paths_arrive(&search->paths, &after, test);
  }
  if (search->jumps > jumps || after.count < (size_t)branches) open_test(search, inside);
  paths_meet(&search->paths, &after);
}

static void walk_loop(UnsetSearch *search, const IrStmt *stmt, Influences bounds) {
  const TrackedLoop *loop = tracker_enter_loop(search->tracker, stmt);
  if (!loop) return;
  Paths *paths = &search->paths;
  JumpTargets outer = search->targets;
  size_t tests = search->tests.count, jumps = search->jumps, returns = search->returns;
  Meeting exit = paths_fork(paths), next_turn = exit;
  search->targets.exit = &exit;
  search->targets.next_turn = &next_turn;
  search->targets.loop_tests = tests;
  // A test around the loop, such as `n > 0`, may be what makes sure of a first turn.
  Influences known = open_tests(search);
  if (stmt->limit && !loop->is_counted) {
    open_test(search, bounds);
    paths_arrive(paths, &exit, bounds);
    paths_back(paths, &exit);
  }
  if (stmt->temp) write_temp(search, stmt->temp, bounds & ~FROM_INPUT);
  open_round(search, stmt->at, false);
  bool is_await = ir_await_sleep(stmt);
  search->is_awaiting = is_await;
  walk_block(search, &stmt->body);
  search->is_awaiting = false;
  search->tracker->now.awaits += is_await;
  close_round(search);
  Influences inside = tests_since(search, tests, 0);
  paths_arrive(paths, &next_turn, inside);
  if (stmt->limit) {
    paths_meet(paths, &next_turn);
    paths_arrive(paths, &exit, 0);
  }
  if (exit.tests & known) exit.tests &= ~FROM_INPUT;
  search->tests.count = tests;
  search->jumps = jumps + search->returns - returns;
  if (search->returns > returns || is_await) open_test(search, inside);
  paths_meet(paths, &exit);
  if (!stmt->limit) paths_allow(paths, &next_turn, exit.tests);
  search->targets = outer;
  tracker_leave_loop(search->tracker);
}

static void walk_jump(UnsetSearch *search, const IrStmt *stmt) {
  const JumpTargets *targets = &search->targets;
  bool returns = stmt->kind == IR_RETURN;
  search->jumps++;
  search->returns += returns;
  Meeting *target = returns ? targets->end : stmt->kind == IR_BREAK ? targets->exit : targets->next_turn;
  paths_arrive(&search->paths, target,
               tests_since(search, returns ? targets->function_tests : targets->loop_tests, 0));
}

static void declare_locals(UnsetSearch *search, const IrFunction *function) {
  Tracker *tracker = search->tracker;
  tracker_spend(tracker, tracker->locals[function->id].count);
  VEC_EACH (each, tracker->locals[function->id]) {
    const LocalVariable *variable = *each;
    if (!variable->starts_unset || unit_in_library(tracker->unit, variable->at)) continue;
    WatchedLocal local = {.variable = variable,
                          .call = tracker->here.call,
                          .awaits = tracker->now.awaits,
                          .first_round = search->paths.rounds.count};
    Holder *holder =
        variable->temp ? &search->temps[variable->temp->id] : holder_of(search, variable->object);
    *holder = (Holder){.local = arena_copy(tracker->arena, &local, sizeof local)};
  }
}

// Returns what its result depends on.
static Influences walk_function(UnsetSearch *search, const IrFunction *function) {
  UnsetSearch caller = *search;
  Meeting end = paths_fork(&search->paths);
  search->targets = (JumpTargets){.end = &end, .function_tests = search->tests.count};
  search->result = 0;
  declare_locals(search, function);
  walk_block(search, &function->body);
  paths_arrive(&search->paths, &end, 0);
  paths_meet(&search->paths, &end);
  Influences result = search->result | end.tests;
  search->targets = caller.targets;
  search->tests.count = caller.tests.count;
  search->jumps = caller.jumps;
  search->returns = caller.returns;
  search->result = caller.result;
  return result;
}

static void walk_call(UnsetSearch *search, const IrStmt *call) {
  for (size_t k = 0; k < call->args.count; k++)
    write_temp(search, call->function->params.items[k], read_expr(search, call->args.items[k]));
  tracker_enter_call(search->tracker, call);
  Influences result = walk_function(search, call->function);
  tracker_leave_call(search->tracker);
  if (call->temp) write_temp(search, call->temp, result);
}

// A background transfer never ends, so what it sets is only maybe set.
static void walk_threads(UnsetSearch *search, IrStmt *stmt) {
  Meeting after = paths_fork(&search->paths);
  size_t tests = search->tests.count;
  open_round(search, stmt->at, stmt->kind == IR_SPAWN);
  for (size_t k = 0; ir_nested_block(stmt, k); k++) {
    walk_block(search, ir_nested_block(stmt, k));
    search->tests.count = tests;
    search->paths.is_dead = false;
    paths_arrive(&search->paths, &after, 0);
    paths_back(&search->paths, &after);
  }
  close_round(search);
  paths_join(&search->paths, &after);
}

// The sender chooses the handlers, and is trusted to call first the ones that set.
static void walk_handlers(UnsetSearch *search, const IrStmt *stmt) {
  bool forever = stmt->dispatch->forever;
  Meeting after = paths_fork(&search->paths);
  if (forever) {
    open_round(search, stmt->at, true);
    paths_arrive(&search->paths, &after, 0);
  }
  VEC_EACH (handler, stmt->dispatch->handlers) {
    paths_back(&search->paths, &after);
    walk_function(search, handler->function);
    paths_arrive(&search->paths, &after, 0);
  }
  if (forever) close_round(search);
  VEC_EACH (arrivals, after.changed) (*arrivals)->tests &= ~FROM_INPUT;
  paths_meet(&search->paths, &after);
  for (size_t i = after.fork; forever && i < search->paths.trail.count; i++) {
    const StateChange *change = &search->paths.trail.items[i];
    change->local->state.only_by_handlers =
        change->before.setness == LOCAL_UNSET || change->before.only_by_handlers;
  }
}

static void read_in_aside(void *context, const IrExpr *expr) {
  Operands *operands = context;
  if (expr->kind == EXPR_LOAD)
    operands->influences |= read_holder(operands->search, holder_of(operands->search, expr->place.object));
}

static void scan_aside(void *context, IrStmt *stmt) {
  Operands *operands = context;
  operands->asserts |= stmt->kind == IR_ASSERT;
  if (tracker_spend(operands->search->tracker, 1)) ir_visit_exprs(stmt, read_in_aside, operands);
}

// Its own tests are not followed, so it is taken to be behind every one.
static void walk_aside(UnsetSearch *search, IrStmt *stmt) {
  Operands operands = {.search = search};
  Meeting after = paths_fork(&search->paths);
  open_test(search, ~FROM_INPUT);
  ir_visit_slots(stmt, read_operand, &operands);
  ir_visit_block(&stmt->function->body, scan_aside, &operands);
  search->tests.count--;
  paths_back(&search->paths, &after);
  if (operands.asserts) open_test(search, operands.influences);
}

static void walk_statement(UnsetSearch *search, IrStmt *stmt) {
  Operands operands = {.search = search};
  if (stmt->kind != IR_CALL && stmt->kind != IR_ASIDE) ir_visit_slots(stmt, read_operand, &operands);
  Influences value = operands.influences;
  const IrObject *object = stmt->place.object;
  switch (stmt->kind) {
  case IR_SET: write_temp(search, stmt->temp, value); break;
  case IR_STORE:
  case IR_SNAP:
    write_holder(search, holder_of(search, object), value, object && !object->dimensions.count);
    break;
  case IR_RESUME: read_holder(search, holder_of(search, object)); break;
  case IR_WRITE:
    write_holder(search, holder_of(search, stmt->channel->walk.start.object), value, false);
    break;
  case IR_ASSERT:
    open_test(search, value);
    if (stmt->args.items[0]->kind == EXPR_CONST && !stmt->args.items[0]->bits && !stmt->value)
      search->paths.is_dead = true;
    break;
  case IR_CALL: walk_call(search, stmt); break;
  case IR_ASIDE: walk_aside(search, stmt); break;
  case IR_IF: walk_branch(search, stmt, value); break;
  case IR_FOR:
  case IR_LOOP: walk_loop(search, stmt, value); return;
  case IR_RETURN: search->result |= value; // fall through
  case IR_BREAK:
  case IR_CONTINUE: walk_jump(search, stmt); break;
  case IR_PARALLEL:
  case IR_SPAWN: walk_threads(search, stmt); break;
  case IR_DISPATCH: walk_handlers(search, stmt); break;
  default: break;
  }
  tracker_assign(search->tracker, stmt);
}

static void walk_block(UnsetSearch *search, const IrBlock *block) {
  IR_EACH (stmt, *block) {
    if (search->paths.is_dead || !tracker_reach(search->tracker, stmt)) return;
    walk_statement(search, stmt);
  }
}

// A number that has a first value, or that the kernel assigns, is more likely its own than the host's.
static bool is_input(const Tracker *tracker, const IrObject *object) {
  if (ir_root(object)->address >= MEMORY_WORDS) return true;
  if (object->storage != STORAGE_EXPORTED) return false;
  return object->words > 2 || (!object->initial.count && !tracker->is_stored[ir_root(object)->id]);
}

void warn_of_unset_locals(Unit *unit, const IrProgram *program, const SourceNotes *notes) {
  bool has_any = false;
  VEC_EACH (local, notes->locals) has_any |= local->starts_unset;
  if (!has_any) return;
  Arena arena = {0};
  Tracker tracker = tracker_start(unit, &arena, program, notes);
  Holder *holders = ARENA_ARRAY(&arena, Holder, program->temps.count + program->objects.count);
  UnsetSearch search = {.tracker = &tracker,
                        .paths.tracker = &tracker,
                        .temps = holders,
                        .objects = holders + program->temps.count};
  // Only a message sets a temp that no statement does.
  for (size_t id = 0; id < program->temps.count; id++)
    holders[id].influences = tracker.assignments[id] ? 0 : FROM_INPUT;
  VEC_EACH (object, program->objects)
    if (is_input(&tracker, *object)) holder_of(&search, *object)->influences = FROM_INPUT;
  walk_function(&search, program->main);
  if (program->teardown) {
    search.paths.is_dead = false;
    walk_function(&search, program->teardown);
  }
  VEC_EACH (suspect, search.lasting) report(&search, suspect);
  arena_free(&arena);
}
