// Words where the machine stands, and lists source and code. All of it goes to the debugger's `out`.
#pragma once

#include "run/motion.h"

// Text from the image or the user cannot drive the terminal. A line end is added.
void tell_line(Debugger *debugger, const char *format, ...) PRINTF_LIKE(2);
// `f at k.w:9`
const char *frame_text(Debugger *debugger, const Sight *sight, const StackFrame *frame);
// `(2, 0)`
const char *tile_name(Debugger *debugger, uint32_t tile);
// `on microthread 2`
const char *thread_text(Debugger *debugger, const Thread *thread);

// The cycle, the tile and the chosen frame, after `heading`, and then that frame's line of source.
void tell_position(Debugger *debugger, const char *heading);
// What there is to say of a stop, apart from where it is.
void tell_cause(Debugger *debugger, const Halt *halt);
void tell_halt(Debugger *debugger, const Halt *halt);
// `#1  f at k.w:9`
void tell_frame(Debugger *debugger, const Sight *sight, const StackFrame *frame);
// The lines from `first` to `last`, as far as the file has them. False after debugger_fail.
bool tell_source(Debugger *debugger, const char *file, uint32_t first, uint32_t last);
// One instruction, or with `is_whole` all of its task or function. It is marked if it is `current`.
void tell_code(Debugger *debugger, const Code *code, uint16_t address, bool is_whole, uint16_t current);
