"""A case: one text file that holds a small program and what the tools must do with it.

After a description come sections that each start with a line `-- NAME --`. Every section becomes a file,
except `check`. A case with a `bench.paint` is built, loaded, simulated and read back, under these lines:

    set N=4 ...                     a value for Paint
    build TERM... | paint TERM...   more terms for paint
    feed PORT TYPE VALUES...        what the host sends in at an edge
    drained PORT TYPE VALUES...     exactly these bits must come out at an edge
    load SYMBOL TYPE VALUES...      miset, in the map's order
    expect SYMBOL TYPE VALUES...    miget must give exactly these bits
    order AXES...                   the order for the next load or expect
    listing KERNEL REGEX            must match in the kernel's assembly
    build-says TEXT                 must be in what paint prints
    build-quiet                     paint must give no warning
    build-fails                     paint must exit 1 and leave no image
    sim TERM...                     more terms for simfabric
    run-fails                       simfabric, which always gets `strict`, must exit 1
    log TEXT | no-log TEXT          must be, or not be, in what simfabric prints
    cycles LOW HIGH                 the run's length must be in this range

TYPE is xp, u16, i32, u32, hp or sp; use u16 or u32 for a float's bits. `V*N` repeats a value.
Each listing and the linked image must also disassemble to text that assembles to the same bytes, and
`engine=reference` must give the same log, core file and drained words as the default engine.

Then these lines run, in order, beside bench.img, bench.map, bench.elf and bench.core. A case that has no
`bench.paint`, or that builds it here with paint or make, has only these:

    run COMMAND...                  must exit 0; quotes group words, and no shell is involved
    fails COMMAND...                must exit 1 or 2
    says TEXT | never-says TEXT     must be, or not be, in what the last command printed
"""

import json
import re
import shlex
import struct
import tempfile
from pathlib import Path
from typing import NamedTuple

import engines
import harness

FORMATS = {"xp": "h", "u16": "H", "i32": "i", "u32": "I", "hp": "e", "sp": "f"}
LAYOUT_VERBS = {"set", "build", "load", "expect", "order", "listing", "build-says", "build-quiet",
                "build-fails", "sim", "run-fails", "log", "no-log", "cycles", "paint", "feed", "drained"}
PORT_TERMS = {"feed": "feed", "drained": "drain"}
COMMAND_VERBS = {"run", "fails", "says", "never-says"}


class Step(NamedTuple):
    verb: str
    rest: str
    order: list[str]


def require(holds: object, message: str) -> None:
    if not holds:
        raise AssertionError(message)


def pack(kind: str, words: list[str]) -> bytes:
    values: list[float] = []
    for word in words:
        text, _, count = word.partition("*")
        values += [float(text) if kind in ("hp", "sp") else int(text, 0)] * int(count or 1)
    return struct.pack(f"<{len(values)}{FORMATS[kind]}", *values)


def unpack(kind: str, data: bytes) -> list[float]:
    whole = len(data) - len(data) % struct.calcsize(FORMATS[kind])
    return [value for (value,) in struct.iter_unpack("<" + FORMATS[kind], data[:whole])]


def require_values(name: str, got: bytes, kind: str, values: list[str]) -> None:
    want = pack(kind, values)
    require(got == want, f"{name} is {unpack(kind, got)[:24]}, not {unpack(kind, want)[:24]}")


def parse_steps(text: str) -> list[Step]:
    steps: list[Step] = []
    order: list[str] = []
    for line in filter(str.strip, text.splitlines()):
        verb, _, rest = line.strip().partition(" ")
        require(verb in LAYOUT_VERBS | COMMAND_VERBS, f"the case has an unknown line: {line}")
        if verb == "order":
            order = [f"order={rest}"]
        else:
            steps.append(Step(verb, rest, order))
            order = []
    return steps


class Case:
    """One case, unpacked into a scratch folder."""

    def __init__(self, text: str, tools: Path, folder: Path) -> None:
        self.environment, self.folder = harness.environment(tools), folder
        parts = re.split(r"^-- (\S+) --\n", text, flags=re.M)
        sections = dict(zip(parts[1::2], parts[2::2]))
        self.steps = parse_steps(sections.pop("check", ""))
        require(self.steps, "the case checks nothing")
        for name, body in sections.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(body.encode())

    def lines(self, wanted: str) -> list[str]:
        return [step.rest for step in self.steps if step.verb == wanted]

    def terms(self, verb: str) -> list[str]:
        return " ".join(self.lines(verb)).split()

    def tool(self, *command: object, status: int | None = 0) -> harness.Done:
        return harness.run(*command, cwd=self.folder, status=status, env=self.environment)

    def same_bytes(self, first: str, second: str) -> bool:
        return (self.folder / first).read_bytes() == (self.folder / second).read_bytes()

    def has_layout(self) -> bool:
        commands = self.lines("run") + self.lines("fails")
        built_by_hand = any(re.match(r"make\b|paint .*source=bench\.paint", line) for line in commands)
        return (self.folder / "bench.paint").exists() and not built_by_hand

    def build(self) -> bool:
        fails = bool(self.lines("build-fails"))
        terms = [f"set={term}" for term in self.terms("set")] + self.terms("build") + self.terms("paint")
        said = self.tool("paint", "source=bench.paint", "image=bench.img", "map=bench.map", *terms,
                         status=int(fails)).said
        for text in self.lines("build-says"):
            require(text in said, f"paint did not say {text!r}: {said[-800:]}")
        require(not (self.lines("build-quiet") and "warning" in said), f"paint warned: {said[-800:]}")
        require((self.folder / "bench.img").exists() != fails, "an image must exist just when paint succeeds")
        for line in self.lines("listing"):
            kernel, _, pattern = line.partition(" ")
            text = "".join(path.read_text("utf-8") for path in self.folder.glob(f"{kernel}_artefacts/**/*.s"))
            require(re.search(pattern, text), f"the listing of {kernel} does not match {pattern}")
        return not fails

    def reassemble(self, image: str, origin: str) -> None:
        (self.folder / "again.s").write_text(self.tool("asm", "disassemble", f"image={image}").out, "utf-8")
        self.tool("asm", "source=again.s", "image=again.img")
        require(self.same_bytes(image, "again.img"), f"{origin} changes when disassembled and assembled")

    def check_round_trips(self) -> None:
        for listing in sorted(self.folder.glob("*_artefacts/**/*.s")):
            self.tool("asm", f"source={listing}", "image=kernel.pe")
            self.reassemble("kernel.pe", listing.name)
        self.reassemble("bench.img", "the linked image")

    def load(self) -> None:
        for step in self.steps:
            if step.verb == "load":
                symbol, kind, *values = step.rest.split()
                (self.folder / "in.bin").write_bytes(pack(kind, values))
                self.tool("miset", "image=bench.img", "out=bench.img", "map=bench.map",
                          f"symbol={symbol}", "data=in.bin", *step.order)
        self.tool("mielf", "image=bench.img", "elf=bench.elf")

    def simfabric(self, *last_terms: str) -> str:
        ports, wanted = [], {}
        for number, (verb, rest, _) in enumerate(self.steps):
            if verb in PORT_TERMS:
                port, kind, *values = rest.split()
                path = self.folder / f"port{number}.bin"
                ports.append(f"{PORT_TERMS[verb]}={port}:{path.name}")
                if verb == "feed":
                    path.write_bytes(pack(kind, values))
                else:
                    path.unlink(missing_ok=True)
                    wanted[path] = port, kind, values
        log = self.tool("simfabric", "elf=bench.elf", "strict", "cycles=5000000", *self.terms("sim"), *ports,
                        *last_terms, status=int(bool(self.lines("run-fails")))).said
        for path, (port, kind, values) in wanted.items():
            require_values(port, path.read_bytes(), kind, values)
        return log

    def simulate(self) -> str:
        log = self.simfabric("core=bench.elf-core", "json=1")
        for text in self.lines("log"):
            require(text in log, f"the log lacks {text!r}: {log[-800:]}")
        for text in self.lines("no-log"):
            require(text not in log, f"the log has {text!r}: {log[-800:]}")
        for line in self.lines("cycles"):
            low, high = map(int, line.split())
            took = re.search(r"after (\d+) cycles", log)
            require(took and low <= int(took[1]) <= high, f"not {low} to {high} cycles: {log[:200]}")
        self.tool("elfmi", "image=bench.core", "elf=bench.elf-core")
        return log

    def compare(self) -> None:
        for step in self.steps:
            if step.verb == "expect":
                symbol, kind, *values = step.rest.split()
                self.tool("miget", "image=bench.core", "map=bench.map", f"symbol={symbol}", "data=out.bin",
                          *step.order)
                require_values(symbol, (self.folder / "out.bin").read_bytes(), kind, values)

    def check_reference_engine(self, log: str) -> None:
        asks_for_it = any(term.startswith(("watch=", "sanitize", "engine=reference"))
                          for term in self.terms("sim"))
        engine = json.loads((self.folder / engines.STATS).read_text())["engine"]
        require(engine == ("reference" if asks_for_it else "fast"), f"the run ended on the {engine} engine")
        reference = self.simfabric("core=reference.elf-core", "engine=reference")
        require(log == reference, f"the engines' logs differ:\n{log[-800:]}\nreference:\n{reference[-800:]}")
        require(self.same_bytes("bench.elf-core", "reference.elf-core"), "the engines' core files differ")

    def run_commands(self) -> None:
        said = None
        for verb, rest, _ in self.steps:
            if verb in ("run", "fails"):
                done = self.tool(*shlex.split(rest), status=0 if verb == "run" else None)
                said = done.said
                require(verb == "run" or done.status in (1, 2), f"`{rest}` exited {done.status}: {said}")
            elif verb in COMMAND_VERBS:
                require(said is not None, f"`{verb}` must follow a `run` or `fails` line")
                require((rest in str(said)) == (verb == "says"), f"not `{verb} {rest}`: {str(said)[-800:]}")

    def check(self, thorough: bool) -> None:
        if not self.has_layout():
            for step in self.steps:
                require(step.verb in COMMAND_VERBS, f"`{step.verb}` needs a bench.paint for the runner")
        elif self.build():
            # A sanitizer makes each start of a tool slow, so there a quarter of the images will do.
            if thorough and not (harness.SANITIZED and len(self.steps) % 4):
                self.check_round_trips()
            self.load()
            log = self.simulate()
            self.compare()
            if thorough:
                self.check_reference_engine(log)
        self.run_commands()


def check_case(text: str, tools: Path = harness.BIN, thorough: bool = True) -> None:
    """Raise AssertionError if the tools do not do what a case asks."""
    with tempfile.TemporaryDirectory(prefix="scheelite-") as folder:
        Case(text, tools, Path(folder)).check(thorough)
