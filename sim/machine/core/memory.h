// A core's accesses to its memory and its register window. After a fault they read 0 and write nothing.
#pragma once

#include "machine/core/core.h"

// `slot` is the operand that is accessed, and `bounds` an index into Program.bounds.
uint32_t memory_load(const Step *step, Slot slot, uint16_t address, int words, uint32_t bounds);
void memory_store(const Step *step, Slot slot, uint16_t address, int words, uint32_t bounds, uint32_t value);
// Words that an instruction reads and writes as a whole, such as a cursor. NULL after a fault.
// The memory may move at any later access outside the core's own words.
uint16_t *memory_block(const Step *step, uint16_t address, int words);
// The same for words that may also lie above the code.
uint16_t *memory_block_anywhere(const Step *step, uint16_t address, int words);

// These four have no effect but their own, and ignore an address that is none. A poke is a preset.
uint16_t memory_peek(Band *band, Core *core, uint16_t address, Time now);
void memory_copy(Band *band, Core *core, uint16_t address, size_t count, Time now, uint16_t *to);
void memory_poke(Band *band, Core *core, uint16_t address, uint16_t value);
void memory_fill(Band *band, Core *core, uint16_t address, const uint16_t *words, size_t count);

// Gives the core all of the words below its code.
void memory_own_everything(Band *band, Core *core);

// The value of an operand that is no descriptor.
uint32_t operand_load(const Step *step, Slot slot);
uint32_t operand_peek(Band *band, Core *core, Operand operand, int words, Time now);
void operand_store(const Step *step, uint32_t value);

static inline uint16_t operand_address(const Core *core, const Operand *operand) {
  return (uint16_t)(operand->value +
                    (operand->kind == OPERAND_INDEXED ? *core_register(core, operand->number) : 0));
}

// ---- window.c

// A vector instruction's NEXT reads of the cycle counter come from the same cycle as its FIRST.
typedef enum Reading { READING_FIRST, READING_NEXT, READING_PEEK } Reading;

// The cycle counter's value at `now`.
uint64_t window_clock(const Band *band, const Registers *registers, Time now);
// Both are false if there is no such register.
bool window_read(Band *band, Core *core, uint16_t address, Time now, Reading reading, uint16_t *value);
// A negative `now` is a preset.
bool window_write(Band *band, Core *core, uint16_t address, Time now, uint16_t value);
