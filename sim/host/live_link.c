// Carries frames over the host's socket, and from the first rank to the others.
#include "host/live_link.h"

#include "base/file.h"
#include "seconds.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { ROUNDS_PER_MILLISECOND = 16, LONGEST_NAP_MS = 20 };
static const double SIDE_LINE_SECONDS = 0.005;

typedef struct FrameLengths {
  uint64_t body, head;
} FrameLengths;

// A socket's address has room for about 100 bytes, so it names the folder by a descriptor. Returns -1 with
// the cause in errno.
static int connect_to(const char *path) {
  const char *slash = strrchr(path, '/');
  Arena scratch = {0};
  int folder = open(slash ? path_folder(&scratch, path) : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
  arena_free(&scratch);
  if (folder < 0) return -1;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder,
           slash ? slash + 1 : path);
  int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (line >= 0 && connect(line, (struct sockaddr *)&address, sizeof address) != 0) {
    close(line);
    line = -1;
  }
  close(folder);
  return line;
}

static bool connect_twice(LiveLink *link) {
  int line = connect_to(link->path);
  link->requests = line < 0 ? NULL : fdopen(line, "r");
  if (!link->requests) return false;
  int copy = fcntl(line, F_DUPFD_CLOEXEC, 0);
  link->replies = copy < 0 ? NULL : fdopen(copy, "w");
  link->side_line = link->replies ? connect_to(link->path) : -1;
  return link->side_line >= 0 && dup2(link->side_line, STDOUT_FILENO) >= 0;
}

bool live_link_open(LiveLink *link, const Ranks *ranks, Diagnostics *diagnostics, const char *path,
                    bool is_replay) {
  *link = (LiveLink){.ranks = ranks, .path = path, .is_replay = is_replay};
  bool is_open = true;
  if (ranks_is_first(ranks) && is_replay) {
    link->requests = fopen(path, "re");
    is_open = link->requests != NULL;
    if (!is_open) file_report_unread(diagnostics, path);
  } else if (ranks_is_first(ranks)) {
    is_open = connect_twice(link);
    if (!is_open)
      say_file_error(diagnostics, CODE_BAD_HOST_LINK, path, "cannot reach the host: %s", strerror(errno));
  }
  return ranks_least(ranks, is_open);
}

// MPI spins while it waits, and a host may think for hours. So the ranks nap between their meetings, for
// longer as the silence goes on.
static void nap_until_request(const LiveLink *link) {
  struct pollfd line = {.fd = link->replies ? fileno(link->replies) : -1, .events = POLLIN};
  for (int round = 0;; round += round < LONGEST_NAP_MS * ROUNDS_PER_MILLISECOND) {
    bool has_come = poll(&line, 1, round / ROUNDS_PER_MILLISECOND) > 0;
    if (ranks_sum(link->ranks, has_come)) return;
  }
}

// A damaged replay must not make us ask for more memory than the file has bytes.
static bool could_follow(const LiveLink *link, FrameLengths lengths) {
  struct stat file = {.st_size = INT64_MAX / 2};
  if (link->is_replay && fstat(fileno(link->requests), &file) != 0) return false;
  uint64_t most = (uint64_t)file.st_size;
  return lengths.body <= most && lengths.head <= most;
}

// Empty at the end of the requests. A frame that is cut off becomes one with no body and no head.
static Parcel read_frame(const LiveLink *link, Arena *arena) {
  FrameLengths lengths;
  size_t got = fread(&lengths, 1, sizeof lengths, link->requests);
  if (got == 0 && !ferror(link->requests)) return (Parcel){0};
  if (got == sizeof lengths && could_follow(link, lengths)) {
    size_t rest = lengths.body + lengths.head;
    char *frame = arena_alloc(arena, sizeof lengths + rest);
    memcpy(frame, &lengths, sizeof lengths);
    if (fread(frame + sizeof lengths, 1, rest, link->requests) == rest)
      return (Parcel){frame, sizeof lengths + rest};
  }
  return (Parcel){ARENA_NEW(arena, FrameLengths), sizeof lengths};
}

bool live_link_receive(LiveLink *link, Arena *arena, LiveFrame *request) {
  if (link->ranks && !link->is_replay) nap_until_request(link);
  Parcel own = link->requests ? read_frame(link, arena) : (Parcel){0};
  Parcel frame = ranks_gather(link->ranks, own, FOR_EVERY_RANK, arena)[0];
  if (!frame.length) return false;
  const FrameLengths *lengths = frame.bytes;
  char *body = (char *)frame.bytes + sizeof *lengths;
  *request = (LiveFrame){json_loadb(body + lengths->body, lengths->head, 0, NULL), {body, lengths->body}};
  link->request_count++;
  return true;
}

// A write fails only if the host has gone, and then the requests end too.
void live_link_reply(LiveLink *link, Arena *arena, LiveFrame reply) {
  if (!link->replies) return;
  fflush(stdout);
  FrameLengths lengths = {reply.body.length, json_dumpb(reply.head, NULL, 0, JSON_COMPACT)};
  char *head = arena_alloc(arena, lengths.head);
  json_dumpb(reply.head, head, lengths.head, JSON_COMPACT);
  fwrite(&lengths, sizeof lengths, 1, link->replies);
  if (lengths.body) fwrite(reply.body.bytes, 1, lengths.body, link->replies);
  fwrite(head, 1, lengths.head, link->replies);
  fflush(link->replies);
}

bool live_link_wants_pause(LiveLink *link) {
  if (!link->replies || seconds_now() < link->side_line_read_at + SIDE_LINE_SECONDS) return false;
  link->side_line_read_at = seconds_now();
  // A number may come just too late for its request, and must not cut short the next.
  uint64_t number = 0;
  ssize_t got = 0;
  do got = recv(link->side_line, &number, sizeof number, MSG_DONTWAIT);
  while (got > 0 && number != link->request_count);
  return got >= 0 || (errno != EAGAIN && errno != EINTR);
}

void live_link_close(LiveLink *link) {
  if (link->requests) fclose(link->requests);
  if (link->replies) fclose(link->replies);
  if (link->replies && link->side_line >= 0) close(link->side_line);
  *link = (LiveLink){0};
}
