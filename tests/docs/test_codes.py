"""The tables of diagnostic codes, the pages of docs/messages/ and the tools agree."""

import re
import unittest

import harness

TABLES = harness.ROOT / "lib" / "base" / "codes"
PAGES = sorted(page for page in (harness.ROOT / "docs" / "messages").glob("*.md") if page.stem != "README")


def entries(page):
    """The heading, the codes and the text of each entry."""
    for text in re.split(r"^## ", page.read_text("utf-8"), flags=re.M)[1:]:
        line = re.search(r"^Codes?: (.*)", text, re.M)
        yield text.partition("\n")[0], re.findall(r"`([^`]+)`", line[1]) if line else [], text


class Codes(unittest.TestCase):
    def test_each_code_is_in_the_table_of_the_pages_that_have_it(self):
        in_tables = {}
        for table in TABLES.glob("*.def"):
            for name, code in re.findall(r'^CODE\((\w+), "(.*)"\)', table.read_text(), re.M):
                self.assertEqual(name.lower().replace("_", "-"), code)
                in_tables[code] = table.stem
        on_pages = {}
        for page in PAGES:
            for heading, codes, _ in entries(page):
                self.assertTrue(codes, f"{page.name}: `{heading}` has no code")
                for code in codes:
                    on_pages[code] = page.stem if on_pages.get(code, page.stem) == page.stem else "shared"
        self.assertEqual(sorted(set(in_tables.items()) ^ set(on_pages.items())), [])
