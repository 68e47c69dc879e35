// Headers for the messages of a bank.
import registers;

// For `length` wavelets of payload, 1 to 63, that go to the tile (x, y).
inline function message_header(xp x, xp y, xp length) -> u32 {
  assert(length >= 1 && length <= 63);
  xp here <- tile_y();
  u16 low <- y << 8 | (y < here) << 7 | (y > here) << 6 | length;
  u16 high <- x << 4 | y >> 8;
  return (u32)high << 16 | (u32)low;
}

// The wavelets of payload that follow a header.
inline function message_length(u32 header) -> xp { return (xp)header & 63; }
