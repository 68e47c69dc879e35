"""Runs a program in the evaluator, and notes its locals before each statement, to hold a debugger to."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import machine
import syntax as s
from arithmetic import Scalar
from evaluator import Evaluator, connect
from expression_meanings import Value, Variable
from printer import Printer
from statement_meanings import Action, sequence

# A number's type and bits, which are None if it has no value yet or depends on how threads are timed.
Number = tuple[Scalar, int | None]
Locals = dict[str, list[Number]]


def numbers(kind: s.Type, address: int) -> Iterator[tuple[Scalar, int]]:
    """Each number's type and address, in the order in which a debugger shows them."""
    if isinstance(kind, Scalar):
        yield kind, address
    elif isinstance(kind, s.Array):
        for index in range(kind.length):
            yield from numbers(kind.element, address + index * machine.size(kind.element))
    else:
        for (_, member), offset in zip(kind.members, machine.member_offsets(kind)):
            yield from numbers(member, address + offset)


class Lineage(machine.Scheduler):
    """Knows for each thread the ones that have waited for it, or that it has waited for."""

    def __init__(self) -> None:
        super().__init__(youngest_first=False)
        self.lines: dict[int, tuple[int, ...]] = {}
        self.all: list[machine.Thread] = []

    def start(self, thread: machine.Thread, work: Callable[[], None]) -> None:
        parent = getattr(self, "current", None)
        ancestors = self.lines[id(parent)] if parent and not thread.may_rest else ()
        self.lines[id(thread)] = (*ancestors, id(thread))
        self.all.append(thread)
        super().start(thread, work)

    def are_ordered(self, one: int, other: int) -> bool:
        return one in self.lines[other] or other in self.lines[one]


class Memory(dict[int, int | None]):
    def __init__(self, core: machine.Core) -> None:
        super().__init__(core.memory)
        self.scheduler = core.scheduler
        self.writers: defaultdict[int, set[int]] = defaultdict(set)

    def __setitem__(self, address: int, word: int | None) -> None:
        if word is not None:
            self.writers[address].add(id(self.scheduler.current))
        super().__setitem__(address, word)

    def update(self, words):
        for address, word in dict(words).items():
            self[address] = word


@dataclass
class Sighting:
    thread: int
    locals: Locals = field(default_factory=dict)
    addresses: dict[str, list[int]] = field(default_factory=dict)


class Witness(Evaluator):
    def __init__(self, core: machine.Core, sockets: dict[str, machine.Socket]) -> None:
        super().__init__(core, sockets)
        core.memory = self.memory = Memory(core)
        self.before: defaultdict[int, list[Sighting]] = defaultdict(list)  # by the statement's id()
        self.after: list[Sighting] = []

    def sight(self, meanings: dict[str, object]) -> Sighting:
        sighting = Sighting(id(self.core.scheduler.current))
        for name, meaning in meanings.items():
            if isinstance(meaning, Value):
                sighting.locals[name] = [(meaning.type, meaning.compute())]
            elif isinstance(meaning, Variable):
                places = list(numbers(meaning.type, meaning.base))
                sighting.addresses[name] = [address for _, address in places]
                sighting.locals[name] = [(kind, self.bits(kind, address)) for kind, address in places]
        return sighting

    def bits(self, kind: Scalar, address: int) -> int | None:
        words = [self.memory.get(address + half) for half in range(kind.words)]
        return None if None in words else sum((word or 0) << 16 * half for half, word in enumerate(words))

    def visible(self) -> dict[str, object]:
        return {name: meaning for names in reversed(self.names.maps[:-1]) for name, meaning in names.items()}

    def statement(self, node: s.Stmt) -> Action:
        before = self.visible()
        action = super().statement(node)
        after = self.visible()

        def run() -> str | None:
            self.before[id(node)].append(self.sight(before))
            jump = action()
            self.after.append(self.sight(after))
            return jump

        return run

    def loops(self, ranges: list[s.Range], make_body: Callable[[], Action]) -> Action:
        """The loops of a sum have no statement in them."""
        def make_noting_body() -> Action:
            names = self.visible()
            return sequence([lambda: self.after.append(self.sight(names)), make_body()])

        return super().loops(ranges, make_noting_body if len(ranges) == 1 else make_body)

    def forget_what_timing_decides(self, lineage: Lineage) -> None:
        for sighting in (sighting for sightings in self.before.values() for sighting in sightings):
            for name, addresses in sighting.addresses.items():
                for at, address in enumerate(addresses):
                    kind = sighting.locals[name][at][0]
                    writers = set().union(*(self.memory.writers[address + k] for k in range(kind.words)))
                    if not all(lineage.are_ordered(writer, sighting.thread) for writer in writers):
                        sighting.locals[name][at] = kind, None


def witness(program: s.Program) -> list[Witness]:
    """One for each kernel."""
    lineage = Lineage()
    cores = [machine.Core(lineage) for _ in program.kernels]
    witnesses = [Witness(core, own) for core, own in zip(cores, connect(program, cores))]
    for core, kernel, source in zip(cores, witnesses, program.kernels):
        core.spawn(sequence([kernel.statement(node) for node in source.body]), gives_way=False)
    lineage.run()
    for kernel in witnesses:
        kernel.forget_what_timing_decides(lineage)
    return witnesses


class Tagger(Printer):
    """Writes each statement's number before it, between two NULs."""

    def __init__(self, dialect: int) -> None:
        super().__init__(dialect)
        self.nodes: list[s.Stmt] = []

    def statement(self, node: s.Stmt) -> str:
        self.nodes.append(node)
        return f"\0{len(self.nodes) - 1}\0{super().statement(node)}"


def statements_by_line(kernel: s.Kernel, dialect: int) -> dict[int, list[s.Stmt]]:
    tagger = Tagger(dialect)
    lines = "".join(tagger.statement(node) + "\n" for node in kernel.body).split("\n")
    return {number: [tagger.nodes[int(tag)] for tag in line.split("\0")[1::2]]
            for number, line in enumerate(lines, 1) if "\0" in line}
