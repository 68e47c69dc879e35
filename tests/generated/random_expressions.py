"""Random expressions of a wanted type, with every index in bounds and no integer divisor of zero."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import syntax as s
from arithmetic import COMPARISONS, HP, I32, INTEGERS, SCALARS, SP, U16, U32, XP, Scalar, common
from scope import Bounded, Part, Scope, Signature

T = TypeVar("T")
Makers = Sequence[tuple[float, Callable[..., T | None]]]  # each with its weight
NARROWER = {kind: [other for other in SCALARS if common(kind, other) is kind] for kind in SCALARS}
TRUTH = ["==", "!=", "<", ">"]


def plus(left: s.Expr, amount: int) -> s.Expr:
    return s.Binary("+" if amount > 0 else "-", left, s.Literal(abs(amount))) if amount else left


class RandomExpressions:
    """The writer of one kernel. Its tastes are drawn once, so that some kernels dwell on each feature."""

    def __init__(self, rng: random.Random, favourite: Scalar) -> None:
        self.rng, self.favourite = rng, favourite
        self.variety = rng.choice([0.0, 0.1, 0.3, 0.9])  # of types
        self.disorder = rng.choice([0.0, 0.05, 0.15, 0.4])  # of indexes
        self.richness = rng.choice([1, 1, 2, 2, 3])  # the depth of expressions
        self.tastes: dict[str, float] = {}
        self.declarations: list[s.Stmt] = []  # what is added at the top as the need arises
        self.known: dict[tuple[str, float], s.Expr] = {}
        self.names_made = 0

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.rng.random() * len(items))]

    def by_taste(self, makers: Makers[T], *arguments: object) -> T:
        """The result of a maker chosen by weight. One that cannot serve here gives None."""
        weights = []
        for weight, maker in makers:
            if maker.__name__ not in self.tastes:
                self.tastes[maker.__name__] = self.pick([0.02, 0.5, 1, 1, 3])
            weights.append(weight * self.tastes[maker.__name__])
        while (made := self.rng.choices(makers, weights)[0][1](*arguments)) is None:
            pass
        return made

    def fresh(self, prefix: str) -> str:
        self.names_made += 1
        return f"{prefix}{self.names_made}"

    def scalar(self) -> Scalar:
        return self.pick(SCALARS) if self.chance(self.variety) else self.favourite

    # ---- Numbers

    def datum(self, kind: Scalar) -> float:
        rng = self.rng
        if kind.fraction:
            if self.chance(0.9):
                return rng.randint(-4000, 4000) / 1000
            huge, tiny = (60000.0, 3e-7) if kind is HP else (3e38, 1e-41)
            return self.pick([0.0, -0.0, 1.0, -1.0, 0.5, 2.5, huge, -huge, tiny, 33000.5])
        if self.chance(0.1):
            return self.pick([0, 1, kind.least, kind.most, kind.most // 2 + 1, 0x7fff])
        return rng.randint(kind.least, kind.most) if self.chance(0.5) else rng.randint(-50 * kind.signed, 99)

    def literal(self, kind: Scalar) -> s.Literal:
        if self.chance(0.5):
            floats = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 0.1] * bool(kind.fraction)
            return s.Literal(self.pick([0, 1, 2, 3, 4, 8, 16, 255, *[-1, -2] * kind.signed, *floats]))
        wraps = kind.words == 1 and not kind.fraction and self.chance(0.2)
        return s.Literal(self.datum(self.pick([XP, U16]) if wraps else kind), hexadecimal=self.chance(0.2))

    def named(self, keyword: str, kind: Scalar, value: float) -> s.Expr:
        """A `const`, a `param`, or (for no keyword) a variable that nothing writes."""
        key = (keyword + kind.name, value)
        if key not in self.known:
            name = self.fresh({"const": "C", "param": "P", "": "n"}[keyword])
            self.declarations.append(s.Constant(keyword, name, kind, value) if keyword
                                     else s.Declare(name, kind, s.Literal(value)))
            self.known[key] = s.Name(name)
        return self.known[key]

    def unknown(self, value: int) -> s.Expr:
        """A value that the compiler cannot know, since `miset` could change it."""
        return self.named("", XP, value)

    def count(self, value: int, constant: bool = False) -> s.Expr:
        if not constant and self.chance(0.25):
            kind = self.pick([I32, *[U16, U32] * (value > 0)]) if self.chance(0.1) else XP
            return self.named("", kind, value)
        if self.chance(0.1) and value >= 0:
            slack = self.pick([0, 1])
            return plus(self.named(self.pick(["const", "param"]), XP, value + slack), -slack)
        return s.Literal(value)

    def constant(self, kind: Scalar) -> s.Expr:
        if self.chance(0.75):
            return self.literal(kind)
        if self.chance(0.25):
            if kind.fraction:
                return s.Binary(self.pick("+*"), s.Literal(self.rng.randint(1, 99) / 10), s.Literal(0.3))
            return s.Binary("/", s.Binary("*", s.Literal(self.rng.randint(1, 999)), s.Literal(900)),
                            s.Literal(1000))
        value = self.rng.randint(1, 4000) / 1000 if kind.fraction else self.rng.randint(0, kind.most)
        if self.chance(0.5):
            return s.Literal(value, kind)
        return self.named("param" if kind in (XP, HP, SP) and self.chance(0.5) else "const", kind, value)

    # ---- Places

    def affine(self, indexes: list[Bounded], length: int) -> s.Expr:
        """The last of `indexes`, and maybe others, with strides and an offset that fit in `length`."""
        terms: list[tuple[int, s.Expr]] = []
        least = most = 0
        for index in reversed(indexes):
            if terms and self.chance(0.5):
                continue
            packed = [most - least + 1] * 2 if terms else [1] * 5
            stride = self.pick([*packed, 1, -1, -1, 2, self.pick([-2, 3, 4])])
            for stride in (stride, 1):
                low, high = sorted((stride * index.least, stride * index.most))
                if most + high - least - low < length:
                    terms.append((stride, index.expression))
                    least, most = least + low, most + high
                    break
        offset = self.rng.randint(-least, length - 1 - most)
        if self.chance(0.6):
            offset = min(max(self.pick([0, 0, 0, 1, -1, 2]), -least), length - 1 - most)
        total: s.Expr | None = self.unknown(offset) if self.chance(0.1 + self.disorder / 2) else None
        if total or not terms or terms[-1][0] < 0:
            total, offset = total or s.Literal(offset), 0
        for stride, term in reversed(terms):
            term = s.Binary("*", s.Literal(abs(stride)), term) if abs(stride) > 1 else term
            total = s.Binary("+" if stride > 0 else "-", total, term) if total else term
        assert total
        return plus(total, offset)

    def computed_index(self, scope: Scope, length: int) -> s.Expr:
        if scope.repeats == 0 and self.chance(0.5):
            return self.unknown(12000)
        value = self.expression(scope, XP, self.pick([0, 0, 1]))
        if self.chance(0.5):
            return s.Binary("&", value, s.Literal((1 << length.bit_length() - 1) - 1))
        if self.chance(0.5):
            return s.Binary("%", s.Cast(self.pick([U16, U16, U32]), value), s.Literal(length))
        return s.Binary("min", s.Binary("max", value, s.Literal(0)), s.Literal(length - 1))

    def reach(self, scope: Scope, part: Part, affine_only: bool = False) -> s.Expr:
        place: s.Expr = s.Name(part.variable)
        dimensions = sum(isinstance(step, int) for step in part.path)
        in_order = self.chance(0.75)
        for step in part.path:
            if isinstance(step, str):
                place = s.Member(place, step)
                continue
            dimensions -= 1
            indexes = scope.indexes[:len(scope.indexes) - dimensions]
            if not in_order:
                indexes = self.rng.sample(scope.indexes, self.rng.randint(0, len(scope.indexes)))
            computed = not affine_only and self.chance(self.disorder / 2)
            index = self.computed_index(scope, step) if computed else self.affine(indexes, step)
            # A constant table's element at a constant index would be a constant.
            if isinstance(index, s.Literal) and not part.writable:
                index = self.unknown(int(index.value))
            place = s.Element(place, index)
        return place

    def part(self, scope: Scope, kind: s.Type, writable: bool = False) -> Part | None:
        parts = [part for part in scope.parts if part.type is kind and part.writable >= writable]
        if self.chance(0.75 if scope.indexes else 0.2):
            parts = [part for part in parts if part.path] or parts
        elif self.chance(0.7):
            parts = [part for part in parts if not part.path][-3:] or parts
        return self.pick(parts) if parts else None

    # ---- Expressions

    def leaf(self, scope: Scope, kind: Scalar) -> s.Expr:
        if scope.iterators and self.chance(0.25):
            if names := [name for name, held in scope.iterators if held is kind]:
                return s.Next(self.pick(names))
        if scope.indexes and self.chance(0.15 if kind is XP else 0.03):
            index = self.pick(scope.indexes).expression
            return index if kind is XP else s.Cast(kind, index)
        if part := self.part(scope, kind):
            return self.reach(scope, part)
        if others := [part for part in scope.parts if isinstance(part.type, Scalar)]:
            return s.Cast(kind, self.reach(scope, self.pick(others)))
        return self.named("", kind, self.datum(kind))

    def expression(self, scope: Scope, kind: Scalar, depth: int | None = None) -> s.Expr:
        """Of exactly this type, and not a constant."""
        if scope.recent and self.chance(0.2):
            held, earlier = self.pick(scope.recent[-6:])
            if held is kind:
                return earlier
        depth = self.rng.randint(0, self.richness) if depth is None else depth
        made = self.leaf(scope, kind) if depth <= 0 else self.by_taste(
            [(9, self.arithmetic), (4, self.multiply_add), (2, self.bitwise), (1, self.division),
             (1, self.unary), (1, self.choice), (0.3 + 2 * self.variety, self.cast), (1, self.comparison),
             (0.4, self.guarded), (1.5, self.call)], scope, kind, depth - 1)
        scope.recent.append((kind, made))
        return made

    def operand(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr:
        """What gives this type when it stands beside a value of this type."""
        if self.chance(0.2):
            return self.constant(kind)
        kind = self.pick(NARROWER[kind]) if self.chance(self.variety / 2) else kind
        return self.expression(scope, kind, self.rng.randint(0, depth))

    def source(self, scope: Scope, kind: Scalar) -> s.Expr:
        """What may be assigned to this type."""
        if self.chance(0.1):
            return self.constant(kind)
        return self.expression(scope, self.pick(SCALARS) if self.chance(self.variety / 2) else kind)

    def either_way(self, op: str, one: s.Expr, other: s.Expr) -> s.Expr:
        return s.Binary(op, one, other) if self.chance(0.6) else s.Binary(op, other, one)

    def arithmetic(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr:
        if kind is SP and self.chance(0.05):
            return self.either_way(self.pick("+-*"), self.expression(scope, self.pick(INTEGERS), depth),
                                   s.Literal(self.datum(SP)))
        return self.either_way(self.pick([*"+++--***", "min", "max"]), self.expression(scope, kind, depth),
                               self.operand(scope, kind, depth))

    def multiply_add(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr:
        product = self.either_way("*", self.expression(scope, kind, depth * self.chance(0.3)),
                                  self.operand(scope, kind, 0))
        return self.either_way(self.pick("++-"), product, self.operand(scope, kind, depth * self.chance(0.3)))

    def bitwise(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr | None:
        if kind.fraction:
            return None
        left = self.expression(scope, kind, depth)
        if self.chance(0.5):
            return self.either_way(self.pick("&|^"), left, self.operand(scope, kind, depth))
        count: s.Expr = s.Literal(self.pick([0, 1, 2, 7, 15, 16, 17, 31, 32, 33]))
        if self.chance(0.4):
            mask = self.pick([15, 63, 0x10003])
            count = s.Binary("&", self.expression(scope, kind if mask < 64 else I32, 0), s.Literal(mask))
        return s.Binary(self.pick(["<<", ">>"]), left, count)

    def division(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr:
        left = self.expression(scope, kind, depth)
        if kind.fraction:
            return self.either_way("/", left, self.operand(scope, kind, 0))
        divisor: s.Expr = s.Literal(self.pick([1, 2, 3, 4, 7, 16, 1000, 16384, *[-1, -4] * kind.signed]))
        if self.chance(0.5):
            size = self.rng.randint(2, kind.most >> self.rng.randrange(16 * kind.words - 2))
            divisor = s.Literal(-size if kind.signed and self.chance(0.3) else size, kind)
        if scope.repeats == 0:
            divisor = self.unknown(0)
        elif self.chance(0.4):
            divisor = s.Binary("|", self.expression(scope, kind, 0), s.Literal(1))
        return s.Binary(self.pick("/%"), left, divisor)

    def unary(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr:
        return s.Unary(self.pick(["-", "abs", "-" if kind.fraction else "~"]),
                       self.expression(scope, kind, depth))

    def choice(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr:
        arms = [self.expression(scope, kind, depth), self.operand(scope, kind, depth)]
        self.rng.shuffle(arms)
        return s.Choice(self.condition(scope), *arms)

    def cast(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr:
        other = self.pick(SCALARS)
        keeps_bits = other.words == kind.words and self.chance(0.4)
        return s.Cast(kind, self.expression(scope, other, depth), keeps_bits)

    def comparison(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr | None:
        if kind is not XP:
            return None
        if self.chance(0.3):
            return s.Binary(self.pick(["&&", "||"]), self.condition(scope), self.condition(scope))
        if self.chance(0.15):
            return s.Unary("!", self.condition(scope))
        compared = self.scalar()
        return self.either_way(self.pick(list(COMPARISONS)), self.expression(scope, compared, depth),
                               self.operand(scope, compared, depth))

    def condition(self, scope: Scope) -> s.Expr:
        if self.chance(0.2):
            return self.expression(scope, self.scalar(), self.pick([0, 1]))
        if scope.indexes and self.chance(0.3):
            index = self.pick(scope.indexes)
            return s.Binary(self.pick(TRUTH), index.expression,
                            self.count(self.rng.randint(index.least, index.most)))
        return self.comparison(scope, XP, 0) or s.Literal(1)

    def guarded(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr | None:
        """What would fault, or be out of bounds, if it were computed before its test."""
        part = self.part(scope, XP)
        tested = self.reach(scope, part, affine_only=True) if part else self.unknown(self.pick([0, 1, 12000]))
        otherwise = self.operand(scope, kind, depth)
        if not kind.fraction and self.chance(0.5):
            divisor = s.Binary("&", tested, s.Literal(1))
            return s.Choice(divisor, s.Binary("/", self.expression(scope, kind, 0), divisor), otherwise)
        array = self.part(scope, kind)
        if not array or len(array.path) != 1 or not isinstance(length := array.path[0], int):
            return None
        return s.Choice(s.Binary("<", s.Cast(U16, tested), s.Literal(length)),
                        s.Element(s.Name(array.variable), tested), otherwise)

    # ---- Calls

    def argument(self, scope: Scope, function: Signature, wanted: s.Type) -> s.Expr | None:
        if isinstance(wanted, Scalar):
            return self.operand(scope, wanted, 1)

        def serves(given: s.Type, needed: s.Type) -> bool:
            if function.open_sizes and isinstance(needed, s.Array):
                if isinstance(given, s.Array):
                    return given.length >= needed.length and serves(given.element, needed.element)
                return needed.length == 1 and isinstance(given, s.Record) and given == needed.element
            return given == needed

        parts = [
            part for part in scope.parts if part.writable and not part.moves and serves(part.type, wanted)
        ]
        return self.reach(scope, self.pick(parts)) if parts else None

    def call_of(self, scope: Scope, functions: list[Signature]) -> s.Expr | None:
        functions = [function for function in functions if scope.may_give_way or not function.gives_way]
        if not functions or scope.repeats > 24:
            return None
        function = self.pick(functions)
        arguments = [self.argument(scope, function, wanted) for wanted in function.parameters]
        return None if None in arguments else s.Call(function.name, [given for given in arguments if given])

    def call(self, scope: Scope, kind: Scalar, depth: int) -> s.Expr | None:
        return self.call_of(scope, [function for function in scope.functions if function.result is kind])
