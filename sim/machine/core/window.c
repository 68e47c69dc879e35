// The register window, whose map is in isa/window.h.
#include "machine/core/memory.h"
#include "machine/fabric/router.h"

static bool within(uint16_t address, int first, int words) {
  return address >= first && address < first + words;
}

static bool is_output_word(uint16_t address) {
  return within(address, WINDOW_OUTPUT_QUEUES, QUEUE_COUNT);
}

static bool is_input_word(uint16_t address) {
  return within(address, WINDOW_INPUT_QUEUES, WINDOW_INPUT_WORDS * QUEUE_COUNT);
}

// NULL unless the register reads back as it was written.
static uint16_t *stored_register(Registers *registers, uint16_t address) {
  if (within(address, WINDOW_SCRATCH, WINDOW_SCRATCH_WORDS))
    return &registers->scratch[address - WINDOW_SCRATCH];
  if (is_output_word(address)) return &registers->output_words[address - WINDOW_OUTPUT_QUEUES];
  int offset = address - WINDOW_INPUT_QUEUES;
  if (is_input_word(address))
    return &registers->input_words[offset / WINDOW_INPUT_WORDS][offset % WINDOW_INPUT_WORDS];
  if (address == WINDOW_CLOCK_CONTROL) return &registers->clock_control;
  return address == WINDOW_FLOAT_CONTROL ? &registers->float_control : NULL;
}

uint64_t window_clock(const Band *band, const Registers *registers, Time now) {
  if (!bits_get(CLOCK_RUNS, registers->clock_control)) return registers->clock;
  return registers->clock + band_cycle(band, later(now, 0)) - registers->clock_since;
}

static void wind_clock(const Band *band, Registers *registers, Time now) {
  registers->clock = window_clock(band, registers, now);
  registers->clock_since = band_cycle(band, later(now, 0));
}

static uint16_t read_clock(const Band *band, Registers *registers, int word, Time now, Reading reading) {
  if (reading == READING_PEEK) return (uint16_t)(window_clock(band, registers, now) >> 16 * word);
  if (reading == READING_FIRST || registers->sampled_words >> word & 1) {
    registers->clock_sample = window_clock(band, registers, now);
    registers->sampled_words = 0;
  }
  registers->sampled_words |= 1U << word;
  return (uint16_t)(registers->clock_sample >> 16 * word);
}

bool window_read(Band *band, Core *core, uint16_t address, Time now, Reading reading, uint16_t *value) {
  if (address == WINDOW_X || address == WINDOW_Y) {
    *value = (uint16_t)(address == WINDOW_X ? image_tile_x : image_tile_y)(band->layout->image, core->tile);
  } else if (window_is_of_route(address)) {
    TELL(band, routing_used, core, true, now);
    *value = router_read(band, router_at(band, core->tile), address, now);
  } else if (within(address, WINDOW_CLOCK, WINDOW_CLOCK_WORDS)) {
    *value = read_clock(band, core_registers(band, core), address - WINDOW_CLOCK, now, reading);
  } else {
    const uint16_t *stored = stored_register(core_registers(band, core), address);
    if (!stored) return false;
    *value = *stored;
  }
  return true;
}

static void note_routing_write(Band *band, Core *core, bool of_router, Time now) {
  TELL(band, routing_used, core, of_router, now);
  core_registers(band, core)->wrote_routing = true;
}

static void recolor_input(Band *band, Core *core, int queue, uint8_t color, Time now) {
  uint8_t *colors = core->extras->registers.input_colors, old = colors[queue];
  if (color == old) return;
  note_routing_write(band, core, true, now);
  colors[queue] = color;
  router_requeue(band, router_at(band, core->tile), old);
  router_requeue(band, router_at(band, core->tile), color);
}

static void recolor_output(Band *band, Core *core, uint8_t queue, Time now) {
  note_routing_write(band, core, false, now);
  if (core->outputs[queue]) core_connect_output(band, core, queue);
}

static bool write_stored(Band *band, Core *core, uint16_t address, Time now, uint16_t value) {
  Registers *registers = core_registers(band, core);
  uint16_t *stored = stored_register(registers, address);
  if (!stored || (is_output_word(address) && bits_get(OUTPUT_QUEUE_COLOR, value) >= COLOR_COUNT))
    return false;
  if (address == WINDOW_CLOCK_CONTROL) wind_clock(band, registers, now);
  *stored = value;
  if (address == WINDOW_FLOAT_CONTROL) core->rounding = bits_get(FLOAT_ROUNDING, value);
  int offset = address - WINDOW_INPUT_QUEUES;
  if (is_input_word(address) && offset % WINDOW_INPUT_WORDS == 0)
    recolor_input(band, core, offset / WINDOW_INPUT_WORDS, bits_get(INPUT_QUEUE_COLOR, value), now);
  if (is_output_word(address)) recolor_output(band, core, (uint8_t)(address - WINDOW_OUTPUT_QUEUES), now);
  return true;
}

bool window_write(Band *band, Core *core, uint16_t address, Time now, uint16_t value) {
  if (window_is_of_route(address)) {
    note_routing_write(band, core, true, now);
    return router_write(band, router_at(band, core->tile), address, value, now);
  }
  if (within(address, WINDOW_CLOCK, WINDOW_CLOCK_WORDS)) {
    Registers *registers = core_registers(band, core);
    int shift = 16 * (address - WINDOW_CLOCK);
    wind_clock(band, registers, now);
    registers->clock = (registers->clock & ~((uint64_t)UINT16_MAX << shift)) | (uint64_t)value << shift;
  } else if (address != WINDOW_X && address != WINDOW_Y) {
    return write_stored(band, core, address, now, value);
  }
  return true;
}
