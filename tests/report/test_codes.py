"""With `diagnostics=json`, each example of an entry in docs/messages/run.md gives that entry's code."""

import json
import re

import pages
from case import Case
from harness import BIN, ROOT, ToolTest


class Codes(ToolTest):
    def messages(self, text, folder):
        """What simfabric says of a case, without the notes."""
        case = Case(text, BIN, folder)
        if case.has_layout():
            case.build()
            case.load()
        else:
            case.run_commands()
        image = "bench.elf" if case.has_layout() else "k.pe"
        said = case.tool("simfabric", f"elf={image}", *case.terms("sim"), "diagnostics=json", status=None).err
        return [line for line in map(json.loads, said.splitlines()) if "kind" in line]

    def test_each_example_gives_its_code(self):
        entries = (ROOT / "docs" / "messages" / "run.md").read_text("utf-8").split("\n## ")[1:]
        self.assertTrue(entries)
        for entry in entries:
            [code] = re.findall(r"^Code: `(.*)`$", entry, re.M)
            examples = list(pages.examples(entry))
            self.assertTrue(examples, code)
            for line, text in examples:
                with self.subTest(code):
                    codes = [said["code"] for said in self.messages(text, self.folder / f"{code}-{line}")]
                    self.assertEqual(codes[0], code)
                    self.assertNotIn(None, codes)
