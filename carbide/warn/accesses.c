// Walks a kernel and logs its accesses. Only a variable that the source declares is logged, and only while
// another thread may be running.
#include "warn/accesses.h"

#include "handlers/interface.h"

typedef struct Logger {
  Tracker *tracker;
  AccessLog log;
  // The resource of each temp, root object and channel, or 0 for none.
  size_t *of_temp, *of_object, *of_channel;
  IteratorState *iterators; // by channel
  bool *always_matters;     // by function, with those that it calls
  AccessGuard *guard;
  const TrackedLoop *outside_function;
  size_t continues, returns; // those that the walk has met in the open loop and function
  size_t halts;              // the loops that never end, in the open thread
  int open_threads;
  size_t task, tasks;
  bool is_standing;
  const IrChannel *dispatched;
  size_t payloads;     // its receives on that socket so far
  uint32_t parts_left; // of the call that is being sent
} Logger;

// The first resources are the two queues of each color.
enum { FIRST_QUEUE = 1, FIRST_VARIABLE = FIRST_QUEUE + 2 * COLOR_COUNT };

static bool has_rivals(const Logger *logger) {
  return logger->open_threads || logger->log.parked.count || logger->is_standing;
}

static void add_access(Logger *logger, Access access) {
  const Tracker *tracker = logger->tracker;
  if (!access.resource || !has_rivals(logger)) return;
  access.place = tracker->here;
  access.moment = tracker->now;
  access.loop = tracker->loop;
  access.guard = logger->guard;
  access.task = logger->task;
  access.is_standing = logger->is_standing;
  VEC_PUSH(tracker->arena, logger->log.accesses, access);
}

static void access_temp(Logger *logger, AccessKind kind, const IrTemp *temp) {
  add_access(logger, (Access){.kind = kind, .name = temp->name, .resource = logger->of_temp[temp->id]});
}

static void access_object(Logger *logger, Access access) {
  if (!access.object) return;
  access.name = access.object->name;
  access.resource = logger->of_object[ir_root(access.object)->id];
  add_access(logger, access);
}

static void access_memory(Logger *logger, AccessKind kind, IrPlace place, ScalarType type) {
  if (!has_rivals(logger)) return;
  ValueForm offset = form_of(logger->tracker, place.offset);
  if (kind == ACCESS_DISCARD && !form_is_constant(&offset)) kind = ACCESS_WRITE;
  access_object(logger, (Access){.kind = kind,
                                 .object = place.object ? place.object : offset.base,
                                 .width = type_words(type),
                                 .offset = arena_copy(logger->tracker->arena, &offset, sizeof offset)});
}

static void access_socket(Logger *logger, AccessKind kind, const IrChannel *socket) {
  bool sends = kind == ACCESS_SEND || kind == ACCESS_CALL;
  bool is_payload = !sends && logger->dispatched && logger->dispatched->color == socket->color;
  logger->payloads += is_payload;
  add_access(logger, (Access){.kind = kind,
                              .name = socket->name,
                              .resource = FIRST_QUEUE + 2 * (size_t)socket->color + sends,
                              .is_payload = is_payload,
                              .socket = socket});
}

static size_t loop_depth(const Logger *logger) {
  return logger->tracker->loop ? logger->tracker->loop->depth : 0;
}

static void rewind_iterator(Logger *logger, const IrChannel *iterator, const IrWalk *walk) {
  IteratorState *state = &logger->iterators[iterator->id];
  state->has_moved = false;
  state->loop_depth = loop_depth(logger);
  if (!walk) return;
  state->start = form_of(logger->tracker, walk->start.offset);
  if (walk->start.object) state->start.base = walk->start.object;
  state->loop_count = walk->loop_count;
  for (int k = 0; k < walk->loop_count; k++) {
    ValueForm count = form_of(logger->tracker, walk->loops[k].count);
    if (!form_is_constant(&count) || count.constant < 1) state->loop_count = 0;
    state->counts[k] = count.constant;
    state->strides[k] = walk->loops[k].stride;
  }
}

static void access_iterator(Logger *logger, AccessKind kind, const IrChannel *iterator, ScalarType type) {
  IteratorState *state = &logger->iterators[iterator->id];
  if (has_rivals(logger)) {
    const IteratorState *now = arena_copy(logger->tracker->arena, state, sizeof *state);
    add_access(logger, (Access){.kind = ACCESS_ADVANCE,
                                .name = iterator->name,
                                .resource = logger->of_channel[iterator->id]});
    access_object(logger, (Access){.kind = kind,
                                   .object = now->start.base,
                                   .width = type_words(type),
                                   .offset = &now->start,
                                   .iterator = now});
  }
  state->has_moved = true;
}

// ---- Expressions

static void open_guard(Logger *logger, uint64_t condition, size_t received) {
  const AccessGuard *outer = logger->guard;
  AccessGuard guard = {.outer = logger->guard,
                       .condition = hash_bytes(outer ? outer->condition : 0, &condition, sizeof condition),
                       .begin = ++logger->tracker->now.clock,
                       .end = SIZE_MAX,
                       .loop_depth = loop_depth(logger),
                       .received = received};
  logger->guard = arena_copy(logger->tracker->arena, &guard, sizeof guard);
}

static void guard_by(Logger *logger, const ValueForm *condition, bool holds) {
  open_guard(logger, form_hash(condition) + holds, condition->received);
}

static void close_guards(Logger *logger, const AccessGuard *outer) {
  for (; logger->guard != outer; logger->guard = logger->guard->outer)
    logger->guard->end = ++logger->tracker->now.clock;
}

static void log_expr(Logger *logger, const IrExpr *expr);

// A select evaluates both arms of a `?:`, but only one of them matters.
static void log_select(Logger *logger, const IrExpr *select) {
  const AccessGuard *outer = logger->guard;
  ValueForm condition = form_of(logger->tracker, select->args[2]);
  log_expr(logger, select->args[2]);
  for (int k = 0; k < 2; k++) {
    if (form_is_constant(&condition) && (condition.constant == 0) != k) continue;
    guard_by(logger, &condition, !k);
    log_expr(logger, select->args[k]);
    close_guards(logger, outer);
  }
}

static void log_expr(Logger *logger, const IrExpr *expr) {
  if (!tracker_spend(logger->tracker, 1)) return;
  if (expr->kind == EXPR_OP && expr->op == IR_SELECT) {
    log_select(logger, expr);
    return;
  }
  for (int k = 0; k < expr->arg_count; k++) log_expr(logger, expr->args[k]);
  if (expr->kind == EXPR_TEMP) access_temp(logger, ACCESS_READ, expr->temp);
  if (expr->kind == EXPR_LOAD) {
    log_expr(logger, expr->place.offset);
    access_memory(logger, ACCESS_READ, expr->place, expr->type);
    logger->tracker->now.handovers += expr->place.object && expr->place.object->is_fifo_block;
  }
  if (expr->kind != EXPR_READ) return;
  const IrChannel *channel = expr->channel;
  if (channel->kind == CHANNEL_SOCKET) access_socket(logger, ACCESS_RECEIVE, channel);
  if (channel->kind == CHANNEL_ITERATOR) access_iterator(logger, ACCESS_READ, channel, expr->type);
  if (channel->kind == CHANNEL_FIFO) logger->tracker->now.handovers++;
}

static void log_operand(void *logger, IrExpr **slot) {
  log_expr(logger, *slot);
}

static void log_channel_write(Logger *logger, const IrStmt *stmt) {
  const IrChannel *channel = stmt->channel;
  if (stmt->parts) logger->parts_left = stmt->parts;
  bool is_plain = !logger->parts_left;
  logger->parts_left -= !is_plain;
  if (channel->kind == CHANNEL_SOCKET) access_socket(logger, is_plain ? ACCESS_SEND : ACCESS_CALL, channel);
  if (channel->kind == CHANNEL_ITERATOR) access_iterator(logger, ACCESS_WRITE, channel, stmt->value->type);
  if (channel->kind == CHANNEL_FIFO) logger->tracker->now.handovers++;
}

// ---- Control

static void log_block(Logger *logger, const IrBlock *block);

static size_t departures(const Logger *logger) {
  return logger->continues + logger->returns + logger->halts;
}

// If a branch may jump or never end, what follows is behind a test too.
static void log_branch(Logger *logger, const IrStmt *stmt) {
  ValueForm condition = form_of(logger->tracker, stmt->value);
  if (form_is_constant(&condition)) {
    log_block(logger, condition.constant ? &stmt->body : &stmt->otherwise);
    return;
  }
  const AccessGuard *outer = logger->guard;
  PassingRange ranges[] = {passing_range(logger->tracker, stmt->value, false),
                           passing_range(logger->tracker, stmt->value, true)};
  bool departs[2];
  for (int holds = 1; holds >= 0; holds--) {
    size_t before = departures(logger);
    guard_by(logger, &condition, holds);
    logger->guard->range = ranges[holds];
    log_block(logger, holds ? &stmt->body : &stmt->otherwise);
    close_guards(logger, outer);
    departs[holds] = departures(logger) > before;
  }
  if (departs[0] || departs[1]) guard_by(logger, &condition, departs[0]);
}

// One that is like no other.
static void open_vague_guard(Logger *logger) {
  open_guard(logger, logger->tracker->now.clock, 0);
}

static void log_loop(Logger *logger, const IrStmt *stmt) {
  const AccessGuard *outer = logger->guard;
  size_t continues = logger->continues, before = departures(logger);
  const TrackedLoop *loop = tracker_enter_loop(logger->tracker, stmt);
  if (!loop) return;
  if (loop->is_ragged) open_vague_guard(logger);
  log_block(logger, &stmt->body);
  tracker_leave_loop(logger->tracker);
  close_guards(logger, outer);
  logger->continues = continues;
  if (departures(logger) > before) open_vague_guard(logger);
  logger->halts += !stmt->limit && !loop->is_left;
}

// A loop that may be left early is sure only of its first turn.
static void log_jump(Logger *logger, const IrStmt *stmt) {
  logger->continues += stmt->kind == IR_CONTINUE;
  logger->returns += stmt->kind == IR_RETURN;
  if (stmt->kind == IR_CONTINUE) return;
  TrackedLoop *loop = logger->tracker->loop;
  for (const TrackedLoop *outside = stmt->kind == IR_BREAK ? loop->outer : logger->outside_function;
       loop != outside; loop = loop->outer) {
    loop->turns = 1;
    loop->is_left = true;
  }
}

static void log_function(Logger *logger, const IrFunction *function) {
  Tracker *tracker = logger->tracker;
  VEC_EACH (param, function->params) logger->of_temp[(*param)->id] = logger->log.resources++;
  VEC_EACH (each, tracker->locals[function->id]) {
    const LocalVariable *local = *each;
    *(local->temp ? &logger->of_temp[local->temp->id] : &logger->of_object[ir_root(local->object)->id]) =
        logger->log.resources++;
  }
  tracker_spend(tracker, tracker->locals[function->id].count);
  Logger caller = *logger;
  logger->outside_function = tracker->loop;
  log_block(logger, &function->body);
  close_guards(logger, caller.guard);
  logger->outside_function = caller.outside_function;
  logger->continues = caller.continues;
  logger->returns = caller.returns;
}

static void log_call(Logger *logger, const IrStmt *call) {
  if (!has_rivals(logger) && !logger->always_matters[call->function->id]) {
    tracker_forget_memory(logger->tracker);
    return;
  }
  size_t halts = logger->halts;
  tracker_enter_call(logger->tracker, call);
  log_function(logger, call->function);
  tracker_leave_call(logger->tracker);
  if (logger->halts > halts) open_vague_guard(logger);
}

// ---- Threads

static AccessThread begin_thread(Logger *logger) {
  logger->open_threads++;
  return (AccessThread){
      .first = logger->log.accesses.count, .begin = logger->tracker->now, .loop_depth = loop_depth(logger)};
}

static AccessThread end_thread(Logger *logger, AccessThread thread) {
  logger->open_threads--;
  thread.end = logger->log.accesses.count;
  thread.finish = logger->tracker->now;
  return thread;
}

static AccessThread log_thread(Logger *logger, const IrBlock *body) {
  AccessThread thread = begin_thread(logger);
  const AccessGuard *outer = logger->guard;
  size_t halts = logger->halts;
  log_block(logger, body);
  close_guards(logger, outer);
  logger->halts = halts;
  return end_thread(logger, thread);
}

static void log_parallel(Logger *logger, const IrStmt *stmt) {
  AccessThreads arms = {0};
  VEC_EACH (arm, stmt->arms) VEC_PUSH(logger->tracker->arena, arms, log_thread(logger, arm));
  VEC_PUSH(logger->tracker->arena, logger->log.parallels, arms);
}

// Returns whether it receives on the socket.
static bool log_handler(Logger *logger, const IrFunction *function, const IrChannel *socket,
                        bool is_standing) {
  Logger outside = *logger;
  logger->task = ++logger->tasks;
  logger->is_standing |= is_standing;
  logger->dispatched = socket;
  log_function(logger, function);
  logger->halts = outside.halts;
  logger->task = outside.task;
  logger->is_standing = outside.is_standing;
  logger->dispatched = outside.dispatched;
  return logger->payloads > outside.payloads;
}

// Handlers that are only started by control wavelets leave the data to a plain receive.
static void log_dispatch(Logger *logger, const IrStmt *stmt) {
  bool forever = stmt->dispatch->forever, takes_data = false;
  VEC_EACH (handler, stmt->dispatch->handlers)
    takes_data |=
        log_handler(logger, handler->function, stmt->channel, forever) || is_data_handler(handler->name);
  tracker_reach(logger->tracker, stmt);
  if (!forever) {
    access_socket(logger, ACCESS_RECEIVE, stmt->channel);
  } else if (takes_data) {
    AccessThread armed = begin_thread(logger);
    access_socket(logger, ACCESS_ARM, stmt->channel);
    logger->log.accesses.items[armed.first].dispatch = stmt->dispatch;
    VEC_PUSH(logger->tracker->arena, logger->log.parked, end_thread(logger, armed));
  }
}

static AccessKind kind_of_write(const Tracker *tracker, const IrStmt *stmt) {
  return tracker->loop && stmt->value->kind == EXPR_READ ? ACCESS_DISCARD : ACCESS_WRITE;
}

static void log_statement(Logger *logger, IrStmt *stmt) {
  Tracker *tracker = logger->tracker;
  ir_visit_slots(stmt, log_operand, logger);

  switch (stmt->kind) {
  case IR_STORE: access_memory(logger, kind_of_write(tracker, stmt), stmt->place, stmt->value->type); break;
  case IR_SET: access_temp(logger, kind_of_write(tracker, stmt), stmt->temp); break;
  case IR_WRITE: log_channel_write(logger, stmt); break;
  case IR_REWIND:
    // Its declaration makes it anew.
    if (stmt->at.source == stmt->channel->at.source && stmt->at.offset == stmt->channel->at.offset)
      logger->of_channel[stmt->channel->id] = logger->log.resources++;
    rewind_iterator(logger, stmt->channel, stmt->walk);
    break;
  case IR_CALL: log_call(logger, stmt); break;
  case IR_IF: log_branch(logger, stmt); break;
  case IR_FOR:
  case IR_LOOP:
    // The condition of an `await` is there to see what other threads write.
    if (ir_await_sleep(stmt))
      tracker->now.awaits++;
    else
      log_loop(logger, stmt);
    return;
  case IR_PARALLEL: log_parallel(logger, stmt); break;
  case IR_SPAWN: VEC_PUSH(tracker->arena, logger->log.parked, log_thread(logger, &stmt->body)); break;
  case IR_DISPATCH: log_dispatch(logger, stmt); break;
  default: break;
  }
  tracker_assign(tracker, stmt);
}

static void log_block(Logger *logger, const IrBlock *block) {
  size_t reassigned = logger->tracker->reassigned.count;
  IR_EACH (stmt, *block) {
    if (!tracker_reach(logger->tracker, stmt)) break;
    log_statement(logger, stmt);
    if (stmt->kind != IR_BREAK && stmt->kind != IR_CONTINUE && stmt->kind != IR_RETURN) continue;
    log_jump(logger, stmt);
    break;
  }
  tracker_forget_firsts(logger->tracker, reassigned);
}

typedef struct MatterSearch {
  const bool *always_matters;
  bool found;
} MatterSearch;

static void find_iterator(void *context, const IrExpr *expr) {
  ((MatterSearch *)context)->found |= expr->kind == EXPR_READ && expr->channel->kind == CHANNEL_ITERATOR;
}

// A function matters, even while no thread runs, if it starts one or moves an iterator that one may use.
static void find_what_matters(void *context, IrStmt *stmt) {
  MatterSearch *search = context;
  search->found |= stmt->kind == IR_PARALLEL || stmt->kind == IR_SPAWN || stmt->kind == IR_DISPATCH ||
                   (stmt->channel && stmt->channel->kind == CHANNEL_ITERATOR) ||
                   (stmt->kind == IR_CALL && search->always_matters[stmt->function->id]);
  ir_visit_exprs(stmt, find_iterator, search);
}

AccessLog log_accesses(Tracker *tracker, const IrProgram *program) {
  Arena *arena = tracker->arena;
  Logger logger = {.tracker = tracker,
                   .log.resources = FIRST_VARIABLE,
                   .of_temp = ARENA_ARRAY(arena, size_t, program->temps.count),
                   .of_object = ARENA_ARRAY(arena, size_t, program->objects.count),
                   .of_channel = ARENA_ARRAY(arena, size_t, program->channels.count),
                   .iterators = ARENA_ARRAY(arena, IteratorState, program->channels.count),
                   .always_matters = ARENA_ARRAY(arena, bool, program->functions.count)};
  VEC_EACH (function, tracker->functions) {
    MatterSearch search = {.always_matters = logger.always_matters};
    ir_visit_block(&(*function)->body, find_what_matters, &search);
    logger.always_matters[(*function)->id] = search.found;
  }
  VEC_EACH (each, program->objects) {
    const IrObject *root = ir_root(*each);
    if (((*each)->storage == STORAGE_EXPORTED || root->address != NO_INDEX) && root->address < MEMORY_WORDS)
      logger.of_object[root->id] = logger.log.resources++;
  }
  VEC_EACH (channel, program->channels) {
    if ((*channel)->kind != CHANNEL_ITERATOR) continue;
    logger.of_channel[(*channel)->id] = logger.log.resources++;
    rewind_iterator(&logger, *channel, &(*channel)->walk);
  }
  if (program->teardown) log_handler(&logger, program->teardown, NULL, true);
  log_function(&logger, program->main);
  return logger.log;
}
