"""Loops of the kinds that one pass or another looks for, each with some chance of a flaw that must stop it.

They have arrays of their own, since a loop must be long before the compiler takes such trouble over it.
"""

from collections.abc import Callable

import syntax as s
from arithmetic import INTEGERS, U16, XP, Scalar
from random_expressions import Makers, plus
from random_statements import Body, RandomStatements
from scope import Bounded, Scope, Span


class RandomLoops(RandomStatements):
    def compound_makers(self, scope: Scope) -> Makers[Body]:
        makers = super().compound_makers(scope)
        if scope.shared or scope.repeats != 1 or self.names_made > 150:
            return makers
        return [*makers, (5, self.branching_loop), (2, self.masked_sum), (3, self.search), (3, self.row_sums),
                (2, self.column_walk), (2, self.two_rows), (2, self.far_dependence), (2, self.carrying_loop),
                (2, self.dividing_loop), (3, self.scan), (1.5, self.store_beside_receive),
                (2, self.recomputing_loop), (2, self.numbering_loop), (1.5, self.swapping_loop)]

    # ---- Parts

    def awkward(self, kind: s.Type) -> s.Expr:
        """Data with many zeros of both signs, and many equal values."""
        if isinstance(kind, s.Array):
            return s.Braces([self.awkward(kind.element) for _ in range(kind.length)])
        assert isinstance(kind, Scalar)
        return s.Literal(self.pick([0.0, -0.0, -0.0, -1.0, -2.5] if kind.fraction else [0, 0, 1, 2]))

    def variable(self, scope: Scope, kind: Scalar, *sizes: int, odds_of_awkward: float = 0.15) -> s.Name:
        whole: s.Type = kind
        for size in reversed(sizes):
            whole = s.Array(whole, size)
        name = self.fresh("b")
        data = self.awkward(whole) if self.chance(odds_of_awkward) else self.data(whole)
        self.declarations.append(s.Declare(name, whole, data))
        scope.add(name, whole)
        return s.Name(name)

    def own_scope(self, kind: Scalar, arrays: int) -> tuple[Scope, Span, list[s.Name]]:
        """Inside a long loop, with nothing in sight but some new arrays."""
        trips = self.pick([12, 16, 24, 33, 40] * 6 + [270])
        scope, span = Scope(depth=2), self.exactly(trips, self.pick([0, 0, 0, 1]))
        names = [self.variable(scope, kind, trips + self.pick([1, 2, 3])) for _ in range(arrays)]
        scope = scope.looping(span).without_jumps()
        return scope, span, names

    def plain(self, scope: Scope, kind: Scalar, depth: int = 1) -> s.Expr:
        """An expression that walks arrays in order."""
        tastes = self.favourite, self.disorder
        self.favourite, self.disorder = kind, 0
        made = self.expression(scope, kind, self.rng.randint(0, depth))
        self.favourite, self.disorder = tastes
        return made

    def test(self, scope: Scope, kind: Scalar) -> s.Expr:
        made: s.Expr = self.either_way(self.pick(["<", ">", "<=", "!="]), self.plain(scope, kind, 0),
                                       self.pick([s.Literal(0), self.plain(scope, kind, 0)]))
        if self.chance(0.25):
            made = s.Binary(self.pick(["&&", "||"]), made, self.test(scope, kind))
        return s.Unary("!", made) if self.chance(0.1) else made

    def running(self, kind: Scalar, odds_of_awkward: float = 0.3) -> tuple[s.Name, Body, Body]:
        """A top-level variable or a local, with what goes before and after the loop that uses it."""
        kept = self.variable(Scope(), kind, odds_of_awkward=odds_of_awkward)
        if self.chance(0.4):
            return kept, [], []
        local = s.Name(self.fresh("t"))
        return local, [s.Declare(local.name, kind, kept)], [s.Assign(kept, local)]

    # ---- Branches

    def sides(self, scope: Scope, kind: Scalar, targets: list[s.Expr], depth: int) -> Body:
        def side() -> Body:
            if depth and self.chance(0.25):
                return self.sides(scope, kind, targets, depth - 1)
            made: Body = [s.Assign(self.pick(targets), self.plain(scope, kind), self.pick(["", "", "+"]))
                          for _ in range(self.pick([1, 1, 1, 2]))]
            return [*made, s.Jump("continue")] if self.chance(0.1) else made

        return [s.If(self.test(scope, kind), side(), side() if self.chance(0.5) else [])]

    def branching_loop(self, _: Scope) -> Body:
        kind = self.scalar()
        scope, span, arrays = self.own_scope(kind, 3)
        index, local = span.index.expression, s.Name(self.fresh("t"))
        body: Body = [s.Declare(local.name, kind, self.plain(scope, kind, 0))]
        scope.add(local.name, kind)
        targets: list[s.Expr] = [local, *(s.Element(array, index) for array in arrays[:2])]
        if self.chance(0.1):
            targets.append(s.Element(arrays[0], plus(index, 1)))
        body += self.sides(scope, kind, targets, 1)
        if self.chance(0.3):
            # Its array ends before the range does.
            length = span.trips - self.pick([0, 1, 5])
            short = self.variable(Scope(), kind, length)
            store = s.Assign(s.Element(short, index), local)
            body.append(s.If(s.Binary("<", index, self.count(length)), [store]))
        return [s.For(span.range, [*body, s.Assign(s.Element(arrays[2], index), local)])]

    def masked_sum(self, _: Scope) -> Body:
        kind = self.scalar()
        scope, span, _arrays = self.own_scope(kind, 2)
        total, before, after = self.running(kind, 0.6)
        term = self.plain(scope, kind, 0)
        if self.chance(0.4):
            term = s.Binary("*", term, self.plain(scope, kind, 0))
        never = s.Binary("<", span.index.expression, self.unknown(0))
        test = never if self.chance(0.3) else self.test(scope, kind)
        return [*before, s.For(span.range, [s.If(test, [s.Assign(total, term, self.pick("++-"))])]), *after]

    def search(self, _: Scope) -> Body:
        kind = self.scalar()
        span = self.exactly(self.pick([8, 12, 20]))
        array = self.variable(Scope(), kind, span.trips, odds_of_awkward=0.6)
        best, before, after = self.running(kind, 0.7)
        value: s.Expr = s.Element(array, span.index.expression)
        if self.chance(0.4):
            value = s.Unary(self.pick(["-", "abs"]), value)
        test = self.either_way(self.pick(["<", ">", ">", ">="]), value, best)
        if kind.fraction and self.chance(0.5):
            # A zero will win, of one sign or the other.
            array = self.variable(Scope(), kind, span.trips, odds_of_awkward=1)
            value = s.Element(array, span.index.expression)
            test, before = s.Binary(">", value, best), [*before, s.Assign(best, s.Literal(-9))]
        return [*before, s.For(span.range, [s.If(test, [s.Assign(best, value)])]), *after]

    def dividing_loop(self, _: Scope) -> Body:
        kind = self.pick(INTEGERS)
        scope, span, arrays = self.own_scope(kind, 2)
        here = [s.Element(array, span.index.expression) for array in arrays]
        if self.chance(0.3):
            quotient = s.Binary("/", self.plain(scope, kind), here[1])
            rest = s.Binary("%", here[0], s.Binary("|", here[1], s.Literal(9)))
            branch = s.If(here[1], [s.Assign(here[0], quotient)], [s.Assign(here[0], rest)])
            return [s.For(span.range, [branch])]
        if self.chance(0.5):
            return [s.For(span.range, [s.Assign(here[0], self.division(scope, kind, 0))])]
        # A reciprocal that is too coarse goes wrong first just below the largest multiples.
        divisor, name = self.pick([7, 14, 19, self.rng.randint(3, 999)]), self.fresh("b")
        near = [s.Literal((kind.most // divisor - k // 2) * divisor - k % 2) for k in range(8)]
        self.declarations.append(s.Declare(name, s.Array(kind, span.trips + 1), s.Braces([*near])))
        dividend = s.Element(s.Name(name), span.index.expression)
        quotient = s.Binary(self.pick("/%"), dividend, s.Literal(divisor, kind))
        return [s.For(span.range, [s.Assign(here[0], quotient)])]

    def store_beside_receive(self, outer: Scope) -> Body | None:
        """One thread fills the start of a local array from a FIFO, while a loop stores only to its end."""
        if not outer.may_give_way or outer.depth > 1:
            return None
        kind, half, queue, local = self.scalar(), 24, self.fresh("q"), s.Name(self.fresh("t"))
        source, result = (self.variable(Scope(), kind, 2 * half, odds_of_awkward=0) for _ in range(2))
        self.declarations.append(s.Fifo(queue, kind, half * kind.words))

        def over(trips: int, body: Callable[[s.Expr], s.Stmt]) -> s.Stmt:
            span = self.exactly(trips, constant=True)
            return s.For(span.range, [body(span.index.expression)])

        def copy(target: s.Expr, origin: s.Expr) -> Callable[[s.Expr], s.Stmt]:
            return lambda i: s.Assign(s.Element(target, i), s.Element(origin, i))

        # The division makes the transfer last.
        slowly = s.Binary("/", s.Next(queue), self.named("", kind, 3))
        arms = [over(half, lambda i: s.Assign(s.Element(local, i), slowly)),
                over(2 * half, lambda i: s.If(s.Binary(">=", i, s.Literal(half)), [copy(local, source)(i)]))]
        return [s.Declare(local.name, s.Array(kind, 2 * half)), over(2 * half, copy(local, result)),
                over(half, lambda i: s.Assign(s.Next(queue), s.Element(source, i))),
                s.Parallel([s.Block([arm]) for arm in arms]), over(2 * half, copy(result, local))]

    # ---- Dependences

    def row_sums(self, _: Scope) -> Body:
        kind, scope = self.scalar(), Scope(depth=2)
        rows, terms = self.exactly(self.pick([16, 24, 24, 140])), self.exactly(self.pick([2, 3, 5]))
        i, k = rows.index.expression, terms.index.expression
        matrix = self.variable(scope, kind, rows.trips, terms.trips)
        sums = self.variable(scope, kind, rows.trips + 1)
        weight = self.pick([s.Element(self.variable(scope, kind, terms.trips), k), s.Element(sums, k),
                            s.Element(sums, i), s.Element(s.Element(matrix, i), k)])
        total, term = s.Name(self.fresh("t")), s.Binary("*", s.Element(s.Element(matrix, i), k), weight)
        body: Body = [s.For(terms.range, [s.Assign(total, term, "+")]),
                      s.Assign(s.Element(sums, plus(i, self.chance(0.2))), total)]
        start = s.Declare(total.name, kind, self.pick([s.Literal(0), s.Element(sums, i)]))
        if self.chance(0.15):
            start.initial = s.Literal(1)
            return [start, s.For(rows.range, body)]
        return [s.For(rows.range, [start, *body])]

    def column_walk(self, _: Scope) -> Body:
        kind = self.scalar()
        columns, rows = self.exactly(self.pick([12, 20]), 1), self.exactly(self.pick([3, 6]), 1)
        matrices = [self.variable(Scope(), kind, rows.trips + 2, columns.trips + 2) for _ in range(2)]

        def near(matrix: s.Expr, reach: int) -> s.Expr:
            row = s.Element(matrix, plus(rows.index.expression, self.rng.randint(-reach, reach)))
            return s.Element(row, plus(columns.index.expression, self.pick([0, 0, -reach, reach])))

        value = s.Binary(self.pick("+-"), near(matrices[0], 1), near(self.pick(matrices), 1))
        return [s.For(columns.range, [s.For(rows.range, [s.Assign(near(matrices[0], 0), value)])])]

    def two_rows(self, _: Scope) -> Body:
        kind, span = self.scalar(), self.exactly(self.pick([10, 16, 30]))
        matrix = self.variable(Scope(), kind, 3, span.trips + self.pick([1, 2]))
        rows = [s.Element(matrix, self.variable_of(self.pick([1, 1, 1, 2]))) for _ in range(2)]
        p, q, other = (s.Element(row, plus(span.index.expression, self.chance(0.3)))
                       for row in [*rows, rows[0]])
        local = s.Name(self.fresh("t"))
        return [s.For(span.range, [s.Declare(local.name, kind, q), s.Assign(q, s.Binary("-", other, local)),
                                   s.Assign(p, local, "+")])]

    def variable_of(self, value: int) -> s.Name:
        """Unlike `unknown`, never the same variable twice."""
        name = self.fresh("n")
        self.declarations.append(s.Declare(name, XP, s.Literal(value)))
        return s.Name(name)

    def far_dependence(self, _: Scope) -> Body:
        kind, span = self.scalar(), self.exactly(self.pick([30, 48]))
        distance = self.pick([1, 8, 11, 16, span.trips - 1, span.trips, span.trips + 3])
        array, i = self.variable(Scope(), kind, span.trips + distance), span.index.expression
        apart = s.Literal(distance) if self.chance(0.5) else self.unknown(distance)
        places = [s.Element(array, i), s.Element(array, s.Binary("+", i, apart))]
        if self.chance(0.3):
            places.reverse()
        value = s.Binary("-", s.Binary("+", places[0], s.Literal(3)), self.pick(places))
        return [s.For(span.range, [s.Assign(places[1], s.Binary("+", value, places[0]))])]

    def carrying_loop(self, _: Scope) -> Body:
        """Locals that one turn hands to the next, and an index that is used as a value."""
        kind = self.scalar()
        scope, span, arrays = self.own_scope(kind, 3)
        carried, before, after = self.running(kind)
        here, i = s.Element(arrays[0], span.index.expression), span.index.expression
        value = self.pick([self.plain(scope, kind), s.Cast(kind, plus(s.Binary("*", s.Literal(3), i), -7))])
        updates = [s.Assign(carried, value), s.Assign(carried, value, "+"),
                   s.Assign(carried, s.Binary("+", value, s.Binary("*", carried, s.Element(arrays[1], i))))]
        body: Body = [self.pick(updates), s.Assign(here, carried, self.pick(["", "-"]))]
        self.rng.shuffle(body)
        return [*before, s.For(span.range, body), *after]

    def recomputing_loop(self, _: Scope) -> Body:
        """One expression twice, and between them perhaps a store to what it reads."""
        kind = self.scalar()
        _scope, span, arrays = self.own_scope(kind, 4)
        a, b, c, d = (s.Element(array, span.index.expression) for array in arrays)
        twice = s.Binary(self.pick("+-*"), a, b)
        return [s.For(span.range, [s.Assign(c, s.Binary("-", twice, d)),
                                   s.Assign(self.pick([a, b, d]), c, "+"),
                                   s.Assign(d, s.Binary("-", c, twice))])]

    def swapping_loop(self, _: Scope) -> Body:
        """An element that is read, overwritten, and only then used."""
        kind = self.scalar()
        scope, span, arrays = self.own_scope(kind, 2)
        a, b = (s.Element(array, span.index.expression) for array in arrays)
        old = s.Name(self.fresh("t"))
        return [s.For(span.range, [s.Declare(old.name, kind, a), s.Assign(a, self.plain(scope, kind)),
                                   s.Assign(b, old, self.pick(["", "-"]))])]

    def numbering_loop(self, _: Scope) -> Body:
        """The index as a value, on a range that may start anywhere and take several strips."""
        kind, low = self.scalar(), self.pick([0, 3, -5, 1000])
        span = self.exactly(self.pick([20, 40, 150]), low)
        array, i = self.variable(Scope(), kind, span.trips, odds_of_awkward=1), span.index.expression
        value = s.Cast(kind, plus(s.Binary("*", s.Literal(self.pick([1, 3, -2])), i), self.pick([0, 7])))
        return [s.For(span.range, [s.Assign(s.Element(array, plus(i, -low)), value, self.pick(["", "+"]))])]

    def scan(self, _: Scope) -> Body:
        """A scalar loop that counts in top-level variables, one of which may also be reached by an index."""
        kind, length = self.scalar(), self.pick([6, 9])
        scope, tallies = Scope(depth=2), self.variable(Scope(), XP, 2)
        self.variable(scope, kind, length)
        counter = self.variable_of(0)
        scope.indexes.append(Bounded(counter, 0, length - 1))
        slot = s.Binary("&", s.Cast(U16, counter), s.Literal(1)) if self.chance(0.5) else s.Literal(1)
        body: Body = [s.Assign(s.Element(tallies, s.Literal(0)), counter, "+"),
                      s.If(self.test(scope, kind), [s.Assign(s.Element(tallies, slot), s.Literal(5), "-")]),
                      s.Assign(counter, s.Literal(1), "+")]
        going = s.Binary("<", counter, self.count(length))
        either = s.Binary("||", self.test(scope, kind), self.test(scope, kind))
        test = s.Binary("&&", going, either) if self.chance(0.6) else going
        return [s.Assign(counter, s.Literal(0)), s.While(test, body)]
