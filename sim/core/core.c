// Making a core, and its queues' colors and rings.
#include "core/core.h"

#include "fabric/channel.h"

#include <string.h>

enum { FLOAT_CONTROL_AT_FIRST = 0x03c0 };

static size_t bytes_before_memory(const Program *program) {
  return sizeof(Core) + program->thread_count * sizeof(Transfer) + WORDS_BELOW_MEMORY * sizeof(uint16_t);
}

size_t core_bytes(const Program *program) {
  return pool_size(bytes_before_memory(program) + program->memory_words * sizeof(uint16_t));
}

Core *core_new(Band *band, uint32_t tile, const Program *program, Ring *no_input) {
  Core *core = pool_alloc(&band->tiles, core_bytes(program));
  core->actor = actor_new(ACTOR_CORE, band_block(band, tile));
  core->memory = (uint16_t *)((char *)core + bytes_before_memory(program));
  core->program = program;
  core->owned = program->memory_words;
  core->last_task = TASK_COUNT - 1;
  core->tile = tile;
  core->activated = program->activated;
  core->blocked = program->blocked;
  for (int queue = 0; queue < QUEUE_COUNT; queue++) core->inputs[queue] = no_input;
  const Kernel *kernel = program->kernel;
  if (kernel->data.count) memcpy(core->memory, kernel->data.items, kernel->data.count * sizeof(uint16_t));
  return core;
}

Extras *core_make_extras(Band *band, Core *core) {
  const Program *program = core->program;
  Extras *extras = pool_alloc(&band->tiles, sizeof *extras);
  extras->has_entry = program->has_entry;
  extras->float_control = FLOAT_CONTROL_AT_FIRST;
  extras->loaded = pool_alloc(&band->tiles, program->loaded_count * sizeof *extras->loaded);
  for (int number = 0; number < DESCRIPTOR_REGISTERS; number++)
    if (program->loaded_slot[number])
      extras->loaded[program->loaded_slot[number] - 1] = program->presets[number];
  for (int queue = 0; queue < QUEUE_COUNT; queue++) {
    extras->filter_counts[queue] = program->filters[queue].start;
    extras->input_registers[queue][0] = extras->input_colors[queue] = program->input_colors[queue];
    extras->output_registers[queue] = (uint16_t)(program->output_colors[queue] << 4);
  }
  core->extras = extras;
  return extras;
}

Private *core_private(Band *band, Core *core, int thread) {
  Private **place = &core_extras(band, core)->privates[thread];
  if (!*place) *place = pool_alloc(&band->tiles, sizeof **place);
  return *place;
}

static const uint8_t *input_colors(const Core *core) {
  return core->extras ? core->extras->input_colors : core->program->input_colors;
}

uint8_t core_input_color(const Core *core, uint8_t queue) {
  return input_colors(core)[queue];
}

uint8_t core_input_for(const Core *core, uint8_t color) {
  return program_input_for(core->program, input_colors(core), color);
}

uint8_t core_output_color(const Core *core, uint8_t queue) {
  return core->extras ? core->extras->output_registers[queue] >> 4 & 31 : core->program->output_colors[queue];
}

void core_attach_input(Core *core, uint8_t queue, Ring *ring) {
  core->inputs[queue] = ring;
  ring->consumer = &core->actor;
  ring->consumer_waits = true;
}

void core_connect_output(Band *band, Core *core, uint8_t queue) {
  uint8_t color = core_output_color(core, queue);
  for (int other = 0; other < QUEUE_COUNT; other++) {
    if (!core->outputs[other] || core->outputs[other]->color != color) continue;
    core->outputs[queue] = core->outputs[other];
    return;
  }
  core->outputs[queue] = channel_connect(band, core, color, core->program->trickles >> queue & 1);
}

uint64_t core_free_since(const Band *band, const Core *core) {
  return core->free_at == LONG_AGO ? core->extras->free_since : band_cycle(band, core->free_at);
}
