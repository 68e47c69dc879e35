"""Runs a program's tree by the rules of the language, and gives every top-level variable's last words.

It shares nothing with the compiler. This file adds calls and handlers to the meanings of expressions and of
statements, and joins the PEs.
"""

from collections.abc import Callable

import arithmetic as a
import syntax as s
from arithmetic import XP, Invalid, Scalar
from expression_meanings import Compute, Names, Value, expect
from machine import Core, Letter, Scheduler, Socket, size
from statement_meanings import Action, Frame, Statements, nothing, sequence

Words = dict[str, list[int]]


def always_returns(body: list[s.Stmt]) -> bool:
    last = body[-1] if body else None
    return isinstance(
        last, s.Jump) or isinstance(last, s.If) and all(map(always_returns, (last.body, last.otherwise)))


class Evaluator(Statements):
    """One PE's kernel."""

    def run_function(self, node: s.Function) -> Action:
        for _, kind in node.parameters:
            self.require_defined(kind)
        self.functions[node.name] = node, self.names.copy()
        return nothing

    def argument(self, kind: s.Type, node: s.Expr) -> tuple[s.Type, Compute]:
        """A scalar's value, or the address of anything else, with the type that the function sees."""
        if isinstance(kind, Scalar):
            return kind, self.assigned(node, kind)
        place = self.place(node)
        lone = isinstance(kind, s.Array) and isinstance(place.type, s.Record)
        given = s.Array(place.type, 1) if lone else place.type
        wanted: s.Type = kind
        seen = given
        while isinstance(wanted, s.Array) and isinstance(seen, s.Array) and wanted.length in (0, seen.length):
            wanted, seen = wanted.element, seen.element
        if wanted != seen:
            raise Invalid("an argument of another shape")
        return given, place.address

    def routine(self, node: s.Function, kinds: list[s.Type], outer: Names,
                frame: Frame) -> Callable[[list[int]], None]:
        with self.inside(outer):
            self.frame, self.in_loop = frame, False
            parameters = [self.new_variable(name, kind) for (name, _), kind in zip(node.parameters, kinds)]
            body = self.block(node.body)

        def run(arguments: list[int]) -> None:
            self.core.scheduler.step()
            for parameter, argument in zip(parameters, arguments):
                if isinstance(parameter.type, Scalar):
                    self.core.store(parameter.type, parameter.base, argument)
                else:
                    parameter.base = argument
            body()

        return run

    def call(self, node: s.Call, for_value: bool = True) -> Value:
        function, outer = expect(self.functions.get(node.function), tuple)
        if len(node.arguments) != len(function.parameters):
            raise Invalid("the wrong number of arguments")
        arguments = [
            self.argument(kind, given) for (_, kind), given in zip(function.parameters, node.arguments)
        ]
        frame = Frame(function.result)
        run = self.routine(function, [kind for kind, _ in arguments], outer, frame)
        gives_value = for_value or frame.returned or frame.declared
        if gives_value and (len(frame.returned) != 1 or not always_returns(function.body)):
            raise Invalid("no one result")

        def compute() -> int:
            run([argument() for _, argument in arguments])
            return frame.result

        return Value(next(iter(frame.returned), XP), compute)

    def run_perform(self, node: s.Perform) -> Action:
        compute = self.call(expect(node.call, s.Call), for_value=False).compute

        def run() -> None:
            compute()

        return run

    def run_message(self, node: s.Message) -> Action:
        socket = self.lookup(node.socket, Socket)
        handler = expect(socket.receivers[0].handlers.get(node.handler), s.Function)
        if len(node.arguments) != len(handler.parameters):
            raise Invalid("the wrong number of arguments")
        arguments = [
            self.argument(kind, given)[1] for (_, kind), given in zip(handler.parameters, node.arguments)
        ]
        return lambda: socket.post(Letter(node.handler, [argument() for argument in arguments]))

    def run_dispatch(self, node: s.Dispatch) -> Action:
        socket = self.lookup(node.socket, Socket)
        handlers = {handler.name: self.routine(handler, [kind for _, kind in handler.parameters], self.names,
                                               Frame(None)) for handler in node.handlers}

        def serve_one() -> None:
            self.core.give_way(lambda: socket.inbox)
            letter = socket.inbox[0]
            if isinstance(letter, Letter):
                socket.inbox.popleft()
            else:
                letter = Letter("wavelet", [socket.read(a.U32)])
            if letter.handler not in handlers:
                raise Invalid("no such handler")
            handlers[letter.handler](letter.arguments)

        def serve() -> None:
            while True:
                serve_one()

        return (lambda: self.core.spawn(serve, gives_way=False, may_rest=True)) if node.forever else serve_one

    def results(self) -> Words:
        found = {}
        for name, variable in self.exported.items():
            words = [self.core.memory[variable.base + word] for word in range(size(variable.type))]
            found[name] = [expect(word, int) for word in words]
        return found


def connect(program: s.Program, cores: list[Core]) -> list[dict[str, Socket]]:
    sockets = [{link.name: Socket(core) for link in program.links} for core in cores]
    for link in program.links:
        for column in link.receivers:
            socket = sockets[column][link.name]
            sockets[link.sender][link.name].receivers.append(socket)
            for node in s.walk(program.kernels[column], s.Stmt):
                if isinstance(node, s.Dispatch) and node.socket == link.name:
                    socket.handlers.update({handler.name: handler for handler in node.handlers})
    return sockets


def evaluate(program: s.Program, youngest_first: bool = False) -> list[Words]:
    """Each kernel's results. A program without a race gives the same in either order of threads."""
    scheduler = Scheduler(youngest_first)
    cores = [Core(scheduler) for _ in program.kernels]
    sockets = connect(program, cores)
    kernels = [Evaluator(core, own) for core, own in zip(cores, sockets)]
    mains = [sequence([kernel.statement(node) for node in source.body])
             for kernel, source in zip(kernels, program.kernels)]
    for core, main in zip(cores, mains):
        core.spawn(main, gives_way=False)
    scheduler.run()
    if any(socket.inbox for own in sockets for socket in own.values()):
        raise Invalid("something sent was never received")
    return [kernel.results() for kernel in kernels]
