"""The meaning of statements: each becomes a function that gives None, or the jump that ended it."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import arithmetic as a
import machine
import syntax as s
from arithmetic import XP, Invalid, Scalar
from machine import Channel, Core, Cursor, Socket, size
from expression_meanings import Compute, Expressions, Names, Value, Variable, constant, expect

Action = Callable[[], str | None]


def nothing() -> None:
    return None


def sequence(actions: list[Action]) -> Action:
    def run() -> str | None:
        for action in actions:
            if jump := action():
                return jump
        return None

    return actions[0] if len(actions) == 1 else run


@dataclass
class Bounds:
    low: Compute
    high: Compute | None


@dataclass
class Frame:
    """One call in the source. Each has variables of its own, since nothing recurses."""
    declared: Scalar | None
    returned: set[Scalar] = field(default_factory=set)
    result: int = 0


class Statements(Expressions):
    def __init__(self, core: Core, sockets: dict[str, Socket]) -> None:
        super().__init__(core)
        self.sockets = sockets
        self.exported: dict[str, Variable] = {}
        self.functions: dict[str, tuple[s.Function, Names]] = {}
        self.frame: Frame | None = None
        self.in_loop = False

    @contextmanager
    def inside(self, outer: Names | None = None) -> Iterator[None]:
        saved = self.names, self.frame, self.in_loop
        self.names = (self.names if outer is None else outer).new_child()
        yield
        self.names, self.frame, self.in_loop = saved

    def block(self, body: list[s.Stmt]) -> Action:
        with self.inside():
            return sequence([self.statement(node) for node in body])

    def statement(self, node: s.Stmt) -> Action:
        action: Action = getattr(self, "run_" + type(node).__name__.lower())(node)
        return action

    def define(self, name: str, meaning: object) -> None:
        if name in self.names.maps[0]:
            raise Invalid("declared twice")
        self.names[name] = meaning

    def new_variable(self, name: str, kind: s.Type) -> Variable:
        variable = Variable(kind, self.core.allocate(kind))
        self.define(name, variable)
        return variable

    def storing(self, kind: Scalar, address: Compute, value: Compute) -> Action:
        return lambda: self.core.store(kind, address(), value())

    # ---- Declarations

    def run_definerecord(self, node: s.DefineRecord) -> Action:
        self.define(node.type.name, node)
        for _, kind in node.type.members:
            self.require_defined(kind)
        return nothing

    def require_defined(self, kind: s.Type) -> None:
        if isinstance(kind, s.Array):
            self.require_defined(kind.element)
        elif isinstance(kind, s.Record):
            self.lookup(kind.name, s.DefineRecord)

    def run_typedef(self, node: s.Typedef) -> Action:
        self.require_defined(node.type)
        return nothing

    def run_constant(self, node: s.Constant) -> Action:
        self.define(node.name, constant(node.value, node.type))
        return nothing

    def initializer(self, kind: s.Type, address: int, node: s.Expr) -> Action:
        if isinstance(kind, Scalar):
            return self.storing(kind, lambda: address, self.assigned(node, kind))
        items = expect(node, s.Braces).items
        if isinstance(kind, s.Array) and isinstance(kind.element, Scalar):
            element = kind.element
            bits = [a.encode(element, expect(item, s.Literal).value) for item in items]
            words = [value >> 16 * half & 0xffff for value in bits for half in range(element.words)]
            return lambda: self.core.memory.update(enumerate(words, address))
        if isinstance(kind, s.Array):
            stride = size(kind.element)
            parts = [(kind.element, index * stride) for index in range(len(items))]
        else:
            parts = [(part, at) for (_, part), at in zip(kind.members, machine.member_offsets(kind))]
        return sequence(
            [self.initializer(part, address + at, item) for (part, at), item in zip(parts, items)])

    def run_declare(self, node: s.Declare) -> Action:
        self.require_defined(node.type)
        if node.address is not None:
            base = self.lookup(node.address, Variable).base if isinstance(node.address, str) else node.address
            self.define(node.name, Variable(node.type, base))
            return nothing
        base, top_level = self.core.allocate(node.type), len(self.names.maps) == 1
        initialize = self.initializer(node.type, base, node.initial) if node.initial else nothing
        self.define(node.name, Variable(node.type, base))
        if top_level and not node.read_only:
            self.exported[node.name] = Variable(node.type, base)
        return sequence([lambda: self.core.fill(base, node.type, 0 if top_level or node.initial else None),
                         initialize])

    def run_rebase(self, node: s.Rebase) -> Action:
        array, target = self.lookup(node.array, Variable), self.lookup(node.target, Variable)
        words = self.assigned(node.words, XP)
        # Tools differ on which words such an array's name stands for after the run.
        self.exported.pop(node.array, None)
        return lambda: setattr(array, "base", target.base + a.integer(XP, words()))

    # ---- Channels

    def run_socket(self, node: s.Socket) -> Action:
        socket = self.lookup(node.twin, Socket) if node.twin else self.sockets[node.name]
        socket.declared = node.type
        self.define(node.name, socket)
        return nothing

    def run_filter(self, node: s.Filter) -> Action:
        socket = self.lookup(node.socket, Socket)
        socket.limit, socket.maxpass = node.limit, node.maxpass
        return nothing

    def run_fifo(self, node: s.Fifo) -> Action:
        self.define(node.name, machine.Fifo(self.core, node.type, node.capacity))
        return nothing

    def run_outbox(self, node: s.Outbox) -> Action:
        socket = self.lookup(node.socket, Socket)
        socket.capacity += node.wavelets // machine.LONGEST_CALL
        self.define(node.name, socket)
        return nothing

    def run_walk(self, node: s.Walk) -> Action:
        def visit() -> Action:
            place = self.place(node.element)
            cursor.type = expect(place.type, Scalar)
            return lambda: cursor.addresses.append(place.address())

        def restart() -> None:
            cursor.addresses, cursor.position = [], 0

        cursor = Cursor(self.core, XP)
        list_addresses = self.loops(node.ranges, visit)
        self.define(node.name, cursor)
        return sequence([restart, list_addresses])

    def run_reset(self, node: s.Reset) -> Action:
        cursor = self.lookup(node.iterator, Cursor)
        return lambda: setattr(cursor, "position", 0)

    def run_stream(self, node: s.Stream) -> Action:
        self.define(node.name, machine.Stream())
        return nothing

    def run_savedescriptor(self, node: s.SaveDescriptor) -> Action:
        stream, channel = self.lookup(node.stream, machine.Stream), self.lookup(node.channel, Channel)
        return lambda: stream.slots.update({node.slot: copy.copy(channel)})

    def run_loadstream(self, node: s.LoadStream) -> Action:
        stream, slot = self.lookup(node.stream, machine.Stream), self.assigned(node.slot, XP)
        return lambda: setattr(stream, "source", copy.copy(expect(stream.slots.get(slot()), Channel)))

    def write(self, channel: Channel, node: s.Assign) -> Action:
        value = self.value(node.value, channel.type)
        declared = channel.declared if isinstance(channel, Socket) and value.bare else None
        kind = channel.type or declared or value.type
        compute = self.convert(value, kind)
        return lambda: channel.write(a.U32 if node.whole_wavelet else kind, compute())

    # ---- Assignments

    def run_assign(self, node: s.Assign) -> Action:
        if isinstance(node.target, s.Next):
            return self.write(self.lookup(node.target.channel, Channel), node)
        place = self.place(node.target)
        kind = place.type
        if not isinstance(kind, Scalar):
            source = self.place(node.value)
            if source.type != kind or isinstance(kind, s.Array):
                raise Invalid("not assignable")
            return lambda: self.copy(place.address(), source.address(), size(kind))
        if node.op:
            return self.update(kind, place.address, node)
        return self.storing(kind, place.address, self.assigned(node.value, kind))

    def update(self, kind: Scalar, locate: Compute, node: s.Assign) -> Action:
        """The target's address is computed once, and its old value is the leftmost operand."""
        found = [0]

        def address() -> int:
            found[0] = locate()
            return found[0]

        old = Value(kind, lambda: self.core.load(kind, found[0]))
        return self.storing(kind, address, self.accumulate(node.op, old, node.value))

    def copy(self, target: int, source: int, words: int) -> None:
        memory = self.core.memory
        memory.update({target + word: memory[source + word] for word in range(words)})

    def run_sum(self, node: s.Sum) -> Action:
        used = {part.name for part in s.walk(node.target) if isinstance(part, s.Name)}
        kept = [span for span in node.ranges if node.prefix and span.index in used]
        summed = [span for span in node.ranges if span not in kept]
        if not summed or not node.prefix and len(summed) > 1:
            raise Invalid("a sum needs its range")
        return self.loops(kept, lambda: self.total(node, summed))

    def total(self, node: s.Sum, ranges: list[s.Range]) -> Action:
        place, accumulators = self.place(node.target), self.core.accumulators
        kind = expect(place.type, Scalar)
        cell = self.core.allocate(kind)
        running = Value(kind, lambda: self.core.load(kind, cell))
        add_terms = self.loops(
            ranges, lambda: self.storing(kind, lambda: cell, self.accumulate("+", running, node.term)))

        def run() -> None:
            held, start = accumulators.get(node.accumulator or 0, (None, 0)) if node.resumes else (kind, 0)
            if held is not kind:
                raise Invalid("the accumulator holds no such value")
            address = place.address()
            self.core.store(kind, cell, start)
            add_terms()
            accumulators[node.accumulator or 0] = kind, running.compute()
            if node.stores:
                self.core.store(kind, address, running.compute())

        return run

    # ---- Control

    def bounds(self, span: s.Range) -> Bounds:
        if span.low is None:
            return self.lookup(span.index, Bounds)
        return Bounds(self.assigned(span.low, XP), self.assigned(span.high, XP) if span.high else None)

    def run_let(self, node: s.Let) -> Action:
        self.define(node.range.index, self.bounds(node.range))
        return nothing

    def loops(self, ranges: list[s.Range], make_body: Callable[[], Action]) -> Action:
        if not ranges:
            return make_body()
        bounds, index = self.bounds(ranges[0]), [0]
        with self.inside():
            self.define(ranges[0].index, Value(XP, lambda: index[0]))
            self.in_loop = True
            body = self.loops(ranges[1:], make_body)

        def run() -> str | None:
            low = a.integer(XP, bounds.low())
            for value in range(low, a.integer(XP, bounds.high()) if bounds.high else 1 << 31):
                self.core.scheduler.step()
                index[0] = value & 0xffff
                if (jump := body()) in ("break", "return"):
                    return jump if jump == "return" else None
            return None

        return run

    def run_for(self, node: s.For) -> Action:
        loop = self.loops([node.range], lambda: self.block(node.body))
        endless = node.range.low is not None and node.range.high is None
        if not endless:
            return loop
        return lambda: self.core.spawn(loop, gives_way=True, may_rest=True, in_background=True)

    def run_while(self, node: s.While) -> Action:
        holds = self.truth(node.condition or s.Literal(1))
        with self.inside():
            self.in_loop = True
            body = self.block(node.body)

        def run() -> str | None:
            jump = None
            while jump not in ("break", "return") and holds():
                self.core.scheduler.step()
                jump = body()
            return jump if jump == "return" else None

        return run

    def run_if(self, node: s.If) -> Action:
        holds, body, otherwise = self.truth(node.condition), self.block(node.body), self.block(node.otherwise)
        return lambda: body() if holds() else otherwise()

    def run_await(self, node: s.Await) -> Action:
        holds = self.truth(node.condition)
        return lambda: None if holds() else self.core.give_way(holds)

    def run_assert(self, node: s.Assert) -> Action:
        holds = self.truth(node.condition)

        def run() -> None:
            if not holds():
                raise Invalid("an assertion fails")

        return run

    def run_jump(self, node: s.Jump) -> Action:
        if node.keyword != "return" and not self.in_loop:
            raise Invalid("not in a loop")
        if node.value is None:
            return lambda: node.keyword
        frame = expect(self.frame, Frame)
        value = self.value(node.value, frame.declared)
        if value.bare and not frame.declared:
            raise Invalid("a result of unclear type")
        frame.returned.add(frame.declared or value.type)
        compute = self.convert(value, frame.declared or value.type)

        def run() -> str:
            frame.result = compute()
            return "return"

        return run

    def run_block(self, node: s.Block) -> Action:
        body = self.block(node.body)

        def threaded() -> str | None:
            thread = self.core.scheduler.current
            before, thread.gives_way = thread.gives_way, True
            jump = body()
            thread.gives_way = before
            return jump

        return threaded if node.heading == s.THREADED else body

    def run_parallel(self, node: s.Parallel) -> Action:
        with self.inside():
            self.frame, self.in_loop = None, False
            arms = [self.block(arm.body) for arm in node.arms]

        def run() -> None:
            ended: list[bool] = []
            for arm in arms:
                self.core.spawn(sequence([arm, lambda: ended.append(True)]), gives_way=True)
            self.core.give_way(lambda: len(ended) == len(arms))

        return run
