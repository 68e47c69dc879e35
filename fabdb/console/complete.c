#include "console/complete.h"

#include "console/commands.h"
#include "console/info.h"
#include "source/show.h"

#include <string.h>

typedef struct Offers {
  Arena *arena;
  const char *start;
  Table seen;
  Strings words;
} Offers;

static void offer(Offers *offers, const char *word) {
  if (string_starts_with(word, offers->start) && table_add(offers->arena, &offers->seen, word))
    VEC_PUSH(offers->arena, offers->words, word);
}

static void offer_places(Offers *offers, const Debugger *debugger) {
  for (size_t k = 0; k < debugger->job.image->kernels.count; k++) {
    const Scopes *scopes = &debugger->codes[k].scopes;
    VEC_EACH (file, scopes->files) {
      const char *slash = strrchr(*file, '/');
      offer(offers, arena_printf(offers->arena, "%s:", slash ? slash + 1 : *file));
    }
    VEC_EACH (entry, scopes->entries)
      if (entry->kind == ENTRY_FRAME) offer(offers, entry->name);
  }
}

// After a dot, the members of what stands before it.
static void offer_names(Offers *offers, Debugger *debugger) {
  Sight sight = debugger_sight(debugger, debugger->tile);
  Evaluation evaluation = debugger_evaluation(debugger, &sight);
  const char *dot = strrchr(offers->start, '.');
  if (dot) {
    Expression whole = expression_parse(
        offers->arena, arena_strndup(offers->arena, offers->start, (size_t)(dot - offers->start)));
    Value record = whole.tree ? evaluate(&evaluation, &whole) : (Value){0};
    for (size_t k = 0; record.kind && k < record.type->members.count; k++)
      offer(offers, arena_printf(offers->arena, "%s.%s", whole.text, record.type->members.items[k].name));
    return;
  }
  const EntryList lists[] = {frame_locals(offers->arena, sight.code, &evaluation.frame),
                             code_globals(offers->arena, sight.code)};
  for (size_t k = 0; k < COUNT_OF(lists); k++)
    VEC_EACH (entry, lists[k]) offer(offers, code_entry(sight.code, *entry)->name);
}

Strings complete_word(Debugger *debugger, const char *before, const char *start) {
  Offers offers = {&debugger->scratch, .start = start};
  before += strspn(before, " \t");
  const char *arguments = "";
  const Command *command = *before ? command_find(debugger, before, &arguments) : NULL;
  if (!*before || (command && string_equal(command->name, "help"))) {
    for (command = COMMANDS; command->name; command++) offer(&offers, command->name);
  } else if (command && command->run == run_info) {
    for (const InfoTopic *topic = INFO_TOPICS; topic->name; topic++) offer(&offers, topic->name);
  } else if (command && !*arguments &&
             (command->run == run_break || command->run == run_list || command->run == run_disassemble)) {
    offer_places(&offers, debugger);
  } else if (command) {
    offer_names(&offers, debugger);
  }
  return offers.words;
}
