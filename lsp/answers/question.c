// Finds what is at the cursor, and what that stands for.
#include "answers/answers.h"

#include "protocol/uri.h"
#include "study/related.h"

static const Source *source_at(Question *question, const char *path) {
  Source *source = table_find(&question->sources, path);
  if (source) return source;
  Study *reader = study_new(question->workspace, NULL, path);
  source = source_load(question->arena, &(Diagnostics){0}, &reader->sources, path, (Location){0});
  table_set(question->arena, &question->sources, path, source);
  return source;
}

bool question_open(Question *question, const char *uri, Position position) {
  Workspace *workspace = question->workspace;
  Arena *arena = question->arena = &workspace->scratch;
  const Document *document = document_of_uri(workspace, uri);
  const char *path = document ? document->path : path_of_uri(arena, uri);
  question->language = document ? document->language : language_of_path(path);
  const Source *source = question->source = question->language ? source_at(question, path) : NULL;
  if (!source) return false;
  question->at = (Place){path, (uint32_t)offset_of(source->text, source->length, position), 0};
  study_flatten(arena, study_related(workspace, path, question->language), &question->studies);
  VEC_EACH (study, question->studies) {
    question->has_layout |= language_of_path((*study)->path) == LANGUAGE_PAINT;
    question->has_routes |= (*study)->has_routes;
    VEC_EACH (link, (*study)->links) VEC_PUSH(arena, question->links, link);
  }
  // With no layout, the other end of a socket may be in any kernel nearby.
  if (!question->has_layout) question_widen(question);
  return true;
}

void question_widen(Question *question) {
  study_flatten(question->arena, study_neighbours(question->workspace, question->at.file),
                &question->studies);
}

Range range_of_place(Question *question, Place place) {
  const Source *source = source_at(question, place.file);
  // The file may have changed on disk a moment ago.
  if (!source || place.offset + place.length > source->length) return (Range){0};
  return range_of(&question->ruler, (Location){source, place.offset, place.length});
}

json_t *location_json(Workspace *workspace, const char *file, Range range) {
  return json_pack("{s:s, s:o}", "uri", uri_of_path(workspace, &workspace->scratch, file), "range",
                   range_json(range));
}

// A cursor just past a name is on it too, unless another starts there.
Mets mentions_here(Question *question) {
  Mets inside = {0}, before = {0};
  Place cursor = question->at;
  VEC_EACH (study, question->studies) {
    VEC_EACH (mention, (*study)->mentions) {
      uint32_t end = mention->at.offset + mention->at.length;
      if (mention->kind == MENTION_INNER_LOOP || !mention->at.length || cursor.offset < mention->at.offset ||
          cursor.offset > end || !string_equal(mention->at.file, cursor.file))
        continue;
      Mets *mets = cursor.offset < end ? &inside : &before;
      VEC_PUSH(question->arena, *mets, (Met){mention, (*study)->path});
    }
  }
  return inside.count ? inside : before;
}

static bool starts_at(const Link *link, const char *kernel, const char *socket, const char *name) {
  return string_equal(link->name, name) && (!socket || string_equal(link->socket, socket)) &&
         (!kernel || string_equal(link->kernel, kernel));
}

bool is_linked(const Question *question, const char *kernel, const char *socket, const Mention *handler) {
  VEC_EACH (link, question->links)
    if (place_is((*link)->handler, handler->at) && starts_at(*link, kernel, socket, handler->name))
      return true;
  return false;
}

static bool has_link(const Question *question, Met call) {
  VEC_EACH (link, question->links)
    if (starts_at(*link, call.root, call.mention->socket, call.mention->name)) return true;
  return false;
}

// If no route leads from a call to a handler, and it is no function's either, any of that name may be meant.
bool stands_for(const Question *question, Met met, const Mention *declaration) {
  const Mention *mention = met.mention;
  if (mention->kind != MENTION_CALL)
    return mention->kind <= MENTION_USE && place_is(mention->target, declaration->at);
  if (!string_equal(mention->name, declaration->name)) return false;
  if (has_link(question, met)) return is_linked(question, met.root, mention->socket, declaration);
  if (mention->target.file || mention->text) return place_is(mention->target, declaration->at);
  return declaration->meaning == MEANS_HANDLER;
}

Mets meant_by(Question *question, Mets mentions) {
  Arena *arena = question->arena;
  Mets meant = {0};
  Table known = {0};
  VEC_EACH (study, question->studies) {
    VEC_EACH (declaration, (*study)->mentions) {
      if (declaration->kind != MENTION_DECLARATION) continue;
      VEC_EACH (met, mentions)
        if (stands_for(question, *met, declaration) &&
            table_add(arena, &known,
                      arena_printf(arena, "%u %s", declaration->at.offset, declaration->at.file)))
          VEC_PUSH(arena, meant, (Met){declaration, (*study)->path});
    }
  }
  if (!meant.count && mentions.count) VEC_PUSH(arena, meant, mentions.items[0]);
  return meant;
}
