// Copies what a front end finds into a study, whose memory outlasts the front end's.
#include "study/study.h"

#include "base/file.h"

#include <ctype.h>

static const char *kept(Study *study, const char *text) {
  return text ? arena_strdup(&study->arena, text) : NULL;
}

static Place kept_place(Study *study, Place place) {
  return (Place){place.file ? study_note_file(study, place.file) : NULL, place.offset, place.length};
}

Place study_place(Study *study, Location at) {
  return kept_place(study, (Place){at.source ? at.source->path : NULL, at.offset, at.length});
}

bool place_is(Place a, Place b) {
  return a.file && a.offset == b.offset && string_equal(a.file, b.file);
}

void study_add_mention(Study *study, Mention mention) {
  mention.target = kept_place(study, mention.target);
  mention.name = kept(study, mention.name);
  mention.text = kept(study, mention.text);
  mention.socket = kept(study, mention.socket);
  VEC_PUSH(&study->arena, study->mentions, mention);
}

static const char *key_of_fact(Arena *arena, Fact fact) {
  return arena_printf(arena, "%u %s\n%s\n%s", fact.at.offset, fact.at.file, fact.label ? fact.label : "",
                      fact.text);
}

bool study_has_fact(const Study *study, Fact fact) {
  Arena scratch = {0};
  bool has = table_find(&study->known_facts, key_of_fact(&scratch, fact));
  arena_free(&scratch);
  return has;
}

void study_add_fact(Study *study, Fact fact) {
  Arena scratch = {0};
  if (fact.at.file && table_add(&study->arena, &study->known_facts, key_of_fact(&scratch, fact)))
    VEC_PUSH(&study->arena, study->facts,
             (Fact){kept_place(study, fact.at), fact.label, kept(study, fact.text)});
  arena_free(&scratch);
}

const char *text_of_span(Arena *arena, Location at) {
  enum { LONGEST = 160 };
  Text text = {.arena = arena};
  const char *next = at.source->text + at.offset, *end = next + at.length;
  for (bool after_space = false; next < end && (text.length < LONGEST || (*next & 0xc0) == 0x80); next++) {
    if (next[0] == '/' && next[1] == '/')
      while (*next != '\n') next++;
    bool is_space = isspace((unsigned char)*next);
    if (after_space && !is_space) text_add_byte(&text, ' ');
    if (!is_space) text_add_byte(&text, *next);
    after_space = is_space;
  }
  if (next < end) text_add(&text, "…");
  return text_string(&text);
}

// ---- Messages

static Remark kept_remark(Study *study, Remark remark) {
  return (Remark){study_note_file(study, remark.file), kept(study, remark.text), remark.range};
}

void study_add_message(Study *study, const Message *message) {
  Message copy = {message->code,
                  message->severity,
                  kept(study, message->subject),
                  kept_remark(study, message->said),
                  {0}};
  VEC_EACH (note, message->notes) VEC_PUSH(&study->arena, copy.notes, kept_remark(study, *note));
  VEC_PUSH(&study->arena, study->messages, copy);
}

static Remark remark_at(Ruler *ruler, Location at, const char *text) {
  return (Remark){at.source->path, text, range_of(ruler, at)};
}

static bool is_users(const Study *study, Location at) {
  if (!at.source) return false;
  Arena scratch = {0};
  const char *path = at.source->path,
             *library = language_of_path(path) == LANGUAGE_PAINT ? "paint" : "tungsten";
  bool is_installed =
      string_equal(path_folder(&scratch, path), installed_folder(study->workspace, &scratch, library));
  arena_free(&scratch);
  return !is_installed;
}

// An editor marks a span, and in the user's own files. So a message that has none there takes that of its
// first note that does, such as the call that led into the library.
static Location marked_span(const Study *study, const Diagnostic *diagnostic) {
  if (is_users(study, diagnostic->at)) return diagnostic->at;
  VEC_EACH (note, diagnostic->notes)
    if (is_users(study, note->at)) return note->at;
  return diagnostic->at;
}

static void hear(const Diagnostics *diagnostics, const Diagnostic *diagnostic) {
  Study *study = diagnostics->context;
  if (diagnostic->code == CODE_LOOP_EXPLAINED) {
    study_add_fact(study, (Fact){study_place(study, diagnostic->at), NULL, diagnostic->text});
    return;
  }
  Arena scratch = {0};
  Ruler ruler = {0};
  Location at = marked_span(study, diagnostic);
  Message message = {diagnostic->code,
                     diagnostic->severity,
                     diagnostic->subject,
                     {.file = study->path, .text = diagnostic->text},
                     {0}};
  if (at.source) message.said = remark_at(&ruler, at, diagnostic->text);
  if (diagnostic->at.source && diagnostic->at.source != at.source)
    VEC_PUSH(&scratch, message.notes, remark_at(&ruler, diagnostic->at, "the library finds it here"));
  VEC_EACH (note, diagnostic->notes) {
    Remark remark = {message.said.file, note->text, message.said.range};
    VEC_PUSH(&scratch, message.notes, note->at.source ? remark_at(&ruler, note->at, note->text) : remark);
  }
  study_add_message(study, &message);
  arena_free(&scratch);
}

Diagnostics study_diagnostics(Study *study) {
  return (Diagnostics){.sink = hear, .context = study};
}
