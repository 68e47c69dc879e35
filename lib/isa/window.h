// The register window: the addresses above memory at which a core finds its own registers and its router's.
//
// A program reaches a register as it does a word of memory, usually through a variable that it places there.
// Here are the addresses and each register's fields. Bits that no field names read back as they were written.
// The tests check lib/tungsten and docs/machine.md against this file.
#pragma once

#include "isa/machine.h"
#include "isa/position.h"

// Words in the cycle counter, for each input queue, for each color's switch, and of plain storage.
enum { WINDOW_CLOCK_WORDS = 3, WINDOW_INPUT_WORDS = 2, WINDOW_SWITCH_WORDS = 4, WINDOW_SCRATCH_WORDS = 16 };

enum {
  WINDOW_FIRST = 0x7b00,
  WINDOW_CLOCK = 0x7b30, // low word first
  WINDOW_CLOCK_CONTROL = 0x7b34,
  WINDOW_OUTPUT_QUEUES = 0x7b80, // a word for each queue
  WINDOW_INPUT_QUEUES = 0x7bc0,
  WINDOW_ROUTES = 0x7c00, // a word for each color
  WINDOW_Y = 0x7c45,
  WINDOW_X = 0x7c46,
  WINDOW_SWITCHES = 0x7c80,
  WINDOW_SWITCHES_END = WINDOW_SWITCHES + COLOR_COUNT * WINDOW_SWITCH_WORDS,
  WINDOW_FLOAT_CONTROL = 0x7e0c,
  WINDOW_SCRATCH = 0x7f00,
  WINDOW_END = WINDOW_SCRATCH + WINDOW_SCRATCH_WORDS,
};

// The cycle counter runs while this bit of the clock control register is set.
static const BitField CLOCK_RUNS = {2, 1};

// In an output queue's word, and in the first of an input queue's words.
static const BitField OUTPUT_QUEUE_COLOR = {4, 5}, INPUT_QUEUE_COLOR = {0, 5};

// A color's route word.
static const BitField ROUTE_FIRST_POSITION = {0, 8}, ROUTE_IN_TEARDOWN = {15, 1};

// The route word of a color that no layout has painted.
static inline uint16_t route_word_unpainted(void) {
  return (uint16_t)(bits_make(ROUTE_IN_TEARDOWN, 1) | bits_make(ROUTE_FIRST_POSITION, POSITION_UNUSED));
}

// Word 0 of a color's switch, and word 1. Words 2 and 3 are plain storage.
static const BitField SWITCH_SECOND_POSITION = {0, 8}, SWITCH_RING = {12, 1}, SWITCH_POP_ADVANCE = {14, 1};
static const BitField SWITCH_THIRD_POSITION = {0, 8}, SWITCH_FOURTH_POSITION = {8, 8};

// The float control register. The field holds a Rounding.
static const BitField FLOAT_ROUNDING = {0, 2};
enum { FLOAT_CONTROL_AT_POWER_ON = 0x03c0 };

// ---- Whether a kernel writes routes
//
// The *routing registers* run from the output queues' colors to the last switch. The tile's x and y lie among
// them, but cannot be written. Two questions are asked about the `words` words of a variable at `address`,
// and they differ only in those two registers.

// For `routes_at_run_time` in a handler file, on which `paint` stops trusting the routes that it painted. The
// file's format defines that key by the whole range, so x and y count.
static inline bool window_overlaps_routing(int64_t address, int64_t words) {
  return address < WINDOW_SWITCHES_END && address + words > WINDOW_OUTPUT_QUEUES;
}

// For the simulator: whether an access can reach a route or a queue's color. Many kernels read x and y, and
// counting those would keep the fast engine from running them ahead of their routers.
static inline bool window_reaches_routing(int64_t address, int64_t words) {
  bool only_x_and_y = address >= WINDOW_Y && address + words <= WINDOW_X + 1;
  return words > 0 && window_overlaps_routing(address, words) && !only_x_and_y;
}

// Whether it is a route register or a switch register.
static inline bool window_is_of_route(uint16_t address) {
  return (address >= WINDOW_ROUTES && address < WINDOW_ROUTES + COLOR_COUNT) ||
         (address >= WINDOW_SWITCHES && address < WINDOW_SWITCHES_END);
}
