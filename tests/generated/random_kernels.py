"""A random kernel's top level: its variables, the aliases among them, and its functions."""

import syntax as s
from arithmetic import SCALARS, Scalar
from machine import alignment, size
from random_statements import Body
from random_waits import RandomWaits, has_effects
from scope import Scope, Signature

# The copies of a larger function might not fit in a PE.
MOST_INLINE_NODES = 300


def with_open_sizes(kind: s.Type) -> s.Type:
    return s.Array(with_open_sizes(kind.element), 0) if isinstance(kind, s.Array) else kind


class RandomKernel(RandomWaits):
    def vector(self, element: s.Type) -> s.Array:
        return s.Array(element,
                       self.pick([self.length + self.pick([0, 0, 1, 2, 3])] * 4 + [2 * self.length + 1]))

    def matrix(self, element: s.Type) -> s.Array:
        rows = s.Array(s.Array(element, self.columns + self.pick([0, 0, 0, 1])), self.rows + self.chance(0.2))
        if self.length < 13 and self.chance(0.3):
            rows = s.Array(self.vector(element), self.rows)
        return s.Array(rows, 2) if self.chance(0.15) else rows

    def record(self, earlier: list[s.Record]) -> s.Record:
        """A union holds no struct, since what a copy does to padding is not defined."""
        keyword, members = self.pick(["struct", "struct", "union"]), []
        for name in self.rng.sample(["x", "y", "sp", "xp", "in", "tag"], self.rng.randint(2, 4)):
            kind: s.Type = self.pick([self.favourite, self.pick(SCALARS)])
            if self.chance(0.3):
                kind = s.Array(kind, self.rng.randint(2, 4))
            elif earlier and keyword == "struct" and self.chance(0.4):
                kind = earlier[-1]
            members.append((name, kind))
        return s.Record(keyword, self.fresh("shape"), tuple(members))

    def variables(self, scope: Scope) -> Body:
        kinds: list[s.Type] = [self.vector(self.favourite) for _ in range(self.rng.randint(1, 4))]
        kinds += [self.favourite] * self.rng.randint(1, 3)
        kinds += [self.matrix(self.favourite)] * self.rng.randint(0, 2)
        for other in SCALARS:
            if self.chance(self.variety + 0.15):
                kinds += [other, self.vector(other), *[self.matrix(other)] * self.chance(0.2)]
        records: list[s.Record] = []
        for _ in range(self.pick([0, 0, 0, 1, 2])):
            records.append(self.record(records))
            kinds += [records[-1], s.Array(records[-1], min(self.length, 6))]
        made: Body = [s.DefineRecord(record) for record in records]
        if self.chance(0.15):
            made.append(s.Typedef(self.fresh("Type"), self.pick(kinds)))
        for kind in kinds:
            name = self.fresh("g" if isinstance(kind, Scalar) else "a")
            bank = self.rng.randrange(0, 8, alignment(kind))
            placement = self.pick([f" bank({bank})", " align(8)"]) if self.chance(0.08) else ""
            made.append(s.Declare(name, kind, self.data(kind), placement=placement))
            scope.add(name, kind)
            if self.chance(0.08) and not any(part.type in records
                                             for part in scope.parts if part.storage == name):
                made += self.alias(scope, name, kind)
        if self.chance(0.15):
            made.append(self.table(scope))
        return made

    def table(self, scope: Scope) -> s.Declare:
        name, kind = self.fresh("table"), self.vector(self.favourite)
        scope.add(name, kind)
        for part in scope.parts:
            part.writable &= part.variable != name
        return s.Declare(name, kind, self.data(kind, kind.length - self.chance(0.3)), read_only=True)

    def alias(self, scope: Scope, target: str, kind: s.Type) -> Body:
        """Another view of a variable's words: a fixed one, or a window that `.base` moves."""
        if isinstance(kind, s.Array) and isinstance(kind.element, Scalar) and self.chance(0.5):
            name, view = self.fresh("w"), s.Array(kind.element, max(kind.length - self.rng.randint(0, 3), 1))
            scope.add(name, view, target, moves=True)
            return [s.Declare(name, view), s.Rebase(name, target, s.Literal(0))]
        element = self.pick(
            [other for other in (*SCALARS, *[self.favourite] * 6) if other.words <= alignment(kind)])
        name, view = self.fresh("v"), s.Array(element, size(kind) // element.words)
        scope.add(name, view, target)
        return [s.Declare(name, view, address=target)]

    def returning(self, scope: Scope, kind: Scalar, converts: bool) -> Body:
        if self.chance(0.2):
            test, inner = self.condition(scope), scope.inner()
            early = self.few(inner) + self.returning(inner, kind, converts)
            return [s.If(test, early, self.returning(scope.inner(), kind, converts))]
        return [s.Jump("return", self.source(scope, kind) if converts else self.expression(scope, kind))]

    def function(self, top: Scope) -> s.Function:
        shapes = [part.type for part in top.parts if not isinstance(part.type, Scalar)]
        kinds = [
            self.pick(shapes) if self.chance(0.5) else self.scalar() for _ in range(self.rng.randint(0, 4))
        ]
        kinds = [
            s.Array(kind, 1) if isinstance(kind, s.Record) and self.chance(0.2) else kind for kind in kinds
        ]
        signature = Signature(self.fresh("f"), kinds, open_sizes=self.chance(0.7), closed=self.chance(0.4),
                              result=self.scalar() if self.chance(0.6) else None, gives_way=False)
        scope = top.isolated(set(), set()) if signature.closed else top.inner()
        scope.jumps, scope.result = ["return"], signature.result
        scope.repeats, scope.recent = 4, []
        parameters = []
        for kind in kinds:
            name = self.fresh("p")
            if not isinstance(kind, Scalar):
                # An argument may be any variable, so threads cannot be kept apart.
                scope.may_give_way = False
            scope.add(name, kind)
            parameters.append((name, with_open_sizes(kind) if signature.open_sizes else kind))
        body = self.few(scope)
        declared = signature.result if self.chance(0.4) else None
        if signature.result:
            body += self.returning(scope, signature.result, converts=bool(declared))
        signature.gives_way = scope.may_give_way and any(isinstance(node, (s.Parallel, s.Call))
                                                         for node in s.walk(s.Block(body)))
        own = {name for name, kind in parameters if isinstance(kind, Scalar)}
        own |= {node.name for node in s.walk(s.Block(body)) if isinstance(node, s.Declare)}
        # A local may shadow one of these for only a part of the body.
        own -= {name for name, kind in parameters if not isinstance(kind, Scalar)}
        own -= {part.variable for part in top.parts}
        signature.has_effects = has_effects(s.Block(body), top, frozenset(own))
        top.functions.append(signature)
        inline = self.chance(0.2) and len(list(s.walk(s.Block(body)))) < MOST_INLINE_NODES
        return s.Function(signature.name, tuple(parameters), body, declared, inline=inline)

    def preamble(self, scope: Scope) -> Body:
        made = self.variables(scope)
        for _ in range(self.pick([0, 0, 0, 0, 1, 2, 3])):
            made += self.local_iterator(scope) or []
        return made + [self.function(scope) for _ in range(self.pick([0, 0, 1, 2, 3]))]
