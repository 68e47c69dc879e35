#include "study/items.h"

#include "base/file.h"

void offer_files(const Workspace *workspace, Arena *arena, Strings folders, Language language,
                 Offers *offers) {
  Strings paths = {0};
  for (size_t i = folders.count; i-- > 0;)
    workspace_list(workspace, arena, folders.items[i], language, &paths);
  VEC_EACH (path, paths)
    VEC_PUSH(arena, offers->items, (Item){path_stem(arena, *path), *path, .meaning = MEANS_FILE});
}
