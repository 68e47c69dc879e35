// A kernel's names, and the source files that its lines refer to.
#include "assembler.h"

Name *name_declare(Assembler *assembler, const Statement *statement) {
  const char *word = statement->name.name;
  Name *name = ARENA_NEW(assembler->arena, Name);
  *name = (Name){statement, .symbol = NO_INDEX, .task = NO_INDEX};
  const Name *earlier = table_find(&assembler->names, word);
  if (earlier) {
    Diagnostic error = diagnostic_error(
        CODE_ALREADY_DECLARED, statement->name.at,
        "'%s' is already declared; variables, descriptors, blocks and labels share their names", word);
    diagnostic_note(&error, earlier->statement->name.at, "the first is here");
    say_diagnostic(assembler->diagnostics, &error);
  } else {
    table_set(assembler->arena, &assembler->names, word, name);
    VEC_PUSH(assembler->arena, assembler->name_list, word);
  }
  return name;
}

Name *name_of(const Assembler *assembler, const Statement *statement) {
  return table_find(&assembler->names, statement->name.name);
}

const Name *name_find(Assembler *assembler, const AsmValue *value) {
  const Name *name = table_find(&assembler->names, value->name);
  if (name || diag_gave_up(assembler->diagnostics)) return name;
  Nearest nearest = {.word = value->name};
  VEC_EACH (candidate, assembler->name_list) nearest_offer(&nearest, *candidate);
  say_error(assembler->diagnostics, CODE_NOT_DECLARED, value->at, "'%s' is not declared%s", value->name,
            nearest.best ? arena_printf(assembler->arena, "; did you mean '%s'?", nearest.best) : "");
  return NULL;
}

int32_t name_symbol(const Assembler *assembler, const AsmValue *value) {
  const Name *name = value->name ? table_find(&assembler->names, value->name) : NULL;
  return name ? name->symbol : NO_INDEX;
}

int32_t name_task(const Assembler *assembler, const AsmValue *value) {
  const Name *name = asm_value_is_name(value) ? table_find(&assembler->names, value->name) : NULL;
  return name ? name->task : NO_INDEX;
}

static uint32_t file_index(Assembler *assembler, const char *file) {
  uint32_t *index = table_find(&assembler->files, file);
  if (!index) {
    index = ARENA_NEW(assembler->arena, uint32_t);
    *index = (uint32_t)assembler->kernel.files.count;
    table_set(assembler->arena, &assembler->files, file, index);
    VEC_PUSH(assembler->arena, assembler->kernel.files, file);
  }
  return *index;
}

SourceLine source_line_of(Assembler *assembler, const Statement *statement) {
  SourceMark own = {assembler->listing->source->path, (uint32_t)location_line(statement->at)};
  const SourceMark *mark = table_get(&assembler->listing->marks, &statement->last.offset, sizeof(uint32_t));
  if (assembler->own_lines) mark = &own;
  return mark && mark->line ? (SourceLine){file_index(assembler, mark->file), mark->line} : (SourceLine){0};
}

static void renumber(Assembler *assembler, const char *const *old_files, SourceLine *at) {
  if (at->line) at->file = file_index(assembler, old_files[at->file]);
}

void files_renumber(Assembler *assembler) {
  Kernel *kernel = &assembler->kernel;
  const char *const *old_files = kernel->files.items;
  assembler->files = (Table){0};
  kernel->files = (__typeof__(kernel->files)){0};
  VEC_EACH (block, kernel->blocks) renumber(assembler, old_files, &block->at);
  VEC_EACH (note, kernel->notes) renumber(assembler, old_files, &note->at);
  VEC_EACH (probe, kernel->probes) renumber(assembler, old_files, &probe->at);
  VEC_EACH (cue, kernel->cues) renumber(assembler, old_files, &cue->at);
  VEC_EACH (symbol, kernel->symbols) renumber(assembler, old_files, &symbol->at);
  VEC_EACH (queue, kernel->queues) renumber(assembler, old_files, &queue->at);
  VEC_EACH (descriptor, kernel->descriptors) renumber(assembler, old_files, &descriptor->at);
}
