"""Random statements with `await` and `assert`."""

import syntax as s
from arithmetic import U16, U32, XP, Scalar
from random_channels import RandomChannels
from random_expressions import Makers
from random_statements import Body
from scope import Scope

WITH_EFFECTS = (s.Next, s.Length, s.Parallel, s.Walk, s.Reset, s.Stream, s.Rebase, s.Sum, s.Await)


def bits_of(kind: Scalar, value: s.Expr) -> s.Expr:
    return s.Cast(U32 if kind.words == 2 else U16, s.Cast(kind, value), keeps_bits=True)


def root_of(place: s.Expr) -> str:
    return next((node.name for node in s.walk(place) if isinstance(node, s.Name)), "")


def has_effects(node: s.Node, scope: Scope, own: frozenset[str] = frozenset()) -> bool:
    """`own` names the variables that it may assign."""
    harmless = {function.name for function in scope.functions if not function.has_effects}
    return any(isinstance(inner, WITH_EFFECTS) or isinstance(inner, s.Call) and inner.function not in harmless
               or isinstance(inner, s.Assign) and root_of(inner.target) not in own for inner in s.walk(node))


class RandomWaits(RandomChannels):
    def simple_makers(self) -> Makers[Body]:
        return [*super().simple_makers(), (0.7, self.asserted)]

    def compound_makers(self, scope: Scope) -> Makers[Body]:
        return [*super().compound_makers(scope), (0.4, self.signalling), (0.3, self.filling)]

    def asserted(self, scope: Scope) -> Body | None:
        """The simulator must get for a value what the kernel's own code does."""
        kind, name = self.scalar(), self.fresh("t")
        harmless = [function for function in scope.functions if function.result and not function.has_effects]
        value = self.call_of(scope, harmless) or self.expression(scope, kind)
        if has_effects(value, scope):
            return None
        scope.add(name, kind)
        return [s.Declare(name, kind, s.Cast(kind, value)),
                s.Assert(s.Binary("==", bits_of(kind, s.Name(name)), bits_of(kind, value)))]

    def signalling(self, scope: Scope) -> Body | None:
        """Threads that use the same variables, and each await a count that says whose turn it is."""
        if not scope.may_give_way or scope.shared or scope.repeats > 4:
            return None
        turn, threads, rounds = s.Name(self.fresh("turn")), self.pick([2, 2, 3]), self.rng.randint(1, 2)
        arms = []
        for number in self.rng.sample(range(threads), threads):
            span = self.exactly(rounds, constant=True)
            mine = s.Binary("==", s.Binary("%", turn, s.Literal(threads)), s.Literal(number))
            body = [s.Await(mine), *self.few(scope.looping(span).without_jumps()),
                    s.Assign(turn, s.Literal(1), "+")]
            arms.append(s.Block([s.For(span.range, body)]))
        return [s.Block([s.Declare(turn.name, XP, s.Literal(0)), s.Parallel(arms)])]

    def filling(self, scope: Scope) -> Body | None:
        """One thread pushes more than a FIFO holds, and the other starts to pop only once it is full."""
        if not scope.may_give_way or scope.shared or scope.repeats > 4:
            return None
        kind, count = self.scalar(), min(self.length, 20)
        capacity = self.rng.randint(1, count)
        name, (pusher, popper) = self.new_fifo(kind, capacity), self.split(scope, 2)
        full = s.Await(s.Binary(self.pick(["==", ">="]), s.Length(name), s.Literal(capacity)))
        arms = [s.Block(self.transfer(pusher, name, kind, count, writes=True)),
                s.Block([full, *self.transfer(popper, name, kind, count, writes=False, typed=True)])]
        return [s.Parallel(self.rng.sample(arms, 2))]
