// Header-routed messages. A *message* is a header wavelet and then as many wavelets of payload as the header
// says. It needs no painted route: each router reads the header and sends the message on towards its tile,
// first along x and then along y.
//
// Messages travel on a *bank*, a group of colors that Paint keeps for them. Sockets are bound to the bank's
// first color, and here messages never leave it; the hardware's routers use the other four between tiles.
#pragma once

#include "isa/bit_field.h"

#include <stdbool.h>

enum { MESSAGE_BANKS = 3, MESSAGE_BANK_STRIDE = 7, MESSAGE_BANK_COLORS = 5 };

// x and y are the destination's, as its position registers give them. `down` is set if its y is less than the
// sender's, and `up` if it is greater. The length is that of the payload, in wavelets, and is at least 1.
static const BitField HEADER_X = {20, 12}, HEADER_Y = {8, 12}, HEADER_DOWN = {7, 1}, HEADER_UP = {6, 1},
                      HEADER_LENGTH = {0, 6};

static inline unsigned message_bank_color(unsigned bank) {
  return bank * MESSAGE_BANK_STRIDE;
}

// Whether it is the first color of a bank.
static inline bool color_can_carry_messages(unsigned color) {
  return color % MESSAGE_BANK_STRIDE == 0 && color / MESSAGE_BANK_STRIDE < MESSAGE_BANKS;
}
