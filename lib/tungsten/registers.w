// The register window, by name. They are functions, so that a kernel places only the registers that it uses.

xp const ROUND_NEAREST = 0, ROUND_UP = 1, ROUND_DOWN = 2, ROUND_ZERO = 3;

// A switch position is one FROM_ and any TO_, joined by `|`.
u16 const TO_L = 1, TO_R = 2, TO_U = 4, TO_D = 8, TO_C = 16;
u16 const FROM_L = 0x00, FROM_R = 0x20, FROM_U = 0x40, FROM_D = 0x60, FROM_C = 0x80, FROM_NONE = 0xa0;
u16 const IN_TEARDOWN = 0x8000;
u16 const SWITCH_RING = 0x1000, SWITCH_POP_ADVANCE = 0x4000;

// Reading through `base` does not mark the kernel as one that routes at run time.
inline function read_register(u16 at) -> u16 {
  u16 word[1];
  word.base <- at;
  return word[0];
}

inline function tile_x() -> xp { return read_register(0x7c46); }
inline function tile_y() -> xp { return read_register(0x7c45); }

inline function rounding() -> xp { return read_register(0x7e0c) & 3; }

inline function set_rounding(xp mode) {
  u16 float_control address(0x7e0c);
  float_control <- (float_control & 0xfffc) | mode;
}

inline function route(xp color) -> u16 { return read_register(0x7c00 + color); }

// Also returns the switch to this position, and ends a teardown.
inline function set_route(xp color, u16 position) {
  u16 routes[24] address(0x7c00);
  routes[color] <- position;
}

// A position that the switch does not have is FROM_NONE.
inline function set_switch(xp color, u16 second, u16 third, u16 fourth, u16 options) {
  u16 switches[24][4] address(0x7c80);
  switches[color][0] <- second | options;
  switches[color][1] <- third | (fourth << 8);
}

inline function set_input_color(xp queue, xp color) {
  u16 queues[8][2] address(0x7bc0);
  queues[queue][0] <- (queues[queue][0] & 0xffe0) | color;
}

inline function set_output_color(xp queue, xp color) {
  u16 queues[8] address(0x7b80);
  queues[queue] <- (queues[queue] & 0xfe0f) | (color << 4);
}
