#!/usr/bin/env python3
"""Follows a lesson's page as a reader would, in a copy of the tutorial, and finds what each quote really is.

`tests/tutorial/lessons.py [NUMBER...]` rewrites the quotes of those lessons, or of all, that are out of date.
Read the changes, since the prose around a quote may need them too.

The words after a block's opening fence say what to do with it:

    ANY from=FILE     quotes a source, or a file that the row `tutorial` has made
    diff to=FILE      edits a source, until the next heading
    sh                runs in the lesson's folder; `sh fails` must fail
    sh checkout       is make at the top of the checkout, and gets a dry run
    sh slow           is too large for a test; the page gives the same command at a small size too
    output            quotes what the last `sh` block printed
    output row=LABEL  runs that row and quotes what it printed; with `fails`, the row must fail
    text              is a picture
    python            is left to tests/python/test_examples.py

A quote may leave lines out, and a line may leave out its `//` comment or end early with ` ...`.
"""

import difflib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import pages  # noqa: E402
from harness import BIN, ROOT, environment, plain_environment, run  # noqa: E402

LESSONS = {int(page.parent.name[:2]): page.parent for page in sorted(ROOT.glob("tutorial/*/*/README.md"))}


def gist(text: str) -> str:
    """Text without its spacing and its register numbers, which no lesson depends on."""
    return re.sub(r"\b([RDT])[0-9a-f]{1,2}\b", r"\1", " ".join(text.split()))


def shortened_like(quoted: str, real: str) -> str:
    if "//" not in quoted:
        real = re.sub(r" *//.*", "", real)
    if quoted.endswith(" ..."):
        words = len(quoted.split()) - 1
        return re.sub(rf"^(\s*(\S+\s+){{{words}}}).*", r"\1...", real)
    return real.rstrip()


def requote(quote: str, real: str) -> str:
    """The quote, with each line replaced by the real line that is most like it, in their real order."""
    rest = real.splitlines()
    lines = []
    for quoted in quote.splitlines():
        if quoted.strip() in ("", "..."):
            lines.append(quoted)
        elif rest:
            choices = [shortened_like(quoted, line) for line in rest]
            likeness = [(difflib.SequenceMatcher(None, gist(quoted), gist(choice)).ratio(),
                         choice.split() == quoted.split()) for choice in choices]
            best = likeness.index(max(likeness))
            lines.append(quoted if choices[best].split() == quoted.split() else choices[best])
            rest = rest[best + 1:]
    return "".join(line + "\n" for line in lines)


class Reader:
    """Someone who has installed the tools in ~/scheelite, and works in a copy of one lesson."""

    def __init__(self, home: Path, lesson: Path) -> None:
        (home / "scheelite").symlink_to(BIN.parent)
        shutil.copytree(ROOT / "tutorial", home / "tutorial", ignore=shutil.ignore_patterns("test-*"))
        self.folder = home / lesson.relative_to(ROOT)
        python = run(ROOT / "lib/make/find-python", cwd=home).out.strip()
        path = os.pathsep.join([str(BIN), os.path.dirname(python), os.environ["PATH"]])
        self.env = environment() | {"HOME": str(home), "PATH": path, "PYTHONPATH": "",
                                    "SCHEELITE_CACHE": str(home / "cache")}
        self.unedited: dict[Path, str] = {}
        self.printed = ""

    def shell(self, commands: str, fails: bool = False) -> None:
        done = run("bash", "-eo", "pipefail", "-c", f"exec 2>&1\n{commands}", cwd=self.folder, env=self.env,
                   status=None if fails else 0)
        if fails and done.status == 0:
            raise AssertionError(f"`{commands}` should fail, and printed:\n{done.out}")
        self.printed = done.out

    def edit(self, name: str, diff: str) -> None:
        path = self.folder / name
        text = path.read_text("utf-8")
        old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
        if text.count(old) != 1:
            raise AssertionError(f"{name} does not have this just once:\n{old}")
        self.unedited.setdefault(path, text)
        path.write_text(text.replace(old, new), "utf-8")

    def undo_edits(self) -> None:
        while self.unedited:
            path, text = self.unedited.popitem()
            path.write_text(text, "utf-8")

    def follow(self, block: pages.Block) -> str | None:
        """Does what a block says. If it is a quote, gives the whole of what it quotes."""
        terms = {key: value for key, _, value in (term.partition("=") for term in block.terms)}
        if "from" in terms:
            return (self.folder / terms["from"]).read_text("utf-8")
        if block.tag == "output":
            if "row" in terms:
                self.shell(f"make TEST={terms['row']}", "fails" in terms)
            return self.printed
        if block.tag == "diff":
            self.edit(terms["to"], block.text)
        elif block.tag == "sh" and "checkout" in terms:
            run("bash", "-ec", block.text, cwd=ROOT, env=plain_environment() | {"MAKEFLAGS": "n"})
        elif block.tag == "sh" and "slow" not in terms:
            self.shell(block.text, "fails" in terms)
        elif block.tag not in ("sh", "text", "python"):
            raise AssertionError(f"nothing checks the `{block.tag}` block at line {block.line}")
        return None


def quotes(lesson: Path, page: str) -> Iterator[tuple[pages.Block, str]]:
    """Each quote of a page, and what it should be."""
    headings = [number for number, line in enumerate(page.splitlines(), 1) if line.startswith("##")]
    with tempfile.TemporaryDirectory(prefix="scheelite-") as home:
        reader = Reader(Path(home), lesson)
        reader.shell("make TEST=tutorial")
        last_line = 0
        for block in pages.blocks(page):
            if any(last_line < heading < block.line for heading in headings):
                reader.undo_edits()
            last_line = block.line
            real = reader.follow(block)
            if real is not None:
                yield block, requote(block.text, real)


def refreshed(lesson: Path, page: str) -> str:
    lines = page.splitlines(True)
    for block, text in reversed(list(quotes(lesson, page))):
        indent = lines[block.line - 1].partition("`")[0]
        lines[block.line:block.line + block.text.count("\n")] = [
            indent + line if line.strip() else line for line in text.splitlines(True)]
    return "".join(lines)


def main() -> None:
    for number in map(int, sys.argv[1:] or LESSONS):
        path = LESSONS[number] / "README.md"
        old = path.read_text("utf-8")
        new = refreshed(LESSONS[number], old)
        changes = difflib.unified_diff(old.splitlines(True), new.splitlines(True), str(path), n=0)
        sys.stdout.writelines(changes)
        path.write_text(new, "utf-8")


if __name__ == "__main__":
    main()
