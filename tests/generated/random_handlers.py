"""Conversations in which one PE calls the handlers of another."""

import syntax as s
from arithmetic import U16, U32, XP, Scalar
from random_conversations import Party, RandomConversations
from random_statements import Body
from random_waits import bits_of
from scope import Bounded, Scope


class RandomHandlers(RandomConversations):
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

    # ---- Calls in no fixed order

    def tallies(self, party: Party) -> tuple[list[s.Function], s.Name]:
        """Handlers that may run in any order, and the count of their calls. Each adds a hash of its arguments
        to a total, which shows if they came from different calls."""
        total, count = s.Name(party.writer.fresh("total")), s.Name(party.writer.fresh("count"))
        party.writer.declarations += [s.Declare(total.name, U32), s.Declare(count.name, XP)]
        handlers = []
        for name in self.rng.sample(["wavelet", "note", "tock"], self.rng.randint(1, 3)):
            parameters = tuple((party.writer.fresh("p"), self.scalar())
                               for _ in range(self.rng.randint(0, 3)))
            hashed: s.Expr = s.Literal(len(name), U32)
            for parameter, kind in parameters:
                bits = s.Binary("|", s.Cast(U32, bits_of(kind, s.Name(parameter))), s.Literal(1))
                hashed = s.Binary("*", s.Binary("+", hashed, s.Literal(40504)), bits)
            body: Body = [s.Assign(total, hashed, "+"), s.Assign(count, s.Literal(1), "+")]
            handlers.append(s.Function(name, parameters, body))
        return handlers, count

    def call_any(self, party: Party, scope: Scope, channel: str, handlers: list[s.Function]) -> s.Stmt:
        handler = self.rng.choice(handlers)
        kinds = [kind for _, kind in handler.parameters if isinstance(kind, Scalar)]
        return s.Message(channel, handler.name, [party.writer.source(scope, kind) for kind in kinds])

    def call_in_a_crowd(self, a: Party, b: Party) -> None:
        """Several threads call on one socket, and the receiver awaits the last call."""
        link, (handlers, count) = self.link(a, b), self.tallies(b)
        arms, total = [], 0
        for scope in a.writer.split(a.scope, self.rng.randint(2, 3)):
            span = a.writer.exactly(self.rng.randint(1, 12))
            call = self.call_any(a, scope.looping(span), a.writer.name_for(link), handlers)
            arms.append(s.Block([s.For(span.range, [call])]))
            total += span.trips
        a.body.append(s.Parallel(arms))
        b.body += [s.Dispatch(link, handlers, forever=True), s.Await(s.Binary("==", count, s.Literal(total)))]
        b.scope.may_give_way = False
        b.work(1)

    def answer_from_two(self, a: Party, b: Party) -> None:
        """Handlers of two dispatches call back on one socket, from a microthread or holding the core."""
        back, (handlers, _) = self.link(b, a), self.tallies(a)
        a.body.append(s.Dispatch(back, handlers, forever=True))
        arms = []
        for scope in b.writer.split(b.scope, 2):
            there, parameters = self.link(a, b), ((b.writer.fresh("p"), XP), (b.writer.fresh("p"), U16))
            for parameter in parameters:
                scope.add(*parameter)
            scope.repeats = 4
            body: Body = [self.call_any(b, scope, b.writer.name_for(back), handlers)]
            heading = s.THREADED if self.rng.random() < 0.6 else ""
            name = b.writer.fresh("ask")
            b.body.append(s.Dispatch(there, [s.Function(name, parameters, [s.Block(body, heading)])], True))
            span = a.writer.exactly(self.rng.randint(1, 15))
            arms.append(s.Block([s.For(span.range, [s.Message(there, name, [span.index.expression] * 2)])]))
        a.body.append(s.Parallel(arms))

    def relay_beside_handlers(self, a: Party, b: Party) -> None:
        """The background must get its turns while b's main thread waits, and the handlers none."""
        link, go = self.link(a, b), self.link(a, b)
        handlers, count = self.tallies(b)
        a.body.append(self.call_any(a, a.scope, link, handlers))
        self.relay_for_ever(a, b, computes=True)
        a.body.append(s.Assign(s.Next(go), s.Literal(1, U32)))
        early = s.Name(b.writer.fresh("early"))
        b.writer.declarations.append(s.Declare(early.name, U32))
        b.body += [s.Dispatch(link, handlers, forever=True), s.Assign(early, s.Cast(U32, s.Next(go))),
                   s.Assign(early, s.Cast(U32, count), "+")]
