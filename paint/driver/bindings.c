// Names with no value, values with no taker, and listings that must follow their bindings.
#include "driver/bindings.h"

#include "syntax/syntax.h"

#include <string.h>

static const PaintValue *bound_value(const Variant *variant, const char *name) {
  for (size_t i = 0; i < variant->bindings->count; i++)
    if (string_equal(variant->bindings->entries[i].key, name)) return &variant->bindings->entries[i].value;
  return NULL;
}

static bool is_declared(const Interface *interface, const char *name) {
  VEC_EACH (parameter, interface->parameters)
    if (string_equal(parameter->name, name)) return true;
  VEC_EACH (socket, interface->sockets)
    if (string_equal(socket->name, name)) return true;
  return false;
}

// A misspelt key is one mistake, though it leaves both a name unbound and a binding unused.
static void report_unbound(Paint *paint, const Variant *variant, const char *what, const char *name,
                           FilePlace declared) {
  Nearest nearest = {.word = name};
  for (size_t i = 0; i < variant->bindings->count; i++)
    if (!is_declared(&variant->interface, variant->bindings->entries[i].key))
      nearest_offer(&nearest, variant->bindings->entries[i].key);
  VEC_EACH (call, variant->calls) {
    if (nearest.best)
      said_add(&paint->said, &(Diagnostic){.code = CODE_UNUSED_BINDING,
                                           .severity = SEVERITY_WARNING,
                                           .at = (*call)->at,
                                           .subject = nearest.best});
    Diagnostic error = diagnostic_error(
        CODE_NOT_BOUND, (*call)->at, "%s `%s` of `%s` is not bound; add `%s:...` to this call's map%s", what,
        name, variant->name, name,
        nearest.best ? arena_printf(paint->arena, ", perhaps in place of `%s`", nearest.best) : "");
    diagnostic_note(&error, place_location(paint, declared), "it is declared here");
    paint_say_once(paint, name, &error);
  }
}

static void report_unused(Paint *paint, const Variant *variant, const char *name) {
  Nearest nearest = {.word = name};
  VEC_EACH (parameter, variant->interface.parameters) nearest_offer(&nearest, parameter->name);
  VEC_EACH (socket, variant->interface.sockets) nearest_offer(&nearest, socket->name);
  VEC_EACH (call, variant->calls) {
    Diagnostic warning = diagnostic_warning(
        CODE_UNUSED_BINDING, (*call)->at, "unused binding: `%s` declares no parameter or socket `%s`%s",
        variant->name, name,
        nearest.best ? arena_printf(paint->arena, "; did you mean `%s`?", nearest.best) : "");
    paint_say_once(paint, name, &warning);
  }
}

// A bare number would not hold its color, which `color()` could then give out again.
static void check_socket(Paint *paint, const Variant *variant, const SocketFacts *socket) {
  const PaintValue *value = bound_value(variant, socket->name);
  Location at = variant->calls.items[0]->at;
  if (!value && socket->used && socket->color == NO_INDEX)
    report_unbound(paint, variant, "socket", socket->name, socket->at);
  if (!value || value->kind == VALUE_COLOR) return;
  Diagnostic error =
      diagnostic_error(CODE_BAD_ARGUMENT, at,
                       "bad argument: `code` takes a color for the socket `%s`, not %s; write `color(...)`",
                       socket->name, value_kind_name(value->kind));
  paint_say_once(paint, socket->name, &error);
}

void bindings_check(Paint *paint, const Variant *variant) {
  const Interface *interface = &variant->interface;
  VEC_EACH (parameter, interface->parameters)
    if (!parameter->bound && !parameter->has_default)
      report_unbound(paint, variant, "parameter", parameter->name, parameter->at);
  VEC_EACH (socket, interface->sockets) check_socket(paint, variant, socket);
  for (size_t i = 0; i < variant->bindings->count; i++) {
    const ValueEntry *entry = &variant->bindings->entries[i];
    // Machine code has no parameters left to declare.
    bool may_be_compiled_in = !variant->source && entry->value.kind != VALUE_COLOR &&
                              (*variant->kernel.bindings || parameter_is_internal(entry->key));
    if (!is_declared(interface, entry->key) && !may_be_compiled_in) report_unused(paint, variant, entry->key);
  }
}

static void check_compiled_values(Paint *paint, const Variant *variant) {
  char *rest = arena_strdup(paint->arena, variant->kernel.bindings);
  for (char *term; (term = strsep(&rest, " "));) {
    const char *name = strsep(&term, "=");
    const PaintValue *value = term ? bound_value(variant, name) : NULL;
    int64_t compiled;
    if (!value || value->kind != VALUE_INTEGER || !string_to_integer(term, &compiled) ||
        compiled == value->integer)
      continue;
    Diagnostic warning =
        diagnostic_warning(CODE_UNUSED_BINDING, variant->calls.items[0]->at,
                           "unused binding: `%s` was compiled with %s=%s, and cannot take %s",
                           variant->given_listing, name, term, paint_value_text(paint, *value));
    paint_say_once(paint, arena_printf(paint->arena, "compiled %s", name), &warning);
  }
}

void bindings_apply_to_listing(Paint *paint, Variant *variant) {
  VEC_EACH (queue, variant->kernel.queues) {
    const PaintValue *value = bound_value(variant, queue->socket);
    if (value && value->kind == VALUE_COLOR) queue->color = (uint8_t)value->integer;
    VEC_EACH (socket, variant->interface.sockets)
      if (string_equal(socket->name, queue->socket)) socket->color = queue->color;
  }
  check_compiled_values(paint, variant);
}
