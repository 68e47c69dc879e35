// An ordinary FIFO is a channel over an array. One that is declared with `.socket` is that socket's *outbox*:
// the machine puts in it whatever is sent on the socket's color, and a microthread passes that on. So its
// name simply stands for the socket, and takes all that the socket takes.
#include "lower/channels/fifos.h"

#include "lower/bindings.h"
#include "lower/channels/channels.h"
#include "lower/channels/sockets.h"
#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

// A FIFO takes a whole object, so part of one gets an alias of its own.
static IrObject *fifo_store(Lower *lower, Lowered memory) {
  IrObject *object = memory.object;
  object->owner = NULL;
  if (memory.type->words == object->words) return object;
  IrObject *part = new_local(lower, object->name, memory.type).object;
  part->owner = NULL;
  part->alias = object->alias ? object->alias : object;
  part->alias_offset = object->alias_offset + (int32_t)memory.expr->bits;
  return part;
}

static bool may_take_outbox(Lower *lower, const AstNode *node, const Channel *socket, const IrChannel *fifo) {
  if (fifo->walk.start.object->words < 2) {
    lower_error_about(lower, CODE_BAD_DECLARATION, "size", node->at,
                      "'%s' must hold at least one wavelet, which is two words", node->name);
    return false;
  }
  VEC_EACH (other, lower->sockets) {
    const IrChannel *first = (*other)->ir->outbox;
    if (!first || !share_color((*other)->ir, socket->ir)) continue;
    unit_redeclared(lower->unit, node->at, first->at,
                    "a FIFO for this socket's color is already declared; send all of it through that one");
    return false;
  }
  return true;
}

static void declare_outbox(Lower *lower, AstNode *node, IrChannel *fifo, AstNode *socket_name,
                           const Type *type) {
  unit_extension(lower->unit, socket_name->at, "a FIFO that drains to a socket");
  const Channel *socket = lower_channel(lower, socket_name, true);
  if (!socket || !may_take_outbox(lower, node, socket, fifo)) return;
  fifo->is_outbox = true;
  VEC_EACH (other, lower->sockets)
    if (share_color((*other)->ir, socket->ir)) (*other)->ir->outbox = fifo;
  Channel *outbox = arena_copy(lower->arena, socket, sizeof *socket);
  outbox->is_outbox = true;
  if (type) outbox->type = type;
  bind_value(lower, node, (Lowered){.kind = LOWERED_CHANNEL, .channel = outbox});
}

void declare_fifo(Lower *lower, AstNode *node, const Type *declared) {
  enum { MEM, SOCKET, FIELDS };
  static const char *const names[FIELDS] = {"mem", "socket"};
  AstNode *fields[FIELDS] = {0};
  if (!read_fields(lower, node, names, FIELDS, SOCKET, fields)) return;
  AstNode *array = fields[MEM];
  Lowered memory = lower_expression(lower, array, NO_HINT);
  if (memory.kind == LOWERED_ERROR) return;
  if (memory.kind != LOWERED_PLACE || !memory.object || memory.is_read_only ||
      memory.expr->kind != EXPR_CONST || !type_is_contiguous(memory.type) ||
      !is_scalar(type_innermost(memory.type))) {
    lower_error(lower, CODE_BAD_DECLARATION, array->at,
                "a FIFO's .mem must be an array of numbers at a fixed place");
    return;
  }
  const Type *type = declared ? declared : type_innermost(memory.type);
  if (!memory.type->words || memory.type->words % type->words || memory.expr->bits % type->words) {
    lower_error_about(lower, CODE_BAD_DECLARATION, "size", array->at,
                      "'%s' must hold a whole number of %s values, and at least one", memory.name,
                      type_text(lower->arena, type));
    return;
  }
  if (memory.object->align < type->align) memory.object->align = type->align;
  IrChannel *fifo = bind_channel(lower, node, CHANNEL_FIFO, type)->ir;
  fifo->walk.start = (IrPlace){fifo_store(lower, memory), word_constant(lower, 0)};
  fifo->element_words = type->words;
  if (fields[SOCKET]) declare_outbox(lower, node, fifo, fields[SOCKET], declared);
}

bool is_fifo_length(Lowered owner, const AstNode *member) {
  return owner.kind == LOWERED_CHANNEL && string_equal(member->name, "len") &&
         (owner.channel->is_outbox || owner.channel->ir->kind == CHANNEL_FIFO);
}

// The machine counts the words in use, in the FIFO's block.
Lowered fifo_length(Lower *lower, const Channel *channel, Location at) {
  unit_extension(lower->unit, at, "asking a FIFO for its length");
  IrChannel *fifo = channel->is_outbox ? channel->ir->outbox : channel->ir;
  IrPlace used = {ir_fifo_block(lower->program, fifo), word_constant(lower, FIFO_USED)};
  IrExpr *words = ir_load(lower->program, TYPE_I16, used);
  return scalar_value(at, type_scalar(TYPE_I16),
                      word_op(lower, IR_SHR, words, word_constant(lower, fifo->element_words - 1)));
}
