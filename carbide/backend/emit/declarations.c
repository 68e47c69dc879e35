// The listing's variables, queues and descriptors.
#include "backend/emit/emit.h"

enum { WORDS_PER_LINE = 12, SHORTEST_REPEAT = 3 };

static void emit_type_and_dimensions(Text *out, const IrObject *object, const char *name) {
  if (object->element_words == (uint32_t)type_words(object->type))
    text_printf(out, "%s ", type_name(object->type));
  else
    text_printf(out, "words(%u) ", object->element_words);
  isa_print_name(out, name);
  VEC_EACH (dimension, object->dimensions) {
    text_add(out, "[");
    isa_print_name(out, dimension->name);
    text_printf(out, "=%u]", dimension->size);
  }
  if (!object->dimensions.count && object->words != object->element_words)
    text_printf(out, "[n=%u]", object->words / object->element_words);
}

static const IrObject *fixup_target(const Datum *datum, size_t word) {
  VEC_EACH (fixup, datum->fixups) {
    if (fixup->word == word) return fixup->target;
  }
  return NULL;
}

// Writes the word at `first`, or a run of equal words, and returns how many.
static size_t emit_words(Emitter *emitter, const IrObject *object, size_t first) {
  const Datum *datum = datum_of(emitter->backend, object);
  const uint16_t *words = object->initial.items + first;
  Anchor anchor = anchor_of(emitter, fixup_target(datum, first));
  isa_print_address(emitter->out, (uint16_t)(anchor.address + words[0]), anchor);
  size_t run = 1;
  while (!anchor.name && first + run < object->initial.count && words[run] == words[0] &&
         !fixup_target(datum, first + run))
    run++;
  if (run < SHORTEST_REPEAT) return 1;
  text_printf(emitter->out, "*%zu", run);
  return run;
}

static void emit_initial_words(Emitter *emitter, const IrObject *object) {
  if (!object->initial.count) return;
  text_add(emitter->out, " = { ");
  for (size_t word = 0, items = 0; word < object->initial.count; items++) {
    if (items) text_add(emitter->out, items % WORDS_PER_LINE ? ", " : ",\n    ");
    word += emit_words(emitter, object, word);
  }
  text_add(emitter->out, " }");
}

static void emit_variable(Emitter *emitter, const IrObject *object) {
  Text *out = emitter->out;
  const Datum *datum = datum_of(emitter->backend, object);
  text_add(out, object->storage == STORAGE_EXPORTED ? "variable " : "local ");
  emit_type_and_dimensions(out, object, datum->name);
  text_printf(out, " address(0x%04x)", datum->address);
  if (datum->walks) {
    text_add(out, " walks(");
    isa_print_name(out, datum_of(emitter->backend, datum->walks)->name);
    text_add(out, ")");
  }
  emit_initial_words(emitter, object);
  text_add(out, ";");
  end_line(emitter, object->at);
}

static void emit_queue(Emitter *emitter, const IrChannel *socket, bool output) {
  Text *out = emitter->out;
  int queue = output ? socket->output_queue : socket->input_queue;
  if (queue == NO_INDEX) return;
  text_add(out, "queue ");
  isa_print_name(out, socket->name);
  text_printf(out, " %s id(%d) color(%d)", output ? "out" : "in", queue, socket->color);
  if (socket->filtered && !output)
    text_printf(out, " filter(%u, %u, %u)", socket->filter_limit, socket->filter_maxpass,
                socket->filter_start);
  if (socket->outbox && output) {
    text_add(out, " outbox(");
    isa_print_name(out, datum_of(emitter->backend, socket->outbox->block)->name);
    text_add(out, ")");
  }
  text_add(out, ";");
  end_line(emitter, socket->at);
}

// A descriptor is named after its variable or channel, and its slot.
static void emit_descriptor(Emitter *emitter, const Declared *declared) {
  Backend *backend = emitter->backend;
  const Desc *desc = &declared->desc;
  const char *name =
      unique_name(&emitter->names, arena_printf(backend->arena, "%s_%c", desc->name, "dab"[declared->slot]));
  uint32_t place = (uint32_t)declared->number;
  if (declared->memory) {
    datum_of(backend, declared->memory)->name = name;
    place = datum_of(backend, declared->memory)->address;
  }
  Descriptor descriptor = assemble_descriptor(backend, desc);
  isa_print_descriptor(emitter->out, name, !declared->memory, (uint16_t)place, &descriptor,
                       anchor_of(emitter, desc->object), anchor_of(emitter, desc->shape));
  text_add(emitter->out, ";");
  end_line(emitter, desc->at);
}

void emit_declarations(Emitter *emitter) {
  Backend *backend = emitter->backend;
  for (IrStorage storage = STORAGE_EXPORTED; storage <= STORAGE_HIDDEN; storage++) {
    EACH_POINTER (IrObject, object, backend->program->objects) {
      if (object->storage == storage && datum_of(backend, object)->name) emit_variable(emitter, object);
    }
  }
  EACH_POINTER (IrChannel, channel, backend->program->channels) {
    if (channel->kind != CHANNEL_SOCKET) continue;
    emit_queue(emitter, channel, false);
    emit_queue(emitter, channel, true);
  }
  VEC_EACH (declared, backend->descriptors) emit_descriptor(emitter, declared);
}
