"""Each pass against the dumps that dumps/ expects of it.

dumps/PASS.txt or dumps/PASS-anything.txt holds a kernel, a line `-- dump --`, and the dump. Where a pass
keeps the form of the one before it, the lines that it removes and adds are marked with `-` and `+`. With
REFRESH_DUMPS=1 in the environment, this test writes the dumps instead of comparing them.
"""

import difflib
import os
import re
from pathlib import Path

from harness import ROOT
from kernels import KernelTest

FILES = sorted((Path(__file__).parent / "dumps").glob("*.txt"))
DIVIDER = "-- dump --\n"
# test_verifiers.c holds the page's table to the compiler's.
PAGE = (ROOT / "docs/compiler.md").read_text("utf-8")
LEVELS = dict(re.findall(r"^\| `(\w+)` \| (\w+) \| (?:yes|no)", PAGE, re.M))
PASSES = list(LEVELS)
FORMS = {"vector": "structured", "allocated": "machine", "physical": "machine", "linear": "machine"}


def pass_of(path):
    return path.stem.partition("-")[0]


def form_after(name):
    return FORMS.get(LEVELS[name], LEVELS[name])


class Dumps(KernelTest):
    maxDiff = None

    def dump(self, source, name):
        return self.compile(source, f"dump={name}").out

    def marked_dump(self, source, name):
        after, earlier = self.dump(source, name), PASSES[PASSES.index(name) - 1]
        if form_after(name) != form_after(earlier) or form_after(name) == "syntax":
            return after
        before = self.dump(source, earlier)
        self.assertNotEqual(before, after, "the kernel gives the pass nothing to do")
        lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=len(before)))[3:]
        return "".join(f"{line[0]} {line[1:]}".rstrip() + "\n" for line in lines)

    def test_each_pass_gives_its_dumps(self):
        for path in FILES:
            with self.subTest(path.name):
                source, _, expected = path.read_text("utf-8").partition(DIVIDER)
                found = self.marked_dump(source, pass_of(path))
                if os.environ.get("REFRESH_DUMPS"):
                    path.write_text(source + DIVIDER + found, "utf-8")
                else:
                    self.assertEqual(expected, found, "if this is meant, run again with REFRESH_DUMPS=1")

    def test_no_pass_lacks_a_dump(self):
        self.assertIn("cut", PASSES)
        self.assertEqual({pass_of(path) for path in FILES}, set(PASSES))

    def test_the_other_names_stand_for_passes(self):
        source = "xp socket rx; xp x[8], n; ∀i in [0, 8) x[i] <- i; ∀i in [0, 4) n <+- rx[];"
        for alias, name in (("ast", "parse"), ("lowered", "lower"), ("ir", "hoist"), ("asm", "emit")):
            self.assertEqual(self.dump(source, alias), self.dump(source, name))

    def test_help_and_a_wrong_name_list_the_passes(self):
        self.assertEqual(re.findall(r"^  (\w+) +[A-Z]", self.tool("carbide", "help").out, re.M), PASSES)
        said = self.compile("", "dump=all", status=2).err
        self.assertIn(f"asm, {', '.join(PASSES[:-1])} or emit, not 'all'", said)

    def test_a_dump_from_before_an_error_is_printed(self):
        done = self.compile("sp x[20000]; x[0] <- 1;", "dump=cut", status=1)
        self.assertIn("task main (ID 8) starts at power-on", done.out)
        self.assertIn("out of PE memory", done.err)
