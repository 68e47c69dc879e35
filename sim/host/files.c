// Between two windows of a run, each drain is emptied into its file, and each feed is topped up with all the
// words that the next window could take. So the fabric never sees a feed that is not ready, however slow its
// pipe is, and memory holds about a window of each file.
//
// The first rank reads the feeds, and sends the others a *parcel*: how the reading went, and then for each
// feed a count and the words. A lone process takes the same path, as a first rank with no others.
#include "host/files.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { WORDS_SKIPPED_AT_ONCE = 4 << 10, SPARE_DESCRIPTORS = 16 };

static bool is_first(const PortFiles *files) {
  return ranks_is_first(files->ranks);
}

// ---- Before the run

// A drain's file has no name until the end, so it must stay open, and a wafer has more ports than the 1024
// files that a process may at first have open.
static bool allow_open_files(const PortFiles *files) {
  size_t count = files->feeds.count + files->drains.count;
  struct rlimit limit;
  if (count == 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0) return true;
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
  if (count + SPARE_DESCRIPTORS <= limit.rlim_max) return true;
  say_error(files->diagnostics, CODE_CANNOT_READ, (Location){0},
            "cannot open the files of %zu feeds and drains: this process may have only %ju open files; raise "
            "`ulimit -Hn` to %zu",
            count, (uintmax_t)limit.rlim_max, count + SPARE_DESCRIPTORS);
  return false;
}

// The feeds go first, since a drain's pipe waits for its reader, who may be waiting to open a feed's.
static bool open_files(PortFiles *files) {
  VEC_EACH (feed, files->feeds) {
    feed->reader = data_reader_open(files->diagnostics, &feed->given->file);
    if (!feed->reader) return false;
  }
  VEC_EACH (drain, files->drains) {
    if (!data_writer_open(&drain->writer, files->diagnostics, &drain->given->file)) return false;
  }
  return true;
}

int port_files_prepare(PortFiles *files, const Terms *terms) {
  int status = port_terms_read(&files->ports, files->arena, files->diagnostics, terms, files->image);
  if (status != EXIT_OK) return status;
  files->parcel.arena = files->arena;
  VEC_EACH (given, files->ports) {
    if (given->port.kind == PORT_FEED) VEC_PUSH(files->arena, files->feeds, (FeedFile){.given = given});
    if (given->port.kind == PORT_DRAIN) VEC_PUSH(files->arena, files->drains, (DrainFile){.given = given});
  }
  bool is_ready = !is_first(files) || (port_files_are_apart(&files->ports, files->diagnostics, terms) &&
                                       allow_open_files(files) && open_files(files));
  return is_ready ? EXIT_OK : EXIT_FAILED;
}

static bool open_ports(PortFiles *files, Simulation *simulation) {
  FeedFile *feed = files->feeds.items;
  DrainFile *drain = files->drains.items;
  VEC_EACH (given, files->ports) {
    int number = simulation_open_port(simulation, given->port);
    if (number < 0) return false;
    if (given->port.kind == PORT_FEED) feed++->number = number;
    if (given->port.kind == PORT_DRAIN) drain++->number = number;
  }
  return true;
}

static void report_not_given(const PortFiles *files, const PortEnd *end) {
  bool is_feed = end->port.kind == PORT_FEED;
  const char *name = edge_port_text(files->arena, files->image, is_feed ? end->port.entry : end->port.exit);
  say_error(files->diagnostics, CODE_PORT_NOT_GIVEN, (Location){0},
            "port not given: the checkpoint's run had %s at %s; add `%s=%s:FILE`",
            is_feed ? "not used up its feed" : "a drain", name, is_feed ? "feed" : "drain", name);
}

static void start_drain(const PortFiles *files, DrainFile *drain, uint64_t earlier) {
  const char *path = drain->writer.output.target;
  if (path) drain->part = arena_printf(files->arena, "%s.part%" PRIu64, path, earlier);
  if (!earlier || !path || !file_exists(path)) return;
  say_warning(files->diagnostics, CODE_REPLACES_EARLIER_WORDS, (Location){0},
              "`drain=%s` will replace that file with the rest of the run, without the %" PRIu64
              " words from before the checkpoint",
              drain->given->term->value, earlier);
}

bool port_files_attach(PortFiles *files, Simulation *simulation, const atomic_bool *interrupt) {
  files->interrupt = interrupt;
  if (!open_ports(files, simulation)) return false;
  PortEnds ends = simulation_ports(simulation, files->arena);
  bool *is_given = ARENA_ARRAY(files->arena, bool, ends.count), is_complete = true;
  VEC_EACH (feed, files->feeds) {
    is_given[feed->number] = true;
    feed->earlier = ends.items[feed->number].words;
  }
  VEC_EACH (drain, files->drains) {
    is_given[drain->number] = true;
    start_drain(files, drain, ends.items[drain->number].words);
  }
  VEC_EACH (end, ends) {
    if (is_given[end - ends.items] || !end->port.is_streamed ||
        (end->port.kind == PORT_FEED && !end->has_more))
      continue;
    if (is_first(files)) report_not_given(files, end);
    is_complete = false;
  }
  return is_complete;
}

// ---- Between windows

static bool empty_drains(PortFiles *files, Simulation *simulation) {
  bool written = true;
  VEC_EACH (drain, files->drains) {
    Drained drained = simulation_drain(simulation, drain->number, SIZE_MAX);
    if (written && is_first(files)) written = data_writer_add(&drain->writer, drained.words, drained.count);
  }
  return written;
}

// A pipe cannot seek, and nor can text, so the words are read.
static ReadResult skip_earlier(const PortFiles *files, FeedFile *feed) {
  while (feed->skipped < feed->earlier) {
    uint64_t left = feed->earlier - feed->skipped;
    size_t count = left < WORDS_SKIPPED_AT_ONCE ? left : WORDS_SKIPPED_AT_ONCE;
    if (files->interrupt && *files->interrupt) return READ_INTERRUPTED;
    ReadResult result = data_reader_fill(feed->reader, count);
    if (result != READ_DONE) return result;
    data_reader_take(feed->reader, &count);
    feed->skipped += count;
    if (count > 0) continue;
    say_file_error(files->diagnostics, CODE_WRONG_SIZE, feed->given->file.path,
                   "wrong size: it has %" PRIu64 " words, and the checkpoint's run had taken %" PRIu64
                   "; give the whole file again",
                   feed->skipped, feed->earlier);
    return READ_FAILED;
  }
  return READ_DONE;
}

static ReadResult fill_feeds(PortFiles *files, const Simulation *simulation) {
  VEC_EACH (feed, files->feeds) {
    ReadResult result = skip_earlier(files, feed);
    if (result == READ_DONE)
      result = data_reader_fill(feed->reader, simulation_feed_wants(simulation, feed->number));
    if (result != READ_DONE) return result;
  }
  return READ_DONE;
}

static void pack(PortFiles *files, const Simulation *simulation, ReadResult result) {
  text_add_bytes(&files->parcel, &result, sizeof result);
  if (result != READ_DONE) return;
  VEC_EACH (feed, files->feeds) {
    size_t count = simulation_feed_wants(simulation, feed->number);
    const uint16_t *words = data_reader_take(feed->reader, &count);
    text_add_bytes(&files->parcel, &count, sizeof count);
    text_add_bytes(&files->parcel, words, count * sizeof *words);
  }
}

static ReadResult unpack(const PortFiles *files, Simulation *simulation, const char *parcel) {
  ReadResult result;
  memcpy(&result, parcel, sizeof result);
  if (result != READ_DONE) return result;
  parcel += sizeof result;
  VEC_EACH (feed, files->feeds) {
    size_t count;
    memcpy(&count, parcel, sizeof count);
    simulation_feed(simulation, feed->number, (const void *)(parcel + sizeof count), count);
    parcel += sizeof count + count * sizeof(uint16_t);
  }
  return READ_DONE;
}

// The drains go first, since the writer of a feed's pipe may be waiting for what they have.
bool port_files_tend(PortFiles *files, Simulation *simulation) {
  if (files->has_failed || files->feeds.count + files->drains.count == 0) return !files->has_failed;
  bool written = empty_drains(files, simulation);
  files->parcel.length = 0;
  if (is_first(files)) pack(files, simulation, written ? fill_feeds(files, simulation) : READ_FAILED);
  Arena scratch = {0};
  const Parcel *parcels = ranks_gather(files->ranks, (Parcel){files->parcel.chars, files->parcel.length},
                                       FOR_EVERY_RANK, &scratch);
  ReadResult result = unpack(files, simulation, parcels[0].bytes);
  arena_free(&scratch);
  files->has_failed = result == READ_FAILED;
  return result == READ_DONE;
}

// ---- Keeping what was drained

bool port_files_keep_parts(PortFiles *files) {
  bool kept = !files->has_failed;
  VEC_EACH (drain, files->drains)
    if (kept && drain->part) kept = data_writer_copy(&drain->writer, drain->part);
  return ranks_least(files->ranks, kept);
}

static bool commit(DrainFile *drain) {
  if (!data_writer_commit(&drain->writer)) return false;
  if (drain->part) unlink(drain->part);
  drain->part = NULL;
  return true;
}

bool port_files_commit(PortFiles *files, const Simulation *simulation) {
  if (files->has_failed || simulation_has_failed(simulation)) return false;
  bool written = true;
  VEC_EACH (drain, files->drains)
    if (is_first(files)) written &= commit(drain);
  files->has_failed = !ranks_least(files->ranks, written);
  return !files->has_failed;
}

void port_files_close(PortFiles *files) {
  VEC_EACH (feed, files->feeds) data_reader_close(feed->reader);
  VEC_EACH (drain, files->drains) data_writer_close(&drain->writer);
}
