// Counter-based random numbers: each is a function of a seed, the tile and a count, and of nothing else.
import registers;

u32 random_seed;    // `miset` may set it
u32 random_count;   // the numbers drawn so far

// The first word of Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw, 2011).
function random_at(u32 seed, u32 series, u32 count) -> u32 {
  u32 a <- count + seed, b <- series;
  u32 first <- series, second <- seed ^ series ^ 0x1bd11bda, third <- seed;
  ∀group in [1, 6) {
    // A byte for each of the four rotations of this group.
    u32 rotations <- group & 1 ? 0x061a0f0d:u32 : 0x18101d11:u32;
    ∀round in [0, 4) {
      u32 by <- (rotations >> (8 * round)) & 31;
      a <+- b;
      b <- ((b << by) | (b >> (32 - by))) ^ a;
    }
    a <+- first;
    b <+- second + group;
    u32 used <- first;
    first <- second;
    second <- third;
    third <- used;
  }
  return a;
}

function random_u32() -> u32 {
  random_count <+- 1;
  return random_at(random_seed, (u32)tile_y() << 16 | tile_x(), random_count - 1);
}

// Uniform in [0, 1), in steps of 2^-24.
inline function random_uniform() -> sp { return (sp)(random_u32() >> 8) * 0x1p-24; }
