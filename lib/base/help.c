// Lays out a ToolSpec as text for a terminal, and as a manual page in roff.
#include "base/help.h"

#include "base/text.h"

#include <string.h>

enum { PAGE_WIDTH = 100, TERM_WIDTH = 24 };

const TermSpec COMMON_TERMS[] = {
    {.key = "diagnostics", .value = "json", .help = "write each message as one line of JSON"},
    {.key = "help",
     .value = "man",
     .may_be_bare = true,
     .help = "print the help, or the manual page in roff"},
    {.key = "vendor",
     .help = "where our way and the vendor's differ, take the vendor's; SCHEELITE_VENDOR=1 does the same"},
    {.key = "version", .help = "print the version"},
    {0},
};

const char *help_term_form(Arena *arena, const TermSpec *term) {
  if (!term->value) return term->key;
  if (term->words) return arena_printf(arena, "%s %s", term->key, term->value);
  return arena_printf(arena, term->may_be_bare ? "%s[=%s]" : "%s=%s", term->key, term->value);
}

static const char *term_help(Arena *arena, const TermSpec *term) {
  return arena_printf(arena, "%s%s", term->help ? term->help : "",
                      term->repeatable ? " (may be repeated)" : "");
}

static const char *synopsis(Arena *arena, const ToolSpec *tool) {
  Text text = {.arena = arena};
  text_add(&text, tool->name);
  for (const TermSpec *term = tool->terms; term->key; term++)
    if (term->required) text_printf(&text, " %s", help_term_form(arena, term));
  text_add(&text, " [TERM...]");
  return text_string(&text);
}

// The cursor is already at `indent`. Line breaks in the text are kept.
static void print_wrapped(const char *text, int indent) {
  while (*text) {
    size_t length = strcspn(text, "\n"), cut = (size_t)(PAGE_WIDTH - indent);
    if (length > cut) {
      while (cut > 0 && text[cut] != ' ') cut--;
      if (cut) length = cut;
    }
    printf("%.*s", (int)length, text);
    text += length + (text[length] != '\0');
    if (*text) printf("\n%*s", indent, "");
  }
  putchar('\n');
}

static void print_terms(Arena *arena, const TermSpec *terms) {
  for (const TermSpec *term = terms; term->key; term++) {
    int column = printf("  %s", help_term_form(arena, term));
    if (column + 2 > TERM_WIDTH) {
      putchar('\n');
      column = 0;
    }
    printf("%*s", TERM_WIDTH - column, "");
    print_wrapped(term_help(arena, term), TERM_WIDTH);
  }
}

void help_print(Arena *arena, const ToolSpec *tool) {
  printf("%s: %s\n\nUsage: %s\n\n", tool->name, tool->summary, synopsis(arena, tool));
  if (tool->description) {
    print_wrapped(tool->description, 0);
    putchar('\n');
  }
  puts("Terms, in any order:");
  print_terms(arena, tool->terms);
  print_terms(arena, COMMON_TERMS);
  if (tool->example) {
    printf("\nExample:\n  ");
    print_wrapped(tool->example, 2);
  }
}

// `\&` keeps a line that starts with a dot or a quote from being taken as a request.
static void print_roff(const char *request, const char *text) {
  printf("%s\\&", request);
  for (; *text; text++) {
    if (*text == '\\')
      fputs("\\e", stdout);
    else if (*text == '-')
      fputs("\\-", stdout);
    else if (*text == '\n')
      fputs("\n\\&", stdout);
    else
      putchar(*text);
  }
  putchar('\n');
}

static void print_roff_terms(Arena *arena, const TermSpec *terms) {
  for (const TermSpec *term = terms; term->key; term++) {
    print_roff(".TP\n.B ", help_term_form(arena, term));
    print_roff("", term_help(arena, term));
  }
}

void help_print_manual(Arena *arena, const ToolSpec *tool) {
  printf(".TH %s 1 \"\" \"Scheelite %s\" \"Scheelite Manual\"\n", tool->name, SCHEELITE_VERSION);
  print_roff(".SH NAME\n", arena_printf(arena, "%s - %s", tool->name, tool->summary));
  print_roff(".SH SYNOPSIS\n", synopsis(arena, tool));
  if (tool->description) print_roff(".SH DESCRIPTION\n", tool->description);
  puts(".SH TERMS");
  print_roff_terms(arena, tool->terms);
  print_roff_terms(arena, COMMON_TERMS);
  print_roff(".SH EXIT STATUS\n", "0 for success, 1 for failure, 2 for wrong usage.");
  if (tool->example) print_roff(".SH EXAMPLE\n.nf\n", tool->example);
}
