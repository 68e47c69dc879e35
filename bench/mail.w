// Each step shuffles the grid by two shears, and every PE sends its block to its new place as one message.
// The sums are of the floats' bits, so that their order does not matter.
import messages;
import registers;

xp param W, H, B, STEPS;
u32 socket post;

u32 u[n=B], total[n=B];

parallel {
  ∀t in [0, STEPS) {
    xp x <- (tile_x() + 7 * t + (t + 3) * tile_y()) % W;
    post[] <- message_header(x, (tile_y() + 5 * t + t * x) % H, B);
    ∀i in [0, B) post[] <- u[i];
  }
  ∀t in [0, STEPS) {
    u32 header <- post[];
    ∀i in [0, B) total[i] <+- post[];
  }
}
