// The disassembler's output, and lists of words.
#include "printer.h"

#include <inttypes.h>

enum { WORDS_ON_A_LINE = 12, SHORTEST_REPEAT = 3 };

void printer_flush(Printer *printer) {
  Text *text = &printer->text;
  if (text->length == 0) return;
  fwrite(text->chars, 1, text->length, printer->out);
  printer->written += text->length;
  text->length = 0;
  text->chars[0] = '\0';
}

// How many of the first words to write as one entry.
static uint64_t entry_length(const uint16_t *words, uint64_t count) {
  uint64_t length = 1;
  while (length < count && length < UINT32_MAX && words[length] == words[0]) length++;
  return length < SHORTEST_REPEAT ? 1 : length;
}

static bool fits_on_a_line(const uint16_t *words, uint64_t count) {
  uint64_t done = 0;
  for (int entries = 0; entries < WORDS_ON_A_LINE / 2 && done < count; entries++)
    done += entry_length(words + done, count - done);
  return done == count;
}

void print_words(Printer *printer, const uint16_t *words, uint64_t count) {
  Text *text = &printer->text;
  bool one_line = fits_on_a_line(words, count);
  text_add(text, " = {");
  for (uint64_t done = 0, entries = 0; done < count; entries++) {
    if (entries > 0) text_add(text, ",");
    if (!one_line && entries % WORDS_ON_A_LINE == 0) {
      text_add(text, "\n");
      printer_flush(printer);
      text_add(text, " ");
    }
    uint64_t length = entry_length(words + done, count - done);
    text_printf(text, length > 1 ? " 0x%04x*%" PRIu64 : " 0x%04x", words[done], length);
    done += length;
  }
  text_add(text, one_line ? " }" : "\n}");
}
