// Making a core, and its queues' colors and rings.
#include "machine/core/core.h"

#include <string.h>

static size_t bytes_before_memory(const Program *program) {
  return sizeof(Core) + program->thread_count * sizeof(Transfer) +
         (program_high_words(program) + WORDS_BELOW_MEMORY) * sizeof(uint16_t);
}

size_t core_bytes(const Program *program) {
  return pool_size(bytes_before_memory(program) + program->memory_words * sizeof(uint16_t));
}

Core *core_new(Band *band, uint32_t tile, const Program *program) {
  Core *core = band_allocate(band, PART_CORE, tile, core_bytes(program));
  core->memory = (uint16_t *)((char *)core + bytes_before_memory(program));
  core->program = program;
  core->owned = program->memory_words;
  core->last_task = TASK_COUNT - 1;
  core->tile = tile;
  core->activated = program->activated;
  core->blocked = program->blocked;
  for (int queue = 0; queue < QUEUE_COUNT; queue++) core->inputs[queue] = band->no_input;
  const Kernel *kernel = program->kernel;
  if (kernel->data.count) memcpy(core->memory, kernel->data.items, kernel->data.count * sizeof(uint16_t));
  if (program_high_words(program))
    memcpy(core_high_memory(core), kernel->code.items + (program->code_end - program->code_address),
           program_high_words(program) * sizeof(uint16_t));
  return core;
}

Registers registers_at_power_on(const Program *program) {
  Registers registers = {.float_control = FLOAT_CONTROL_AT_POWER_ON};
  for (int queue = 0; queue < QUEUE_COUNT; queue++) {
    registers.filter_counts[queue] = program->filters[queue].start;
    registers.input_colors[queue] = program->input_colors[queue];
    registers.input_words[queue][0] = bits_make(INPUT_QUEUE_COLOR, program->input_colors[queue]);
    registers.output_words[queue] = bits_make(OUTPUT_QUEUE_COLOR, program->output_colors[queue]);
  }
  return registers;
}

Extras *core_make_extras(Band *band, Core *core) {
  const Program *program = core->program;
  Extras *extras = pool_alloc(&band->pool, sizeof *extras);
  extras->registers = registers_at_power_on(program);
  extras->has_entry = program->has_entry;
  extras->loaded = pool_alloc(&band->pool, program->loaded_count * sizeof *extras->loaded);
  for (int number = 0; number < DESCRIPTOR_REGISTERS; number++)
    if (program->loaded_slot[number])
      extras->loaded[program->loaded_slot[number] - 1] = program->presets[number];
  core->extras = extras;
  return extras;
}

Private *core_private(Band *band, Core *core, int thread) {
  Private **place = &core_extras(band, core)->privates[thread];
  if (!*place) *place = pool_alloc(&band->pool, sizeof **place);
  return *place;
}

static const uint8_t *input_colors(const Core *core) {
  return core->extras ? core->extras->registers.input_colors : core->program->input_colors;
}

uint8_t core_input_color(const Core *core, uint8_t queue) {
  return input_colors(core)[queue];
}

uint8_t core_input_for(const Core *core, uint8_t color) {
  return program_input_for(core->program, input_colors(core), color);
}

uint8_t core_output_color(const Core *core, uint8_t queue) {
  return core->extras ? bits_get(OUTPUT_QUEUE_COLOR, core->extras->registers.output_words[queue])
                      : core->program->output_colors[queue];
}

Ring *core_input_ring(Band *band, Core *core, uint8_t queue) {
  if (core->inputs[queue] == band->no_input)
    core->inputs[queue] = ring_for_buffer(band, (BufferName){core->tile, PORT_NONE, queue});
  return core->inputs[queue];
}

// Queues of one color share a ring.
void core_connect_output(Band *band, Core *core, uint8_t queue) {
  uint8_t color = core_output_color(core, queue);
  for (int other = 0; other < QUEUE_COUNT; other++) {
    if (!core->outputs[other] || core->outputs[other]->name.color != color) continue;
    core->outputs[queue] = core->outputs[other];
    return;
  }
  core->outputs[queue] = band_reach(band, (BufferName){core->tile, PORT_C, color});
}

uint64_t core_free_since(const Band *band, const Core *core) {
  return core->free_at == LONG_AGO ? core->extras->free_since : band_cycle(band, core->free_at);
}
