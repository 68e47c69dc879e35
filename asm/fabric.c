// All of an image but its kernels: regions, routes, patches, data and attachments.
#include "assembler.h"

#include "image/region.h"
#include "route_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A short text can repeat a word many times. More than this must come from a file.
enum { MAX_LISTED_WORDS = 1 << 28 };

typedef struct FabricBuilder {
  Assembler *assembler;
  Image *image;
  Table regions; // to indexes
  bool *taken;   // for each tile
  ExternalWords external;
  uint64_t listed_words, external_words;
} FabricBuilder;

static void add_region(FabricBuilder *fabric, const Statement *statement) {
  static const AttributeRule none[] = {{0}};
  Assembler *assembler = fabric->assembler;
  attributes_check(assembler, statement, statement->attributes, none);
  const char *name = statement->name.name;
  if (table_find(&fabric->regions, name))
    say_error(assembler->diagnostics, CODE_ALREADY_DECLARED, statement->name.at,
              "the region '%s' is already declared", name);
  int32_t index = (int32_t)fabric->image->regions.count;
  table_set(assembler->arena, &fabric->regions, name, arena_copy(assembler->arena, &index, sizeof index));
  VEC_PUSH(assembler->arena, fabric->image->regions, name);
}

static int32_t find_region(FabricBuilder *fabric, const AsmValue *value) {
  const int32_t *index = asm_value_is_name(value) ? table_find(&fabric->regions, value->name) : NULL;
  if (!index)
    say_error(fabric->assembler->diagnostics, CODE_NOT_DECLARED, value->at,
              "this region is not declared; add `region NAME;`");
  return index ? *index : NO_INDEX;
}

static uint8_t read_position(Assembler *assembler, const AsmValue *value) {
  const char *text = asm_value_is_name(value) ? value->name : "";
  const char *input = *text ? strchr(PORT_LETTERS, *text) : NULL, *arrow = input ? text + 1 : text;
  if (*arrow != '>' || arrow[1 + strspn(arrow + 1, PORT_LETTERS)]) {
    say_error(assembler->diagnostics, CODE_WRONG_VALUE, value->at,
              "expected a position such as \"L>RC\": an input, and outputs, from %s", PORT_LETTERS);
    return 0;
  }
  unsigned outputs = 0;
  for (const char *output = arrow + 1; *output; output++)
    outputs |= 1U << (strchr(PORT_LETTERS, *output) - PORT_LETTERS);
  return position_of(input ? (Port)(input - PORT_LETTERS) : PORT_NONE, outputs);
}

static Route read_route(Assembler *assembler, AsmAttributes attributes) {
  Route route = {.color = (uint8_t)attribute_integer(assembler, attributes, "color", 0, COLOR_COUNT - 1, 0)};
  route.from_color =
      (uint8_t)attribute_integer(assembler, attributes, "from", 0, COLOR_COUNT - 1, route.color);
  memset(route.positions, POSITION_UNUSED, sizeof route.positions);
  VEC_EACH (position, attribute_find(attributes, "positions")->values)
    route.positions[route.position_count++] = read_position(assembler, position);
  const AsmAttribute *unused = attribute_find(attributes, "unused");
  if (unused && unused->values.count + route.position_count != SWITCH_POSITIONS)
    say_error(assembler->diagnostics, CODE_WRONG_NUMBER_OF_VALUES, unused->at,
              "wrong number of values: with 'positions' there must be %d", SWITCH_POSITIONS);
  else if (unused)
    for (size_t i = 0; i < unused->values.count; i++)
      route.positions[route.position_count + i] = read_position(assembler, &unused->values.items[i]);
  route.start = (uint8_t)attribute_integer(assembler, attributes, "start", 0, route.position_count - 1, 0);
  route.ring = attribute_find(attributes, "ring");
  const AsmValue *pop = attribute_value(attributes, "pop");
  if (pop) route.pop = (Pop)asm_value_choice(assembler, pop, pop_names, COUNT_OF(pop_names));
  return route;
}

// These two are false after an error in the attributes' names or counts.
static bool read_painted_route(Assembler *assembler, const Statement *statement, Route *route) {
  static const AttributeRule rules[] = {{"color", 1, 1, true},
                                        {"from", 1, 1, false},
                                        {"positions", 1, SWITCH_POSITIONS, true},
                                        {"unused", 1, SWITCH_POSITIONS, false},
                                        {"start", 1, 1, false},
                                        {"ring", 0, 0, false},
                                        {"pop", 1, 1, false},
                                        {0}};
  if (!attributes_check(assembler, statement, statement->attributes, rules)) return false;
  *route = read_route(assembler, statement->attributes);
  return true;
}

static bool read_bank_route(Assembler *assembler, const Statement *statement, Route *route) {
  static const AttributeRule rules[] = {{"color", 1, 1, true}, {"messages", 0, 0, true}, {0}};
  AsmAttributes attributes = statement->attributes;
  if (!attributes_check(assembler, statement, attributes, rules)) return false;
  *route = route_by_header((uint8_t)attribute_integer(assembler, attributes, "color", 0, COLOR_COUNT - 1, 0));
  if (!color_can_carry_messages(route->color))
    say_error(assembler->diagnostics, CODE_WRONG_VALUE, attribute_value(attributes, "color")->at,
              "expected the first color of a bank for messages: %u, %u or %u", message_bank_color(0),
              message_bank_color(1), message_bank_color(2));
  return true;
}

static void add_route_set(FabricBuilder *fabric, const Statement *statement) {
  Assembler *assembler = fabric->assembler;
  Route by_color[COLOR_COUNT];
  uint32_t routed = 0, in_banks = 0, in_use = 0;
  VEC_EACH (each, statement->body) {
    Route route;
    bool is_bank = attribute_find((*each)->attributes, "messages");
    if (!(is_bank ? read_bank_route : read_painted_route)(assembler, *each, &route)) continue;
    uint32_t colors = route_colors(&route), clashes = colors & (is_bank ? in_use : in_banks);
    if (routed & 1U << route.color && !assembler_failed(assembler))
      say_error(assembler->diagnostics, CODE_ROUTE_CONFLICT, (*each)->at,
                "route conflict: this set already has color %d", route.color);
    else if (clashes && !assembler_failed(assembler))
      say_error(assembler->diagnostics, CODE_ROUTE_CONFLICT, (*each)->at,
                "route conflict: in this set, color %d has a route and is also in a bank for messages",
                __builtin_ctz(clashes));
    by_color[route.color] = route;
    routed |= 1U << route.color;
    in_use |= colors;
    if (is_bank) in_banks |= colors;
  }
  RouteSet set = {0};
  for (int color = 0; color < COLOR_COUNT; color++)
    if (routed & 1U << color) VEC_PUSH(assembler->arena, set.routes, by_color[color]);
  VEC_PUSH(assembler->arena, fabric->image->route_sets, set);
}

// `x(first, count, step)`, of which the last two may be left out.
static void read_span(Assembler *assembler, const AsmAttribute *span, int corner, int limit, uint16_t *first,
                      uint16_t *count, uint16_t *step) {
  const AsmValue *values = span->values.items;
  *first = (uint16_t)(asm_value_integer(assembler, &values[0], corner, corner + limit - 1) - corner);
  *step = span->values.count > 2 ? (uint16_t)asm_value_integer(assembler, &values[2], 1, UINT16_MAX) : 1;
  *count = span->values.count > 1
               ? (uint16_t)asm_value_integer(assembler, &values[1], 1, (limit - 1 - *first) / *step + 1)
               : 1;
}

static void take_tiles(FabricBuilder *fabric, const Statement *statement, Lattice tiles) {
  for (int i = 0; i < tiles.rows * tiles.columns; i++) {
    int x = tiles.x + i % tiles.columns * tiles.dx, y = tiles.y + i / tiles.columns * tiles.dy;
    bool *taken = &fabric->taken[y * fabric->image->width + x];
    if (*taken) {
      say_error(fabric->assembler->diagnostics, CODE_PATCHES_OVERLAP, statement->at,
                "patches overlap: an earlier one has tile (%d, %d)", fabric->image->left + x,
                fabric->image->bottom + y);
      return;
    }
    *taken = true;
  }
}

static int32_t read_index(Assembler *assembler, AsmAttributes attributes, const char *name, size_t count) {
  const AsmValue *value = attribute_value(attributes, name);
  if (!value || count > 0)
    return (int32_t)attribute_integer(assembler, attributes, name, 0, (int64_t)count - 1, NO_INDEX);
  say_error(assembler->diagnostics, CODE_NOT_DECLARED, value->at,
            "this is not declared: the listing has no `%s`", name);
  return NO_INDEX;
}

static void add_patch(FabricBuilder *fabric, const Statement *statement) {
  Assembler *assembler = fabric->assembler;
  AsmAttributes attributes = statement->attributes;
  bool runs = attribute_find(attributes, "kernel") || attribute_find(attributes, "region");
  const AttributeRule rules[] = {{"x", 1, 3, true},      {"y", 1, 3, true},       {"kernel", 1, 1, runs},
                                 {"region", 1, 1, runs}, {"routes", 1, 1, false}, {0}};
  if (!attributes_check(assembler, statement, attributes, rules)) return;
  Image *image = fabric->image;
  Patch patch;
  Lattice *tiles = &patch.tiles;
  read_span(assembler, attribute_find(attributes, "x"), image->left, image->width, &tiles->x, &tiles->columns,
            &tiles->dx);
  read_span(assembler, attribute_find(attributes, "y"), image->bottom, image->height, &tiles->y, &tiles->rows,
            &tiles->dy);
  patch.kernel = read_index(assembler, attributes, "kernel", image->kernels.count);
  patch.routes = read_index(assembler, attributes, "routes", image->route_sets.count);
  patch.region = runs ? find_region(fabric, attribute_value(attributes, "region")) : NO_INDEX;
  if (!assembler_failed(assembler)) take_tiles(fabric, statement, *tiles);
  VEC_PUSH(assembler->arena, image->patches, patch);
}

// NULL after an error.
static const Symbol *blob_symbol(Assembler *assembler, const ImageRegion *region, const AsmValue *name) {
  const Symbol *first = region->kernels.count ? kernel_symbol(region->kernels.items[0], name->name) : NULL;
  VEC_EACH (kernel, region->kernels) {
    const Symbol *symbol = kernel_symbol(*kernel, name->name);
    if (first && (!symbol || symbol_words(symbol) != symbol_words(first))) first = NULL;
  }
  if (!first)
    say_error(assembler->diagnostics, CODE_NO_SUCH_SYMBOL, name->at,
              "no such symbol: the kernels of region '%s' share no '%s' of one size", region->name,
              name->name);
  return first;
}

static const uint16_t *listed_words(FabricBuilder *fabric, const Statement *statement, ScalarType type,
                                    uint64_t count) {
  Assembler *assembler = fabric->assembler;
  uint64_t given = words_count(statement->values, type);
  if (given != count) {
    say_error(assembler->diagnostics, CODE_WRONG_SIZE, statement->name.at,
              "wrong size: this blob needs %" PRIu64 " words, and is given %" PRIu64, count, given);
    return NULL;
  }
  fabric->listed_words += count;
  if (fabric->listed_words > MAX_LISTED_WORDS) {
    say_error(assembler->diagnostics, CODE_TOO_MANY_WORDS, statement->name.at,
              "too many words: a listing's blobs may hold %d; mark them `external`, and give data=FILE",
              MAX_LISTED_WORDS);
    return NULL;
  }
  uint16_t *words = ARENA_ARRAY(assembler->arena, uint16_t, count);
  words_fill(assembler, statement->values, type, words);
  return words;
}

static const uint16_t *external_words(FabricBuilder *fabric, const Statement *statement, uint64_t count) {
  if (!fabric->external.path || statement->values.count > 0)
    say_error(fabric->assembler->diagnostics, CODE_EXTERNAL_BLOB, statement->name.at,
              "an external blob takes its words from data=FILE, and from there alone");
  uint64_t first = fabric->external_words;
  fabric->external_words += count;
  return fabric->external.path && fabric->external_words <= fabric->external.count
             ? fabric->external.words + first
             : NULL;
}

static void add_blob(FabricBuilder *fabric, const Statement *statement, const ImageRegion *regions) {
  static const AttributeRule rules[] = {{"uniform", 0, 0, false}, {"external", 0, 0, false}, {0}};
  Assembler *assembler = fabric->assembler;
  int32_t region = find_region(fabric, &statement->region);
  if (region == NO_INDEX || !attributes_check(assembler, statement, statement->attributes, rules)) return;
  const Symbol *symbol = blob_symbol(assembler, &regions[region], &statement->name);
  if (!symbol) return;
  Blob blob = {(uint32_t)region, symbol->name, .uniform = attribute_find(statement->attributes, "uniform")};
  blob.count = symbol_words(symbol) * (blob.uniform ? 1 : regions[region].tile_count);
  blob.words = attribute_find(statement->attributes, "external")
                   ? external_words(fabric, statement, blob.count)
                   : listed_words(fabric, statement, symbol->type, blob.count);
  VEC_PUSH(assembler->arena, fabric->image->blobs, blob);
}

static void add_blobs(FabricBuilder *fabric) {
  Assembler *assembler = fabric->assembler;
  const ImageRegion *regions = image_regions(fabric->image, assembler->arena);
  VEC_EACH (statement, assembler->listing->statements)
    if ((*statement)->kind == STATEMENT_BLOB && !assembler_failed(assembler))
      add_blob(fabric, *statement, regions);
  if (!assembler_failed(assembler) && fabric->external_words != fabric->external.count)
    say_file_error(assembler->diagnostics, CODE_WRONG_SIZE, fabric->external.path,
                   "wrong size: the external blobs need %" PRIu64 " words, and this has %zu",
                   fabric->external_words, fabric->external.count);
}

static void add_attachment(FabricBuilder *fabric, const Statement *statement) {
  Assembler *assembler = fabric->assembler;
  Text text = {.arena = assembler->arena};
  VEC_EACH (piece, statement->values) {
    if (piece->repeat != 1)
      say_error(assembler->diagnostics, CODE_WRONG_VALUE, piece->at,
                "expected a string that is not repeated");
    text_add(&text, asm_value_string(assembler, piece));
  }
  VEC_PUSH(assembler->arena, fabric->image->attachments,
           (Attachment){statement->name.name, text_string(&text)});
}

static uint64_t read_build_id(Assembler *assembler, const AsmValue *value) {
  const char *digits = asm_value_is_name(value) ? value->name : "";
  if (strlen(digits) != 16 || strspn(digits, "0123456789abcdef") != 16)
    say_error(assembler->diagnostics, CODE_WRONG_VALUE, value->at,
              "expected 16 hexadecimal digits in quotes");
  return strtoull(digits, NULL, 16);
}

static void read_extent(Assembler *assembler, Image *image, AsmAttributes attributes) {
  image->width = (uint16_t)attribute_integer(assembler, attributes, "width", 1, FABRIC_MAX_SIDE, 1);
  int most_rows = FABRIC_MAX_TILES / image->width;
  image->height = (uint16_t)attribute_integer(assembler, attributes, "height", 1,
                                              most_rows < FABRIC_MAX_SIDE ? most_rows : FABRIC_MAX_SIDE, 1);
  image->left = (uint16_t)attribute_integer(assembler, attributes, "left", 0,
                                            FABRIC_MAX_COORDINATE + 1 - image->width, 0);
  image->bottom = (uint16_t)attribute_integer(assembler, attributes, "bottom", 0,
                                              FABRIC_MAX_COORDINATE + 1 - image->height, 0);
}

void fabric_build(Assembler *assembler, Image *image, const Statement *header, ExternalWords external) {
  static const AttributeRule rules[] = {{"arch", 1, 1, false},
                                        {"width", 1, 1, true},
                                        {"height", 1, 1, true},
                                        {"left", 1, 1, false},
                                        {"bottom", 1, 1, false},
                                        {"build", 1, 1, false},
                                        {0}};
  if (!attributes_check(assembler, header, header->attributes, rules)) return;
  image->arch = attribute_arch(assembler, header->attributes);
  read_extent(assembler, image, header->attributes);
  FabricBuilder fabric = {assembler, image, .external = external};
  fabric.taken = ARENA_ARRAY(assembler->arena, bool, image->width * image->height);
  VEC_EACH (statement, assembler->listing->statements) {
    if ((*statement)->kind == STATEMENT_REGION) add_region(&fabric, *statement);
    if ((*statement)->kind == STATEMENT_ROUTES) add_route_set(&fabric, *statement);
    if ((*statement)->kind == STATEMENT_ATTACHMENT) add_attachment(&fabric, *statement);
  }
  if (assembler_failed(assembler)) return;
  VEC_EACH (statement, assembler->listing->statements)
    if ((*statement)->kind == STATEMENT_PATCH) add_patch(&fabric, *statement);
  if (assembler_failed(assembler)) return;
  add_blobs(&fabric);
  const AsmValue *build = attribute_value(header->attributes, "build");
  image->build_id = build ? read_build_id(assembler, build) : image_build_id(image);
}
