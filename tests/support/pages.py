"""Markdown pages as tests see them: their examples, as cases, and their links.

A fenced block tagged `case` is a case. One tagged `tungsten`, `paint` or `asm` is a whole file that must
build with no warning; more words after the tag are terms for the tool, as in `tungsten set=N=4`. The word
`file=NAME` also puts the block, under that name, beside the page's other blocks of those three kinds. A
kernel that a `paint` block uses in this way is compiled through that block.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^ *\2 *$", re.M | re.S)
BUILDS = {
    "tungsten": ("example.w", ["carbide source={} listing=out.s", "asm source=out.s image=out.pe"]),
    "paint": ("example.paint", ["paint source={} image=out.img map=out.map"]),
    "asm": ("example.s", ["asm source={} image=out.pe"]),
}


class Block(NamedTuple):
    line: int
    tag: str
    file: str
    terms: list[str]
    text: str


def blocks(page: str) -> Iterator[Block]:
    for fence in FENCE.finditer(page):
        tag, *words = fence[3].split() or [""]
        files = [word.removeprefix("file=") for word in words if word.startswith("file=")]
        terms = [word for word in words if not word.startswith("file=")]
        text = re.sub(f"^{fence[1]}", "", fence[4], flags=re.M)
        yield Block(page.count("\n", 0, fence.start()) + 1, tag, "".join(files), terms, text)


def is_built_by_another(block: Block, others: list[Block]) -> bool:
    mention = rf"""['"]{re.escape(Path(block.file).stem)}\b"""
    return bool(block.file) and any(other.tag == "paint" and other is not block
                                    and re.search(mention, other.text) for other in others)


def as_case(block: Block, others: list[Block]) -> str:
    default_name, commands = BUILDS[block.tag]
    name = block.file or default_name
    files = {other.file: other.text for other in others if other.file} | {name: block.text}
    first = " ".join([commands[0].format(name), *block.terms])
    check = "".join(f"run {command}\nnever-says warning\n" for command in [first, *commands[1:]])
    return "".join(f"-- {file} --\n{text}" for file, text in (files | {"check": check}).items())


def examples(page: str) -> Iterator[tuple[int, str]]:
    """The line and the case of each example."""
    found = list(blocks(page))
    for block in found:
        if block.tag == "case":
            yield block.line, block.text
        elif block.tag in BUILDS and not is_built_by_another(block, found):
            yield block.line, as_case(block, found)


def anchors(page: str) -> set[str]:
    """The names that GitHub gives to a page's headings."""
    names: set[str] = set()
    for heading in re.findall(r"^#+ +(.*)$", FENCE.sub("", page), re.M):
        name = base = re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
        repeat = 0
        while name in names:
            repeat += 1
            name = f"{base}-{repeat}"
        names.add(name)
    return names


def broken_links(path: Path) -> list[str]:
    """The links of a page to files or headings that do not exist. Links to the web are not followed."""
    prose = re.sub(r"(`+).+?\1|^ {4,}[^-*\d ].*$", "", FENCE.sub("", path.read_text("utf-8")), flags=re.M)
    links = re.findall(r"\]\(([^)\s]+)[^)]*\)", prose) + re.findall(r"^\[[^\]]+\]: +(\S+)", prose, re.M)
    broken = []
    for link in links:
        if re.match(r"[a-z]+:", link):
            continue
        file, _, anchor = unquote(link).partition("#")
        target = path.parent / file if file else path
        has_headings = bool(anchor) and target.suffix == ".md"
        if not target.exists() or (has_headings and anchor not in anchors(target.read_text("utf-8"))):
            broken.append(link)
    return broken
