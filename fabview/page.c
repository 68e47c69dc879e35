// Writes the page: its template, with the data in its place.
#include "base/file.h"
#include "view.h"

#include <string.h>

// Embed.cmake makes it from page/.
extern const unsigned char page_template[];
static const char DATA_MARK[] = "\"fabview puts the data here\"";

// In JSON a `<` can only be in a string. Escaped, no `</script>` or `<!--` of a source can be taken for
// markup.
static int write_escaped(const char *bytes, size_t length, void *stream) {
  for (const char *end = bytes + length; bytes < end;) {
    const char *bracket = memchr(bytes, '<', (size_t)(end - bytes));
    fwrite(bytes, 1, (size_t)((bracket ? bracket : end) - bytes), stream);
    if (!bracket) break;
    fputs("\\u003c", stream);
    bytes = bracket + 1;
  }
  return 0;
}

bool write_page(const View *view, const char *path) {
  const char *page = (const char *)page_template, *mark = strstr(page, DATA_MARK);
  Output output;
  if (!output_open(&output, view->diagnostics, path)) return false;
  fwrite(page, 1, (size_t)(mark - page), output.stream);
  json_dump_callback(view->data, write_escaped, output.stream, JSON_COMPACT);
  fputs(mark + strlen(DATA_MARK), output.stream);
  return output_commit(&output, view->diagnostics);
}
