// The 24 colors, and who holds each.
#include "layout/color.h"

#include "isa/message.h"
#include "syntax/syntax.h"

#include <inttypes.h>

static int hold(Paint *paint, int handle) {
  paint_before_effect(paint);
  Colors *colors = &paint->colors;
  if (colors->count == COLOR_COUNT) {
    Diagnostic error = diagnostic_error(
        CODE_OUT_OF_COLORS, paint_user_call(paint, paint->call)->at,
        "out of colors: all %d are taken; streams whose routes never share a tile can share a color",
        COLOR_COUNT);
    for (int held = 0; held < COLOR_HANDLES; held++)
      if (colors->holders[held])
        diagnostic_note(&error, colors->holders[held]->at, "this holds color %d", color_number(paint, held));
    paint_fail_with(paint, &error);
  }
  colors->count++;
  colors->holders[handle] = paint_user_call(paint, paint->call);
  return handle;
}

int color_fresh(Paint *paint) {
  int handle = hold(paint, COLOR_COUNT + paint->colors.fresh);
  paint->colors.fresh++;
  return handle;
}

int color_named(Paint *paint, const char *name) {
  for (int handle = COLOR_COUNT; handle < COLOR_HANDLES; handle++)
    if (paint->colors.names[handle] == name) return handle;
  int handle = color_fresh(paint);
  paint->colors.names[handle] = name;
  return handle;
}

int color_fixed(Paint *paint, int64_t number) {
  if (number < 0 || number >= COLOR_COUNT)
    paint_fail(paint, CODE_NO_SUCH_COLOR, paint->call->at,
               "no such color: color %" PRId64 " is not one of 0 to %d", number, COLOR_COUNT - 1);
  return paint->colors.holders[number] ? (int)number : hold(paint, (int)number);
}

int color_of_bank(Paint *paint, int64_t bank) {
  if (bank < 0 || bank >= MESSAGE_BANKS)
    paint_fail(paint, CODE_NO_SUCH_BANK, paint->call->at,
               "no such bank: bank %" PRId64 " is not one of 0 to %d", bank, MESSAGE_BANKS - 1);
  int first = (int)message_bank_color((unsigned)bank);
  for (int i = 0; i < MESSAGE_BANK_COLORS; i++) color_fixed(paint, first + i);
  if (!(paint->colors.of_banks & 1U << first)) paint_before_effect(paint);
  paint->colors.of_banks |= 1U << first;
  return first;
}

int color_number(const Paint *paint, int handle) {
  if (handle < COLOR_COUNT) return handle;
  int number = COLOR_COUNT;
  for (int fresh = COLOR_COUNT; fresh <= handle; fresh++) {
    number--;
    while (number > 0 && paint->colors.holders[number]) number--;
  }
  return number;
}
