#include "protocol/uri.h"

#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void add_encoded(Text *uri, const char *text, const char *plain) {
  for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
    if (isalnum(*next) || strchr(plain, *next))
      text_add_byte(uri, (char)*next);
    else
      text_printf(uri, "%%%02X", *next);
  }
}

// NULL unless it is `file:/PATH` or `file://HOST/PATH`.
static const char *encoded_path(const char *uri) {
  if (strncasecmp(uri, "file:/", strlen("file:/")) != 0) return NULL;
  const char *path = uri + strlen("file:");
  return path[1] == '/' ? strchr(path + 2, '/') : path;
}

const char *path_of_uri(Arena *arena, const char *uri) {
  Text path = {.arena = arena};
  const char *next = encoded_path(uri);
  if (!next) {
    text_add(&path, "/dev/null/");
    add_encoded(&path, uri, "");
    text_add(&path, "/");
    add_encoded(&path, uri, "-._:");
    return text_string(&path);
  }
  for (; *next; next++) {
    bool is_escape = *next == '%' && isxdigit((unsigned char)next[1]) && isxdigit((unsigned char)next[2]);
    long byte = is_escape ? strtol((char[]){next[1], next[2], '\0'}, NULL, 16) : 0;
    text_add_byte(&path, byte ? (char)byte : *next);
    if (byte) next += 2;
  }
  return canonical_path(arena, text_string(&path));
}

const char *uri_of_path(const Workspace *workspace, Arena *arena, const char *path) {
  const Document *document = document_at(workspace, path);
  if (document) return document->uri;
  // The client may know the folder by a link, and would take the real path for another file.
  const char *folder = path_folder(arena, path);
  for (document = workspace->documents; document; document = document->next)
    if (encoded_path(document->uri) && string_equal(path_folder(arena, document->path), folder)) break;
  Text uri = {.arena = arena};
  if (document)
    text_add_bytes(&uri, document->uri, (size_t)(strrchr(document->uri, '/') - document->uri));
  else
    text_add(&uri, "file://");
  add_encoded(&uri, document ? strrchr(path, '/') : path, "/-._~");
  return text_string(&uri);
}

// By its spelling first, since the path of a URI can change when a folder is made or removed.
Document *document_of_uri(Workspace *workspace, const char *uri) {
  for (Document *document = workspace->documents; document; document = document->next)
    if (string_equal(document->uri, uri)) return document;
  return document_at(workspace, path_of_uri(&workspace->scratch, uri));
}
