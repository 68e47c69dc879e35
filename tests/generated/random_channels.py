"""Random statements that use iterators, streams, FIFOs, sockets and threads."""

import syntax as s
from arithmetic import XP, Scalar
from random_expressions import Makers
from random_loops import RandomLoops
from random_statements import Body
from scope import Scope


class RandomChannels(RandomLoops):
    reinterprets = False  # what is being received was sent as another type, which takes a cast

    def simple_makers(self) -> Makers[Body]:
        return [*super().simple_makers(), (0.6, self.use_iterator)]

    def compound_makers(self, scope: Scope) -> Makers[Body]:
        return [*super().compound_makers(scope), (0.3, self.local_iterator), (0.2, self.many_walks),
                (0.3, self.streamed), (0.3, self.queued), (0.5, self.parallel), (0.6, self.handing_over)]

    def name_for(self, channel: str) -> str:
        """The channel, another socket on its color, or the FIFO that drains to it."""
        twins = [
            node.name for node in self.declarations if isinstance(node, s.Socket) and node.twin == channel
            or isinstance(node, s.Outbox) and node.socket == channel
        ]
        return self.pick([channel, *twins])

    # ---- Iterators, streams and FIFOs

    def walk(self, scope: Scope, kind: Scalar) -> s.Walk | None:
        arrays = [part for part in scope.parts if part.type is kind and part.writable and not part.moves
                  and any(isinstance(step, int) for step in part.path)]
        if not arrays:
            return None
        counts = self.pick([[self.length], self.rng.choices([1, 2, 3], k=self.rng.randint(1, 4))])
        spans = [self.exactly(count, self.pick([0, 0, 0, 1]), constant=True) for count in counts]
        inner = Scope(indexes=[span.index for span in spans])
        element = self.reach(inner, self.pick(arrays), affine_only=True)
        return s.Walk(self.fresh("it"), [span.range for span in spans], element)

    def local_iterator(self, scope: Scope) -> Body | None:
        kind = self.scalar()
        if not (walk := self.walk(scope, kind)):
            return None
        scope.iterators.append((walk.name, kind))
        return [walk]

    def use_iterator(self, scope: Scope) -> Body | None:
        if not scope.iterators:
            return None
        name, kind = self.pick(scope.iterators)
        if self.chance(0.25):
            return [s.Reset(name)]
        others = scope.inner()
        others.iterators.remove((name, kind))
        others.recent = []
        return [s.Assign(s.Next(name), self.source(others, kind))]

    def many_walks(self, scope: Scope) -> Body | None:
        """More iterators live at once than there are descriptor registers."""
        kind = self.scalar()
        if scope.repeats > 1 or not self.walk(scope, kind):
            return None
        walks = [walk for _ in range(self.rng.randint(6, 20)) if (walk := self.walk(scope, kind))]
        outer, uses = self.exactly(2), list[s.Stmt]()
        for walk in walks:
            span = self.exactly(self.rng.randint(2, 5))
            if target := self.target(scope.looping(span), kind):
                uses.append(s.For(span.range, [s.Assign(target, s.Next(walk.name), "+")]))
        return [s.Block([*walks, s.For(outer.range, uses)])]

    def consuming(self, scope: Scope, channel: str, kind: Scalar, typed: bool) -> Body:
        """Statements that read exactly one value."""
        read: s.Expr = s.Next(self.name_for(channel))
        if not typed and (self.chance(0.3) or self.reinterprets):
            read, typed = s.Cast(kind, read), True
        for _ in range(self.pick([0, 0, 1, 1, 2])):
            other = self.operand(scope, kind, 0) if typed else self.expression(scope, kind, self.chance(0.2))
            read, typed = self.either_way(self.pick("++-**"), read, other), True
        if self.chance(0.9) and (target := self.target(scope, self.scalar() if typed else kind)):
            return [s.Assign(target, read, self.pick(["", "", "+", "-"]))]
        name = self.fresh("t")
        scope.add(name, kind)
        return [s.Declare(name, kind, read), *self.assignment(scope)]

    def producing(self, scope: Scope, channel: str, kind: Scalar) -> Body:
        return [s.Assign(s.Next(self.name_for(channel)), self.expression(scope, kind))]

    def transfer(self, scope: Scope, channel: str, kind: Scalar, count: int, writes: bool,
                 typed: bool = False) -> Body:
        """Moves exactly `count` values, in one or more statements of many shapes."""
        if count > 1 and self.chance(0.25):
            first = self.rng.randint(1, count - 1)
            return [made for share in (first, count - first)
                    for made in self.transfer(scope, channel, kind, share, writes, typed)]
        inner, spans, each = scope.inner(), [], 2 if count % 2 == 0 and self.chance(0.15) else 1
        count //= each
        if not writes and each == 1 and self.chance(0.1) and (part := self.part(scope, kind, writable=True)):
            span = self.exactly(count)
            read: s.Expr = s.Cast(kind, s.Next(channel)) if self.reinterprets else s.Next(channel)
            term = self.either_way("*", read, self.leaf(scope.looping(span), kind))
            return [s.Sum(self.reach(scope, part, affine_only=True), [span.range], term)]
        factor = self.length if count % self.length == 0 else self.pick([2, 3, 4])
        for trips in [count // factor, factor] if count % factor == 0 and self.chance(0.8) else [count]:
            if trips > 1 or self.chance(0.3):
                spans.append(self.exactly(trips))
                inner = inner.looping(spans[-1])
        inner.jumps = []
        body = self.statements(inner, self.chance(0.15))
        for _ in range(each):
            body += (self.producing(inner, channel, kind) if writes
                     else self.consuming(inner, channel, kind, typed))
        body += self.statements(inner, self.chance(0.15))
        for span in reversed(spans):
            body = [s.For(span.range, body)]
        return body if spans else [s.Block(body)]

    def new_fifo(self, kind: Scalar, capacity: int) -> str:
        name = self.fresh("q")
        self.declarations.append(s.Fifo(name, kind, capacity))
        return name

    def queued(self, scope: Scope) -> Body | None:
        """Fills a FIFO and empties it: in turn, or from two threads."""
        if scope.repeats > 4 or scope.shared:
            return None
        kind, count = self.scalar(), min(self.length, 20)
        if scope.may_give_way and self.chance(0.5):
            name, (pusher, popper) = self.new_fifo(kind, self.rng.randint(1, count)), self.split(scope, 2)
            arms = [s.Block(self.transfer(pusher, name, kind, count, writes=True)),
                    s.Block(self.transfer(popper, name, kind, count, writes=False, typed=True))]
            return [s.Parallel(self.rng.sample(arms, 2))]
        name, inner = self.new_fifo(kind, count + self.pick([0, 0, 1, 3])), scope.without_jumps()
        return [s.Block(self.transfer(inner, name, kind, count, writes=True) + self.statements(inner, 1)
                        + self.transfer(inner, name, kind, count, writes=False, typed=True))]

    def streamed(self, scope: Scope) -> Body | None:
        if not scope.iterators or scope.repeats > 4:
            return None
        kind, name = self.pick(scope.iterators)[1], self.fresh("s")
        sources = [iterator for iterator, held in scope.iterators if held is kind][:3]
        made: Body = [s.Stream(name, len(sources))]
        made += [s.SaveDescriptor(name, slot, iterator) for slot, iterator in enumerate(sources)]
        span = self.exactly(len(sources) if self.chance(0.7) else 2)
        inner = scope.looping(span)
        reads = self.transfer(inner, name, kind, self.rng.randint(1, min(self.length, 12)), writes=False)
        return [
            *made,
            s.For(span.range, [s.LoadStream(name, self.affine(inner.indexes, len(sources))), *reads])
        ]

    # ---- Threads

    def split(self, scope: Scope, count: int) -> list[Scope]:
        """Scopes for threads that cannot race."""
        owners = {part.storage: self.rng.randint(0, count) for part in scope.parts}
        readable = {storage for storage, owner in owners.items() if owner == count}
        return [scope.isolated({storage for storage, owner in owners.items() if owner == thread}, readable)
                for thread in range(count)]

    def handing_over(self, scope: Scope) -> Body | None:
        """Two threads that use the same variables, and pass a token through FIFOs to take turns."""
        if not scope.may_give_way or scope.shared or scope.repeats > 4:
            return None
        there, back, turns = self.new_fifo(XP, 1), self.new_fifo(XP, 1), self.rng.randint(1, 3)
        scope, arms = scope.inner(), []
        before = self.local(scope) + self.local(scope)
        for first in self.rng.sample([True, False], 2):
            span = self.exactly(turns, constant=True)
            inner = scope.looping(span).without_jumps()
            give = s.Assign(s.Next(there if first else back), s.Literal(1))
            take = s.Declare(self.fresh("token"), XP, s.Next(back if first else there))
            body = [*self.few(inner), give, take] if first else [take, *self.few(inner), give]
            arms.append(s.Block([s.For(span.range, body)]))
        return [s.Block([*before, s.Parallel(arms), *self.assignment(scope), *self.assignment(scope)])]

    def parallel(self, scope: Scope) -> Body | None:
        if not scope.may_give_way or scope.repeats > 12:
            return None
        return [
            s.Parallel([s.Block(self.few(arm)) for arm in self.split(scope, self.pick([1, 2, 2, 2, 3, 4]))])
        ]
