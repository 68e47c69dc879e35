// Sends and receives, and how 16-bit values are packed.
//
// A wavelet has 32 bits, and the 16-bit values that one statement's loops send travel two to a wavelet. So
// in such a loop a write is marked PACK_HOLD: a value that has no partner yet waits for the next. After the
// loop, a *flush* sends an odd last one as a half-wavelet. `∀i in [0, 3) tx[] <- h[i];` becomes
//
//   for i = 0 until 3
//     write <tx> = h[i] hold
//   flush <tx>
//
// and sends one whole wavelet and one half. The loop (statements/loops.c) emits the flush, for the socket
// that the send has left in the context's `to_flush`. Outside a loop nothing is held, and `wv:` gives each
// value a wavelet of its own. A receiver reads plain words, however they were packed.
#include "lower/channels/transfers.h"

#include "lower/channels/channels.h"
#include "lower/channels/handler_calls.h"
#include "lower/channels/sockets.h"
#include "lower/cues.h"
#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/statements/assignments.h"
#include "lower/values/aggregates.h"
#include "lower/values/order.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

void note_wait(Lower *lower, const Channel *channel) {
  Context *context = &lower->context;
  context->frame->may_stop = true;
  if (channel->ir->kind == CHANNEL_ITERATOR) return;
  context->frame->waits = true;
  context->frame->yields |= waits_give_way(lower);
}

static void note_transfer(Lower *lower, Channel *channel, bool sends) {
  note_wait(lower, channel);
  if (channel->facts) note_use(lower, channel, sends, lower->context.at);
}

// ---- Reading

IrExpr *read_channel(Lower *lower, Lowered receive, const Type *type) {
  Channel *channel = receive.channel;
  note_transfer(lower, channel, false);
  if (channel->facts && !lower->context.tentative) {
    note_first(&channel->facts->plain_receive, user_location(lower, lower->context.at));
    note_carried(lower, channel, false, type, receive.is_explicit || receive.is_whole);
  }
  if (!receive.is_whole) return ir_read(lower->program, type->scalar, channel->ir);
  return low_half(lower, ir_read(lower->program, TYPE_U32, channel->ir), type->scalar);
}

// A FIFO or an iterator holds values of one type. What a socket or a stream brings is only words.
static bool is_typed(const Channel *channel) {
  return channel->ir->kind == CHANNEL_FIFO || channel->ir->kind == CHANNEL_ITERATOR;
}

Lowered lower_next(Lower *lower, AstNode *node) {
  Channel *channel = lower_channel(lower, node->left, false);
  if (!channel) return ERROR_VALUE;
  Lowered receive = {.kind = LOWERED_RECEIVE, .at = node->at, .name = channel->ir->name, .channel = channel};
  return is_typed(channel) ? settle(lower, receive, NULL, hint_of(channel->type)) : receive;
}

// ---- Writing

void write_channel(Lower *lower, Channel *channel, IrExpr *value, Packing packing) {
  note_transfer(lower, channel, true);
  IrStmt *stmt = emit(lower, IR_WRITE);
  stmt->channel = channel->ir;
  stmt->value = value;
  stmt->packing = packing;
}

typedef struct Sending {
  Channel *socket;
  bool is_whole, is_explicit;
} Sending;

static void send_unit(Lower *lower, Lowered unit, Lowered other, void *data) {
  (void)other;
  const Sending *sending = data;
  Channel *socket = sending->socket;
  IrExpr *value = convert(lower, unit, unit.type);
  Location at = user_location(lower, lower->context.at);
  bool packs = unit.type->words == 1 && !sending->is_whole;
  note_first(&socket->facts->plain_send, at);
  if (packs) note_first(&socket->facts->packed_send, at);
  if (packs && lower->context.to_flush) *lower->context.to_flush = socket;
  note_carried(lower, socket, true, unit.type, sending->is_explicit);
  write_channel(lower, socket, value,
                packs && lower->context.to_flush ? PACK_HOLD
                : sending->is_whole              ? PACK_WHOLE
                                                 : PACK_PAIRS);
}

// A struct goes as its words, in order.
static void send_record(Lower *lower, Sending *sending, Lowered place) {
  unit_extension(lower->unit, place.at, "a struct on a socket");
  sending->is_explicit = true;
  Channel *to_flush = NULL, **outer = lower->context.to_flush;
  if (!outer) lower->context.to_flush = &to_flush;
  place = freeze_value(lower, place);
  size_t first = lower->context.block->count;
  for_each_unit(lower, place, ERROR_VALUE, send_unit, sending);
  mark_copies(lower, first);
  lower->context.to_flush = outer;
  if (to_flush) emit(lower, IR_FLUSH)->channel = to_flush->ir;
}

static void send_control(Lower *lower, Channel *socket, AstNode *call) {
  if (call->items.count != 1) {
    lower_error(lower, CODE_WRONG_NUMBER_OF_ARGUMENTS, call->at,
                "wrong number of arguments: 'control' takes one wv");
    return;
  }
  Lowered word = lower_number(lower, call->items.items[0], hint_of(type_wavelet()));
  write_channel(lower, socket, convert(lower, word, type_wavelet()), PACK_CONTROL);
}

// What `tx[] <- rx[];` moves if nothing gives it a type.
static const Type *relayed_type(Lower *lower, Lowered receive) {
  if (lower->unit->options->vendor) return type_wavelet();
  lower_warning(
      lower, CODE_UNTYPED_RECEIVE, receive.at,
      "nothing gives this receive a type, so it reads an xp; write (sp)%s[] or the like, or build with "
      "`vendor` to pass on whole wavelets",
      receive.name);
  return type_scalar(TYPE_I16);
}

static bool is_named_call(const AstNode *node) {
  return node->kind == AST_CALL && node->left->kind == AST_NAME;
}

void send_value(Lower *lower, Channel *socket, AstNode *source, const Type *tag) {
  bool is_named = is_named_call(source);
  if (is_named && source->left->builtin == &tungsten_builtins[BUILTIN_CONTROL]) {
    send_control(lower, socket, source);
    return;
  }
  bool is_cast = source->kind == AST_CAST || source->kind == AST_TAGGED ||
                 (is_named && source->left->builtin == &tungsten_builtins[BUILTIN_BITCAST]) ||
                 ((source->kind == AST_INTEGER || source->kind == AST_FLOAT) && source->type);
  Sending sending = {socket, tag && tag->is_wavelet, tag || is_cast};
  bool converts = is_scalar(tag) && !tag->is_wavelet;
  Hint hint = converts ? hint_of(tag) : (Hint){hint_of(socket->type).type, true};
  Lowered value = lower_expression(lower, source, hint);
  if (value.kind == LOWERED_PLACE && value.type->kind == KIND_RECORD) {
    send_record(lower, &sending, value);
    return;
  }
  if (value.kind == LOWERED_RECEIVE && sending.is_whole && !hint.type) hint.type = tag;
  if (value.kind == LOWERED_RECEIVE && !hint.type && !hint_of(value.channel->type).type && !value.is_whole)
    hint.type = relayed_type(lower, value);
  value = settle(lower, to_number(lower, value), NULL, hint);
  if (value.kind == LOWERED_ERROR) return;
  const Type *type = converts || (value.is_literal && hint.type) ? hint.type : value.type;
  if (sending.is_whole && value.is_literal && !is_float(type) && value.integer > UINT16_MAX) type = tag;
  send_unit(lower, convert_value(lower, value, type, false), ERROR_VALUE, &sending);
}

// `it[] <+- e` must read and write one element, so it reads through a copy of the iterator's place.
static Lowered peek(Lower *lower, Channel *iterator, Location at) {
  Channel *copy = ARENA_NEW(lower->arena, Channel);
  copy->ir = ir_new_channel(lower->program, CHANNEL_STREAM, iterator->ir->name, at);
  load_stream(lower, copy, (Lowered){.kind = LOWERED_CHANNEL, .at = at, .channel = iterator});
  return freeze_value(lower, settle(lower, (Lowered){.kind = LOWERED_RECEIVE, .at = at, .channel = copy},
                                    NULL, hint_of(iterator->type)));
}

void lower_send(Lower *lower, AstNode *assignment) {
  AstNode *target = assignment->left;
  const Type *tag = target->kind == AST_TAGGED ? resolve_type(lower, target->type) : NULL;
  Channel *channel = lower_channel(lower, tag ? target->left->left : target->left, false);
  if (!channel) return;
  IrChannelKind kind = channel->ir->kind;
  if (kind == CHANNEL_STREAM) {
    lower_error(lower, CODE_READ_ONLY, target->at,
                "a stream can only be read; send on a socket, or write through an iterator");
  } else if (assignment->op && kind != CHANNEL_ITERATOR) {
    lower_error(lower, CODE_CANNOT_ASSIGN, target->at,
                "a socket or a FIFO has no value to update; send with <-");
  } else if (kind == CHANNEL_SOCKET) {
    (is_named_call(assignment->right) ? send_call : send_value)(lower, channel, assignment->right, tag);
  } else {
    Lowered value = assignment->op ? updated_value(lower, assignment, peek(lower, channel, target->at))
                                   : lower_number(lower, assignment->right, hint_of(channel->type));
    write_channel(lower, channel, convert(lower, value, channel->type), PACK_PAIRS);
  }
}

// ---- Descriptors

void save_descriptor(Lower *lower, Lowered place, Lowered channel) {
  if (channel.channel->ir->kind == CHANNEL_FIFO) {
    lower_error(lower, CODE_NOT_SUPPORTED, channel.at,
                "not supported: a u64 holds a socket, an iterator or a stream, but no FIFO");
    return;
  }
  if (channel.channel->facts) {
    note_use(lower, channel.channel, false, channel.at);
    note_first(&channel.channel->facts->plain_receive, user_location(lower, channel.at));
  }
  IrStmt *stmt = emit(lower, IR_SNAP);
  stmt->place = access_place(lower, place);
  stmt->channel = channel.channel->ir;
}

void load_stream(Lower *lower, Channel *stream, Lowered source) {
  if (source.kind == LOWERED_CHANNEL) {
    Lowered copy = new_local(lower, "descriptor", type_descriptor());
    save_descriptor(lower, copy, source);
    source = copy;
  }
  if (source.kind == LOWERED_PLACE && source.type->kind == KIND_DESCRIPTOR) {
    IrStmt *stmt = emit(lower, IR_RESUME);
    stmt->place = access_place(lower, source);
    stmt->channel = stream->ir;
  } else if (source.kind != LOWERED_ERROR) {
    lower_error_about(lower, CODE_WRONG_KIND, "stream", source.at,
                      "a stream is loaded from a u64, a socket or an iterator, not from %s",
                      describe_value(lower, source));
  }
}
