// The fields of a control wavelet, and the two senses in which a variable touches the routes.
#include "isa/wavelet.h"
#include "isa/window.h"
#include "unit.h"

TEST(popping_gives_the_commands_in_order_and_keeps_the_other_bits) {
  // In octal each digit is a command, and the first is on the right.
  const uint32_t commands = 065273401, others = 0xc0000000 | bits_make(CONTROL_TASK, 33);
  uint32_t wavelet = others | (commands & 0xff) << 22 | commands >> 8;
  for (int i = 0; i < 9; i++) {
    uint32_t command = commands >> 3 * i & 7;
    assert_int_equal(control_task(wavelet), 33);
    assert_int_equal(control_command(wavelet), command % 4);
    assert_int_equal(control_is_for_core(wavelet), command < 4);
    assert_int_equal(control_is_plain(wavelet), command == 0);
    wavelet = control_popped(wavelet);
  }
  assert_int_equal(wavelet, others);
}

TEST(only_x_and_y_tell_the_two_senses_of_routing_apart) {
  for (int address = WINDOW_FIRST; address < WINDOW_END; address++) {
    bool inside = address >= 0x7b80 && address <= 0x7cdf;
    assert_int_equal(window_overlaps_routing(address, 1), inside);
    assert_int_equal(window_reaches_routing(address, 1), inside && address != 0x7c45 && address != 0x7c46);
  }
  assert_false(window_reaches_routing(WINDOW_Y, 2));
  assert_true(window_reaches_routing(WINDOW_Y, 3));
  assert_true(window_reaches_routing(WINDOW_OUTPUT_QUEUES - 1, 2));
  assert_false(window_reaches_routing(WINDOW_ROUTES, 0));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(popping_gives_the_commands_in_order_and_keeps_the_other_bits),
      cmocka_unit_test(only_x_and_y_tell_the_two_senses_of_routing_apart),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
