// Two small fabrics with ports, and a host that feeds and drains them.
#pragma once

#include "rig.h"

// Two tiles with no cores. Colors 1 to 3 pass through from left to right, and color 4 goes back.
static const char PASSAGE[] = "fabric width(2) height(1); routes {"
                              "  route color(1) positions(\"L>R\"); route color(2) positions(\"L>R\");"
                              "  route color(3) positions(\"L>R\"); route color(4) positions(\"R>L\"); }"
                              "patch x(0, 2, 1) y(0) routes(0);";

// It multiplies what comes from the left by `gain`, and sends that to the right. It then pauses, so that
// the product has left the fabric before the next value can fault.
static const char SCALER[] =
    "fabric width(1) height(1); region pe;"
    "routes { route color(1) positions(\"L>C\"); route color(2) positions(\"C>R\"); }"
    "patch x(0) y(0) kernel(0) region(pe) routes(0); kernel scale; variable i32 gain = { 2 };"
    "queue rx in id(0) color(1); queue tx out id(0) color(2);"
    "recv r register(T10) = { .qid=0, .length=1 }; send s register(T20) = { .qid=0, .length=1 };"
    "task main id(8) status(active) {"
    "  again: add32 D2 = 0, [T10]; div32 D4 = D2, D2; imul32 [T20] = D2, [gain];"
    "  mov16 R0 = 2; pause: loop16 R0 = pause; jmp again; }";

static inline EdgePort left(uint8_t color) {
  return (EdgePort){0, PORT_L, color};
}

static inline int open_feed(const Rig *rig, uint8_t color) {
  return simulation_open_port(rig->simulation, (HostPort){PORT_FEED, .entry = left(color)});
}

static inline int open_drain(const Rig *rig, EdgePort exit) {
  return simulation_open_port(rig->simulation, (HostPort){PORT_DRAIN, .exit = exit});
}

static inline int open_wire(const Rig *rig, uint16_t cycles) {
  return simulation_open_port(rig->simulation,
                              (HostPort){PORT_WIRE, {1, PORT_R, 1}, {1, PORT_R, 4}, .cycles = cycles});
}

// The wavelets hold `first`, `first + 1` and so on.
static inline void feed_counting(const Rig *rig, int feed, uint32_t first, size_t count) {
  uint32_t *values = calloc(count, sizeof *values);
  for (uint32_t i = 0; i < count; i++) values[i] = first + i;
  simulation_feed(rig->simulation, feed, (const uint16_t *)values, 2 * count);
  free(values);
}

static inline void assert_drains(const Rig *rig, int drain, uint32_t first, uint32_t step, size_t count) {
  Drained drained = simulation_drain(rig->simulation, drain, SIZE_MAX);
  assert_int_equal(drained.count, 2 * count);
  for (size_t i = 0; i < count; i++)
    assert_int_equal(drained.words[2 * i] | (uint32_t)drained.words[2 * i + 1] << 16, first + i * step);
}

static inline uint64_t run_to_idle(const Rig *rig) {
  assert_int_equal(simulation_run(rig->simulation, NO_CYCLE_LIMIT), STOP_IDLE);
  return simulation_cycle(rig->simulation);
}

#define ON_BOTH_ENGINES(rig, listing)                                                                        \
  for (int reference_ = 0;                                                                                   \
       reference_ < 2 && (rig_start(&(rig), listing, (RunOptions){.reference = reference_}), true);          \
       rig_end(&(rig)), reference_++)
