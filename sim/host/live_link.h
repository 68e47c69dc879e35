// The link between a live machine and its host. The host makes *requests*, one at a time, and gets a *reply*
// to each. Both are *frames*: two 64-bit lengths, then a *body* of raw bytes, such as the words of a feed,
// then a *head*, which is a JSON object that says what to do with them.
//
// The host listens on a Unix socket, and the first rank connects to it twice. The first connection carries
// the frames. The second, the *side line*, carries what cannot wait for a reply: the simulator's standard
// output one way, and the other way the number of a request that the host wants cut short. Requests count
// from 1. When the host closes its end, or dies, the requests end.
//
// In a *replay* the requests come from a file in which the host has kept them, and nothing is sent back.
#pragma once

#include "ranks.h"

#include <jansson.h>

typedef struct LiveLink {
  const Ranks *ranks;
  const char *path; // of the socket, or of the replay's file
  bool is_replay;
  // Only the first rank has these, and in a replay only `requests`.
  FILE *requests, *replies;
  int side_line;
  uint64_t request_count;
  double side_line_read_at;
} LiveLink;

typedef struct LiveFrame {
  json_t *head; // NULL if it is not JSON
  Parcel body;
} LiveFrame;

// Every rank calls these two, and gets the same answer. False after an error.
bool live_link_open(LiveLink *link, const Ranks *ranks, Diagnostics *diagnostics, const char *path,
                    bool is_replay);
// False if there are no more. The caller releases the head. A frame that is cut off comes with none.
bool live_link_receive(LiveLink *link, Arena *arena, LiveFrame *request);

// These do nothing where there is no host to talk to.
void live_link_reply(LiveLink *link, Arena *arena, LiveFrame reply);
// The host has asked to cut the present request short, or has gone.
bool live_link_wants_pause(LiveLink *link);

void live_link_close(LiveLink *link);
