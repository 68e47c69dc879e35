"""Cuts a failing program down while it stays valid and fails in the same way, and writes it as a case."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import syntax as s
from arithmetic import Invalid
from evaluator import evaluate
from printer import kernel_name, source_files
from toolchain import Trial

N = TypeVar("N", bound=s.Node)
# The way to a node: each step is a field, and a position if the field is a list.
Path = tuple[tuple[str, int | None], ...]


def kind_of(problem: str) -> str:
    """A failure without its places, names and numbers."""
    if problem.startswith("wrong value"):
        return "wrong value"
    return re.sub(r"\S*\d\S*", "N", problem)


def replaced(node: N, path: Path, new: list[s.Node]) -> N:
    """A copy with `new` in the place of what is at `path`."""
    (field, position), rest = path[0], path[1:]
    old = getattr(node, field)
    if rest:
        new = [replaced(old if position is None else old[position], rest, new)]
    fields: dict[str, Any] = {
        field: new[0] if position is None else [*old[:position], *new, *old[position + 1:]]
    }
    return dataclasses.replace(node, **fields)


def paths(node: s.Node, path: Path = ()) -> Iterator[tuple[Path, s.Node]]:
    """Outer nodes before inner ones, and later before earlier, since uses must go before declarations."""
    for field, value in reversed(vars(node).items()):
        items = reversed(list(enumerate(value))) if isinstance(value, list) else [(None, value)]
        for position, child in items:
            if isinstance(child, s.Node) and not isinstance(child, s.Braces):
                yield (*path, (field, position)), child
                yield from paths(child, (*path, (field, position)))


def fewer_statements(node: s.Node, field: str) -> Iterator[list[s.Node]]:
    if not isinstance(node, s.Stmt):
        return
    yield []
    if field in ("body", "otherwise") and isinstance(node, (s.Block, s.If, s.For, s.While)):
        yield [*node.body]
    if isinstance(node, s.If):
        yield [*node.otherwise]
    if isinstance(node, s.Parallel):
        yield [*node.arms]
    if isinstance(node, s.Declare) and node.placement:
        yield [dataclasses.replace(node, placement="")]


def simpler_expressions(node: s.Node, field: str) -> Iterator[list[s.Node]]:
    if isinstance(node, s.Expr) and not isinstance(node, s.Literal) and field not in ("array", "record"):
        if isinstance(node, (s.Unary, s.Binary, s.Choice, s.Cast, s.Call)):
            yield from ([child] for child in s.children(node))
        for value in {"high": [2, 4], "index": [0]}.get(field, [1]):
            yield [s.Literal(value)]


def without_channels(program: s.Program, names: set[str]) -> s.Program:
    """Drops every use at once, since a send cannot go without its receive."""
    names = names | {node.stream for node in s.walk(program)
                     if isinstance(node, s.SaveDescriptor) and node.channel in names}
    names |= {node.name for node in s.walk(program) if isinstance(node, s.Socket) and node.twin in names}

    def uses_one(node: s.Node) -> bool:
        own = (getattr(node, field, None) for field in ("channel", "socket", "stream"))
        return any(name in names for name in own) or any(
            uses_one(child) for child in s.children(node) if isinstance(child, s.Expr))

    while users := [found for found in paths(program) if isinstance(found[1], s.Stmt) and uses_one(found[1])]:
        path, node = users[0]
        kept = [dataclasses.replace(node, initial=s.Literal(1))] if isinstance(node, s.Declare) else []
        program = replaced(program, path, [*kept])
    return program


def channel_sets(program: s.Program) -> list[set[str]]:
    names = [link.name for link in program.links]
    pairs = [set(pair) for pair in itertools.combinations(names, 2)]
    fifos = [node.name for node in s.walk(program) if isinstance(node, s.Fifo)]
    return [{*names, *fifos}, *({name} for name in names + fifos), *pairs]


def trial_of(program: s.Program) -> Trial | None:
    """None if the program is not valid, or has a race."""
    try:
        expected = evaluate(program)
        return Trial(program, expected) if evaluate(program, youngest_first=True) == expected else None
    except Invalid:
        return None


def shrink(trial: Trial, still_fails: Callable[[Trial], bool]) -> Trial:
    def sweep(edits: Callable[[s.Node, str], Iterator[list[s.Node]]]) -> bool:
        nonlocal trial
        before, visited = trial, 0
        nodes = list(paths(trial.program))
        while visited < len(nodes):
            path, node = nodes[visited]
            smaller = (trial_of(replaced(trial.program, path, new)) for new in edits(node, path[-1][0]))
            if better := next((other for other in smaller if other and still_fails(other)), None):
                trial, nodes = better, list(paths(better.program))
            else:
                visited += 1
        return trial is not before

    for names in channel_sets(trial.program):
        quieter = without_channels(trial.program, names)
        if quieter is not trial.program and (other := trial_of(quieter)) and still_fails(other):
            trial = other
    sweep(fewer_statements)
    while sweep(simpler_expressions) | sweep(fewer_statements):
        pass
    return trial


def case_text(description: str, trial: Trial) -> str:
    """In the format of tests/cases."""
    lines = ["build-quiet"]
    for column, variables in enumerate(trial.expected):
        lines += [f"expect {kernel_name('pe', column)}.{name} u16 {' '.join(map(hex, words))}"
                  for name, words in variables.items()]
    sections = {**source_files({"pe": trial.program}), "check": "\n".join(lines) + "\n"}
    return description + "\n" + "".join(f"-- {name} --\n{text}" for name, text in sections.items())
