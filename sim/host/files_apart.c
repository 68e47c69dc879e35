// Refuses terms that would lose a port's words by sharing its file. Of two outputs on one path only the later
// would be kept. A drain over its own feed would destroy the input of a run that is cut short. Two ports on
// one pipe would each get some of its words. Two feeds may read one file, and a device such as /dev/null may
// serve any number of terms.
#include "base/file.h"
#include "host/port_terms.h"
#include "observe/stats.h"

#include <sys/stat.h>

typedef struct FileUse {
  const Term *term;
  bool writes;
} FileUse;

static const struct {
  const char *key;
  bool writes;
} OTHER_FILES[] = {{"elf", false},  {"resume", false},    {"core", true},
                   {"trace", true}, {"checkpoint", true}, {"profile", true}};

// `uses` has the ports' files, by their identities.
static bool is_free(const Table *uses, Arena *arena, Diagnostics *diagnostics, const char *path,
                    FileUse use) {
  const FileUse *port = table_find(uses, file_identity(arena, path));
  struct stat status = {0};
  if (!port || (stat(path, &status) == 0 && S_ISCHR(status.st_mode))) return true;
  if (!port->writes && !use.writes && !S_ISFIFO(status.st_mode)) return true;
  say_file_error(diagnostics, CODE_FILE_USED_TWICE, path,
                 "file used twice: `%s=%s` and `%s=%s` are the same %s; give each its own", port->term->key,
                 port->term->value, use.term->key, use.term->value,
                 S_ISFIFO(status.st_mode) ? "pipe" : "file");
  return false;
}

bool port_files_are_apart(const PortTerms *ports, Diagnostics *diagnostics, const Terms *terms) {
  Arena arena = {0};
  Table uses = {0};
  bool apart = true;
  VEC_EACH (given, *ports) {
    if (!apart || given->port.kind == PORT_WIRE) continue;
    FileUse use = {given->term, given->port.kind == PORT_DRAIN};
    apart = is_free(&uses, &arena, diagnostics, given->file.path, use);
    table_set(&arena, &uses, file_identity(&arena, given->file.path), arena_copy(&arena, &use, sizeof use));
  }
  VEC_EACH (term, terms->given) {
    for (size_t i = 0; i < COUNT_OF(OTHER_FILES) && apart && uses.count; i++)
      if (string_equal(term->key, OTHER_FILES[i].key) && *term->value)
        apart = is_free(&uses, &arena, diagnostics, term->value, (FileUse){term, OTHER_FILES[i].writes});
    if (apart && string_equal(term->key, "json") && string_equal(term->value, "1"))
      apart = is_free(&uses, &arena, diagnostics, STATS_PATH, (FileUse){term, true});
  }
  arena_free(&arena);
  return apart;
}
