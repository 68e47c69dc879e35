// Names, operands, instructions and descriptors, written as docs/assembly.md has them.
#pragma once

#include "base/text.h"
#include "isa/descriptor.h"
#include "isa/isa.h"

// A name to write an address by, as `name+2`. With a NULL name, the address is written as a number.
// Where addresses are not yet known, as for labels, give 0 here and the offset as the operand's value.
typedef struct Anchor {
  const char *name;
  uint16_t address;
} Anchor;

// What an instruction's text has beyond its encoding. Zeroed, it adds nothing.
typedef struct Remarks {
  Anchor anchors[SLOT_COUNT];
  bool forever;
  uint32_t range;
  Operand left; // it has two words exactly if `range` needs them
  Operand turns;
  Anchor left_anchor, turns_anchor;
} Remarks;

// Indexed by DescriptorKind, Packing and Completion. NULL where there is no word.
extern const char *const descriptor_kind_names[DESCRIPTOR_SEND + 1];
extern const char *const packing_names[PACK_DRAIN + 1];
extern const char *const completion_names[DONE_ARRIVE + 1];

// The length of the unquoted name that starts at `text`, such as `acc.2`, or 0.
size_t isa_name_length(const char *text, size_t available);
// True if the word is a register's name. It then gives the letter (R, D, P or T) and the number.
bool isa_register_from_name(const char *word, char *letter, uint8_t *number);

// In quotes, with escapes for what a text file would not keep.
void isa_print_string(Text *text, const char *string);
// In quotes only if it needs them.
void isa_print_name(Text *text, const char *name);
void isa_print_address(Text *text, uint16_t address, Anchor anchor);
void isa_print_operand(Text *text, Operand operand, ScalarType type, Anchor anchor);
// `!P0? fadds [T20] = [T00], D2 count(3) end`, with no semicolon. `remarks` may be NULL.
void isa_print_instruction(Text *text, const Instruction *instruction, const Remarks *remarks);
// `vector Y_a register(T01) = { .base=Y, .length=4, .stride=1 }`, with no semicolon. `place` is the register
// or the address.
void isa_print_descriptor(Text *text, const char *name, bool in_register, uint16_t place,
                          const Descriptor *descriptor, Anchor base, Anchor shape);
// `L>RC`
void isa_print_position(Text *text, uint8_t position);
// Pads the last line to the listing's column, and adds `//@file:line` and a newline. Line 0 adds only that.
void isa_end_line(Text *text, const char *file, uint32_t line);
