"""Debugs generated programs. Each local that fabdb shows must be the evaluator's, forward and backward."""

import argparse
import math
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import arithmetic as a
import syntax as s
from printer import kernel_name, source_files
from random_programs import generate
from witness import Locals, Number, Sighting, Witness, statements_by_line, witness

MOST_HITS, LINES, INSTRUCTIONS = 30, 8, 25
STOP = re.compile(r"^(Breakpoint \d+, )?cycle \d+, tile \(\d+, \d+\), .* at (\w+)\.w:(\d+)$", re.M)
HARMLESS = re.compile("No code at|No frame at|No stack")
STOPPING = (s.Assign, s.Perform, s.Message, s.If, s.For, s.Jump, s.Assert, s.Parallel, s.Rebase)
STATE = ["info locals", "echo STATE", "info registers", "info variables", "info threads", "info queues",
         "echo END"]
Shown = dict[str, list[float] | None]


class Mismatch(Exception):
    """fabdb has shown what it should not."""


def flat(text: str) -> list[float]:
    """The numbers of a value as fabdb prints it, up to any `...`."""
    lists: list[list[float]] = [[]]
    last: list[float] = []
    for token in re.findall(r"[{}]|\.\.\.|<repeats \d+ times>|[^\s{]+ =|[-+\w]+(?:\.(?!\.)[-+\w]*)?", text):
        if token == "{":
            lists.append([])
        elif token == "...":
            break
        elif token[0] == "<":
            lists[-1] += last * (int(token.split()[1]) - 1)
        elif not token.endswith("="):
            last = lists.pop() if token == "}" else [float(token)]
            lists[-1] += last
    return [number for part in lists for number in part]


def shown_in(text: str) -> Shown:
    found = re.findall(r"^(\S+) = (.*)$", text.partition("STATE")[0], re.M)
    return {name: None if value == "<optimized out>" else flat(value) for name, value in found
            if not name.endswith("_slots")}


def is_same(shown: float, number: Number) -> bool:
    kind, bits = number
    if bits is None or math.isnan(shown):
        return bits is None or math.isnan(a.number(kind, bits))
    return a.encode(kind, shown if kind.fraction else int(shown)) == bits


def agrees(shown: Shown, known: Locals) -> bool:
    return all(name in known and all(map(is_same, values, known[name]))
               for name, values in shown.items() if values is not None)


@dataclass
class Line:
    """A line at which a breakpoint stops, and the locals each time that the evaluator came there."""
    sightings: list[Sighting]
    in_function: bool

    @property
    def has_one_thread(self) -> bool:
        return len({sighting.thread for sighting in self.sightings}) == 1


def lines_of(kernel: s.Kernel, dialect: int, seen: Witness) -> dict[int, Line]:
    """A loop that is all on one line stops at its body."""
    by_line = statements_by_line(kernel, dialect)
    uses = Counter(id(node) for nodes in by_line.values() for node in nodes)
    called = {id(inner) for node in s.walk(kernel) if isinstance(node, s.Function) for inner in s.walk(node)}
    lines = {}
    for number, nodes in by_line.items():
        node = next((node for node in nodes if not isinstance(node, s.For)), nodes[0])
        sightings = seen.before[id(node)]
        if isinstance(node, STOPPING) and uses[id(node)] == 1 and any(one.locals for one in sightings):
            lines[number] = Line(sightings, id(node) in called)
    return lines


class Session:
    """One kernel of an image."""

    def __init__(self, options: argparse.Namespace, folder: str, name: str, tile: str,
                 may_be_vector: bool) -> None:
        self.options, self.folder, self.name, self.tile = options, folder, name, tile
        self.counts: Counter[str] = Counter()
        self.may_be_vector = may_be_vector

    def run(self, script: list[str]) -> list[str]:
        """What it prints, cut at each `END`."""
        command = [self.options.tools.resolve() / "fabdb", "elf=bench.img", "threads=1"]
        done = subprocess.run(command, cwd=self.folder, input="\n".join(script), text=True,
                              capture_output=True, timeout=120)
        errors = [line for line in done.stderr.splitlines() if not HARMLESS.search(line)]
        if done.returncode or errors:
            raise Mismatch(f"fabdb exited {done.returncode}: {errors[:3]}")
        return done.stdout.split("END\n")[:-1]

    def check_line(self, number: int, line: Line, hits: list[Shown], is_whole: bool) -> None:
        """Hits come in the evaluator's order. A vectorized loop has one for all its turns."""
        position = 0
        for shown in hits:
            later = range(position if line.has_one_thread else 0, len(line.sightings))
            match = next((at for at in later if agrees(shown, line.sightings[at].locals)), None)
            self.counts.update("optimized out" if value is None else "shown" for value in shown.values())
            may_be_vector = self.may_be_vector and None in shown.values()
            if match is None and not (may_be_vector and self.were_ever_so(shown)):
                nearest = [line.sightings[at] for at in later[:2]]
                raise Mismatch(f"line {number}: {shown} is not among {nearest}")
            if match is None:
                self.counts["at no turn"] += 1  # such a loop stops even on a line that no turn comes to
                continue
            position = match + 1
            if self.options.debug and set(line.sightings[match].locals) - set(shown):
                raise Mismatch(f"line {number}: only {list(shown)} of {list(line.sightings[match].locals)}")
        is_complete = all(None not in shown.values() for shown in hits)
        if self.options.debug and not is_complete and not self.may_be_vector:
            raise Mismatch(f"line {number}: a local is optimized out under `debug`")
        # A call in a constant or in an `assert` runs no code.
        hits_all = self.options.debug and is_whole and is_complete and not line.in_function
        if hits_all and len(hits) != len(line.sightings):
            raise Mismatch(f"line {number}: {len(hits)} hits, and not {len(line.sightings)}")

    def were_ever_so(self, shown: Shown) -> bool:
        return all(any(is_same(values[0], number) for number in self.ever[name])
                   for name, values in shown.items() if values is not None and len(values) == 1)

    def check_breakpoints(self, lines: dict[int, Line], rng: random.Random) -> None:
        chosen = rng.sample(sorted(lines), min(LINES, len(lines)))
        stops = min(MOST_HITS, 1 + sum(len(lines[number].sightings) for number in chosen))
        forward, backward = ["continue", *STATE] * stops, ["reverse-continue", *STATE] * (stops - 1)
        breaks = [f"break {self.name}.w:{number}" for number in chosen]
        texts = self.run([*breaks, "echo END", *forward, *backward, *forward[len(STATE) + 1:]])
        there = [text for text in texts[1:stops + 1] if "Breakpoint" in text]
        back = [text for text in texts[stops + 1:2 * stops] if "Breakpoint" in text]
        has_ended = len(there) < stops
        if back[::-1] != (there if has_ended else there[:-1]):
            raise Mismatch("going back gives other stops or another state")
        again = [text for text in texts[2 * stops:] if "Breakpoint" in text]
        if again != there[len(there) - len(again):] or len(again) < len(there) - 1:
            raise Mismatch("going forward again gives other stops or another state")
        hits = defaultdict(list)
        for text in there:
            hits[int(STOP.findall(text)[0][2])].append(shown_in(text))
        for number in {*hits, *chosen} & lines.keys():
            self.check_line(number, lines[number], hits[number], has_ended and number in chosen)
        self.counts["stops"] += len(there)

    def check_instructions(self, lines: dict[int, Line], rng: random.Random) -> None:
        """Inside a statement, a local has its old value or its new one, and none that it never has."""
        step = ["stepi", "info locals", "echo END", "up", "info locals", "echo END"]
        there_and_back = ["stepi", *STATE, "reverse-stepi 3", "stepi 3", *STATE]
        start = [f"tile {self.tile}", f"tbreak {self.name}.w:{rng.choice(sorted(lines))}", "continue"]
        texts = self.run([*start, "delete", *there_and_back, *step * INSTRUCTIONS])
        ends = re.search("has ended|history", texts[0] + texts[1])
        if not ends and texts[0][texts[0].rindex("\ncycle "):] != texts[1][texts[1].rindex("\ncycle "):]:
            raise Mismatch("three instructions back and three forward give another state")
        for text in texts[2:]:
            if not self.were_ever_so(shown_in(text)):
                raise Mismatch(f"no local is ever so: {text}")

    def check(self, kernel: s.Kernel, dialect: int, seen: Witness, rng: random.Random) -> None:
        self.ever: defaultdict[str, set[Number]] = defaultdict(set)
        for sighting in [*seen.after, *(one for sightings in seen.before.values() for one in sightings)]:
            for name, values in sighting.locals.items():
                self.ever[name].update(values[:1])
        if lines := lines_of(kernel, dialect, seen):
            self.check_breakpoints(lines, rng)
            self.check_instructions(lines, rng)


def check_seed(options: argparse.Namespace, seed: int, counts: Counter[str]) -> None:
    program, name = generate(seed)[0], f"seed{seed}"
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or temporary
        for file, text in source_files({name: program}).items():
            Path(folder, file).write_text(text, encoding="utf-8")
        terms = ["debug"] * options.debug + ["vendor"] * options.vendor
        command = [options.tools.resolve() / "paint", "source=bench.paint", "image=bench.img", "explain"]
        built = subprocess.run([*command, *terms], cwd=folder, check=True, capture_output=True, text=True)
        for column, (kernel, seen) in enumerate(zip(program.kernels, witness(program))):
            fits = "with all that `debug` keeps" not in built.stderr
            became = re.search(rf"^{kernel_name(name, column)}\.w:.* (became|change)", built.stderr, re.M)
            own = argparse.Namespace(**{**vars(options), "debug": options.debug and fits})
            session = Session(own, folder, kernel_name(name, column), f"{column} 0", bool(became))
            session.check(kernel, program.dialect, seen, random.Random(seed))
            counts += session.counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the build's bin folder")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many programs")
    parser.add_argument("--debug", action="store_true", help="build under the term `debug`")
    parser.add_argument("--vendor", action="store_true", help="build under the term `vendor`")
    parser.add_argument("--keep", help="a folder in which to leave the last program")
    options, counts = parser.parse_args(), Counter[str]()
    for seed in range(options.first, options.first + options.count):
        try:
            check_seed(options, seed, counts)
        except Mismatch as mismatch:
            counts["failures"] += 1
            print(f"FAIL seed {seed}: {mismatch}", flush=True)
    kinds = "stops", "shown", "optimized out", "at no turn", "failures"
    print(", ".join(f"{counts[kind]} {kind}" for kind in kinds))
    return 1 if counts["failures"] or counts["shown"] < counts["optimized out"] or not counts["shown"] else 0


if __name__ == "__main__":
    sys.exit(main())
