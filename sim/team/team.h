// The bands of one process, each with a thread, and their meetings with one another and with other ranks.
#pragma once

#include "band.h"
#include "team/ranks.h"

#include <pthread.h>
#include <stdatomic.h>

// What the bands must agree on. Each brings its own, and all leave with the combination.
typedef struct Tally {
  Time next;  // the earliest
  Time fault; // the earliest
  Time last;  // the latest
  Caution learnt;
  bool has_mail, abandoned, interrupted;
  uint64_t active_cores;
} Tally;

// What a band brings to a meeting. It has two, so that it can fill one while the other is still being read.
typedef struct Tray {
  Tally tally;
  Mail *outbox; // by band
} Tray;

typedef struct Member {
  struct Team *team;
  size_t index; // of its band in the layout
  pthread_t thread;
  Band band;
  Tray trays[2];
  size_t meetings;
} Member;

typedef struct Team {
  const Layout *layout;
  const Ranks *ranks; // or NULL
  Member *members;
  size_t size;
  void (*work)(Member *member, void *context);
  void *context;

  atomic_uint arrived, generation;
  bool disbanded; // a thread could not be started, so the others do no work
  int first_core; // the host core of the first thread, or -1
  pthread_mutex_t lock;
  pthread_cond_t moved_on;

  Arena arena; // the rest is for ranks, and only the first member changes it
  struct Post *post;
} Team;

// Runs `work` for each of `size` members, the first on the calling thread. False if the threads cannot start.
bool team_run(Team *team, const Layout *layout, const Ranks *ranks, size_t size,
              void (*work)(Member *member, void *context), void *context);
// Waits for every band, and delivers this one's mail.
Tally team_meet(Member *member, Tally own);
void team_free(Team *team);
