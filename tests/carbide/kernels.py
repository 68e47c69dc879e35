"""Compiling one kernel's text, for the tests of carbide's front end."""

import re

from harness import ToolTest


class KernelTest(ToolTest):
    def compile(self, source, *terms, status=0):
        self.write("k.w", source)
        return self.tool("carbide", "source=k.w", *terms, status=status)

    def accepts(self, source, *terms):
        self.assertEqual(self.compile(source, *terms).said, "")

    def gives_one(self, severity, source, phrases, terms):
        said = self.compile(source, *terms, status=int(severity == "error")).err
        self.assertEqual(re.findall(r"^\S+ (error|warning):", said, re.M), [severity], said[:2000])
        for phrase in phrases:
            self.assertIn(phrase, said)
        return said

    def refuses(self, source, *phrases, terms=()):
        """One mistake gives one error, which has each phrase."""
        return self.gives_one("error", source, phrases, terms)

    def warns(self, source, *phrases, terms=()):
        return self.gives_one("warning", source, phrases, terms)
