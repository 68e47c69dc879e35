// A socket records the first place of each kind of use. Those decide which queues it needs, and Paint gets
// them in the kernel's interface, to check the two ends of a route against each other.
#include "lower/channels/sockets.h"

#include "lower/bindings.h"
#include "lower/declarations/settings.h"
#include "lower/report.h"
#include "lower/values/constants.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

bool share_color(const IrChannel *a, const IrChannel *b) {
  return a == b || (a->color != NO_INDEX && a->color == b->color);
}

static bool direction_is(const Channel *socket, const char *word) {
  return socket->direction && socket->direction->kind == AST_NAME &&
         string_equal(socket->direction->name, word);
}

static void apply_direction(Lower *lower, Channel *socket, const AstNode *attribute) {
  socket->direction = attribute->left;
  if (direction_is(socket, "in") || direction_is(socket, "out") || direction_is(socket, "inout")) return;
  lower_warning(lower, CODE_UNKNOWN_ATTRIBUTE, attribute->at,
                "unknown attribute value is ignored; 'dir' is in, out or inout");
  socket->direction = NULL;
}

static void apply_queue(Lower *lower, Channel *socket, const AstNode *attribute) {
  int64_t queue;
  if (!constant_integer(lower, attribute->left, "a queue's number", &queue)) return;
  if (queue < 0 || queue >= QUEUE_COUNT) {
    lower_error(lower, CODE_NO_SUCH_RESOURCE, attribute->at, "no such queue: they are 0 to %d, not %lld",
                QUEUE_COUNT - 1, (long long)queue);
    return;
  }
  bool is_output = attribute->integer == ATTRIBUTE_OUTPUT_QUEUE ||
                   (attribute->integer == ATTRIBUTE_QUEUE && direction_is(socket, "out"));
  *(is_output ? &socket->pinned_output : &socket->pinned_input) = (int)queue;
}

void declare_socket(Lower *lower, AstNode *node) {
  Channel *socket = ARENA_NEW(lower->arena, Channel);
  *socket = (Channel){.ir = ir_new_channel(lower->program, CHANNEL_SOCKET, node->name, node->at),
                      .type = node->group->type ? resolve_type(lower, node->group->type) : NULL,
                      .facts = ARENA_NEW(lower->arena, SocketFacts),
                      .pinned_input = NO_INDEX,
                      .pinned_output = NO_INDEX};
  socket->carried = socket->type;
  socket->typed_by = node;
  socket->ir->color = bound_color(lower, node);
  *socket->facts = (SocketFacts){.name = node->name, .at = place_of(node->at), .color = socket->ir->color};
  if (is_scalar(socket->type)) socket->facts->type = type_text(lower->arena, socket->type);
  if (node->right)
    lower_error(lower, CODE_BAD_DECLARATION, node->right->at,
                "a socket takes no value; Paint binds it to a color");
  VEC_EACH (attribute, node->attributes) {
    if ((*attribute)->integer == ATTRIBUTE_DIRECTION) apply_direction(lower, socket, *attribute);
  }
  VEC_EACH (attribute, node->attributes) {
    int64_t key = (*attribute)->integer;
    if (key >= ATTRIBUTE_QUEUE && key <= ATTRIBUTE_OUTPUT_QUEUE) apply_queue(lower, socket, *attribute);
  }
  VEC_EACH (agreed, lower->agreed.sockets) {
    if (string_equal(agreed->name, node->name)) socket->agreed = agreed;
  }
  VEC_PUSH(lower->arena, lower->sockets, socket);
  bind_value(lower, node, (Lowered){.kind = LOWERED_CHANNEL, .channel = socket});
}

void note_first(FilePlace *first, Location at) {
  if (!first->file) *first = place_of(at);
}

void note_use(Lower *lower, Channel *socket, bool sends, Location at) {
  if (lower->context.tentative) return;
  if (socket->is_outbox && !sends)
    lower_error(lower, CODE_WRONG_KIND, at, "'%s' drains itself to '%s', so nothing else can take from it",
                socket->ir->outbox->name, socket->ir->name);
  if (direction_is(socket, sends ? "in" : "out"))
    lower_warning(lower, CODE_WRONG_DIRECTION, at, "wrong direction: '%s' is declared dir=%s, but this %s",
                  socket->ir->name, socket->direction->name, sends ? "sends" : "receives");
  socket->facts->used = true;
  FilePlace *first = sends ? &socket->facts->sends : &socket->facts->receives;
  bool *guarded = sends ? &socket->facts->sends_guarded : &socket->facts->receives_guarded;
  *guarded = (*guarded || !first->file) && is_guarded(&lower->context);
  note_first(first, user_location(lower, at));
}

// ---- Types

// A `wv` is raw bits, and suits any type.
static bool is_against(const Channel *socket, const Type *type) {
  const Type *own = socket->carried;
  return is_scalar(own) && is_scalar(type) && !own->is_wavelet && !type->is_wavelet &&
         !types_agree(own->scalar, type->scalar);
}

static void warn_against(Lower *lower, const Channel *socket, const Type *type, Location at, const char *deed,
                         const char *fix) {
  Diagnostic warning = diagnostic_warning(
      CODE_AGAINST_SOCKET_TYPE, at,
      "against its socket's type: '%s' is declared %s, but this %s %s, and nothing converts it; %s",
      socket->typed_by->name, type_text(lower->arena, socket->carried), deed, type_text(lower->arena, type),
      fix);
  diagnostic_note(&warning, socket->typed_by->at, "'%s' is declared here", socket->typed_by->name);
  warning.subject = socket->ir->name;
  lower_say(lower, &warning);
}

void check_passed_socket(Lower *lower, const Channel *socket, const Type *type, Location at) {
  if (socket->facts && is_against(socket, type))
    warn_against(lower, socket, type, at, "passes it for a socket of",
                 "give both one type, or leave one out");
}

static bool is_cast_by_receivers(const Channel *socket, const Type *type) {
  for (size_t k = 0; socket->agreed && k < socket->agreed->casts.count; k++)
    if (types_agree(socket->agreed->casts.items[k], type->scalar)) return true;
  return false;
}

void note_carried(Lower *lower, Channel *socket, bool sends, const Type *type, bool is_explicit) {
  if (lower->context.tentative) return;
  Location at = user_location(lower, lower->context.at);
  is_explicit |= type->is_wavelet || (socket->carried && socket->carried->is_wavelet) ||
                 (sends && is_cast_by_receivers(socket, type));
  if (!is_explicit && is_against(socket, type)) {
    const char *own = type_text(lower->arena, socket->carried), *used = type_text(lower->arena, type);
    warn_against(
        lower, socket, type, lower->context.at, sends ? "sends" : "receives",
        sends ? arena_printf(lower->arena, "cast the value to %s, or to %s if that is meant", own, used)
              : arena_printf(lower->arena, "write (%s)%s[], or (%s)%s[] if that is meant", own,
                             socket->typed_by->name, used, socket->typed_by->name));
    is_explicit = true; // so that Paint does not say it again
  }
  CarriedTypes *carried = sends ? &socket->facts->sent_types : &socket->facts->received_types;
  VEC_EACH (known, *carried) {
    if (known->type == type->scalar && known->is_explicit == is_explicit) return;
  }
  VEC_PUSH(lower->arena, *carried, (CarriedType){type->scalar, is_explicit, place_of(at)});
}
