"""What the generator knows at one point of a kernel, so that what it writes there is valid."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field, replace

import syntax as s
from arithmetic import Scalar

# The way from a variable to one of its parts: a member's name, or the length of a dimension.
Path = tuple[str | int, ...]


def parts(kind: s.Type, path: Path = ()) -> list[tuple[s.Type, Path]]:
    """The type itself, and every type inside it."""
    found: list[tuple[s.Type, Path]] = [(kind, path)]
    if isinstance(kind, s.Array):
        found += parts(kind.element, (*path, kind.length))
    elif isinstance(kind, s.Record):
        for name, member in kind.members:
            found += parts(member, (*path, name))
    return found


@dataclass
class Part:
    """A variable, or an element or member of one."""
    variable: str
    type: s.Type
    path: Path
    storage: str  # the variable whose words it uses
    writable: bool
    moves: bool  # its `.base` is assigned


@dataclass
class Bounded:
    """An expression of type xp whose values lie from `least` to `most`."""
    expression: s.Expr
    least: int
    most: int


@dataclass
class Span:
    """A range, and the values that its index can take."""
    range: s.Range
    index: Bounded
    trips: int  # at most


@dataclass
class Signature:
    name: str
    parameters: list[s.Type]  # each array at the least size that the body needs
    open_sizes: bool
    result: Scalar | None
    closed: bool  # it touches only its arguments
    gives_way: bool
    has_effects: bool = True


@dataclass
class Scope:
    parts: list[Part] = field(default_factory=list)
    indexes: list[Bounded] = field(default_factory=list)  # the innermost is last
    lets: list[Span] = field(default_factory=list)
    functions: list[Signature] = field(default_factory=list)
    iterators: list[tuple[str, Scalar]] = field(default_factory=list)
    recent: list[tuple[Scalar, s.Expr]] = field(default_factory=list)  # to write again
    jumps: list[str] = field(default_factory=list)
    result: Scalar | None = None
    repeats: int = 1  # how often this point runs, at most; 0 in a loop that is empty at run time
    depth: int = 0
    shared: bool = False  # other threads may be running
    may_give_way: bool = True

    def inner(self) -> Scope:
        scope = copy.copy(self)
        vars(scope).update({name: value[:] for name, value in vars(self).items() if isinstance(value, list)})
        scope.depth += 1
        return scope

    def looping(self, span: Span) -> Scope:
        scope = self.inner()
        scope.indexes.append(span.index)
        scope.lets = [let for let in scope.lets if let.range.index != span.range.index]
        scope.repeats *= span.trips
        scope.jumps = [*{"return"}.intersection(self.jumps), "break", "continue"]
        return scope

    def add(self, name: str, kind: s.Type, storage: str | None = None, moves: bool = False) -> None:
        self.parts += [Part(name, inner, path, storage or name, True, moves) for inner, path in parts(kind)]

    def hide(self, name: str) -> None:
        self.parts = [part for part in self.parts if part.variable != name]
        self.recent, self.lets = [], []

    def isolated(self, own: set[str], readable: set[str]) -> Scope:
        """For code that may write only `own`, and read only that and `readable`."""
        scope = self.inner()
        scope.parts = [replace(part, writable=part.writable and part.storage in own)
                       for part in self.parts if part.storage in own or part.storage in readable]
        scope.functions = [function for function in self.functions if function.closed]
        scope.iterators, scope.recent, scope.jumps, scope.lets, scope.shared = [], [], [], [], True
        return scope

    def without_jumps(self) -> Scope:
        scope = self.inner()
        scope.jumps = []
        return scope
