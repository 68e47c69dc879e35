// A layout may be longer than a header's fields can count. A coordinate that does not fit loses its high
// bits, and the message goes to a nearer tile with no fault.
#include "driver/far_tiles.h"

#include "isa/message.h"
#include "syntax/syntax.h"

static int64_t most_in(BitField field) {
  return bits_get(field, UINT32_MAX);
}

static bool receives_messages(const Site *site) {
  return site->variant && (site->variant->colors.receive | site->variant->colors.dispatch) & site->banks;
}

void warn_of_far_tiles(Paint *paint, const Fabric *fabric) {
  Point corner = fabric->layout.corner;
  LINE_EACH (band, fabric->rows) {
    LINE_EACH (run, (const Line *)band->value) {
      const Site *site = run->value;
      Point last = point_add(corner, (Point){run->end - 1, band->end - 1});
      if (!receives_messages(site)) continue;
      if (last.x <= most_in(HEADER_X) && last.y <= most_in(HEADER_Y)) continue;
      say_warning(
          paint->diagnostics, CODE_TOO_FAR_FOR_A_HEADER, site->code_call->at,
          "too far for a header: `%s` receives messages on tile %s, and a header can name tiles only up "
          "to %s",
          site->variant->name, point_text(paint->arena, last),
          point_text(paint->arena, (Point){most_in(HEADER_X), most_in(HEADER_Y)}));
      return;
    }
  }
}
