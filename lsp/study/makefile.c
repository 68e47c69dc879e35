#include "study/makefile.h"

#include "compile.h"

#include <string.h>

enum { MAX_WORK = 1 << 20, MAX_DEPTH = 64, WORK_OF_ARITHMETIC = 1 << 12 };

static const char BLANKS[] = " \t", UNKNOWN[] = "$(?)";

void makefile_set(Makefile *makefile, const char *name, const char *text, Location at) {
  Arena *arena = makefile->arena;
  table_set(arena, &makefile->variables, name,
            arena_copy(arena, &(MakeVariable){text, at}, sizeof(MakeVariable)));
}

// ---- Expanding

static void expand(Makefile *makefile, const char *text, int depth, Text *out);

// `reference` is just past a `$`. Returns where it ends.
static const char *expand_reference(Makefile *makefile, const char *reference, int depth, Text *out) {
  bool has_brackets = *reference == '(' || *reference == '{';
  const char *end = reference + 1;
  for (int open = has_brackets; open && *end; end++)
    open += (*end == '(' || *end == '{') - (*end == ')' || *end == '}');
  size_t length = has_brackets && end > reference + 1 ? (size_t)(end - reference) - 2 : 1;
  const char *name = reference + (has_brackets && end > reference + 1);
  const MakeVariable *variable = table_get(&makefile->variables, name, length);
  makefile->work += length;
  if (name_length(name, length) != length || depth == MAX_DEPTH)
    text_add(out, "$?");
  else if (variable)
    expand(makefile, variable->text, depth + 1, out);
  return end;
}

static void expand(Makefile *makefile, const char *text, int depth, Text *out) {
  while (*text && makefile->work++ < MAX_WORK) {
    if (text[0] == '$' && text[1] && text[1] != '$') {
      text = expand_reference(makefile, text + 1, depth, out);
    } else {
      text_add_byte(out, *text);
      text += text[0] == '$' && text[1] ? 2 : 1;
    }
  }
  if (*text) text_add(out, "$?");
}

static char *expanded(Makefile *makefile, const char *text) {
  Text out = {.arena = makefile->arena};
  expand(makefile, text, 0, &out);
  while (out.length && strchr(BLANKS, out.chars[out.length - 1])) out.length--;
  char *value = arena_strndup(makefile->arena, text_string(&out), out.length);
  return value + strspn(value, BLANKS);
}

static char *expanded_variable(Makefile *makefile, const char *name) {
  const MakeVariable *variable = table_find(&makefile->variables, name);
  return expanded(makefile, variable ? variable->text : "");
}

static void hear_value(void *listener, const Settled *settled) {
  if (settled->value) text_add(listener, settled->value);
}

// The shell's arithmetic is C's, and so is that of Tungsten's constants.
static const char *arithmetic_value(Makefile *makefile, char *text) {
  for (char *opening = text; (opening = strstr(opening, "$((")); opening++) *opening = ' ';
  makefile->work += WORK_OF_ARITHMETIC;
  if (text[strspn(text, "0123456789+-*/%<>=!&|^~?:() \t")]) return NULL;
  Arena scratch = {0};
  Text value = {.arena = makefile->arena};
  Diagnostics muted = {0};
  const char *program = arena_printf(&scratch, "let value = %s;", text);
  const Source *source = source_from_bytes(&scratch, &muted, "Makefile", program, strlen(program));
  CompileOptions options = {.check_only = true, .on_settled = hear_value, .listener = &value};
  bool is_known = source && compile(&scratch, &muted, &options, source, &(Outputs){0}) && value.length;
  arena_free(&scratch);
  return is_known ? text_string(&value) : NULL;
}

const char *makefile_value(Makefile *makefile, const char *name) {
  char *value = expanded_variable(makefile, name);
  if (string_starts_with(value, "$((")) return arithmetic_value(makefile, value);
  return strpbrk(value, "$`") ? NULL : value;
}

Strings makefile_words(Makefile *makefile, const char *name) {
  Strings words = {0};
  char *rest = expanded_variable(makefile, name);
  for (char *word; (word = strsep(&rest, BLANKS));)
    if (*word) VEC_PUSH(makefile->arena, words, word);
  return words;
}

// ---- Reading

static void read_assignment(Makefile *makefile, const char *line, Location at, bool is_conditional) {
  Arena *arena = makefile->arena;
  while (string_take_word(&line, "export") || string_take_word(&line, "override")) continue;
  size_t length = name_length(line, strlen(line));
  const char *name = arena_strndup(arena, line, length),
             *sign = line + length + strspn(line + length, BLANKS);
  const char *equals = sign + strspn(sign, ":?+!");
  const MakeVariable *before = table_find(&makefile->variables, name);
  if (!length || *equals != '=' || (*sign == '?' && before)) return;
  const char *text = is_conditional || *sign == '!' ? UNKNOWN : equals + 1 + strspn(equals + 1, BLANKS);
  if (*sign == '+' && before) {
    makefile->work += strlen(before->text);
    text = makefile->work < MAX_WORK ? arena_printf(arena, "%s %s", before->text, text) : UNKNOWN;
  }
  makefile_set(makefile, name, text, at);
}

// Joins the lines that end with a backslash, and drops the comment.
static const char *next_line(Arena *arena, const char **next) {
  Text line = {.arena = arena};
  for (; **next && **next != '\n'; ++*next) {
    bool is_joint = string_starts_with(*next, "\\\n");
    text_add_byte(&line, is_joint ? ' ' : **next == '#' ? '\0' : **next);
    *next += is_joint;
  }
  *next += **next != '\0';
  return text_string(&line);
}

void makefile_read(Makefile *makefile, const char *name) {
  Arena *arena = makefile->arena;
  const char *path = source_find(arena, makefile->sources, makefile->folder, name);
  if (!path || !table_add(arena, &makefile->files, path)) return;
  const Source *source = source_load(arena, &(Diagnostics){0}, makefile->sources, path, (Location){0});
  if (!source) return;
  int conditionals = 0;
  for (const char *next = source->text; *next;) {
    Location at = {source, (uint32_t)(next - source->text), (uint32_t)strcspn(next, "#\n")};
    const char *line = next_line(arena, &next);
    if (*line == '\t') continue;
    line += strspn(line, " \t-");
    if (string_take_word(&line, "ifeq") || string_take_word(&line, "ifneq") ||
        string_take_word(&line, "ifdef") || string_take_word(&line, "ifndef") ||
        string_take_word(&line, "define"))
      conditionals++;
    else if (string_take_word(&line, "endif") || string_take_word(&line, "endef"))
      conditionals--;
    else if (!conditionals && string_take_word(&line, "include"))
      makefile_read(makefile, expanded(makefile, line));
    else
      read_assignment(makefile, line, at, conditionals > 0);
  }
}
