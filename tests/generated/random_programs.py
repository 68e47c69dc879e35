"""A random program: one PE, or a row of them that hold conversations.

Every PE takes part in the conversations in one order, and each is complete in itself, so none deadlocks.
"""

import random
from collections.abc import Callable

import machine
import syntax as s
from arithmetic import XP, Invalid
from evaluator import Words, evaluate
from random_conversations import Party
from random_handlers import RandomHandlers

# The data of a kernel with ballast, which leaves some 4,000 words for its code.
LADEN_WORDS = 20500


class RandomProgram(RandomHandlers):
    def program(self) -> s.Program:
        rng, alone = self.rng, len(self.parties) == 1
        conversations: list[Callable[[Party, Party], None]] = [
            *[self.send] * 5, *[self.exchange, self.relay, self.call_one_at_a_time] * 2, self.take_turns,
            self.send_literals, self.send_filtered, self.send_to_stream]
        size = rng.choice([rng.randint(2, 6)] * 40 + [25]) if alone else rng.randint(0, 1)
        for party in self.parties:
            party.work(size)
        if alone and size < 5 and rng.random() < 0.04:
            # With little memory to spare, the compiler inlines, unrolls and vectorizes otherwise.
            party = self.parties[0]
            variables = [node for node in s.walk(party.kernel(False), s.Stmt) if isinstance(node, s.Declare)]
            used = sum(machine.size(variable.type) for variable in variables)
            party.preamble.append(s.Declare("ballast", s.Array(XP, LADEN_WORDS - used)))
        if not alone:
            for talk in rng.choices(conversations, k=rng.randint(1, 3)):
                talk(*rng.sample(self.parties, 2))
            endings: list[Callable[[Party, Party], None] | None] = [
                self.serve, self.serve_while_busy, self.call_in_a_crowd, self.answer_from_two, None]
            if last := rng.choice([*endings * 2, self.relay_for_ever, self.relay_beside_handlers]):
                last(*rng.sample(self.parties, 2))
        return s.Program([party.kernel(wrapped=rng.random() < 0.3) for party in self.parties],
                         tuple(self.links),
                         dialect=rng.choice([0, 0, 1, 2]))


def generate(seed: int) -> tuple[s.Program, list[Words]]:
    """The seed's program and its results. A draw that the evaluator refuses is drawn again."""
    rng = random.Random(seed)
    while True:
        program = RandomProgram(rng).program()
        try:
            return program, evaluate(program)
        except Invalid:
            continue
