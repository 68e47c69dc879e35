"""The PEs of a random program, and their conversations by plain transfers."""

import itertools
import random

import syntax as s
from arithmetic import HP, SCALARS, SP, U32, XP, Scalar
from random_kernels import RandomKernel
from random_statements import Body
from scope import Scope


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


class RandomConversations:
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
            if self.rng.random() < 0.15:
                sender.writer.declarations.append(
                    s.Outbox(name + "_out", name, self.rng.choice([U32, XP]), self.rng.choice([1, 2, 7, 30])))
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

    def relay_for_ever(self, a: Party, b: Party, computes: bool = False) -> None:
        kind = self.scalar()
        there, back = self.link(a, b, typed=kind), self.link(b, a, typed=kind)
        # An endless loop has no last value, so an odd 16-bit one would wait for its partner.
        self.side_by_side(a, there, back, kind, 2 * (1 + self.amount() // 2))
        stages = [there, *[b.writer.new_fifo(kind, self.rng.randint(1, 6))] * b.writer.chance(0.6), back]
        for source, target in itertools.pairwise(stages):
            value: s.Expr = s.Next(source)
            for op in "+*-" if computes else "":
                value = s.Binary(op, value, s.Cast(kind, b.writer.literal(kind)))
            endless = s.Range(b.writer.fresh("j"), s.Literal(0))
            b.body.append(s.For(endless, [s.Assign(s.Next(target), value)]))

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
