// A call of a handler may take several wavelets. This pass keeps that from showing, at both ends.
//
// At the sender, a thread that waits between two wavelets lets other threads run, and one of those may send
// on the same color. Where that can happen, each call on the color is first put together in a buffer, and
// then sent as a *burst*: one instruction, which the machine lets no other send interrupt.
//
// At the receiver, the first wavelet starts the handler, which then reads the rest. Those are usually there
// already, so it holds the core for them. But the rest may be held up by another PE, which in turn waits for
// one of this PE's other tasks. So where there are such tasks, a microthread reads the rest into a buffer.
#include "ir/cues.h"
#include "threads/threads.h"

// What a thread does, its callees and the arms of its `parallel`s included. The masks have a bit for each
// color.
typedef struct Traffic {
  uint32_t sends;
  bool gives_way;
} Traffic;

typedef struct MessageSurvey {
  IrProgram *program;
  Traffic *of_functions; // by ID
  uint32_t seen;         // sent on by some thread that never ends, or by `main`
  uint32_t shared;       // by two threads that can run side by side
  uint32_t threaded;     // by a statement that gives way
  unsigned dispatched,
      armed; // a bit for each input queue that has a dispatch, and for each with a `forever` one
} MessageSurvey;

static void add_beside(MessageSurvey *survey, uint32_t *all, uint32_t sends) {
  survey->shared |= *all & sends;
  *all |= sends;
}

static void add_traffic(Traffic *to, Traffic more) {
  to->sends |= more.sends;
  to->gives_way |= more.gives_way;
}

static void note_send(void *context, const IrChannel *channel, bool writes) {
  if (writes && channel->kind == CHANNEL_SOCKET) *(uint32_t *)context |= 1U << channel->color;
}

static Traffic survey_block(MessageSurvey *survey, const IrBlock *block);

// Handlers of one dispatch never run side by side.
static Traffic survey_dispatch(MessageSurvey *survey, const IrStmt *stmt) {
  Traffic traffic = {0};
  VEC_EACH (handler, stmt->dispatch->handlers)
    add_traffic(&traffic, survey->of_functions[handler->function->id]);
  survey->dispatched |= 1U << stmt->channel->input_queue;
  if (!stmt->dispatch->forever) return traffic;
  survey->armed |= 1U << stmt->channel->input_queue;
  add_beside(survey, &survey->seen, traffic.sends);
  return (Traffic){0};
}

static Traffic survey_statement(MessageSurvey *survey, IrStmt *stmt) {
  if (stmt->kind == IR_DISPATCH) return survey_dispatch(survey, stmt);
  if (stmt->kind == IR_SPAWN) {
    add_beside(survey, &survey->seen, survey_block(survey, &stmt->body).sends);
    return (Traffic){0};
  }
  Traffic traffic = {.gives_way = stmt->threaded && (stmt->kind == IR_SLEEP || ir_stmt_waits(stmt))};
  ir_visit_channels(stmt, note_send, &traffic.sends);
  if (stmt->threaded) survey->threaded |= traffic.sends;
  if (stmt->kind == IR_CALL) add_traffic(&traffic, survey->of_functions[stmt->function->id]);
  for (size_t k = 0; ir_nested_block(stmt, k); k++) {
    Traffic nested = survey_block(survey, ir_nested_block(stmt, k));
    if (stmt->kind == IR_PARALLEL) add_beside(survey, &traffic.sends, nested.sends);
    add_traffic(&traffic, nested);
  }
  return traffic;
}

static Traffic survey_block(MessageSurvey *survey, const IrBlock *block) {
  Traffic traffic = {0};
  IR_EACH (stmt, *block) add_traffic(&traffic, survey_statement(survey, stmt));
  return traffic;
}

// ---- Buffers

static IrPlace wavelet_of(IrProgram *program, IrObject *buffer, size_t index) {
  return (IrPlace){buffer, ir_const(program, TYPE_I16, 2 * (int64_t)index)};
}

static IrStmt *add_bulk(IrProgram *program, IrBlock *out, IrChannel *socket, IrObject *buffer, Location at) {
  IrWalk walk = {wavelet_of(program, buffer, 0), 1, {{ir_const(program, TYPE_I16, buffer->words / 2), 2}}};
  IrStmt *bulk = ir_add(program, out, IR_BULK, at);
  bulk->channel = socket;
  bulk->walk = arena_copy(program->arena, &walk, sizeof walk);
  buffer->at = at;
  return bulk;
}

// A 16-bit argument leaves the high half of its wavelet 0.
static void send_as_burst(IrProgram *program, IrBlock *out, IrStmt *const *writes) {
  const IrStmt *first = writes[0];
  IrObject *buffer = ir_new_object(program, STORAGE_HIDDEN, "call", TYPE_U32, first->parts);
  size_t start = out->count;
  bool is_named = first->packing == PACK_CONTROL;
  if (is_named) {
    VEC_PUSH(program->arena, buffer->initial, (uint16_t)first->value->bits);
    VEC_PUSH(program->arena, buffer->initial, (uint16_t)(first->value->bits >> 16));
  }
  for (size_t k = is_named; k < first->parts; k++)
    ir_add_store(program, out, wavelet_of(program, buffer, k), writes[k]->value, writes[k]->at);
  IrStmt *burst = add_bulk(program, out, first->channel, buffer, first->at);
  burst->packing = is_named ? PACK_CALL : PACK_BURST;
  burst->threaded = first->threaded;
  burst->forever = first->forever;
  for (size_t k = first->parts; k-- > 0;) ir_hand_cues(program, writes[k]->cues, out, start);
}

static void make_bursts(MessageSurvey *survey, IrBlock *block) {
  IrBlock out = {0};
  for (size_t i = 0; i < block->count; i++) {
    IrStmt *stmt = block->items[i];
    for (size_t k = 0; ir_nested_block(stmt, k); k++) make_bursts(survey, ir_nested_block(stmt, k));
    if (stmt->parts > 1 && (survey->shared & survey->threaded) >> stmt->channel->color & 1) {
      send_as_burst(survey->program, &out, block->items + i);
      i += stmt->parts - 1;
    } else {
      VEC_PUSH(survey->program->arena, out, stmt);
    }
  }
  *block = out;
}

typedef struct Arguments {
  IrProgram *program;
  IrObject *buffer; // it grows by a wavelet for each read
} Arguments;

static IrExpr *read_from_buffer(void *context, IrExpr *expr) {
  Arguments *arguments = context;
  if (expr->kind != EXPR_READ) return expr;
  if (!arguments->buffer)
    arguments->buffer = ir_new_object(arguments->program, STORAGE_HIDDEN, "arguments", TYPE_U32, 0);
  IrObject *buffer = arguments->buffer;
  buffer->words += 2;
  return ir_load(arguments->program, expr->type,
                 wavelet_of(arguments->program, buffer, buffer->words / 2 - 1));
}

static void gather_arguments(IrProgram *program, IrChannel *socket, const IrHandler *handler) {
  IrBlock *body = &handler->function->body, out = {0};
  Arguments arguments = {program, NULL};
  for (size_t i = 0; i < handler->prologue; i++)
    ir_rewrite_stmt(program, body->items[i], read_from_buffer, &arguments);
  if (!arguments.buffer) return;
  add_bulk(program, &out, socket, arguments.buffer, handler->at)->threaded = THREADED;
  ir_append_block(program, &out, body);
  *body = out;
}

static bool has_rivals(const MessageSurvey *survey, const IrStmt *dispatch) {
  const IrProgram *program = survey->program;
  unsigned others = ~(1U << dispatch->channel->input_queue);
  if (program->teardown) return true;
  if (!dispatch->dispatch->forever) return dispatch->threaded || survey->armed & others;
  return survey->dispatched & others || survey->of_functions[program->main->id].gives_way;
}

static void settle_dispatch(void *context, IrStmt *stmt) {
  const MessageSurvey *survey = context;
  if (stmt->kind != IR_DISPATCH || !has_rivals(survey, stmt)) return;
  VEC_EACH (handler, stmt->dispatch->handlers) gather_arguments(survey->program, stmt->channel, handler);
}

void settle_messages(IrProgram *program) {
  MessageSurvey survey = {program,
                          .of_functions = ARENA_ARRAY(program->arena, Traffic, program->functions.count)};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (each, functions) {
    Traffic traffic = survey.of_functions[(*each)->id] = survey_block(&survey, &(*each)->body);
    if (*each == program->main || *each == program->teardown)
      add_beside(&survey, &survey.seen, traffic.sends);
  }
  VEC_EACH (function, functions) {
    if (!program->frugal) ir_visit_block(&(*function)->body, settle_dispatch, &survey);
    make_bursts(&survey, &(*function)->body);
  }
}
