// The receiver's side of a dispatch. A *handler* is a body that the hardware starts as a task when a
// message arrives. A data wavelet starts the one called `wavelet`, and a control wavelet that carries a
// task ID starts a *named* one. Further arguments follow as data wavelets.
//
// The work has two steps. Each handler's body is lowered where it stands, with a temp for each argument.
// How those arrive is settled only at the end, by `finish_handlers`, because all the handlers of one name
// on one socket must agree, with each other and with what Paint has agreed among kernels (`rpco=`). That
// step gives out the task IDs, and puts the reads of the arguments before each body.
//
// One form saves a wavelet. If `wavelet(hp x, xp i)` uses `i` only as in `A[i]`, the sender multiplies it
// by the stride of `A`, and both arguments travel in one wavelet. Such an index is *scaled*.
#include "lower/channels/dispatch.h"

#include "lower/attributes.h"
#include "lower/bindings.h"
#include "lower/channels/channels.h"
#include "lower/channels/sockets.h"
#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/report.h"
#include "lower/scopes.h"
#include "lower/statements/statements.h"
#include "lower/values/bounds.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

#include <stdlib.h>

// How a handler's arguments arrive is settled last, when every dispatch on its socket has been seen.
struct Receiver {
  Channel *socket;
  const AstNode *node;
  IrDispatch *dispatch;
  size_t position;
  Context context;
  Signature signature;
  Receiver *first; // of those with this name on this socket; its signature is settled for them all
  VEC(IrTemp *) arguments;
  ScaledIndex indexes[2];
};

Context enter_task(Lower *lower, const char *name, Location at) {
  Context outside = lower->context;
  IrFunction *function = ir_new_function(lower->program, name, at);
  LowerFrame *frame = frame_new(lower, NULL, function);
  frame->outer = outside.frame;
  frame->outer_block = outside.block;
  lower->context = (Context){.frame = frame,
                             .block = &function->body,
                             .at = at,
                             .inherited = {.site = outside.inherited.site,
                                           .attributes = outside.inherited.attributes,
                                           .thread = ++lower->threads}};
  return outside;
}

void leave_task(Lower *lower, Context outside) {
  const LowerFrame *frame = lower->context.frame;
  lower->context = outside;
  outside.frame->sums |= frame->sums;
  outside.frame->waits = true;
  VEC_EACH (overrun, frame->overruns) {
    if (!outside.conditional) add_overrun(lower, *overrun);
  }
}

static bool may_travel_scaled(const Receiver *receiver, size_t k) {
  const Signature *own = &receiver->signature;
  const AstNode *parameter = receiver->node->items.items[k]->items.items[0];
  return is_data_handler(own->name) && own->types.count == 2 && own->types.items[k] == TYPE_I16 &&
         type_words(own->types.items[1 - k]) == 1 && !parameter->is_assigned && !parameter->is_addressed &&
         !parameter->is_captured;
}

static void bind_arguments(Lower *lower, Receiver *receiver) {
  VEC_EACH (group, receiver->node->items) {
    AstNode *parameter = (*group)->items.items[0];
    const Type *type =
        parameter->role <= DECL_CONST ? declared_type(lower, parameter, true) : type_descriptor();
    if (type && !is_scalar(type))
      lower_error(lower, CODE_CANNOT_BE_PASSED, parameter->at,
                  "a handler's argument must be a number; send an array's elements one by one");
    IrTemp *temp = ir_new_temp(lower->program, is_scalar(type) ? type->scalar : TYPE_I32, parameter->name);
    VEC_PUSH(lower->arena, receiver->signature.types, temp->type);
    VEC_PUSH(lower->arena, receiver->arguments, temp);
    if (is_scalar(type))
      bind_scalar(lower, parameter, type, temp);
    else
      bind_value(lower, parameter, ERROR_VALUE);
  }
  for (size_t k = 0; k < receiver->arguments.count; k++) {
    if (!may_travel_scaled(receiver, k)) continue;
    receiver->indexes[k].scaled = ir_new_temp(lower->program, TYPE_I16, receiver->arguments.items[k]->name);
    binding_if_made(lower, receiver->node->items.items[k]->items.items[0])->index = &receiver->indexes[k];
  }
}

static void lower_handler(Lower *lower, Channel *socket, IrDispatch *dispatch, AstNode *node) {
  Receiver *receiver = ARENA_NEW(lower->arena, Receiver);
  *receiver =
      (Receiver){.socket = socket,
                 .node = node,
                 .dispatch = dispatch,
                 .position = dispatch->handlers.count,
                 .signature = {.name = node->name, .id = NO_INDEX, .index = NO_INDEX, .scale = NO_INDEX}};
  Context outside = enter_task(lower, node->name, node->at);
  lower->context.inherited.in_thread = outside.inherited.in_thread;
  VEC_EACH (attribute, node->attributes) apply_attribute(lower, *attribute, false);
  IrScope *gap = scope_open_handler(lower, node->name, &outside, !dispatch->forever);
  receiver->context = lower->context;
  bind_arguments(lower, receiver);
  VEC_EACH (group, node->items) scope_add(lower, (*group)->items.items[0]);
  lower_statement(lower, node->body);
  scope_close_handler(lower, gap, &outside);
  leave_task(lower, outside);
  for (int k = 0; k < 2; k++) {
    if (!receiver->indexes[k].stride || receiver->indexes[k].is_read) continue;
    receiver->signature.index = k;
    receiver->signature.scale = receiver->indexes[k].stride;
  }
  VEC_PUSH(lower->arena, dispatch->handlers,
           (IrHandler){.name = node->name, .at = node->at, .function = receiver->context.frame->ir});
  VEC_PUSH(lower->arena, lower->receivers, receiver);
}

void lower_dispatch(Lower *lower, AstNode *node) {
  Channel *socket = lower_channel(lower, node->left, true);
  if (!socket) return;
  LowerFrame *frame = lower->context.frame;
  Location at = user_location(lower, node->at);
  note_use(lower, socket, false, node->at);
  note_first(&socket->facts->dispatch, at);
  frame->may_stop = true;
  frame->yields |= !node->is_forever;
  IrDispatch *dispatch = ARENA_NEW(lower->arena, IrDispatch);
  dispatch->name = node->name ? node->name : socket->ir->name;
  dispatch->forever = node->is_forever;
  VEC_EACH (handler, node->items) lower_handler(lower, socket, dispatch, *handler);
  IrStmt *stmt = emit(lower, IR_DISPATCH);
  stmt->dispatch = dispatch;
  stmt->channel = socket->ir;
}

// ---- Settling the signatures

static int by_appearance(const void *a, const void *b) {
  const Receiver *first = *(Receiver *const *)a, *second = *(Receiver *const *)b;
  if (first->node != second->node) return first->node->integer < second->node->integer ? -1 : 1;
  return first->context.inherited.thread < second->context.inherited.thread ? -1 : 1;
}

static bool same_types(const Signature *a, const Signature *b) {
  for (size_t k = 0; k < a->types.count && k < b->types.count; k++)
    if (a->types.items[k] != b->types.items[k]) return false;
  return a->types.count == b->types.count;
}

// `firsts` has the first receiver of each name on each socket.
static bool merge_signature(Lower *lower, Table *firsts, Receiver *receiver) {
  const char *key = arena_printf(lower->arena, "%u %s", receiver->socket->ir->id, receiver->node->name);
  receiver->first = table_find(firsts, key);
  if (!receiver->first) table_set(lower->arena, firsts, key, receiver->first = receiver);
  Signature *own = &receiver->signature, *first = &receiver->first->signature;
  if (first->index != own->index || first->scale != own->scale) first->index = first->scale = NO_INDEX;
  if (same_types(first, own)) return true;
  Diagnostic error = signatures_differ(receiver->node->at.source->path);
  diagnostic_note(&error, receiver->first->node->at, "one is %s", signature_text(lower->arena, first));
  diagnostic_note(&error, receiver->node->at, "the other is %s", signature_text(lower->arena, own));
  unit_say(lower->unit, &error);
  return false;
}

typedef struct TaskIds {
  const Receiver *holders[TASK_COUNT];
} TaskIds;

static void adopt_agreed(Lower *lower, Receiver *first, TaskIds *ids) {
  Signature *settled = &first->signature;
  const Signature *agreed =
      first->socket->agreed ? signature_find(first->socket->agreed->handlers, settled->name) : NULL;
  if (!agreed) return;
  const Receiver *holder = agreed->id == NO_INDEX ? NULL : ids->holders[agreed->id];
  if ((holder && !string_equal(holder->signature.name, settled->name)) ||
      (agreed->index != NO_INDEX && (agreed->index != settled->index || agreed->scale != settled->scale)))
    unit_error(lower->unit, CODE_BAD_HANDLER_FILE, first->node->at,
               "bad handler file: %s gives '%s' an ID or an index that it cannot have",
               lower->unit->options->agreed->path, settled->name);
  if (agreed->index == NO_INDEX) settled->index = settled->scale = NO_INDEX;
  if (agreed->id != NO_INDEX) ids->holders[settled->id = agreed->id] = first;
}

static bool give_id(Lower *lower, Receiver *first, TaskIds *ids) {
  if (is_data_handler(first->signature.name) || first->signature.id != NO_INDEX) return true;
  for (int id = TASK_COUNT - 1; id >= TASK_FIRST_NAMED; id--) {
    if (ids->holders[id]) continue;
    ids->holders[first->signature.id = id] = first;
    return true;
  }
  Diagnostic error = diagnostic_error(
      CODE_OUT_OF_TASK_IDS, first->node->at,
      "out of task IDs: none of the %d for named handlers is left for '%s'; give one handler an "
      "argument in place of several",
      TASK_COUNT - TASK_FIRST_NAMED, first->node->name);
  for (int id = TASK_COUNT - 1; id >= TASK_FIRST_NAMED; id--)
    diagnostic_note(&error, ids->holders[id]->node->at, "'%s' holds task %d", ids->holders[id]->node->name,
                    id);
  unit_say(lower->unit, &error);
  return false;
}

static IrExpr *starting_wavelet(Lower *lower, IrHandler *handler, const IrTemp *argument) {
  handler->wavelet = ir_new_temp(lower->program, argument->type, argument->name);
  return ir_temp(lower->program, handler->wavelet);
}

static void receive_arguments(Lower *lower, Receiver *receiver) {
  IrHandler *handler = &receiver->dispatch->handlers.items[receiver->position];
  const Signature *settled = &receiver->first->signature;
  bool is_data = is_data_handler(settled->name);
  IrBlock prologue = {0};
  lower->context = receiver->context;
  lower->context.block = &prologue;
  // threads/messages.c decides whether the core is held for the rest of a message.
  lower->context.inherited.in_thread = false;
  lower->context.inherited.attributes.values[ATTRIBUTE_UTHREAD] = 0;
  for (size_t k = 0; k < receiver->arguments.count; k++) {
    IrTemp *argument = receiver->arguments.items[k];
    const ScaledIndex *index = k < 2 && receiver->indexes[k].stride ? &receiver->indexes[k] : NULL;
    if ((int)k == settled->index) {
      handler->index = receiver->indexes[k].scaled;
      continue;
    }
    IrExpr *value =
        is_data && !handler->wavelet
            ? starting_wavelet(lower, handler, argument)
            : low_half(lower, ir_read(lower->program, TYPE_U32, receiver->socket->ir), argument->type);
    value = emit_set(lower, argument, value);
    if (index)
      emit_set(lower, index->scaled, word_op(lower, IR_MUL, value, word_constant(lower, index->stride)));
  }
  handler->prologue = prologue.count;
  // The code needs only the scaled index, but a debugger shows the one that was sent.
  if (handler->index && lower->program->keeps_all)
    emit_set(lower, receiver->arguments.items[settled->index],
             word_op(lower, IR_DIV, ir_temp(lower->program, handler->index),
                     word_constant(lower, settled->scale)));
  emit_block(lower, &handler->function->body);
  handler->function->body = prologue;
  handler->task = is_data ? receiver->socket->ir->input_queue : settled->id;
}

void finish_handlers(Lower *lower) {
  if (lower->receivers.count)
    qsort(lower->receivers.items, lower->receivers.count, sizeof(Receiver *), by_appearance);
  Table firsts = {0};
  TaskIds ids = {0};
  VEC_EACH (receiver, lower->receivers) {
    if (!merge_signature(lower, &firsts, *receiver)) return;
  }
  VEC_EACH (receiver, lower->receivers) adopt_agreed(lower, (*receiver)->first, &ids);
  VEC_EACH (each, lower->receivers) {
    Receiver *receiver = *each;
    if (!give_id(lower, receiver->first, &ids)) return;
    receive_arguments(lower, receiver);
    if (receiver->first != receiver) continue;
    receiver->signature.at = place_of(receiver->node->at);
    VEC_PUSH(lower->arena, receiver->socket->facts->handlers, receiver->signature);
  }
}
