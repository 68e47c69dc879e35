"""Every link in the project's Markdown leads somewhere."""

import os
from pathlib import Path

import pages
from harness import ROOT, ToolTest


def markdown_files():
    for folder, subfolders, names in os.walk(ROOT):
        if "CMakeCache.txt" in names:
            subfolders.clear()
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "test-", "node_modules"))]
        yield from (Path(folder, name) for name in names if name.endswith(".md"))


class Links(ToolTest):
    def test_no_link_of_the_project_is_broken(self):
        broken = {str(path.relative_to(ROOT)): pages.broken_links(path) for path in markdown_files()}
        self.assertIn("docs/assembly.md", broken)
        self.assertEqual({page: links for page, links in broken.items() if links}, {})

    def test_a_missing_file_or_heading_is_found(self):
        self.write("b.md", "# The `map` file\n")
        page = self.write("a.md", "[1](b.md#the-map-file) [2](b.md#gone) [3](c.md) `a[i](x)` [4](ftp:x)\n")
        self.assertEqual(pages.broken_links(page), ["b.md#gone", "c.md"])
