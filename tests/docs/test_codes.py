"""The tables of diagnostic codes, the pages of docs/messages/ and the tools agree."""

import json
import re
import tempfile
import unittest
from pathlib import Path

import case
import harness
import pages

TABLES = harness.ROOT / "lib" / "base" / "codes"
PAGES = sorted(page for page in (harness.ROOT / "docs" / "messages").glob("*.md") if page.stem != "README")


def entries(page):
    """The heading, the codes and the text of each entry."""
    for text in re.split(r"^## ", page.read_text("utf-8"), flags=re.M)[1:]:
        line = re.search(r"^Codes?: (.*)", text, re.M)
        yield text.partition("\n")[0], re.findall(r"`([^`]+)`", line[1]) if line else [], text


class Listener(case.Case):
    """Runs each of our tools a second time if it spoke, to hear its messages as JSON."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.messages = []

    def tool(self, *command, status=0):
        done = super().tool(*command, status=status)
        if (harness.BIN / str(command[0])).exists() and (done.err or command[0] == "simfabric"):
            lines = super().tool(*command, "diagnostics=json", status=None).err.splitlines()
            self.messages += [json.loads(line) for line in lines if line.startswith("{")]
        return done


def messages_of(example):
    with tempfile.TemporaryDirectory(prefix="scheelite-") as folder:
        listener = Listener(example, harness.BIN, Path(folder))
        listener.check(thorough=False)
        return listener.messages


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

    def test_each_example_gives_the_code_of_its_entry(self):
        for page in PAGES:
            if page.stem == "run":
                continue  # tests/report/test_codes.py checks it
            for heading, codes, text in entries(page):
                for block in pages.blocks(text):
                    if block.tag != "case":
                        continue
                    with self.subTest(page=page.name, entry=heading):
                        messages = messages_of(block.text)
                        self.assertTrue({message.get("code") for message in messages} & set(codes), messages)
                        for message in messages:
                            self.assertTrue("code" in message or message["severity"] == "note", message)
