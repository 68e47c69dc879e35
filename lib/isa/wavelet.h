// What the 32 bits of a wavelet mean to the machine.
//
// A data wavelet is only data. A *control wavelet* names a task for the core that receives it, and carries
// eight *commands* of 3 bits for the routers on its way. A router obeys only the first command, and may *pop*
// it, so that the next router finds the second one first. The commands are one string of 24 bits, the first
// command lowest, which the wavelet holds in two pieces:
//
//   | unused 31-30 | the string's low 8 bits 29-22 | task 21-16 | the string's high 16 bits 15-0 |
//
// So 0x01400000 has 5 as its first command: advance, and not for the core.
#pragma once

#include "isa/bit_field.h"

#include <stdbool.h>

// A task that a wavelet starts finds the wavelet in the pair D2, which is R2 and R3, and its high half again
// in R4. That is also the register which a descriptor with `.index` adds to its base.
enum { WAVELET_REGISTER = 2, INDEX_REGISTER = 4 };
static const BitField WAVELET_INDEX = {16, 16};

static const BitField CONTROL_TASK = {16, 6};
static const BitField CONTROL_COMMANDS_LOW = {22, 8}, CONTROL_COMMANDS_HIGH = {0, 16};

// What a command tells a router to do to the wavelet's color.
typedef enum Command { COMMAND_NOTHING, COMMAND_ADVANCE, COMMAND_RESET, COMMAND_TEARDOWN } Command;

// In the string of commands.
static const BitField FIRST_COMMAND = {0, 3}, COMMAND_ACTION = {0, 2}, COMMAND_NOT_FOR_CORE = {2, 1};

static inline unsigned control_task(uint32_t wavelet) {
  return bits_get(CONTROL_TASK, wavelet);
}

static inline uint32_t control_commands(uint32_t wavelet) {
  uint32_t high = bits_get(CONTROL_COMMANDS_HIGH, wavelet);
  return high << CONTROL_COMMANDS_LOW.width | bits_get(CONTROL_COMMANDS_LOW, wavelet);
}

// What the first command tells the router to do.
static inline Command control_command(uint32_t wavelet) {
  return (Command)bits_get(COMMAND_ACTION, control_commands(wavelet));
}

// Whether the first command lets the router give the wavelet to its core.
static inline bool control_is_for_core(uint32_t wavelet) {
  return !bits_get(COMMAND_NOT_FOR_CORE, control_commands(wavelet));
}

// Whether routers treat it as they treat data: its first command does nothing, and is for the core.
static inline bool control_is_plain(uint32_t wavelet) {
  return !bits_get(FIRST_COMMAND, control_commands(wavelet));
}

// Without its first command. The others move up, and the last place is filled with zeros.
static inline uint32_t control_popped(uint32_t wavelet) {
  uint32_t rest = control_commands(wavelet) >> FIRST_COMMAND.width;
  wavelet = bits_set(CONTROL_COMMANDS_LOW, wavelet, rest);
  return bits_set(CONTROL_COMMANDS_HIGH, wavelet, rest >> CONTROL_COMMANDS_LOW.width);
}
