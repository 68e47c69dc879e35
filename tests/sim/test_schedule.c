// The work lists and the timing wheel.
#include "fast/schedule.h"

#include "unit.h"

enum { ACTORS = 200, BLOCKS = 70 };

static uint32_t next_random(uint32_t *seed) {
  *seed = *seed * 1664525U + 1013904223U;
  return *seed >> 8;
}

static Actor *take(Schedule *schedule) {
  Actor *actor = schedule_take(schedule);
  return actor || !schedule_next_block(schedule) ? actor : schedule_take(schedule);
}

TEST(a_block_is_drained_before_the_lowest_other_one) {
  Arena arena = {0};
  Schedule *schedule = ARENA_NEW(&arena, Schedule);
  schedule_init(schedule, &arena, BLOCKS);
  Actor high = actor_new(ACTOR_CORE, 69), beside = actor_new(ACTOR_STAGE, 69), low = actor_new(ACTOR_CORE, 3);
  schedule_wake(schedule, &high);
  assert_ptr_equal(take(schedule), &high);
  schedule_wake(schedule, &low);
  schedule_wake(schedule, &beside);
  schedule_wake(schedule, &beside);
  assert_ptr_equal(take(schedule), &beside);
  assert_ptr_equal(take(schedule), &low);
  assert_null(take(schedule));
  arena_free(&arena);
}

TEST(a_patient_actor_is_due_at_its_first_arrival_and_woken_by_its_last) {
  Arena arena = {0};
  Schedule *schedule = ARENA_NEW(&arena, Schedule);
  schedule_init(schedule, &arena, 1);
  Actor actor = actor_new(ACTOR_CORE, 0);
  actor.patience = 2;
  schedule_announce(schedule, &actor, 30);
  schedule_announce(schedule, &actor, 20);
  assert_null(take(schedule));
  assert_int_equal(schedule_earliest(schedule), 20);
  schedule_announce(schedule, &actor, 40);
  assert_ptr_equal(take(schedule), &actor);
  arena_free(&arena);
}

static Time earliest_of(const Actor actors[ACTORS]) {
  Time earliest = NEVER;
  for (int i = 0; i < ACTORS; i++) earliest = earlier(earliest, actors[i].due);
  return earliest;
}

// Due times lie on the wheel and beyond it, and keep changing.
TEST(each_actor_is_woken_at_its_latest_due_time_and_in_its_phase) {
  Arena arena = {0};
  Schedule *schedule = ARENA_NEW(&arena, Schedule);
  schedule_init(schedule, &arena, BLOCKS);
  Actor actors[ACTORS];
  for (int i = 0; i < ACTORS; i++) actors[i] = actor_new(i % 2 ? ACTOR_CORE : ACTOR_STAGE, i % BLOCKS);
  uint32_t seed = 1;
  Time now = 0;
  for (int round = 0; round < 5000; round++) {
    for (int change = 0; change < 2; change++) {
      uint32_t reach = next_random(&seed) % 3 ? 3 * WHEEL_CYCLES : 4;
      schedule_defer(schedule, &actors[next_random(&seed) % ACTORS],
                     now + 1 + (Time)(next_random(&seed) % reach));
    }
    now = schedule_earliest(schedule);
    assert_int_equal(now, earliest_of(actors));
    for (Phase phase = PHASE_ROUTERS; phase < PHASE_COUNT; phase++) {
      schedule_wake_due(schedule, now, phase);
      for (Actor *actor; (actor = take(schedule)); actor->due = NEVER) {
        assert_int_equal(actor->due, now);
        assert_int_equal(actor->kind == ACTOR_CORE, phase == PHASE_CORES);
      }
    }
    assert_true(earliest_of(actors) > now);
  }
  assert_true(now > 10 * WHEEL_CYCLES);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_block_is_drained_before_the_lowest_other_one),
      cmocka_unit_test(a_patient_actor_is_due_at_its_first_arrival_and_woken_by_its_last),
      cmocka_unit_test(each_actor_is_woken_at_its_latest_due_time_and_in_its_phase)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
