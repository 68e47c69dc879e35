"""What the tests of the page share: one browser and one folder for a whole class."""

import json
import tempfile
import unittest
from pathlib import Path

from browser import Browser

CHOSEN_SOURCE = "#source [aria-selected=true] .text"
CHOSEN_NUMBER = "#source [aria-selected=true] .number"


class PageCase(unittest.TestCase):
    browser: Browser
    folder: Path

    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        scratch = tempfile.TemporaryDirectory(prefix="scheelite-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)

    def text(self, selector):
        return " ".join(self.browser.texts(selector))

    def enter(self, selector, value, event):
        self.browser.evaluate(f"""{{ const input = document.querySelector('{selector}');
            input.value = {json.dumps(value)}; input.dispatchEvent(new Event('{event}')); }}""")
        self.browser.settle()

    def choose_tile(self, x, y):
        self.enter("#tile-x", x, "change")
        self.enter("#tile-y", y, "change")
