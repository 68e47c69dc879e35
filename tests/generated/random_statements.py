"""Random statements for one PE, leaning toward loops that are nearly, but not quite, safe to vectorize."""

import random

import syntax as s
from arithmetic import HP, SP, U16, XP, Scalar
from random_expressions import Makers, RandomExpressions, plus
from scope import Bounded, Part, Scope, Span

Body = list[s.Stmt]
MOST_REPEATS = 320


class RandomStatements(RandomExpressions):
    def __init__(self, rng: random.Random, favourite: Scalar, length: int, rounds: bool) -> None:
        super().__init__(rng, favourite)
        self.length = length  # of most loops and vectors
        self.rows, self.columns = rng.randint(2, 4), rng.randint(2, 5)  # of most matrices
        self.rounds = rounds  # it changes the rounding mode
        if rounds:
            self.declarations.append(s.Declare("float_control", U16, address=s.FLOAT_CONTROL))

    def simple_makers(self) -> Makers[Body]:
        return [(10, self.assignment), (2, self.local), (1, self.copy_record), (1.5, self.perform),
                (0.7, self.jump), (0.7, self.rebase), (1, self.set_rounding), (0.7, self.named_index)]

    def compound_makers(self, scope: Scope) -> Makers[Body]:
        return [(3 if scope.indexes else 14, self.loop), (2.5, self.nest), (4, self.crowded_loop),
                (1, self.counting_loop), (1, self.while_loop), (2, self.branch), (2, self.total),
                (0.3, self.running_sums), (0.5, self.shadowing), (0.2, self.pressure), (3, self.among_locals),
                (5, self.in_each_mode)]

    def statements(self, scope: Scope, count: int) -> Body:
        makers = [*self.simple_makers()]
        if count and scope.depth < 5 and scope.repeats < MOST_REPEATS // 4:
            rarity = (1 + scope.depth) ** 1.5
            makers += [(weight / rarity, maker) for weight, maker in self.compound_makers(scope)]
        return [made for _ in range(count) for made in self.by_taste(makers, scope)]

    def few(self, scope: Scope) -> Body:
        body = self.statements(scope, self.pick([1, 1, 1, 2, 2, 3, 4]))
        if isinstance(last := body[-1], s.Declare) and (target := self.target(scope, self.scalar())):
            local = [
                part for part in scope.parts if part.variable == last.name and isinstance(part.type, Scalar)
            ]
            body.append(s.Assign(target, self.reach(scope, self.pick(local)), self.pick(["", "+"])))
        return body

    # ---- Assignments and variables

    def target(self, scope: Scope, kind: Scalar) -> s.Expr | None:
        part = self.part(scope, kind, writable=True)
        return self.reach(scope, part) if part else None

    def assignment(self, scope: Scope) -> Body:
        kind = self.scalar()
        if not (target := self.target(scope, kind)):
            return self.local(scope)
        scope.recent.append((kind, target))
        op = self.pick(["", "", "", "", "+", "+", "+", "-", "*"])
        if op and self.chance(0.4):
            return [s.Assign(target, self.either_way("*", self.expression(scope, kind, self.chance(0.2)),
                                                     self.operand(scope, kind, 0)), op)]
        return [s.Assign(target, self.source(scope, kind), op)]

    def data(self, kind: s.Type, length: int | None = None) -> s.Expr:
        if isinstance(kind, s.Array):
            return s.Braces([self.data(kind.element) for _ in range(length or kind.length)])
        if isinstance(kind, s.Record):
            members = kind.members[:1] if kind.keyword == "union" else kind.members
            return s.Braces([self.data(member) for _, member in members])
        return s.Literal(self.datum(kind))

    def local(self, scope: Scope, name: str | None = None) -> Body:
        name, element = name or self.fresh(self.pick(["t", "t", "t", "θ", "ρ̅"])), self.scalar()
        kind: s.Type = element
        if self.chance(0.8):
            made: Body = [s.Declare(name, kind, self.constant(element) if self.chance(0.2)
                                    else self.source(scope, element))]
        elif self.chance(0.5) or scope.repeats > 12:
            kind = s.Array(element, self.rng.randint(1, 5))
            made = [s.Declare(name, kind, self.data(kind, self.rng.randint(1, kind.length)))]
        else:
            kind, span = s.Array(element, self.length), self.exactly(self.length)
            fill = s.Assign(s.Element(s.Name(name), span.index.expression),
                            self.source(scope.looping(span), element))
            made = [s.Declare(name, kind), s.For(span.range, [fill])]
        scope.add(name, kind)
        return made

    def shadowing(self, scope: Scope) -> Body | None:
        part = self.part(scope, self.scalar())
        if not part or any(other.variable != other.storage == part.storage for other in scope.parts):
            return None
        inner = scope.inner()
        inner.hide(part.variable)
        return [s.Block(self.local(inner, part.variable) + self.few(inner))]

    def among_locals(self, scope: Scope) -> Body:
        """Statements over scalars of their own, which can stay in registers and are stored at the end."""
        inner = scope.inner()
        made = [declared for _ in range(self.rng.randint(2, 4)) for declared in self.local(inner)]
        own = [part for part in inner.parts[len(scope.parts):] if isinstance(part.type, Scalar)]
        inner.parts = [part for part in scope.parts if part.path] + own
        for part in self.rng.choices(own, k=self.rng.randint(1, 3)):
            other = self.reach(inner, self.pick(own))
            made += [
                s.Assign(self.reach(inner, part), other), *self.statements(inner, self.pick([0, 1, 1, 2]))
            ]
        for part in own:
            assert isinstance(part.type, Scalar)
            if target := self.target(scope, part.type):
                made.append(s.Assign(target, self.reach(inner, part), "+"))
        return [s.Block(made)]

    def copy_record(self, scope: Scope) -> Body | None:
        if not (records := [part for part in scope.parts if isinstance(part.type, s.Record)]):
            return None
        source = self.pick(records)
        value = self.reach(scope, source)
        if self.chance(0.7) and (target := self.part(scope, source.type, writable=True)):
            return [s.Assign(self.reach(scope, target), value)]
        name = self.fresh("r")
        scope.add(name, source.type)
        return [s.Declare(name, source.type), s.Assign(s.Name(name), value)]

    def pressure(self, scope: Scope) -> Body | None:
        """More values live around a loop than there are registers."""
        if scope.repeats > 4 or scope.shared:
            return None
        inner, made = scope.inner(), list[s.Stmt]()
        live = [(self.fresh("t"), self.scalar()) for _ in range(self.rng.randint(8, 24))]
        for name, kind in live:
            made.append(s.Declare(name, kind, self.expression(inner, kind, 0)))
        span = self.exactly(self.rng.randint(1, 3))
        mixing: Body = [s.Assign(s.Name(name), s.Name(self.pick(live)[0]), self.pick(["+", "+", "-", ""]))
                        for name, _ in live]
        position = self.rng.randint(0, len(mixing))
        mixing[position:position] = self.few(inner.looping(span))
        kept = self.fresh("kept")
        self.declarations.append(s.Declare(kept, s.Array(live[0][1], len(live))))
        saves = [s.Assign(s.Element(s.Name(kept), s.Literal(slot)), s.Name(name), "+")
                 for slot, (name, _) in enumerate(live)]
        return [s.Block([*made, s.For(span.range, mixing), *saves])]

    def rebase(self, scope: Scope) -> Body | None:
        windows = [part for part in scope.parts if part.moves and not part.path and part.writable]
        if not windows or scope.shared:
            return None
        return self.point(scope, self.pick(windows))

    def point(self, scope: Scope, window: Part) -> Body | None:
        """Moves a window within the array whose storage it shares."""
        whole = next((part.type for part in scope.parts if part.variable == window.storage), None)
        if not isinstance(whole, s.Array) or not isinstance(window.type, s.Array):
            return None
        assert isinstance(whole.element, Scalar)
        start = self.affine(scope.indexes, whole.length - window.type.length + 1)
        words = s.Binary("*", s.Literal(2), start) if whole.element.words == 2 else start
        return [s.Rebase(window.variable, window.storage, words)]

    def set_rounding(self, scope: Scope) -> Body | None:
        if not self.rounds or scope.shared:
            return None
        mode = self.affine(scope.indexes, 4) if self.chance(0.5) else self.count(self.rng.randint(0, 3))
        return [s.Assign(s.Name("float_control"), plus(mode, 0x03c0))]

    def in_each_mode(self, scope: Scope) -> Body | None:
        """One computation on locals, before, inside and after a loop that changes the rounding mode."""
        if not self.rounds or scope.shared or scope.repeats > 12:
            return None
        kind, span = self.pick([HP, SP]), self.exactly(self.rng.randint(3, 8))
        operands, made = Scope(), list[s.Stmt]()
        for name in (self.fresh("t"), self.fresh("t")):
            made.append(s.Declare(name, kind, self.source(scope, kind)))
            operands.add(name, kind)
        value, results = self.expression(operands, kind, 1), s.Name(self.fresh("kept"))
        self.declarations.append(s.Declare(results.name, s.Array(kind, span.trips + 2)))

        def keep(slot: s.Expr) -> s.Stmt:
            return s.Assign(s.Element(results, slot), value)

        body = [*(self.set_rounding(scope.looping(span)) or []), keep(plus(span.index.expression, 2))]
        return [
            s.Block(
                [*made,
                 keep(s.Literal(0)),
                 s.For(span.range, self.rng.sample(body, 2)),
                 keep(s.Literal(1))])
        ]

    def perform(self, scope: Scope) -> Body | None:
        call = self.call_of(scope, scope.functions)
        return [s.Perform(call)] if call else None

    # ---- Loops

    def exactly(self, trips: int, low: int = 0, constant: bool = False) -> Span:
        name = self.fresh("j")
        first = s.Literal(low) if self.chance(0.7) else self.count(low, constant)
        return Span(s.Range(name, first, self.count(low + trips, constant)),
                    Bounded(s.Name(name), low, low + max(trips - 1, 0)), max(trips, 0))

    def span(self, scope: Scope) -> Span:
        room = MOST_REPEATS // max(scope.repeats, 1)
        if lets := [let for let in scope.lets if let.trips <= room and self.chance(0.3)]:
            return Span(s.Range(lets[0].range.index), lets[0].index, lets[0].trips)
        trips = self.pick([self.length] * 5 + [self.length - 1, self.length // 2, self.rows, self.columns, 1])
        trips = trips if trips <= room else self.rng.randint(1, 4)
        low = self.pick([0] * 8 + [1, 1, 2, -3, 32767 - trips])
        if low > 9 and self.chance(0.8):
            low = 0
        span = self.exactly(trips, low)
        if self.chance(0.06):
            span.range.high, span.trips = self.unknown(low - self.pick([0, 0, 1, 5])), 0
        elif scope.indexes and self.chance(0.15) and low == 0:
            span.range.high = self.affine(scope.indexes, trips + 1)
        elif self.chance(0.08) and low == 0 and (part := self.part(scope, XP)):
            bound = s.Binary("&", self.reach(scope, part), s.Literal((1 << (trips + 1).bit_length() - 1) - 1))
            setattr(span.range, self.pick(["low", "high", "high"]), bound)
        return span

    def loop(self, scope: Scope) -> Body:
        span = self.span(scope)
        body = self.few(scope.looping(span))
        if self.chance(0.03):
            return [s.Block([s.For(span.range, body)], "[[vectorize.enable(off)]]")]
        if span.range.low is None or self.chance(0.75):
            return [s.For(span.range, body)]
        scope.lets.append(span)
        return [s.Let(span.range), s.For(s.Range(span.range.index), body)]

    def crowded_loop(self, scope: Scope) -> Body | None:
        """Plain statements over very few variables, so that most of them depend on one another."""
        kind = self.scalar()
        if scope.repeats * self.length > MOST_REPEATS:
            return None
        span = self.exactly(max(self.length - self.pick([0, 1, 2, 3]), 1), self.pick([0, 0, 1]))
        inner = scope.looping(span)
        chosen = {part.storage for _ in range(self.pick([1, 2, 3]))
                  if (part := self.part(inner, kind, writable=True))}
        inner.parts, inner.recent = [part for part in inner.parts if part.storage in chosen], []
        tastes = self.favourite, self.variety, self.disorder
        self.favourite, self.variety, self.disorder = kind, 0, 0
        body = [made for _ in range(self.pick([1, 1, 2, 3]))
                for made in (self.local(inner) if self.chance(0.2) else []) + self.assignment(inner)]
        self.favourite, self.variety, self.disorder = tastes
        return [s.For(span.range, body)]

    def named_index(self, scope: Scope) -> Body | None:
        """A local that holds an index."""
        if not scope.indexes:
            return None
        name, length = self.fresh("k"), self.pick([self.length, self.columns])
        made = s.Declare(name, XP, self.affine(scope.indexes, length))
        scope.indexes.append(Bounded(s.Name(name), 0, length - 1))
        return [made, *self.assignment(scope)]

    def counting_loop(self, scope: Scope) -> Body:
        """A loop that also steps a counter of its own, in every iteration or in some."""
        span, name = self.span(scope), self.fresh("k")
        inner = scope.looping(span)
        step: s.Stmt = s.Assign(s.Name(name), s.Literal(1), "+")
        if self.chance(0.3):
            step = s.If(self.condition(inner), [step])
        inner.indexes.append(Bounded(s.Name(name), 0, span.trips))
        body = self.few(inner)
        body.insert(self.rng.randint(0, len(body)), step)
        return [s.Declare(name, XP, s.Literal(0)), s.For(span.range, body)]

    def nest(self, scope: Scope) -> Body | None:
        """Loops with nothing between them, mostly over a whole matrix, which may merge into one walk."""
        trips = [self.rows, self.columns] if self.chance(0.6) else [
            self.rng.randint(1, 3) for _ in range(self.rng.randint(2, 5))]
        if scope.repeats > 4:
            return None
        spans = [self.exactly(count, constant=self.chance(0.6)) for count in trips]
        for span in spans:
            scope = scope.looping(span)
        body = self.assignment(scope) if self.chance(0.7) else self.few(scope)
        for span in reversed(spans):
            body = [s.For(span.range, body)]
        return body

    def while_loop(self, scope: Scope) -> Body:
        name, trips = self.fresh("c"), self.pick([self.length, 1, 2, 3]) if scope.repeats < 4 else 2
        counter, counts_first = s.Name(name), self.chance(0.4)
        inner = scope.looping(
            Span(s.Range(name), Bounded(counter, counts_first, trips - 1 + counts_first), trips))
        if not counts_first:
            inner.jumps.remove("continue")
        body = self.few(inner)
        body.insert(0 if counts_first else len(body), s.Assign(counter, s.Literal(1), "+"))
        limit, start = self.count(trips), s.Declare(name, XP, s.Literal(0))
        if self.chance(0.3):
            return [start, s.While(None, [s.If(s.Binary(">=", counter, limit), [s.Jump("break")]), *body])]
        return [start, s.While(s.Binary(self.pick(["<", "!="]), counter, limit), body)]

    def branch(self, scope: Scope) -> Body:
        test = self.condition(scope)
        if self.chance(0.1):
            test = s.Binary(">", self.count(2), self.count(self.pick([1, 3])))
        return [s.If(test, self.few(scope.inner()), self.few(scope.inner()) if self.chance(0.4) else [])]

    def jump(self, scope: Scope) -> Body | None:
        if not scope.jumps:
            return None
        keyword = self.pick(scope.jumps)
        value = self.expression(scope, scope.result) if keyword == "return" and scope.result else None
        return [s.If(self.condition(scope), [s.Jump(keyword, value)])]

    # ---- Sums

    def term(self, scope: Scope, kind: Scalar) -> s.Expr:
        # A sum inside a term, by way of a call, would use the same accumulator.
        scope.functions, scope.recent = [], []
        if self.chance(0.3):
            return self.expression(scope, kind, self.chance(0.5))
        return self.either_way("*", self.expression(scope, kind, self.chance(0.15)),
                               self.operand(scope, kind, 0))

    def sum_into(self, scope: Scope, kind: Scalar) -> s.Sum | None:
        if not (part := self.part(scope, kind, writable=True)):
            return None
        ranges, prefix = [], self.chance(0.4)
        if prefix and scope.repeats < 5 and self.chance(0.5):
            outer = self.exactly(self.rows)
            ranges, scope = [outer.range], scope.looping(outer)
        target, span = self.reach(scope, part, affine_only=True), self.exactly(self.span(scope).trips)
        ranges.insert(len(ranges) * self.chance(0.8), span.range)
        term = self.term(scope.looping(span), self.scalar() if self.chance(0.2) else kind)
        return s.Sum(target, ranges, term, prefix)

    def total(self, scope: Scope) -> Body | None:
        made = self.sum_into(scope, self.scalar())
        return [made] if made else None

    def running_sums(self, scope: Scope) -> Body | None:
        kinds = {accumulator: self.scalar() for accumulator in self.rng.sample(range(4), self.pick([1, 2]))}
        made: Body = []
        for resumes in (False, True, True)[:self.pick([2, 3])]:
            for accumulator, kind in kinds.items():
                if scope.shared or not (total := self.sum_into(scope, kind)) or len(total.ranges) > 1:
                    return None
                total.accumulator, total.resumes = accumulator, resumes
                total.stores = self.chance(0.9 if resumes else 0.3)
                made.append(total)
        return made
