// Definitions and references.
#include "answers/answers.h"

#include <stdlib.h>
#include <string.h>

typedef VEC(Place) Places;

static int compare_places(const void *first, const void *second) {
  const Place *a = first, *b = second;
  int order = strcmp(a->file, b->file);
  return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static json_t *locations_json(Question *question, Places places) {
  if (places.count) qsort(places.items, places.count, sizeof(Place), compare_places);
  json_t *locations = json_array();
  VEC_EACH (place, places)
    if (place == places.items || !place_is(place[-1], *place))
      json_array_append_new(
          locations, location_json(question->workspace, place->file, range_of_place(question, *place)));
  return locations;
}

json_t *answer_definition(Question *question) {
  Places places = {0};
  Mets meant = meant_by(question, mentions_here(question));
  VEC_EACH (met, meant)
    if (met->mention->target.file) VEC_PUSH(question->arena, places, met->mention->target);
  return places.count ? locations_json(question, places) : NULL;
}

static bool refers_to(const Question *question, Met met, const Mention *meant) {
  if (meant->kind == MENTION_DECLARATION) return stands_for(question, met, meant);
  if (meant->kind != met.mention->kind) return false;
  // A built-in, and a name that has no declaration, are known only by their spelling.
  return meant->kind == MENTION_FILE
             ? place_is(met.mention->target, meant->target)
             : !met.mention->target.file && string_equal(met.mention->name, meant->name);
}

json_t *answer_references(Question *question) {
  bool with_declaration =
      json_is_true(json_object_get(json_object_get(question->params, "context"), "includeDeclaration"));
  Mets meant = meant_by(question, mentions_here(question));
  if (!meant.count) return NULL;
  // A kernel that is in no layout may import the same file, but it calls none of a layout's handlers.
  const Mention *first = meant.items[0].mention;
  if (first->kind == MENTION_DECLARATION && first->meaning != MEANS_HANDLER) question_widen(question);
  Places places = {0};
  VEC_EACH (study, question->studies) {
    VEC_EACH (mention, (*study)->mentions) {
      if (mention->kind == MENTION_DECLARATION && !with_declaration) continue;
      VEC_EACH (target, meant)
        if (refers_to(question, (Met){mention, (*study)->path}, target->mention))
          VEC_PUSH(question->arena, places, mention->at);
    }
  }
  return locations_json(question, places);
}
