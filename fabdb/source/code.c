#include "source/code.h"

// ---- What the image's scopes leave out

static uint32_t add_type(Arena *arena, Scopes *scopes, SourceType type) {
  VEC_PUSH(arena, scopes->types, type);
  return (uint32_t)scopes->types.count - 1;
}

static uint32_t add_array(Arena *arena, Scopes *scopes, uint32_t element, const char *name, uint32_t count) {
  uint32_t stride = scopes->types.items[element].words;
  return add_type(
      arena, scopes,
      (SourceType){SOURCE_ARRAY, name, stride * count, .element = element, count, (int32_t)stride});
}

static void add_symbol(Arena *arena, Scopes *scopes, const Symbol *symbol) {
  uint32_t words = (uint32_t)type_words(symbol->type);
  uint32_t type = add_type(
      arena, scopes, (SourceType){SOURCE_NUMBER, type_name(symbol->type), words, .scalar = symbol->type});
  if (symbol->element_words != words) type = add_array(arena, scopes, type, "", symbol->element_words);
  for (size_t k = symbol->dimensions.count; k-- > 0;)
    type = add_array(arena, scopes, type, symbol->dimensions.items[k].name, symbol->dimensions.items[k].size);
  VEC_PUSH(
      arena, scopes->entries,
      (ScopeEntry){ENTRY_OBJECT, symbol->name, NO_INDEX, type, .fixed = {true, .addend = symbol->address}});
}

static void describe_by_lines(Arena *arena, Scopes *scopes, const Kernel *kernel) {
  scopes->files = kernel->files;
  size_t block = 0, label = 0;
  VEC_EACH (note, kernel->notes) {
    bool starts =
        note == kernel->notes.items || note[-1].at.line != note->at.line || note[-1].at.file != note->at.file;
    for (; block < kernel->blocks.count && kernel->blocks.items[block].address <= note->address; block++) {
      const CodeBlock *own = &kernel->blocks.items[block];
      VEC_PUSH(arena, scopes->entries,
               (ScopeEntry){ENTRY_FRAME, own->handler ? own->handler : own->name, .outer = NO_INDEX});
      starts = true;
    }
    for (; label < kernel->labels.count && kernel->labels.items[label].address <= note->address; label++)
      starts = true;
    if (starts)
      VEC_PUSH(arena, scopes->points,
               (ScopePoint){(uint32_t)(note - kernel->notes.items), POINT_BEFORE,
                            note->at.line ? STOP_AT_STATEMENT : STOP_NEVER,
                            .scope = (int32_t)scopes->entries.count - 1, note->at});
  }
}

// ---- Indexes

static void index_globals(Arena *arena, Code *code) {
  Scopes *scopes = &code->scopes;
  size_t first_symbol = scopes->entries.count;
  VEC_EACH (symbol, code->kernel->symbols)
    if (symbol->exported) add_symbol(arena, scopes, symbol);
  for (size_t k = first_symbol; k < scopes->entries.count; k++)
    table_set(arena, &code->globals, scopes->entries.items[k].name, &scopes->entries.items[k]);
  for (size_t k = 0; k < scopes->globals; k++)
    if (scopes->entries.items[k].kind <= ENTRY_OBJECT)
      table_set(arena, &code->globals, scopes->entries.items[k].name, &scopes->entries.items[k]);
}

static void index_entries(Arena *arena, Code *code) {
  code->entries = ARENA_ARRAY(arena, EntryFacts, code->scopes.entries.count);
  for (int32_t k = 0; k < (int32_t)code->scopes.entries.count; k++) {
    const ScopeEntry *entry = code_entry(code, k);
    EntryFacts *facts = &code->entries[k];
    *facts =
        entry->outer == NO_INDEX ? (EntryFacts){NO_INDEX, NO_INDEX, .root = k} : code->entries[entry->outer];
    if (entry->kind == ENTRY_FRAME) facts->frame = k;
    if (entry->kind > ENTRY_OBJECT) facts->context = k;
    facts->moving += entry_moves(entry);
  }
}

static void index_points(Arena *arena, Code *code) {
  size_t instructions = code->kernel->notes.count;
  code->first_point = ARENA_ARRAY(arena, int32_t, instructions + 1);
  code->plain_point = ARENA_ARRAY(arena, int32_t, instructions);
  int32_t next = 0, plain = NO_INDEX;
  for (size_t k = 0; k < instructions; k++) {
    code->first_point[k] = next;
    for (; (size_t)next < code->scopes.points.count && code_point(code, next)->instruction == k; next++) {
      if (code_point(code, next)->kind == POINT_BEFORE) plain = next;
      VEC_EACH (change, code_point(code, next)->changes)
        VEC_PUSH(arena, code->entries[change->entry].changes, (Change){next, change->formula});
    }
    code->plain_point[k] = plain;
  }
  code->first_point[instructions] = next;
}

Code code_of_kernel(Arena *arena, const Kernel *kernel) {
  Code code = {kernel, .scopes = kernel->scopes};
  // These two lists grow here, and the image's own must stay as they are.
  code.scopes.types.capacity = code.scopes.types.count;
  code.scopes.entries.capacity = code.scopes.entries.count;
  if (!code.scopes.entries.count) {
    code.scopes = (Scopes){0};
    describe_by_lines(arena, &code.scopes, kernel);
  }
  index_globals(arena, &code);
  index_entries(arena, &code);
  index_points(arena, &code);
  return code;
}

// ---- Questions

int32_t code_instruction_at(const Code *code, uint16_t address) {
  const Note *note = kernel_note(code->kernel, address);
  return note ? (int32_t)(note - code->kernel->notes.items) : NO_INDEX;
}

bool point_is_at(const ScopePoint *point, int32_t probe) {
  return probe == NO_INDEX ? point->kind == POINT_BEFORE
                           : point->kind == POINT_PROBE && point->probe == (uint32_t)probe;
}

int32_t code_arrival(const Code *code, uint32_t instruction, int32_t probe) {
  int32_t found = code->plain_point[instruction];
  for (int32_t k = code->first_point[instruction]; k < code->first_point[instruction + 1]; k++) {
    if (!point_is_at(code_point(code, k), probe)) continue;
    found = k;
    if (code_point(code, k)->stop) break;
  }
  return found;
}

int32_t code_inside(const Code *code, uint32_t instruction) {
  for (int32_t k = code->first_point[instruction]; k < code->first_point[instruction + 1]; k++)
    if (code_point(code, k)->kind == POINT_INSIDE) return k;
  return code->plain_point[instruction];
}

Formula code_formula(const Code *code, int32_t entry, int32_t point) {
  const ScopeEntry *own = code_entry(code, entry);
  const EntryFacts *facts = &code->entries[entry];
  if (own->fixed.is_known || point == NO_INDEX) return own->fixed;
  int32_t scope = code_point(code, point)->scope;
  if (scope == NO_INDEX ||
      (entry_moves(own) && code->entries[scope].moving - facts->moving >= FOLLOWED_ENTRIES))
    return (Formula){0};
  size_t low = 0, high = facts->changes.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (facts->changes.items[middle].point <= point)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? facts->changes.items[low - 1].formula : (Formula){0};
}

int32_t code_find_name(const Code *code, int32_t scope, const char *name) {
  for (; scope != NO_INDEX && code_entry(code, scope)->kind != ENTRY_FRAME;
       scope = code_entry(code, scope)->outer)
    if (code_entry(code, scope)->kind != ENTRY_ARM && string_equal(code_entry(code, scope)->name, name))
      return scope;
  const ScopeEntry *global = table_find(&code->globals, name);
  return global ? (int32_t)(global - code->scopes.entries.items) : NO_INDEX;
}

const char *code_file(const Code *code, SourceLine at) {
  return at.line ? code->scopes.files.items[at.file] : "";
}
