// Finds races: two accesses to one word, one of them a write, which could have come in the other order.
//
// Tasks run to their end, so handlers and `main` do not disturb one another. Two accesses are *concurrent* if
//
//   - one is by a transfer on a microthread, and the other comes while that is in flight; or
//   - they are by different children of one run of a `parallel`; or
//   - one is by a background transfer that has tasks, and the other is not, and both come after its start.
//
// Concurrent accesses may still be *ordered*, by something that the later thread has waited for. For each
// thread we keep one time, and take all accesses up to it as coming before the thread's own. That claims more
// order than a vector clock would, so it may miss a race, but it reports none that is not there. The time
// moves on when the thread pops what was pushed, pushes where there was a pop, reads a variable that is
// awaited, or receives a wavelet that may be an answer.
//
// A wavelet can answer one that this PE sent at time t only if its sender had by then received some wavelet
// that was sent at t or later. So each PE has a *horizon*, the latest time at which anything that it has
// received was sent, and each wavelet carries its sender's. In
//
//   parallel { ∀i tx[] <- x[i];  ∀i x[i] <- rx[]; }
//
// a neighbour that echoes `x[i]` has a horizon at the send of `x[i]`, and there is no race. One that sends
// its own numbers at the same time has an earlier horizon, and there is one.
#include "machine/core/record.h"
#include "sanitize/shadow.h"

// The reads are the latest of two different threads.
typedef struct WordHistory {
  Touch write, reads[2];
} WordHistory;

enum { PAGE_WORDS = 32 };

static Stamp stamp_of(const Step *step) {
  return band_cycle(step->band, step->now) + 1;
}

static Stamp latest(Stamp a, Stamp b) {
  return a > b ? a : b;
}

// ---- Threads. Number 0 is `main` and the handlers, and each other is a child of a fork, or a function.

static uint16_t resolve(const CoreShadow *shadow, uint32_t thread) {
  return shadow->guide->forks[thread] ? (uint16_t)thread : shadow->races.strands[thread].parent;
}

void races_begin_step(const Step *step, CoreShadow *shadow) {
  Races *races = &shadow->races;
  uint16_t thread =
      step->thread == MAIN ? resolve(shadow, shadow->station->thread) : races->owners[step->thread];
  races->now = (Touch){stamp_of(step), step->op->address, thread, 0, (uint8_t)step->thread};
  races->is_alone = !thread && step->core->live <= MAIN_BIT && !races->has_background;
}

static bool is_background(const CoreShadow *shadow, uint16_t thread) {
  return shadow->guide->forks[thread]->terms.items[2].value == 1;
}

// Goes from a thread up through its parents. The count guards against an image whose forks form a ring.
#define EACH_ANCESTOR(ancestor, shadow, thread)                                                              \
  for (uint32_t ancestor = (thread), ancestor##_left = (shadow)->guide->thread_count;                        \
       (ancestor) && ancestor##_left;                                                                        \
       (ancestor) = (shadow)->races.strands[ancestor].parent, ancestor##_left--)

void races_fork(const Step *step, CoreShadow *shadow, uint32_t parent, uint32_t first, uint32_t count) {
  Strand *strands = shadow->races.strands;
  uint16_t from = resolve(shadow, parent);
  for (uint32_t thread = first ? first : 1; thread < first + count; thread++)
    strands[thread] = (Strand){stamp_of(step), strands[from].ordered, from};
  shadow->races.has_background |= count == 1;
  races_begin_step(step, shadow);
}

void races_begin_task(const Step *step, CoreShadow *shadow) {
  shadow->races.task_began = stamp_of(step);
}

void races_call(const Step *step, CoreShadow *shadow) {
  uint16_t function = station_of(shadow, step->core->program, step->core->pc)->function_thread;
  if (function) shadow->races.strands[function].parent = shadow->races.now.thread;
}

void races_launch(const Step *step, CoreShadow *shadow, int microthread) {
  shadow->races.launched[microthread] = stamp_of(step);
  shadow->races.owners[microthread] = shadow->races.now.thread;
}

// A parent goes on only after its children, so it has their order too.
static void acquire(CoreShadow *shadow, uint16_t thread, Stamp stamp) {
  Strand *strands = shadow->races.strands;
  EACH_ANCESTOR(ancestor, shadow, thread)
  strands[ancestor].ordered = latest(strands[ancestor].ordered, stamp);
  strands[0].ordered = latest(strands[0].ordered, stamp);
}

// ---- Accesses

// Whether a thread that `inside` lies in is one that `other` runs beside, and has been since `since`.
static bool runs_beside(const CoreShadow *shadow, uint16_t inside, uint16_t other, Stamp since) {
  const Cue *const *forks = shadow->guide->forks;
  EACH_ANCESTOR(child, shadow, inside) {
    Stamp began = shadow->races.strands[child].began;
    if (!began || began > since) continue;
    uint32_t sibling = 0;
    EACH_ANCESTOR(ancestor, shadow, other)
    if (forks[ancestor] == forks[child]) sibling = ancestor;
    if (sibling ? sibling != child : is_background(shadow, (uint16_t)child)) return true;
  }
  return false;
}

static bool are_racing(const Step *step, const CoreShadow *shadow, const Touch *before, const Touch *now) {
  const Races *races = &shadow->races;
  if (before->stamp <= races->strands[now->thread].ordered || before->local != now->local) return false;
  if (before->microthread && step->core->live >> before->microthread & 1 &&
      before->stamp > races->launched[before->microthread])
    return before->microthread != now->microthread;
  if (now->microthread && before->stamp > races->launched[now->microthread]) return true;
  return before->thread != now->thread && (runs_beside(shadow, now->thread, before->thread, before->stamp) ||
                                           runs_beside(shadow, before->thread, now->thread, before->stamp));
}

static void add_page(const Step *step, Races *races, uint16_t address) {
  Pool *pool = &step->band->pool;
  size_t pages = (step->core->program->memory_words + PAGE_WORDS - 1U) / PAGE_WORDS;
  if (!races->pages) races->pages = pool_alloc(pool, pages * sizeof(WordHistory *));
  races->pages[address / PAGE_WORDS] = pool_alloc(pool, PAGE_WORDS * sizeof(WordHistory));
}

// NULL for a word that lies past the kernel's variables.
static inline WordHistory *history_of(const Step *step, Races *races, uint16_t address) {
  if (address >= step->core->program->memory_words) return NULL;
  if (!races->pages || !races->pages[address / PAGE_WORDS]) add_page(step, races, address);
  return &races->pages[address / PAGE_WORDS][address % PAGE_WORDS];
}

// Most often the word was last used by the same thread.
static inline void compare(const Step *step, CoreShadow *shadow, const Touch *before, uint16_t address,
                           uint32_t bounds, int32_t kinds) {
  const Touch *now = &shadow->races.now;
  bool is_own = before->thread == now->thread && before->microthread == now->microthread;
  if (!before->stamp || is_own || !are_racing(step, shadow, before, now)) return;
  Event event = {.kind = EVENT_RACE,
                 .address = address,
                 .symbol = (int32_t)bounds - 1,
                 .index = kinds,
                 .value = before->instruction};
  record_finding(step, shadow, event_of_step(step, event));
}

static void remember(WordHistory *word, const Touch *now, bool writes) {
  Touch *reads = word->reads;
  if (!writes && (reads[0].thread != now->thread || reads[0].microthread != now->microthread))
    reads[1] = reads[0];
  *(writes ? &word->write : &reads[0]) = *now;
}

// A FIFO's store is in use only from a push to its pop, and the count in its block may be awaited.
static void use_fifo(const Step *step, CoreShadow *shadow, Access access, const Touch *now, bool pushes) {
  uint32_t block = step->core->transfers[step->thread].values[access.slot];
  WordHistory *element = history_of(step, &shadow->races, access.address);
  WordHistory *count = history_of(step, &shadow->races, (uint16_t)(block + FIFO_USED));
  if (!element || !count) return;
  acquire(shadow, now->thread, pushes ? element->reads[0].stamp : element->write.stamp);
  remember(element, now, pushes);
  remember(count, now, true);
}

// The writer's task has run to its end before an `await` tests again, so all of that task comes first.
static void read_signal(CoreShadow *shadow, const WordHistory *word, uint16_t thread) {
  if (word->write.stamp > shadow->races.strands[thread].ordered)
    acquire(shadow, thread, latest(word->write.stamp, shadow->races.task_began));
}

static void follow_access(const Step *step, CoreShadow *shadow, Access access, Exposure exposure,
                          bool writes) {
  Races *races = &shadow->races;
  races->now.local = exposure == EXPOSURE_LOCAL ? (uint16_t)access.bounds : 0;
  for (int half = 0; half < access.words; half++) {
    uint16_t address = (uint16_t)(access.address + half);
    WordHistory *word = history_of(step, races, address);
    if (!word) return;
    if (exposure != EXPOSURE_SIGNAL) {
      for (size_t k = 0; writes && k < COUNT_OF(word->reads); k++)
        compare(step, shadow, &word->reads[k], address, access.bounds, RACE_WRITES);
      compare(step, shadow, &word->write, address, access.bounds,
              RACE_OTHER_WROTE | (writes ? RACE_WRITES : 0));
    } else if (!writes) {
      read_signal(shadow, word, races->now.thread);
    }
    remember(word, &races->now, writes);
  }
}

void races_access(const Step *step, CoreShadow *shadow, Access access, bool writes) {
  if (access.address >= MEMORY_WORDS) return;
  const Guide *guide = shadow->guide;
  Exposure exposure = access.bounds ? guide->exposures[access.bounds] : guide->globals[access.address];
  if (side_kind(shadow, access.slot) == SIDE_FIFO)
    use_fifo(step, shadow, access, &shadow->races.now, writes);
  else if (exposure == EXPOSURE_SIGNAL || (exposure != EXPOSURE_NONE && !shadow->races.is_alone))
    follow_access(step, shadow, access, exposure, writes);
}

// ---- Wavelets. An identity has the sender's tile, the low bits of the time of the send, and 1 more than how
// far its horizon lay behind that. What does not fit makes the horizon seem later, which can only add order.

enum { TILE_BITS = 21, SENT_BITS = 27, LAG_BITS = 64 - TILE_BITS - SENT_BITS };

static uint64_t low_bits(uint64_t value, int bits) {
  return value & (((uint64_t)1 << bits) - 1);
}

uint64_t races_send(const Step *step, CoreShadow *shadow, bool is_command) {
  Races *races = &shadow->races;
  Stamp now = races->last_send = stamp_of(step);
  if (is_command) races->last_command = now;
  uint64_t lag = now - races->horizon + 1, longest = low_bits(UINT64_MAX, LAG_BITS);
  return ((lag < longest ? lag : longest) << SENT_BITS | low_bits(now, SENT_BITS)) << TILE_BITS |
         step->core->tile;
}

// The latest time at which a send of this PE's could have led to the wavelet. A file was there before the
// run, and a live host may answer anything.
static Stamp follow_wavelet(const Step *step, Races *races, uint64_t identity) {
  if (identity == IDENTITY_FROM_FILE) return 0;
  Stamp sent = stamp_of(step);
  if (identity != IDENTITY_UNKNOWN) sent -= low_bits(sent - (identity >> TILE_BITS), SENT_BITS);
  races->horizon = latest(races->horizon, sent);
  if (identity == IDENTITY_UNKNOWN || low_bits(identity, TILE_BITS) == step->core->tile) return sent;
  return sent + 1 - (identity >> (TILE_BITS + SENT_BITS));
}

// Any wavelet may also have waited for a switch that this PE has moved.
void races_receive(const Step *step, CoreShadow *shadow, uint64_t identity) {
  Races *races = &shadow->races;
  Stamp answered = follow_wavelet(step, races, identity);
  acquire(shadow, races->now.thread,
          latest(answered < races->last_send ? answered : races->last_send, races->last_command));
}
