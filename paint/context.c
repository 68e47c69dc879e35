// The services of a Paint run that belong to no one stage.
#include "context.h"

#include "base/file.h"
#include "base/text.h"
#include "syntax/syntax.h"

#include <string.h>

enum { MAX_CALL_NOTES = 8, BYTES_COMPARED_PER_STEP = 128, BYTES_KEPT_PER_STEP = 16, STEPS_PER_ENTRY = 12 };

static int count_calls(const CallFrame *frame, const PaintNode *call) {
  int count = 0;
  for (; frame; frame = frame->caller) count += frame->call == call;
  return count;
}

void paint_abandon(Paint *paint) {
  int notes = 0;
  for (const CallFrame *frame = paint->frame; frame; frame = frame->caller) {
    const PaintNode *call = frame->call;
    if (frame->caller && notes >= MAX_CALL_NOTES) continue;
    if (!paint_first_mention(paint, call->at, "call in progress")) continue;
    int times = count_calls(frame, call);
    if (times > 1)
      diag_note(paint->diagnostics, call->at, "in %d calls of `%s` from here", times, call->text);
    else
      diag_note(paint->diagnostics, call->at, "in this call of `%s`", call->text);
    notes++;
  }
  paint->frame = NULL;
  longjmp(*paint->boundary, 1);
}

void paint_fail(Paint *paint, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vprintf(paint->arena, format, arguments);
  va_end(arguments);
  diag_error(paint->diagnostics, at, "%s", message);
  paint_abandon(paint);
}

void paint_charge(Paint *paint, const PaintNode *node, size_t steps) {
  if (steps > (size_t)(MAX_STEPS - paint->steps))
    paint_fail(paint, node ? node->at : (Location){.source = paint->source},
               "too many steps: the limit is %d; build large layouts with repeats, not tile by tile",
               MAX_STEPS);
  paint->steps += (int64_t)steps;
}

const void *paint_intern(Paint *paint, const void *bytes, size_t length) {
  paint_charge(paint, paint->call, length / BYTES_COMPARED_PER_STEP);
  void *copy = table_get(&paint->interned, bytes, length);
  if (copy) return copy;
  paint_charge(paint, paint->call, STEPS_PER_ENTRY + length / BYTES_KEPT_PER_STEP);
  copy = arena_copy(paint->arena, bytes, length);
  table_put(paint->arena, &paint->interned, bytes, length, copy);
  return copy;
}

const char *paint_name(Paint *paint, const char *text, size_t length) {
  char *name = table_get(&paint->names, text, length);
  if (name) return name;
  char *composed = string_nfc(paint->arena, text, length);
  name = table_find(&paint->names, composed);
  if (!name) {
    name = composed;
    table_set(paint->arena, &paint->names, name, name);
  }
  table_put(paint->arena, &paint->names, text, length, name);
  return name;
}

bool paint_first_mention(Paint *paint, Location at, const char *topic) {
  uint64_t key[] = {(uintptr_t)at.source, at.offset, hash_bytes(0, topic, strlen(topic))};
  if (table_get(&paint->said, key, sizeof key)) return false;
  table_put(paint->arena, &paint->said, key, sizeof key, paint);
  return true;
}

void paint_extension(Paint *paint, Location at, const char *what) {
  if (!paint->options->portable || paint_is_library(paint, at.source)) return;
  if (paint_first_mention(paint, at, what))
    diag_warning(paint->diagnostics, at, "not portable: %s is an extension that the vendor's tools may lack",
                 what);
}

void paint_add_input(Paint *paint, const char *path) {
  if (paint_first_mention(paint, (Location){0}, arena_printf(paint->arena, "input %s", path)))
    VEC_PUSH(paint->arena, paint->inputs, arena_strdup(paint->arena, path));
}

const PaintNode *paint_user_call(const Paint *paint, const PaintNode *call) {
  for (const CallFrame *frame = paint->frame; frame && paint_is_library(paint, call->at.source);
       frame = frame->caller)
    call = frame->call;
  return call;
}

bool paint_is_library(const Paint *paint, const Source *source) {
  VEC_EACH (library, paint->library_files) {
    if (*library == source) return true;
  }
  return false;
}

const char *find_in_folders(Arena *arena, const Strings *folders, const char *name) {
  VEC_EACH (folder, *folders) {
    const char *path = file_find(arena, *folder, name);
    if (path) return path;
  }
  return NULL;
}

void report_not_found(Paint *paint, Location at, const char *name, const Strings *folders) {
  Text searched = {.arena = paint->arena};
  Table listed = {0};
  VEC_EACH (folder, *folders) {
    if (table_find(&listed, *folder)) continue;
    table_set(paint->arena, &listed, *folder, paint);
    text_printf(&searched, "%s`%s`", searched.length ? ", " : "", **folder ? *folder : ".");
  }
  diag_error(paint->diagnostics, at, "cannot find `%s` in %s; lib=DIR adds a folder", name,
             text_string(&searched));
}

void report_too_many_variants(Paint *paint, const PaintNode *code_call) {
  diag_error(
      paint->diagnostics, code_call->at,
      "too many kernel variants: the limit is %d, and this call makes the most; load what differs between "
      "tiles with `miset`, not as parameters",
      MAX_VARIANTS);
}
