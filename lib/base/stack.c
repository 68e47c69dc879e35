#include "base/stack.h"

#include <pthread.h>

// Only the pages that are touched take memory.
enum { STACK_BYTES = 512 << 20 };

void *run_on_deep_stack(void *(*work)(void *), void *argument) {
  void *result = NULL;
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
      pthread_create(&thread, &attributes, work, argument) == 0)
    pthread_join(thread, &result);
  else
    result = work(argument);
  pthread_attr_destroy(&attributes);
  return result;
}
