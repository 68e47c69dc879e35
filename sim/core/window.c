// The register window.
#include "core/memory.h"
#include "fabric/router.h"

enum { CLOCK_WORDS = 3, CLOCK_COUNTS = 1 << 2 };

static bool within(uint16_t address, int first, int words) {
  return address >= first && address < first + words;
}

static bool is_route_or_switch(uint16_t address) {
  return within(address, WINDOW_ROUTES, COLOR_COUNT) ||
         within(address, WINDOW_SWITCHES, WINDOW_SWITCHES_END - WINDOW_SWITCHES);
}

// NULL unless the register reads back as it was written.
static uint16_t *stored_register(Extras *extras, uint16_t address) {
  if (within(address, WINDOW_SCRATCH, SCRATCH_WORDS)) return &extras->scratch[address - WINDOW_SCRATCH];
  if (within(address, WINDOW_OUTPUT_QUEUES, QUEUE_COUNT))
    return &extras->output_registers[address - WINDOW_OUTPUT_QUEUES];
  if (within(address, WINDOW_INPUT_QUEUES, 2 * QUEUE_COUNT))
    return &extras->input_registers[(address - WINDOW_INPUT_QUEUES) / 2][address % 2];
  if (address == WINDOW_CLOCK_CONTROL) return &extras->clock_control;
  return address == WINDOW_FLOAT_CONTROL ? &extras->float_control : NULL;
}

// Brings the cycle counter up to `now`.
static void wind_clock(const Band *band, Extras *extras, Time now) {
  uint64_t cycle = band_cycle(band, later(now, 0));
  if (extras->clock_control & CLOCK_COUNTS) extras->clock += cycle - extras->clock_since;
  extras->clock_since = cycle;
}

static uint16_t read_clock(const Band *band, Extras *extras, int word, Time now, bool goes_on) {
  if (!goes_on || extras->sampled_words >> word & 1) {
    wind_clock(band, extras, now);
    extras->clock_sample = extras->clock;
    extras->sampled_words = 0;
  }
  extras->sampled_words |= 1U << word;
  return (uint16_t)(extras->clock_sample >> 16 * word);
}

// False, having abandoned the attempt, if the fast engine took this core to leave its router alone.
static bool may_reroute(Band *band, const Core *core, Time now, bool touches_router) {
  if (band->is_reference) return true;
  if (!core->program->reroutes && !band->caution.any_tile_reroutes)
    band->learnt.any_tile_reroutes = true;
  else if (touches_router && now > band->synced)
    band->learnt.paced = true;
  else
    return true;
  band_abandon(band);
  return false;
}

bool window_read(Band *band, Core *core, uint16_t address, Time now, bool goes_on, uint16_t *value) {
  if (address == WINDOW_X || address == WINDOW_Y) {
    *value =
        (uint16_t)(address == WINDOW_X ? core->tile % band->layout->width : core->tile / band->layout->width);
  } else if (is_route_or_switch(address)) {
    if (may_reroute(band, core, now, true))
      *value = router_read(band, router_at(band, core->tile), address, now);
  } else if (within(address, WINDOW_CLOCK, CLOCK_WORDS)) {
    *value = read_clock(band, core_extras(band, core), address - WINDOW_CLOCK, now, goes_on);
  } else {
    const uint16_t *stored = stored_register(core_extras(band, core), address);
    if (!stored) return false;
    *value = *stored;
  }
  return true;
}

static void recolor_input(Band *band, Core *core, uint8_t queue, uint8_t color, Time now) {
  uint8_t old = core->extras->input_colors[queue];
  if (color == old || !may_reroute(band, core, now, true)) return;
  core->extras->input_colors[queue] = color;
  router_requeue(band, router_at(band, core->tile), old, now);
  router_requeue(band, router_at(band, core->tile), color, now);
}

static bool write_stored(Band *band, Core *core, uint16_t address, Time now, uint16_t value) {
  Extras *extras = core_extras(band, core);
  uint16_t *stored = stored_register(extras, address);
  bool is_output = within(address, WINDOW_OUTPUT_QUEUES, QUEUE_COUNT);
  if (!stored || (is_output && (value >> 4 & 31) >= COLOR_COUNT)) return false;
  if (address == WINDOW_CLOCK_CONTROL) wind_clock(band, extras, now);
  *stored = value;
  if (address == WINDOW_FLOAT_CONTROL) core->rounding = value & 3;
  if (within(address, WINDOW_INPUT_QUEUES, 2 * QUEUE_COUNT) && address % 2 == 0)
    recolor_input(band, core, (uint8_t)((address - WINDOW_INPUT_QUEUES) / 2), value & 31, now);
  uint8_t queue = (uint8_t)(address - WINDOW_OUTPUT_QUEUES);
  if (is_output && may_reroute(band, core, now, false) && core->outputs[queue])
    core_connect_output(band, core, queue);
  return true;
}

bool window_write(Band *band, Core *core, uint16_t address, Time now, uint16_t value) {
  if (is_route_or_switch(address)) {
    if (may_reroute(band, core, now, true))
      router_write(band, router_at(band, core->tile), address, value, now);
  } else if (within(address, WINDOW_CLOCK, CLOCK_WORDS)) {
    Extras *extras = core_extras(band, core);
    int shift = 16 * (address - WINDOW_CLOCK);
    wind_clock(band, extras, now);
    extras->clock = (extras->clock & ~((uint64_t)UINT16_MAX << shift)) | (uint64_t)value << shift;
  } else if (address != WINDOW_X && address != WINDOW_Y) {
    return write_stored(band, core, address, now, value);
  }
  return true;
}
