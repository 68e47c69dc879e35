// What a core sends on a bank of messages. No instruction knows of messages: the first wavelet is a header,
// and so is each one that follows a whole message. We keep that count at the sender, so that a wrong header
// is a fault of the instruction that sends it, and an unfinished message has a line to name.
#pragma once

#include "machine/core/core.h"

// Follows the sending of the last `count` wavelets into a ring that `is_framed`, all by one instruction.
void framing_follow(Band *band, Core *core, const Op *op, const Ring *ring, uint32_t count);
