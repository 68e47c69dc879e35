"""A random program: one PE, or a row of them that hold conversations.

Every PE takes part in the conversations in one order, and each is complete in itself, so none deadlocks.
"""

import itertools
import random
from collections.abc import Callable

import syntax as s
from arithmetic import HP, SCALARS, SP, U32, XP, Invalid, Scalar
from evaluator import Words, evaluate
from random_kernels import RandomKernel
from random_statements import Body
from scope import Bounded, Scope

BALLAST_WORDS = 20000


class Party:
    """One PE while its kernel is being written."""

    def __init__(self, column: int, writer: RandomKernel) -> None:
        self.column, self.writer = column, writer
        self.scope = Scope()
        self.preamble = self.writer.preamble(self.scope)
        self.top = self.scope.inner()  # all that a function may use
        self.body: Body = []

    def work(self, count: int) -> None:
        self.body += self.writer.statements(self.scope, count)

    def transfer(self, scope: Scope, channel: str, kind: Scalar, count: int, writes: bool) -> Body:
        """Now and then by way of a function."""
        writer = self.writer
        if writer.chance(0.7) or s.Socket(channel) not in writer.declarations:
            return writer.transfer(scope, channel, kind, count, writes)
        inner, visible = scope.inner(), {part.variable for part in self.top.parts}
        inner.parts = [part for part in inner.parts if part.variable in visible]
        inner.iterators, inner.lets, inner.recent = [], [], []
        name, parameter = writer.fresh("f"), (writer.fresh("p"), kind)
        inner.add(*parameter)
        calls = writer.pick([calls for calls in (1, 2, 3, 4) if count % calls == 0])
        inner.repeats *= calls
        body = writer.statements(inner, writer.pick([0, 1, 3]))
        body += writer.transfer(inner, channel, kind, count // calls, writes)
        self.preamble.append(s.Function(name, (parameter,), body))
        return [s.Perform(s.Call(name, [writer.source(scope, kind)])) for _ in range(calls)]

    def kernel(self, wrapped: bool) -> s.Kernel:
        body: Body = [s.Block(self.body, "main")] if wrapped else self.body
        return s.Kernel([*self.writer.declarations, *self.preamble, *body])


class RandomProgram:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.favourite = rng.choice([*SCALARS, XP, SP, SP, HP])
        count = rng.choice([1] * 7 + [2, 2, 2, 3])
        # No rule says in whose rounding mode a call's arguments are converted.
        rounds = count == 1 and rng.random() < 0.2
        self.length = rng.choice([rng.randint(2, 12)] * 25 + [16, 17, 33, 64, rng.randint(127, 260)])
        self.parties = [Party(column, RandomKernel(rng, self.favourite, self.length, rounds))
                        for column in range(count)]
        self.links: list[s.Link] = []

    def scalar(self) -> Scalar:
        return self.rng.choice(SCALARS) if self.rng.random() < 0.3 else self.favourite

    def amount(self) -> int:
        """Of values to move: often more than the fabric holds between two neighbours."""
        return self.rng.choice([self.length, self.length, self.length * (1 + 40 // self.length),
                                self.rng.randint(1, 9)])

    def link(self, sender: Party, *receivers: Party, typed: Scalar | None = None, reuse: bool = False) -> str:
        ends = (sender.column, tuple(receiver.column for receiver in receivers))
        name = f"plain{sender.column}to{''.join(map(str, ends[1]))}" if reuse else f"link{len(self.links)}"
        if (link := s.Link(name, *ends)) not in self.links:
            self.links.append(link)
            for party in (sender, *receivers):
                party.writer.declarations.append(s.Socket(name, typed))
                if reuse and self.rng.random() < 0.2:
                    party.writer.declarations.append(s.Socket(name + "_too", twin=name))
        return name

    def receive(self, party: Party, link: str, kind: Scalar, count: int) -> Body:
        """The words of `count` values, now and then as another type."""
        other = self.rng.choice(SCALARS)
        if self.rng.random() < 0.2 and count * kind.words % other.words == 0:
            kind, count = other, count * kind.words // other.words
            party.writer.reinterprets = True
        body = party.transfer(party.scope, link, kind, count, writes=False)
        party.writer.reinterprets = False
        return [s.Block(body, s.THREADED)] if self.rng.random() < 0.15 else body

    # ---- Plain transfers

    def send(self, a: Party, b: Party) -> None:
        beyond = [party for party in self.parties if party.column == 2 * b.column - a.column]
        receivers = [b, *beyond[:self.rng.random() < 0.6]]
        kind, count, link = self.scalar(), self.amount(), self.link(a, *receivers, reuse=True)
        body = a.transfer(a.scope, link, kind, count, writes=True)
        a.body += [s.Block(body, s.THREADED)] if self.rng.random() < 0.15 else body
        for receiver in receivers:
            receiver.body += self.receive(receiver, link, kind, count)

    def send_literals(self, a: Party, b: Party) -> None:
        kind, count = self.scalar(), self.rng.randint(1, 3)
        link = self.link(a, b, typed=kind)
        a.body += [s.Assign(s.Next(link), a.writer.literal(kind)) for _ in range(count)]
        b.body += self.receive(b, link, kind, count)

    def send_filtered(self, a: Party, b: Party) -> None:
        kind, limit, link = self.rng.choice([SP, U32]), self.rng.randint(1, 4), self.link(a, b)
        maxpass, periods = self.rng.randrange(limit), self.rng.randint(1, 3)
        b.writer.declarations.append(s.Filter(link, limit, maxpass))
        a.body += a.transfer(a.scope, link, kind, periods * (limit + 1), writes=True)
        b.body += self.receive(b, link, kind, periods * (maxpass + 1))

    def send_to_stream(self, a: Party, b: Party) -> None:
        kind, count, link = self.scalar(), self.amount(), self.link(a, b, reuse=True)
        a.body += a.transfer(a.scope, link, kind, count, writes=True)
        name, slot = b.writer.fresh("s"), self.rng.randint(0, 1)
        b.body += [
            s.Stream(name, 2),
            s.SaveDescriptor(name, slot, link),
            s.LoadStream(name, b.writer.count(slot)), *self.receive(b, name, kind, count)
        ]

    def side_by_side(self, party: Party, out: str, back: str, kind: Scalar, count: int) -> None:
        writer, (sending, receiving, idle) = party.writer, party.writer.split(party.scope, 3)
        arms = [
            writer.statements(sending, writer.chance(0.3)) + party.transfer(sending, out, kind, count, True),
            party.transfer(receiving, back, kind, count, False) +
            writer.statements(receiving, writer.chance(0.3))
        ]
        arms += [writer.few(idle)] if writer.chance(0.4) else []
        party.body.append(s.Parallel([s.Block(arm) for arm in self.rng.sample(arms, len(arms))]))

    def exchange(self, a: Party, b: Party) -> None:
        there, back = self.link(a, b, reuse=True), self.link(b, a, reuse=True)
        kind, count = self.scalar(), self.amount()
        self.side_by_side(a, there, back, kind, count)
        self.side_by_side(b, back, there, kind, count)

    def relay(self, a: Party, b: Party) -> None:
        there, back = self.link(a, b, reuse=True), self.link(b, a, reuse=True)
        kind, count = self.scalar(), self.amount()
        self.side_by_side(a, there, back, kind, count)
        span = b.writer.exactly(count)
        other = b.writer.expression(b.scope.looping(span), kind)
        value = b.writer.either_way(self.rng.choice("+-*"), s.Next(there), other)
        b.body.append(s.For(span.range, [s.Assign(s.Next(back), value)]))

    def relay_for_ever(self, a: Party, b: Party) -> None:
        kind = self.scalar()
        there, back = self.link(a, b, typed=kind), self.link(b, a, typed=kind)
        # An endless loop has no last value, so an odd 16-bit one would wait for its partner.
        self.side_by_side(a, there, back, kind, 2 * (1 + self.amount() // 2))
        stages = [there, *[b.writer.new_fifo(kind, self.rng.randint(1, 6))] * b.writer.chance(0.6), back]
        for source, target in itertools.pairwise(stages):
            b.body.append(
                s.For(s.Range(b.writer.fresh("j"), s.Literal(0)), [s.Assign(s.Next(target), s.Next(source))]))

    def take_turns(self, a: Party, b: Party) -> None:
        """Each waits for the other in every iteration, so neither loop may be split."""
        there, back = self.link(a, b, reuse=True), self.link(b, a, reuse=True)
        kind, count = self.scalar(), self.rng.choice([2, 5, 30])
        for party in (a, b):
            span = party.writer.exactly(count)
            scope, body = party.scope.looping(span).without_jumps(), list[s.Stmt]()
            for link in (there, back):
                body += (party.writer.producing(scope, link, kind) if (link == there) == (party is a)
                         else party.writer.consuming(scope, link, kind, typed=False))
            party.body.append(s.For(span.range, body))

    # ---- Handlers

    def handler(self, party: Party, name: str) -> tuple[s.Function, int]:
        """With the bound on its last argument, if that is an index, and otherwise 0."""
        writer, scope, bound = party.writer, party.scope.inner(), 0
        scope.repeats, scope.recent = 4, []
        parameters = [(writer.fresh("p"), self.scalar()) for _ in range(self.rng.choice([0, 1, 1, 1, 2, 3]))]
        for parameter in parameters:
            scope.add(*parameter)
        if writer.chance(0.5):
            bound = writer.rows
            parameters.append((writer.fresh("row"), XP))
            scope.indexes.append(Bounded(s.Name(parameters[-1][0]), 0, bound - 1))
        return s.Function(name, tuple(parameters), writer.few(scope)), bound

    def calls(self, a: Party, b: Party, link: str) -> tuple[list[s.Function], int]:
        """Makes handlers for b, and has a call them. Also gives the number of calls."""
        names = self.rng.sample(["wavelet", "wavelet", "flush", "tick"], self.rng.randint(1, 3))
        handlers = [self.handler(b, name) for name in dict.fromkeys(names)]
        total, writer = 0, a.writer
        for _ in range(self.rng.randint(1, 3)):
            span = writer.exactly(self.rng.randint(1, 4))
            scope, messages = a.scope.looping(span), list[s.Stmt]()
            for handler, bound in self.rng.choices(handlers, k=self.rng.choice([1, 1, 2])):
                kinds = [kind for _, kind in handler.parameters if isinstance(kind, Scalar)]
                arguments = [writer.source(scope, kind) for kind in kinds]
                if bound:
                    arguments[-1] = writer.affine(scope.indexes, bound)
                if handler.name == "wavelet" and len(kinds) == 1 and not bound and writer.chance(0.4):
                    messages.append(s.Assign(s.Next(link), writer.expression(scope, kinds[0]),
                                             whole_wavelet=kinds[0].words == 1))
                else:
                    messages.append(s.Message(link, handler.name, arguments))
            a.body.append(s.For(span.range, messages))
            total += span.trips * len(messages)
        return [handler for handler, _ in handlers], total

    def call_one_at_a_time(self, a: Party, b: Party) -> None:
        link = self.link(a, b)
        handlers, total = self.calls(a, b, link)
        span = b.writer.exactly(total)
        scope = b.scope.looping(span).without_jumps()
        b.body.append(
            s.For(span.range, [
                *b.writer.statements(scope, 1),
                s.Dispatch(link, handlers, forever=False), *b.writer.statements(scope, 1)
            ]))

    def serve(self, a: Party, b: Party) -> None:
        """The handlers run once b's main task has ended, or while it waits for word that they all have."""
        link = self.link(a, b)
        handlers, _ = self.calls(a, b, link)
        b.body.append(s.Dispatch(link, handlers, forever=True))
        b.scope.may_give_way, b.scope.recent = False, []
        b.work(self.rng.randint(0, 2))
        if self.rng.random() < 0.7:
            answer, verdict = self.link(b, a), self.link(a, b)
            handlers.append(s.Function("done", (), [s.Assign(s.Next(answer), s.Literal(1, U32))]))
            a.body += [s.Message(link, "done", []), s.Assign(s.Next(verdict), s.Cast(U32, s.Next(answer)))]
            heard = s.Name(b.writer.fresh("heard"))
            b.writer.declarations.append(s.Declare(heard.name, U32))
            b.body.append(s.Block([s.Assign(heard, s.Next(verdict))], s.THREADED))
            b.work(2)

    def serve_while_busy(self, a: Party, b: Party) -> None:
        """The handlers run between the steps of b's threads, on variables of their own."""
        link, earlier = self.link(a, b), a.body
        (calling, working), (handling, busy) = a.writer.split(a.scope, 2), b.writer.split(b.scope, 2)
        a.scope, a.body, b.scope = calling, [], handling
        b.body.append(s.Dispatch(link, self.calls(a, b, link)[0], forever=True))
        calls, a.scope, a.body, b.scope = a.body, working, [], busy
        self.rng.choice([self.exchange, self.exchange, self.take_turns])(a, b)
        b.body[-1] = s.Block([b.body[-1]], s.THREADED)
        b.work(self.rng.randint(0, 1))
        a.body = [*earlier, s.Parallel([s.Block(calls), s.Block(a.body)])]

    def program(self) -> s.Program:
        rng, alone = self.rng, len(self.parties) == 1
        conversations: list[Callable[[Party, Party], None]] = [
            *[self.send] * 5, *[self.exchange, self.relay, self.call_one_at_a_time] * 2, self.take_turns,
            self.send_literals, self.send_filtered, self.send_to_stream]
        size = rng.choice([rng.randint(2, 6)] * 40 + [25]) if alone else rng.randint(0, 1)
        for party in self.parties:
            party.work(size)
        if alone and size < 5 and rng.random() < 0.04:
            # With little memory to spare, the compiler inlines, unrolls and vectorizes otherwise.
            self.parties[0].preamble.append(s.Declare("ballast", s.Array(XP, BALLAST_WORDS)))
        if not alone:
            for talk in rng.choices(conversations, k=rng.randint(1, 3)):
                talk(*rng.sample(self.parties, 2))
            if last := rng.choice([*[self.serve, self.serve_while_busy, None] * 2, self.relay_for_ever]):
                last(*rng.sample(self.parties, 2))
        return s.Program([party.kernel(wrapped=rng.random() < 0.3) for party in self.parties],
                         tuple(self.links),
                         dialect=rng.choice([0, 0, 1, 2]))


def generate(seed: int) -> tuple[s.Program, list[Words]]:
    """The seed's program and its results. A draw that the evaluator refuses is drawn again."""
    rng = random.Random(seed)
    while True:
        program = RandomProgram(rng).program()
        try:
            return program, evaluate(program)
        except Invalid:
            continue
