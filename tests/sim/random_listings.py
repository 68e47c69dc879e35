"""Seeded pairs of listings that reach what compiled programs seldom do: every mix of descriptors and threads.

Both kernels of a pair follow one list of phases, so that each receives what the other sends.
"""

import random
from typing import NamedTuple

QUEUES = 4
WORDS = 512  # of each array
PRESETS = 15  # of each kind; the last register is loaded
OPCODES = {1: ["mov16", "add16", "xor16", "faddh", "fmach", "idp16", "min16", "select16", "divu16"],
           2: ["mov32", "add32", "fadds", "fmuls", "fmacs", "fdps", "imul32", "fmaxs", "fdivs"]}
ACCUMULATING = ("idp16", "fdps")
SCALED = ("fmach", "fmacs", "select16")


class Phase(NamedTuple):
    kind: str
    queues: list[int]
    words: int
    length: int


def random_phases(draw: random.Random) -> list[Phase]:
    phases = []
    for _ in range(draw.randint(4, 12)):
        kind = draw.choice(["compute", "compute", "main", "parallel", "exchange", "relay", "background",
                            "buffered", "bursts"])
        queues = draw.sample(range(QUEUES), draw.randint(1, QUEUES))
        count = {"exchange": 1, "main": draw.randint(1, 14)}.get(kind, draw.choice([2, 3, 7, 20, 45, 300]))
        phases.append(Phase(kind, queues, 2 if kind == "exchange" else draw.choice([1, 2, 2]), count))
    return phases


class Listing:
    """One kernel, as it is being written."""

    def __init__(self, draw: random.Random) -> None:
        self.draw = draw
        self.declarations: list[str] = []
        self.code: list[str] = []
        self.presets = [0, 0, 0]
        self.outboxes = [queue for queue in range(QUEUES) if draw.random() < 0.1]
        self.cursors: dict[int, list[str]] = {1: [], 2: []}

    def declare(self, before: str, after: str) -> str:
        name = f"d{len(self.declarations)}"
        self.declarations.append(f"{before} {name}{after};")
        return name

    def descriptor(self, slot: int, kind: str, fields: str) -> str:
        """`slot` is 0 for a, 1 for b and 2 for d."""
        if self.presets[slot] < PRESETS and self.draw.random() < 0.9:
            register = f"T{slot}{self.presets[slot]:x}"
            self.presets[slot] += 1
            self.declare(kind, f" register({register}) = {{ {fields} }}")
            return f"[{register}]"
        self.code.append(f"ldt T{slot}f = [{self.declare(kind, f' = {{ {fields} }}')}], 0;")
        return f"[T{slot}f]"

    def place(self, words: int) -> str:
        return f"{self.draw.choice('xy')}+{self.draw.randrange(0, WORDS - 2, words)}"

    def shape(self, words: int) -> str:
        draw = self.draw
        counts = [draw.choice([1, 2, 3, 4, 9, 16]) for _ in range(4)]
        strides = [draw.choice([words, words, words, 0, -words, 2 * words])]
        strides += [words * draw.randint(-6, 12) for _ in range(3)]
        return ", ".join(map(str, [draw.randint(1, 4), *counts, *strides]))

    def cursor(self, words: int) -> str:
        known = self.cursors[words]
        if not known or self.draw.random() < 0.5:
            base, name = self.place(words), f"d{len(self.declarations)}"
            self.declare("local u16", f"[n=17] walks({base[0]}) = "
                         f"{{ 0, {name}, {base}, 0*4, {base}, {self.shape(words)} }}")
            known.append(name)
        return self.draw.choice(known)

    def value(self, words: int) -> str:
        return self.draw.choice([f"{'RD'[words - 1]}{self.draw.choice('68a')}", "0x3c01", "7"])

    def memory(self, slot: int, words: int, count: int, thread: str = "") -> str:
        draw = self.draw
        kind = draw.choice(["vector", "vector", "walk", "cursor"])
        if kind == "cursor":
            return self.descriptor(slot, "cursor", f".state={self.cursor(words)}{thread}")
        base = f".base={self.place(words)}" + (", .index" if draw.random() < 0.15 else "")
        if kind == "walk":
            shape = self.declare("local u16", f"[n=9] = {{ {self.shape(words)} }}")
            return self.descriptor(slot, "vector", f"{base}, .shape={shape}{thread}")
        stride = draw.choice([words, words, words, 0, -words, 2 * words])
        return self.descriptor(slot, "vector", f"{base}, .length={count}, .stride={stride}{thread}")

    def source(self, slot: int, words: int, count: int) -> str:
        chance = self.draw.random()
        if chance < 0.3:
            return self.value(words) if chance < 0.2 else f"[{self.place(words)}]"
        return self.memory(slot, words, count)

    def receive(self, slot: int, queue: int, thread: str) -> str:
        if self.draw.random() < 0.3:
            stream = self.declare("local u16", f"[n=7] = {{ {queue + 1} }}")
            return self.descriptor(slot, "cursor", f".state={stream}{thread}")
        return self.descriptor(slot, "recv", f".qid={queue}{thread}")

    def vector(self, words: int, count: int, thread: str = "", take: int = -1, give: int = -1,
               packing: str = "pairs") -> None:
        """One instruction, which reads queue `take` and writes queue `give` unless they are -1."""
        draw = self.draw
        opcode = draw.choice([name for name in OPCODES[words] if give < 0 or name not in ACCUMULATING])
        slots = [0] if opcode.startswith("mov") else [0, 1]
        received = -1 if take < 0 else 0 if opcode == "divu16" else draw.choice(slots)
        if give >= 0:
            result = self.descriptor(2, "send", f".qid={give}, .pack={packing}{thread}")
        elif take >= 0 and draw.random() < 0.3:
            result = f"[{self.place(words)}]" if thread else f"{'RD'[words - 1]}8"
        else:
            result = self.memory(2, words, count, thread)
        sources = [self.receive(slot, take, thread) if slot == received else
                   "3" if slot == 1 and opcode == "divu16" else self.source(slot, words, count)
                   for slot in slots]
        sources += [self.value(words)] * (opcode in SCALED)
        in_register = draw.random() < 0.15
        self.code += [f"mov16 Rc = {count};"] * in_register
        self.code.append(f"{opcode} {result} = {', '.join(sources)} count({'Rc' if in_register else count});")

    def scalar(self) -> None:
        draw = self.draw
        words = draw.choice([1, 2])
        opcode = draw.choice([name for name in OPCODES[words] if name != "divu16"])
        operands = [draw.choice([f"{'RD'[words - 1]}{draw.choice('68a')}", f"[{self.place(words)}]",
                                 f"[{self.place(words)}+R4]"]) for _ in range(3)]
        sources = operands[1:2 if opcode.startswith("mov") else 3] + [self.value(words)] * (opcode in SCALED)
        guard = draw.choice(["", "", "P0? ", "!P0? "])
        self.code.append(f"{guard}{opcode} {operands[0]} = {', '.join(sources)};")

    def odd_job(self) -> None:
        cursor = self.cursor(self.draw.choice([1, 2]))
        self.code.append(self.draw.choice([
            "add16 [stamps] = [stamps], [0x7b30];", "lt16 P0 = R6, R8;", "and16 R4 = R6, 30;",
            f"rewind {cursor};", f"snap saved, {cursor}; resume {cursor}, saved;",
            "xor16 [0x7e0c] = [0x7e0c], 1;", "blks D8 = 0x600; ublks D8;"]))

    def compute(self, phase: Phase) -> None:
        for _ in range(self.draw.randint(1, 8)):
            self.draw.choice([self.scalar, self.scalar, self.odd_job,
                              lambda: self.vector(phase.words, self.draw.choice([1, 3, phase.length]))])()

    def errand(self, queue: int, thread: int, count: int, sends: bool) -> None:
        fields = f".qid={queue}, .length={count}, .upr={thread}"
        if sends:
            source = self.draw.choice([self.value(2), f"[{self.place(2)}]"])
            self.code.append(f"mov32 {self.descriptor(2, 'send', fields)} = {source};")
        else:
            self.code.append(f"mov32 [{self.place(2)}] = {self.descriptor(0, 'recv', fields)};")

    def threads(self, phase: Phase) -> None:
        jobs = [(queue, sends) for sends in (True, False) for queue in phase.queues]
        if self.draw.random() < 0.3:
            self.draw.shuffle(jobs)
        as_errands = phase.words == 2 and phase.length < 8 and (
            phase.length == 1 or self.draw.random() < 0.5)
        for thread, (queue, sends) in enumerate(jobs):
            if as_errands:
                self.errand(queue, thread, phase.length, sends)
            else:
                self.vector(phase.words, phase.length, f", .upr={thread}", -1 if sends else queue,
                            queue if sends else -1)
        if phase.kind == "background":
            self.compute(phase)
        self.code.append(f"wait {(1 << len(jobs)) - 1};")

    def relay(self, phase: Phase, leads: bool) -> None:
        queue = phase.queues[0]
        if leads:
            self.threads(phase._replace(queues=[queue]))
        else:
            self.vector(phase.words, phase.length, take=queue, give=queue)

    def buffered(self, phase: Phase) -> None:
        """Sends and receives on one queue, the latter through a FIFO."""
        words, count, queue = phase.words, phase.length, phase.queues[0]
        capacity = words * self.draw.randint(1, 24)
        block = self.declare("local u16", f"[n=4] = {{ {self.place(2)}, {capacity} }}")
        self.vector(words, count, ", .upr=0", give=queue)
        push, pop = (self.descriptor(slot, "fifo", f".state={block}{thread}")
                     for slot, thread in ((2, ", .upr=1"), (1, "")))
        self.code.append(f"mov{16 * words} {push} = {self.receive(0, queue, '')} count({count});")
        operands = f"{self.memory(2, words, count)} = {self.source(0, words, count)}, {pop}"
        self.code.append(f"add{16 * words} {operands} count({count}); wait 3;")

    def bursts(self, phase: Phase) -> None:
        """Three threads send on one queue at once, some of them in bursts."""
        queue, count = phase.queues[0], min(phase.length, 45)
        self.vector(2, 3 * count, ", .upr=2", take=queue)
        for thread in (", .upr=0", ", .upr=1", ""):
            self.vector(2, count, thread, give=queue, packing=self.draw.choice(["burst", "burst", "whole"]))
        self.code.append("wait 7;")

    def outbox(self, queue: int) -> str:
        """Starts the drain of a queue's outbox, and returns what the queue's declaration needs."""
        capacity, element = self.draw.choice([(2, 2), (3, 1), (10, 2), (25, 1)])
        store = self.declare("local u16", f"[n={capacity}]")
        block = self.declare("local u16", f"[n=9] = {{ {store}, {capacity}, 0, 0, {element} }}")
        drain = self.descriptor(2, "send", f".qid={queue}, .pack=drain, .upr={2 * QUEUES + queue}")
        self.code.append(f"mov16 {drain} = 0;")
        return f" outbox({block})"

    def play(self, phase: Phase, leads: bool) -> None:
        if phase.kind == "compute":
            self.compute(phase)
        elif phase.kind == "relay":
            self.relay(phase, leads)
        elif phase.kind == "buffered":
            self.buffered(phase)
        elif phase.kind == "bursts":
            self.bursts(phase)
        elif phase.kind == "main":
            for queue in phase.queues:
                self.vector(phase.words, phase.length, give=queue)
            for queue in phase.queues:
                self.vector(phase.words, phase.length, take=queue)
        else:
            self.threads(phase)

    def text(self, phases: list[Phase], turns: int, leads: bool) -> str:
        outboxes = {queue: self.outbox(queue) for queue in self.outboxes}
        self.code.append("again:")
        for phase in phases:
            self.play(phase, leads)
        arrays = [f"variable u16 {name}[n={WORDS}] address({address}) = "
                  f"{{ {', '.join(str(self.draw.randrange(0x3000, 0x4400)) for _ in range(WORDS))} }};"
                  for name, address in (("x", 0x1000), ("y", 0x1000 + WORDS))]
        queues = [f"queue in{n} in id({n}) color(0); queue out{n} out id({n}) color(0){outboxes.get(n, '')};"
                  for n in range(QUEUES)]
        return "\n".join([
            "variable u16 below[n=0x1000] address(0);", *arrays,
            f"variable u16 above[n=0x1000] address({0x1000 + 2 * WORDS});",
            "variable u16 stamps; local u16 saved[n=4];", *queues, *self.declarations,
            f"task main id(8) status(active) {{ mov16 [0x7b34] = 4; mov16 R0 = {turns};",
            *self.code,
            "loop16 R0 = again; st32 [x] = D6; st32 [x+2] = D8; st32 [x+4] = Da; }", ""])


class LightListing(Listing):
    """It sends only single wavelets, each queue's from one microthread, so its channels start short."""

    def __init__(self, draw: random.Random) -> None:
        super().__init__(draw)
        self.known: dict[str, str] = {}
        self.outboxes = []

    def descriptor(self, slot: int, kind: str, fields: str) -> str:
        if fields not in self.known:
            self.known[fields] = f"T{slot}{len(self.known):x}"
            self.declare(kind, f" register({self.known[fields]}) = {{ {fields} }}")
        return f"[{self.known[fields]}]"

    def play(self, phase: Phase, leads: bool) -> None:
        """An exchange, or many wavelets one way at each side's own pace, which may fill a channel."""
        is_exchange = phase.kind in ("exchange", "parallel", "compute", "main")
        label = f"turn{len(self.code)}"
        self.code.append(f"mov16 R1 = {min(phase.length, 45)}; {label}: nop;")
        for _ in range(self.draw.choice([0, 1, 8])):
            self.scalar()
        for sends in (True, False) if is_exchange else (leads == (phase.words == 2),):
            for queue in sorted(phase.queues):
                self.errand(queue, queue + QUEUES * (not sends), 1, sends)
        self.code.append(f"wait {(1 << 2 * QUEUES) - 1}; loop16 R1 = {label};")


def random_pair(seed: int) -> dict[str, str]:
    """The files of a program: two kernels, one above the other, on channels or on simulated routers."""
    draw = random.Random(seed)
    phases, turns, gap = random_phases(draw), draw.randint(1, 4), draw.choice([0, 0, 2])
    lines = [f"let a = tile(0 0)  let between = rect(0 1 1 {gap})  let b = tile(0 {gap + 1})"]
    for n in range(QUEUES):
        routed = draw.choice(["", "", "; pop=always"])
        lines += [f"let up{n} = color()  let down{n} = color()",
                  f"a : paint(up{n} [C>U{routed}])  between : paint(up{n} [D>U])  b : paint(up{n} [D>C])",
                  f"b : paint(down{n} [C>D{routed}])  between : paint(down{n} [U>D])",
                  f"a : paint(down{n} [U>C])"]
    for name, sent, received in (("a", "up", "down"), ("b", "down", "up")):
        sockets = " ".join(f"out{n}:{sent}{n} in{n}:{received}{n}" for n in range(QUEUES))
        lines.append(f"{name} : code('{name} [{sockets}])")
    kind = LightListing if seed % 4 == 3 else Listing
    return {"bench.paint": "\n".join([*lines, "union(a between b)"]),
            "a.s": kind(draw).text(phases, turns, leads=True),
            "b.s": kind(draw).text(phases, turns, leads=False)}
