// The *team* of one process: a thread for each of its bands. The threads work only when the caller, which is
// the first of them, gives them all a job. Within a job they can *meet*: each waits at a barrier for the
// others and for the other ranks, takes the mail that they have for it, and learns what they have found.
#pragma once

#include "fast/parts.h"
#include "ranks.h"

#include <pthread.h>
#include <stdatomic.h>

// What the bands must agree on. Each brings its own, and all leave with the combination.
typedef struct Tally {
  Time next;  // the earliest
  Time fault; // the earliest
  Caution learnt;
  bool has_mail, has_dozers, spoilt;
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
  FastBand fast;
  Tray trays[2];
  size_t meetings;
  double seconds_met; // in all meetings
} Member;

typedef void TeamJob(Member *member, void *context);

typedef struct Team {
  const Ranks *ranks; // or NULL
  Member *members;
  size_t size;
  TeamJob *job; // NULL ends the threads
  void *context;

  atomic_uint arrived, generation, sleepers;
  int first_core; // the host core of the first thread, or -1
  pthread_mutex_t lock;
  pthread_cond_t moved_on;

  Arena arena;       // only the first member changes these two
  struct Post *post; // for ranks
} Team;

// Returns the team's size, which is less than `wanted` if some rank cannot start that many threads.
size_t team_start(Team *team, const Ranks *ranks, size_t wanted);
// Returns when every member has done the job.
void team_run(Team *team, TeamJob *job, void *context);
// Also frees the bands.
void team_stop(Team *team);

// Follows each loading of the member's band.
void team_prepare_mail(Member *member);
// Waits for every band, and delivers this one's mail.
Tally team_meet(Member *member, Tally own);
