"""The tree of a generated program. The printer, the evaluator and the shrinker all work from it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from arithmetic import Scalar

FLOAT_CONTROL = 0x7e0c

# ---- Types


@dataclass(frozen=True)
class Array:
    element: Type
    length: int


@dataclass(frozen=True)
class Record:
    keyword: str  # struct or union
    name: str
    members: tuple[tuple[str, Type], ...]


Type = Scalar | Array | Record


class Node:
    """Anything that the shrinker may look inside."""


def children(node: Node) -> Iterator[Node]:
    for value in vars(node).values():
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, Node):
                yield child


def walk(node: Node, only: type[Node] = Node) -> Iterator[Node]:
    """The node, and those below it that are reached through nodes of type `only`."""
    yield node
    for child in children(node):
        if isinstance(child, only):
            yield from walk(child, only)


# ---- Expressions


class Expr(Node):
    pass


@dataclass
class Literal(Expr):
    value: float
    suffix: Scalar | None = None
    hexadecimal: bool = False


@dataclass
class Name(Expr):
    name: str


@dataclass
class Element(Expr):
    array: Expr
    index: Expr


@dataclass
class Member(Expr):
    record: Expr
    name: str


@dataclass
class Next(Expr):
    """`channel[]`, for a socket, a FIFO, an iterator or a stream."""
    channel: str


@dataclass
class Length(Expr):
    """`fifo.len`."""
    fifo: str


@dataclass
class Unary(Expr):
    op: str  # abs is one
    operand: Expr


@dataclass
class Binary(Expr):
    op: str  # min and max are two
    left: Expr
    right: Expr


@dataclass
class Choice(Expr):
    condition: Expr
    chosen: Expr
    otherwise: Expr


@dataclass
class Cast(Expr):
    type: Scalar
    operand: Expr
    keeps_bits: bool = False


@dataclass
class Call(Expr):
    function: str
    arguments: list[Expr]


@dataclass
class Braces(Expr):
    """An initializer."""
    items: list[Expr]


@dataclass
class Range(Node):
    """With no `low` it is the range that a `let` gave the index. With `low` alone it is endless."""
    index: str
    low: Expr | None = None
    high: Expr | None = None


# ---- Statements


class Stmt(Node):
    pass


@dataclass
class DefineRecord(Stmt):
    type: Record


@dataclass
class Typedef(Stmt):
    name: str
    type: Type


@dataclass
class Constant(Stmt):
    keyword: str  # const or param
    name: str
    type: Scalar
    value: float


@dataclass
class Declare(Stmt):
    name: str
    type: Type
    initial: Expr | None = None
    address: str | int | None = None  # the variable that it aliases, or a register
    placement: str = ""
    read_only: bool = False


@dataclass
class Let(Stmt):
    range: Range


@dataclass
class Socket(Stmt):
    name: str
    type: Scalar | None = None
    twin: str | None = None  # the socket whose color it shares


@dataclass
class Filter(Stmt):
    socket: str
    limit: int
    maxpass: int


@dataclass
class Fifo(Stmt):
    name: str
    type: Scalar
    capacity: int


@dataclass
class Outbox(Stmt):
    """A FIFO that drains to a socket."""
    name: str
    socket: str
    element: Scalar
    wavelets: int


@dataclass
class Walk(Stmt):
    """An iterator."""
    name: str
    ranges: list[Range]
    element: Expr


@dataclass
class Reset(Stmt):
    iterator: str


@dataclass
class Stream(Stmt):
    """A stream, and the array of `u64` that it is loaded from."""
    name: str
    slots: int


@dataclass
class SaveDescriptor(Stmt):
    stream: str
    slot: int
    channel: str


@dataclass
class LoadStream(Stmt):
    stream: str
    slot: Expr


@dataclass
class Assign(Stmt):
    target: Expr
    value: Expr
    op: str = ""  # +, - or * to accumulate
    whole_wavelet: bool = False


@dataclass
class Sum(Stmt):
    target: Expr
    ranges: list[Range]
    term: Expr
    prefix: bool = False  # the ranges stand before the target
    accumulator: int | None = None
    resumes: bool = False
    stores: bool = True


@dataclass
class Rebase(Stmt):
    """`array.base <- target.base + words`."""
    array: str
    target: str
    words: Expr


@dataclass
class Perform(Stmt):
    call: Expr


@dataclass
class Message(Stmt):
    socket: str
    handler: str
    arguments: list[Expr]


@dataclass
class Await(Stmt):
    condition: Expr


@dataclass
class Assert(Stmt):
    condition: Expr


@dataclass
class Jump(Stmt):
    keyword: str  # break, continue or return
    value: Expr | None = None


@dataclass
class Block(Stmt):
    body: list[Stmt]
    heading: str = ""  # main, or an attribute


THREADED = "[[uthread.enable(on)]]"


@dataclass
class If(Stmt):
    condition: Expr
    body: list[Stmt]
    otherwise: list[Stmt] = field(default_factory=list)


@dataclass
class For(Stmt):
    range: Range
    body: list[Stmt]


@dataclass
class While(Stmt):
    condition: Expr | None  # None is `forever`
    body: list[Stmt]


@dataclass
class Parallel(Stmt):
    arms: list[Block]


@dataclass
class Function(Stmt):
    """A function or a handler. An array parameter's dimension of length 0 is an empty one."""
    name: str
    parameters: tuple[tuple[str, Type], ...]
    body: list[Stmt]
    result: Scalar | None = None
    inline: bool = False


@dataclass
class Dispatch(Stmt):
    socket: str
    handlers: list[Function]
    forever: bool


# ---- Programs


@dataclass(frozen=True)
class Link:
    """One color along the row. The sockets on it have its name."""
    name: str
    sender: int
    receivers: tuple[int, ...]  # all on one side of the sender


@dataclass
class Kernel(Node):
    body: list[Stmt]


@dataclass
class Program(Node):
    """A row of PEs."""
    kernels: list[Kernel]
    links: tuple[Link, ...]
    dialect: int  # picks among the spellings of the operators
