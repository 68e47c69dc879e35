"""The meaning of expressions: each is typed once, and becomes a function that computes its bits."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import arithmetic as a
import syntax as s
from arithmetic import XP, Invalid, Scalar
from machine import Channel, Core, Fifo, Socket, member_offsets, size

Compute = Callable[[], int]
Names = ChainMap[str, object]
T = TypeVar("T")


@dataclass
class Value:
    type: Scalar
    compute: Compute
    constant: float | None = None
    bare: bool = False  # a literal whose type is still open


@dataclass
class Place:
    type: s.Type
    address: Compute


@dataclass
class Variable:
    type: s.Type
    base: int


def expect(item: object, wanted: type[T]) -> T:
    if not isinstance(item, wanted):
        raise Invalid(f"not a {wanted.__name__}")
    return item


def constant(value: float, kind: Scalar | None) -> Value:
    if kind is None:
        return Value(a.SP if isinstance(value, float) else XP, lambda: 0, value, bare=True)
    least, most = (-32768, 65535) if kind.words == 1 else (kind.least, kind.most)
    if not kind.fraction and (isinstance(value, float) or not least <= value <= most):
        raise Invalid("a constant does not fit")
    bits = a.encode(kind, value)
    return Value(kind, lambda: bits, a.number(kind, bits))


def shared_type(left: Value, right: Value) -> Scalar:
    if left.bare == right.bare:
        return a.common(left.type, right.type)
    literal, other = (left, right) if left.bare else (right, left)
    return a.SP if literal.type.fraction and not other.type.fraction else other.type


def fold(op: str, left: Value, right: Value) -> Value:
    """A constant expression. Only those are accepted whose value and type the language fixes."""
    x, y = left.constant, right.constant
    assert x is not None and y is not None
    if op in a.COMPARISONS and left.type is right.type is XP:
        return constant(int(a.COMPARISONS[op](x, y)), XP)
    bare = left.bare and right.bare
    if isinstance(x, int) and isinstance(y, int) and op in a.ON_INTEGERS:
        result = a.ON_INTEGERS[op](x, y)
        if bare or left.type is right.type is XP and abs(result) <= XP.most:
            return constant(result, None if bare else XP)
    elif bare and op in ("+", "*"):
        return constant(x + y if op == "+" else x * y, None)
    raise Invalid("a constant expression of unclear type")


def is_simple(node: s.Expr, value: Value) -> bool:
    """Whether it may stand in a fused `a + b * c`."""
    return value.constant is not None or isinstance(node, (s.Name, s.Element, s.Member, s.Next))


class Expressions:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.names: Names = ChainMap()

    def call(self, node: s.Call) -> Value:
        raise NotImplementedError

    def lookup(self, name: str, wanted: type[T]) -> T:
        return expect(self.names.get(name), wanted)

    def place(self, node: s.Expr) -> Place:
        match node:
            case s.Name(name):
                variable = self.lookup(name, Variable)
                return Place(variable.type, lambda: variable.base)
            case s.Element(array, index):
                return self.element(self.place(array), self.value(index))
            case s.Member(record, name):
                whole = self.place(record)
                kind = expect(whole.type, s.Record)
                number = [member for member, _ in kind.members].index(name)
                offset = member_offsets(kind)[number]
                return Place(kind.members[number][1], lambda: whole.address() + offset)
        raise Invalid("not a place")

    def element(self, array: Place, index: Value) -> Place:
        kind = expect(array.type, s.Array)
        if index.type.fraction or not 0 <= (index.constant or 0) < kind.length:
            raise Invalid("a bad index")
        start, position, stride = array.address, self.convert(index, index.type), size(kind.element)

        def address() -> int:
            base, at = start(), position()
            if at >= kind.length:
                raise Invalid("out of bounds")
            return base + at * stride

        return Place(kind.element, address)

    def convert(self, value: Value, kind: Scalar) -> Compute:
        if value.constant is not None:
            return constant(value.constant, kind).compute
        compute, source, mode = value.compute, value.type, self.core.mode
        return compute if source is kind else lambda: a.encode(kind, a.number(source, compute()), mode())

    def assigned(self, node: s.Expr, kind: Scalar) -> Compute:
        return self.convert(self.value(node, kind), kind)

    def truth(self, node: s.Expr) -> Callable[[], bool]:
        value = self.value(node)
        compute, kind = self.convert(value, value.type), value.type
        return lambda: a.number(kind, compute()) != 0

    def is_untyped_read(self, node: s.Expr) -> bool:
        return isinstance(node, s.Next) and not self.lookup(node.channel, Channel).type

    def value(self, node: s.Expr, destination: Scalar | None = None) -> Value:
        match node:
            case s.Literal(value, suffix):
                return constant(value, suffix)
            case s.Name(name) if isinstance(known := self.names.get(name), Value):
                return known
            case s.Binary():
                return self.binary(node, destination)
            case s.Next(name):
                return self.read(self.lookup(name, Channel), destination)
            case s.Length(name):
                fifo = self.lookup(name, Fifo)
                return Value(XP, lambda: len(fifo.items))
            case s.Unary(op, operand):
                return self.unary(op, operand)
            case s.Choice(condition, chosen, otherwise):
                return self.choice(self.truth(condition), self.value(chosen), self.value(otherwise))
            case s.Cast(kind, operand, keeps_bits):
                return self.cast(kind, operand, keeps_bits)
            case s.Call():
                return self.call(node)
        place, load = self.place(node), self.core.load
        scalar, address = expect(place.type, Scalar), place.address
        return Value(scalar, lambda: load(scalar, address()))

    def read(self, channel: Channel, wanted: Scalar | None) -> Value:
        declared = channel.declared if isinstance(channel, Socket) else None
        kind = expect(channel.type or wanted or declared, Scalar)
        return Value(kind, lambda: channel.read(kind))

    def cast(self, kind: Scalar, operand: s.Expr, keeps_bits: bool) -> Value:
        value = self.value(operand, kind if isinstance(operand, s.Next) and not keeps_bits else None)
        if value.constant is not None or keeps_bits and value.type.words != kind.words:
            raise Invalid("a cast of unclear meaning")
        return Value(kind, value.compute if keeps_bits else self.convert(value, kind))

    def choice(self, holds: Callable[[], bool], chosen: Value, otherwise: Value) -> Value:
        if chosen.bare and otherwise.bare:
            raise Invalid("a choice of unclear type")
        kind = shared_type(chosen, otherwise)
        first, second = self.convert(chosen, kind), self.convert(otherwise, kind)
        return Value(kind, lambda: first() if holds() else second())

    def unary(self, op: str, operand: s.Expr) -> Value:
        if op == "!":
            holds = self.truth(operand)
            return Value(XP, lambda: int(not holds()))
        value = self.value(operand)
        kind, compute = value.type, value.compute
        if value.constant is not None or op == "~" and kind.fraction:
            raise Invalid("a bad operand")
        if op == "~":
            return Value(kind, lambda: compute() ^ a.MASK[kind])
        if op == "-":
            return Value(kind, lambda: a.encode(kind, -a.number(kind, compute())))
        return Value(kind, lambda: a.encode(kind, abs(a.number(kind, compute()))))

    def operands(self, node: s.Binary, destination: Scalar | None) -> tuple[Value, Value]:
        """A receive takes the type of the other operand, unless that is a bare literal."""
        if self.is_untyped_read(node.left):
            right = self.value(node.right, destination)
            return self.value(node.left, destination if right.bare else right.type), right
        left = self.value(node.left, destination)
        beside = self.is_untyped_read(node.right) and not left.bare
        return left, self.value(node.right, left.type if beside else destination)

    def binary(self, node: s.Binary, destination: Scalar | None) -> Value:
        if node.op in ("&&", "||"):
            first, second = self.truth(node.left), self.truth(node.right)
            if node.op == "&&":
                return Value(XP, lambda: int(first() and second()))
            return Value(XP, lambda: int(first() or second()))
        if node.op in ("+", "-") and (fused := self.fused_form(node, destination)):
            return fused
        return self.operate(node.op, *self.operands(node, destination))

    def factors(self, node: s.Expr, destination: Scalar | None) -> tuple[Value, Value] | None:
        """The operands of a float product that is computed at run time."""
        if not isinstance(node, s.Binary) or node.op != "*":
            return None
        b, c = self.operands(node, destination)
        return (b, c) if shared_type(b, c).fraction and None in (b.constant, c.constant) else None

    def fused_form(self, node: s.Binary, destination: Scalar | None) -> Value | None:
        forms = [(node.left, node.right)] + [(node.right, node.left)] * (node.op == "+")
        for addend, product in forms:
            if isinstance(product, s.Binary) and (factors := self.factors(product, destination)):
                value = self.value(addend, shared_type(*factors))
                parts = zip((addend, product.left, product.right), (value, *factors))
                if all(is_simple(self.without_receive_cast(part), typed) for part, typed in parts):
                    return self.fuse(node.op, value, *factors, addend_first=addend is node.left)
        return None

    def without_receive_cast(self, node: s.Expr) -> s.Expr:
        is_receive = isinstance(node, s.Cast) and self.is_untyped_read(node.operand)
        return expect(node, s.Cast).operand if is_receive else node

    def fuse(self, op: str, addend: Value, b: Value, c: Value, addend_first: bool = True) -> Value:
        product = shared_type(b, c)
        kind = shared_type(addend, Value(product, b.compute))
        base, left, right = self.convert(addend, kind), self.convert(b, product), self.convert(c, product)
        sign, mode = -1.0 if op == "-" else 1.0, self.core.mode

        def compute() -> int:
            early = base() if addend_first else 0
            term = sign * a.number(product, left()) * a.number(product, right())
            return a.add_floats(kind, a.number(kind, early if addend_first else base()), term, mode())

        return Value(kind, compute)

    def accumulate(self, op: str, old: Value, node: s.Expr) -> Compute:
        if op != "*" and (factors := self.factors(node, old.type)):
            return self.convert(self.fuse(op, old, *factors), old.type)
        return self.convert(self.operate(op, old, self.value(node, old.type)), old.type)

    def operate(self, op: str, left: Value, right: Value) -> Value:
        if left.constant is not None and right.constant is not None:
            return fold(op, left, right)
        kind = other = shared_type(left, right)
        if op in ("<<", ">>"):
            kind, other = left.type, right.type
            if left.bare or other.fraction:
                raise Invalid("a bad shift")
        if op in ("<", "<=", ">", ">=", "/", "%", "min", "max") and not kind.fraction and any(
                not kind.least <= (side.constant or 0) <= kind.most for side in (left, right)):
            raise Invalid("a constant changes its sign where the sign decides")
        x, y, mode = self.convert(left, kind), self.convert(right, other), self.core.mode
        if op in a.COMPARISONS:
            compare = a.COMPARISONS[op]
            return Value(XP, lambda: int(compare(a.number(kind, x()), a.number(kind, y()))))
        if not kind.fraction:
            apply, mask = a.ON_INTEGERS[op], a.MASK[kind]
            return Value(kind, lambda: apply(a.integer(kind, x()), a.integer(other, y())) & mask)
        if op not in a.ON_FLOATS:
            raise Invalid("not an operation on floats")
        rounded = a.ON_FLOATS[op]
        return Value(kind, lambda: rounded(kind, a.number(kind, x()), a.number(kind, y()), mode()))
