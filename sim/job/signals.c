// Catches the signals that end a run.
//
// The run looks at a flag between windows, and then writes its files. An interrupt must not break the write
// that happens to be under way, as to a `gzip` that is busy, so system calls restart after it. But a call may
// also wait for ever: the feed's writer is silent, or nobody reads the log. So an interrupt wakes a *guard*
// thread, which watches the main thread's CPU time. Whenever that stands still for a while, the guard sends
// a signal after which calls do not restart. The blocked call fails, and the job goes on to its next file.
#include "job/signals.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <time.h>

// It is ignored by default, and the system sends it only to a process that asks.
enum { UNBLOCKING_SIGNAL = SIGURG };
enum { PATIENCE_NS = 500 * 1000 * 1000, GUARD_STACK_BYTES = 256 << 10 };

// A signal handler can reach nothing but static data.
static atomic_bool interrupted;
static sem_t alarm_bell;
static pthread_t main_thread;

static void on_interrupt(int number) {
  (void)number;
  int saved = errno;
  interrupted = true;
  sem_post(&alarm_bell);
  errno = saved;
}

static void do_nothing(int number) {
  (void)number;
}

static void *guard(void *unused) {
  clockid_t clock = 0;
  if (sem_wait(&alarm_bell) != 0 || pthread_getcpuclockid(main_thread, &clock) != 0) return unused;
  sigaction(UNBLOCKING_SIGNAL, &(struct sigaction){.sa_handler = do_nothing}, NULL);
  for (;;) {
    struct timespec before, after;
    // The main thread uses some time on taking a signal, and that must be over before it is measured.
    nanosleep(&(struct timespec){.tv_nsec = PATIENCE_NS / 10}, NULL);
    clock_gettime(clock, &before);
    nanosleep(&(struct timespec){.tv_nsec = PATIENCE_NS}, NULL);
    clock_gettime(clock, &after);
    if (before.tv_sec == after.tv_sec && before.tv_nsec == after.tv_nsec)
      pthread_kill(main_thread, UNBLOCKING_SIGNAL);
  }
}

// The guard takes no signal itself. If it cannot be started, all else works without it.
static void start_guard(void) {
  main_thread = pthread_self();
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, GUARD_STACK_BYTES);
  pthread_create(&(pthread_t){0}, &attributes, guard, NULL);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

const atomic_bool *catch_interrupts(bool may_add_thread) {
  sem_init(&alarm_bell, 0, 0);
  if (may_add_thread) start_guard();
  // The handler stays, since `timeout` and `make` can each deliver one interrupt twice.
  struct sigaction catching = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, hangup;
  sigaction(SIGINT, &catching, NULL);
  sigaction(SIGTERM, &catching, NULL);
  // `nohup` has it ignored.
  sigaction(SIGHUP, NULL, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &catching, NULL);
  signal(SIGPIPE, SIG_IGN);
  return &interrupted;
}
