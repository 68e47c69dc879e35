#include "protocol/edits.h"

#include "protocol/positions.h"
#include "protocol/uri.h"
#include "study/study.h"

static const json_t *document_field(const json_t *params, const char *name) {
  return json_object_get(json_object_get(params, "textDocument"), name);
}

const char *document_uri(const json_t *params) {
  return json_string_value(document_field(params, "uri"));
}

static Document *named_document(Workspace *workspace, const json_t *params) {
  const char *uri = document_uri(params);
  return uri ? document_of_uri(workspace, uri) : NULL;
}

static const char *did_open(Workspace *workspace, const json_t *params) {
  const char *uri = document_uri(params), *language = json_string_value(document_field(params, "languageId"));
  const json_t *text = document_field(params, "text");
  if (!uri || !json_is_string(text)) return "`textDocument` needs a `uri` and a `text`";
  for (Document *before; (before = named_document(workspace, params));) document_close(workspace, before);
  const char *path = path_of_uri(&workspace->scratch, uri);
  Document *document = document_open(workspace, uri, path);
  if (!document->language && string_equal(language, "tungsten")) document->language = LANGUAGE_TUNGSTEN;
  if (!document->language && string_equal(language, "paint")) document->language = LANGUAGE_PAINT;
  document->version = json_integer_value(document_field(params, "version"));
  document_set_text(workspace, document, json_string_value(text), json_string_length(text));
  return NULL;
}

// The server asks for whole texts, but some clients send a range all the same.
static const char *apply_change(Workspace *workspace, Document *document, const json_t *change) {
  const json_t *text = json_object_get(change, "text"), *range = json_object_get(change, "range");
  if (!json_is_string(text)) return "a change needs a `text`";
  size_t from = 0, to = document->length;
  if (range && !json_is_null(range)) {
    Position start, end;
    if (!position_read(json_object_get(range, "start"), &start) ||
        !position_read(json_object_get(range, "end"), &end))
      return "a `range` needs a `start` and an `end`";
    from = offset_of(document->text, document->length, start);
    to = offset_of(document->text, document->length, end);
    if (to < from) return "a `range` ends before it starts";
  }
  Arena scratch = {0};
  Text changed = {.arena = &scratch};
  text_add_bytes(&changed, document->text, from);
  text_add_bytes(&changed, json_string_value(text), json_string_length(text));
  text_add_bytes(&changed, document->text + to, document->length - to);
  document_set_text(workspace, document, text_string(&changed), changed.length);
  arena_free(&scratch);
  return NULL;
}

static const char *did_change(Workspace *workspace, const json_t *params) {
  Document *document = named_document(workspace, params);
  const json_t *changes = json_object_get(params, "contentChanges");
  if (!document) return "the document is not open";
  if (!json_is_array(changes)) return "`contentChanges` must be an array";
  document->version = json_integer_value(document_field(params, "version"));
  const char *problem = NULL;
  for (size_t i = 0; !problem && i < json_array_size(changes); i++)
    problem = apply_change(workspace, document, json_array_get(changes, i));
  return problem;
}

static const char *did_close(Workspace *workspace, const json_t *params) {
  Document *document = named_document(workspace, params);
  if (document) document_close(workspace, document);
  return document ? NULL : "the document is not open";
}

static const char *did_save(Workspace *workspace, const json_t *params) {
  Document *document = named_document(workspace, params);
  if (document) document->is_reported = false;
  return document ? NULL : "the document is not open";
}

// A stamp can miss the second of two writes in one tick of the file system's clock.
static const char *did_change_files(Workspace *workspace, const json_t *params) {
  (void)params;
  studies_forget(workspace);
  return NULL;
}

Edit *edit_named(const char *method) {
  static const struct {
    const char *method;
    Edit *edit;
  } edits[] = {{"textDocument/didOpen", did_open},
               {"textDocument/didChange", did_change},
               {"textDocument/didClose", did_close},
               {"textDocument/didSave", did_save},
               {"workspace/didChangeWatchedFiles", did_change_files}};
  for (size_t i = 0; i < COUNT_OF(edits); i++)
    if (string_equal(edits[i].method, method)) return edits[i].edit;
  return NULL;
}
