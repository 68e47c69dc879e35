// Threads, their barrier, and the mail.
#include "fast/bands/team.h"

#include "fast/bands/crossing.h"
#include "fast/guesses.h"
#include "isa/host.h"
#include "seconds.h"

#include <sched.h>

// What goes ahead of a parcel from one rank to another.
typedef struct Cover {
  Tally tally;
  size_t words;
} Cover;

// A parcel has the mail for each band of its rank in turn, each after its length. The arrays are by rank.
typedef struct Post {
  Cover *covers_out, *covers_in;
  Mail *out, *in;
  Parcel *parcels_out, *parcels_in;
} Post;

// Meetings can be microseconds apart, so a thread looks again for a while before it sleeps.
static void await_generation(Team *team, unsigned generation) {
  enum { LOOKS = 500, YIELDS = 200 };
  for (int i = 0; i < LOOKS + YIELDS; i++) {
    if (atomic_load_explicit(&team->generation, memory_order_acquire) != generation) return;
    if (i < LOOKS)
      host_relax();
    else
      sched_yield();
  }
  pthread_mutex_lock(&team->lock);
  atomic_fetch_add(&team->sleepers, 1);
  while (atomic_load(&team->generation) == generation) pthread_cond_wait(&team->moved_on, &team->lock);
  atomic_fetch_sub(&team->sleepers, 1);
  pthread_mutex_unlock(&team->lock);
}

static void next_generation(Team *team) {
  atomic_fetch_add(&team->generation, 1);
  if (atomic_load(&team->sleepers) == 0) return;
  pthread_mutex_lock(&team->lock);
  pthread_cond_broadcast(&team->moved_on);
  pthread_mutex_unlock(&team->lock);
}

static void barrier(Team *team) {
  if (team->size == 1) return;
  unsigned generation = atomic_load(&team->generation);
  if (atomic_fetch_add(&team->arrived, 1) + 1 < team->size) {
    await_generation(team, generation);
    return;
  }
  atomic_store(&team->arrived, 0);
  next_generation(team);
}

static Tally combined(Tally a, Tally b) {
  return (Tally){.next = earlier(a.next, b.next),
                 .fault = earlier(a.fault, b.fault),
                 .learnt = caution_joined(a.learnt, b.learnt),
                 .has_mail = a.has_mail || b.has_mail,
                 .has_dozers = a.has_dozers || b.has_dozers,
                 .spoilt = a.spoilt || b.spoilt};
}

static void pack_parcel(Team *team, size_t rank, size_t tray) {
  Mail *parcel = &team->post->out[rank];
  parcel->count = 0;
  for (size_t band = rank * team->size; band < (rank + 1) * team->size; band++) {
    size_t start = parcel->count;
    VEC_PUSH(&team->arena, *parcel, 0);
    for (size_t i = 0; i < team->size; i++)
      VEC_EACH (word, team->members[i].trays[tray].outbox[band]) VEC_PUSH(&team->arena, *parcel, *word);
    parcel->items[start] = (uint32_t)(parcel->count - start - 1);
  }
  if (parcel->count == team->size) parcel->count = 0;
}

static void trade_with_ranks(Team *team, Tally tally, size_t tray) {
  Post *post = team->post;
  size_t count = (size_t)team->ranks->count;
  for (size_t rank = 0; rank < count; rank++) {
    if (rank != (size_t)team->ranks->rank) pack_parcel(team, rank, tray);
    post->covers_out[rank] = (Cover){tally, post->out[rank].count};
    post->parcels_out[rank] = (Parcel){post->out[rank].items, post->out[rank].count * sizeof(uint32_t)};
  }
  team->ranks->trade(post->covers_out, post->covers_in, sizeof(Cover));
  for (size_t rank = 0; rank < count; rank++) {
    Mail *in = &post->in[rank];
    in->count = post->covers_in[rank].words;
    if (in->count > in->capacity) {
      in->capacity = 2 * in->count;
      in->items = ARENA_ARRAY(&team->arena, uint32_t, in->capacity);
    }
    post->parcels_in[rank] = (Parcel){in->items, in->count * sizeof(uint32_t)};
  }
  team->ranks->ship(post->parcels_out, post->parcels_in);
}

static Tally meet_ranks(Member *member, Tally tally, size_t tray) {
  Team *team = member->team;
  if (member == team->members) trade_with_ranks(team, tally, tray);
  barrier(team);
  for (int rank = 0; rank < team->ranks->count; rank++) {
    if (rank != team->ranks->rank) tally = combined(tally, team->post->covers_in[rank].tally);
    const uint32_t *words = team->post->in[rank].items;
    if (team->post->in[rank].count == 0) continue;
    for (const Member *before = team->members; before < member; before++) words += 1 + *words;
    crossing_deliver(&member->fast, words + 1, *words);
  }
  return tally;
}

void team_prepare_mail(Member *member) {
  FastBand *fast = &member->fast;
  for (int tray = 0; tray < 2; tray++)
    member->trays[tray].outbox = ARENA_ARRAY(&fast->band.arena, Mail, fast->layout->band_count);
  member->meetings = 0;
  bool may_hurry = member->team->size > 1 && !member->team->ranks;
  fast->waiting = may_hurry ? &member->team->arrived : NULL;
  fast->outbox = member->trays[0].outbox;
}

Tally team_meet(Member *member, Tally own) {
  Team *team = member->team;
  size_t tray = member->meetings++ % 2;
  member->trays[tray].tally = own;
  double arrival = team->size > 1 ? seconds_now() : 0;
  barrier(team);
  Tally tally = own;
  for (const Member *other = team->members; other < team->members + team->size; other++) {
    if (other == member) continue;
    const Mail *mail = &other->trays[tray].outbox[member->index];
    tally = combined(tally, other->trays[tray].tally);
    crossing_deliver(&member->fast, mail->items, mail->count);
  }
  if (team->ranks) tally = meet_ranks(member, tally, tray);
  if (team->size > 1) member->seconds_met += seconds_now() - arrival;
  member->fast.outbox = member->trays[1 - tray].outbox;
  member->fast.first_mail = NEVER;
  for (size_t band = 0; band < member->fast.layout->band_count; band++) member->fast.outbox[band].count = 0;
  return tally;
}

// A new thread starts on its parent's core, and the system may take seconds to move it. So each goes to a
// core of its own, and is then free again.
static void move_to_own_core(const Member *member) {
  cpu_set_t allowed, own;
  int core = member->team->first_core;
  if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  for (ptrdiff_t left = member - member->team->members; left > 0; left -= CPU_ISSET(core, &allowed) != 0)
    core = (core + 1) % CPU_SETSIZE;
  CPU_ZERO(&own);
  CPU_SET(core, &own);
  if (sched_setaffinity(0, sizeof own, &own) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
}

// The team's size is settled in generation 0.
static void *run_member(void *argument) {
  Member *member = argument;
  Team *team = member->team;
  await_generation(team, 0);
  if (member >= team->members + team->size) return NULL;
  move_to_own_core(member);
  for (barrier(team); team->job; barrier(team)) {
    team->job(member, team->context);
    barrier(team);
  }
  return NULL;
}

static Post *new_post(Arena *arena, int ranks) {
  Post post = {ARENA_ARRAY(arena, Cover, ranks),  ARENA_ARRAY(arena, Cover, ranks),
               ARENA_ARRAY(arena, Mail, ranks),   ARENA_ARRAY(arena, Mail, ranks),
               ARENA_ARRAY(arena, Parcel, ranks), ARENA_ARRAY(arena, Parcel, ranks)};
  return arena_copy(arena, &post, sizeof post);
}

size_t team_start(Team *team, const Ranks *ranks, size_t wanted) {
  *team = (Team){.ranks = ranks};
  pthread_mutex_init(&team->lock, NULL);
  pthread_cond_init(&team->moved_on, NULL);
  if (ranks) team->post = new_post(&team->arena, ranks->count);
  Member *members = team->members = ARENA_ARRAY(&team->arena, Member, wanted);
  for (size_t i = 0; i < wanted; i++) members[i].team = team;
  size_t started = 1;
  while (started < wanted &&
         pthread_create(&members[started].thread, NULL, run_member, &members[started]) == 0)
    started++;
  team->first_core = sched_getcpu();
  team->size = (size_t)ranks_least(ranks, (int64_t)started);
  for (size_t i = 0; i < team->size; i++) members[i].index = ranks_own(ranks) * team->size + i;
  next_generation(team);
  for (size_t i = team->size; i < started; i++) pthread_join(members[i].thread, NULL);
  return team->size;
}

void team_run(Team *team, TeamJob *job, void *context) {
  team->job = job;
  team->context = context;
  barrier(team);
  job(team->members, context);
  barrier(team);
}

void team_stop(Team *team) {
  team->job = NULL;
  barrier(team);
  for (size_t i = 1; i < team->size; i++) pthread_join(team->members[i].thread, NULL);
  pthread_mutex_destroy(&team->lock);
  pthread_cond_destroy(&team->moved_on);
  for (size_t i = 0; i < team->size; i++) band_free(&team->members[i].fast.band);
  arena_free(&team->arena);
}
