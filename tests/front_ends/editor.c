// The callbacks of the stand-in editor.
#include "editor.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>

static const Buffer *buffer_at(const Editor *editor, const char *path) {
  for (const Buffer *buffer = editor->buffers; buffer->path; buffer++)
    if (buffer->text && string_equal(buffer->path, path)) return buffer;
  return NULL;
}

static const char *find_buffer(void *editor, Arena *arena, const char *folder, const char *name) {
  const char *path = path_join(arena, folder, name);
  return buffer_at(editor, path) ? path : NULL;
}

static const void *read_buffer(void *context, Arena *arena, const char *path, size_t limit, size_t *length) {
  Editor *editor = context;
  const Buffer *buffer = buffer_at(editor, path);
  errno = ENOENT;
  if (!buffer) return NULL;
  text_printf(&editor->read, "%s ", path);
  *length = strnlen(buffer->text, limit);
  return arena_copy(arena, buffer->text, *length);
}

static const char *identify_buffer(void *editor, Arena *arena, const char *path) {
  (void)editor;
  return arena_strdup(arena, path);
}

static void add_span(Text *text, Location at) {
  if (at.source)
    text_printf(text, " %s:%d `%.*s`", at.source->path, location_line(at), (int)at.length,
                at.source->text + at.offset);
}

static void hear(const Diagnostics *diagnostics, const Diagnostic *diagnostic) {
  Text *heard = &((Editor *)diagnostics->context)->heard;
  text_printf(heard, "%s %s", severity_name(diagnostic->severity), diagnostic_code_name(diagnostic->code));
  add_span(heard, diagnostic->at);
  VEC_EACH (note, diagnostic->notes) {
    text_printf(heard, ", %s", note->text);
    add_span(heard, note->at);
  }
  text_add(heard, "\n");
}

void editor_open(Editor *editor, const Buffer *buffers) {
  *editor = (Editor){.buffers = buffers, .read.arena = &editor->arena, .heard.arena = &editor->arena};
}

SourceProvider editor_sources(Editor *editor) {
  return (SourceProvider){find_buffer, read_buffer, identify_buffer, editor};
}

Diagnostics editor_diagnostics(Editor *editor) {
  return (Diagnostics){.sink = hear, .context = editor};
}
