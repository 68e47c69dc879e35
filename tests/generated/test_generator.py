"""The generator, the evaluator and the shrinker, apart from the compiler that they judge."""

import unittest

import arithmetic as a
import syntax as s
from arithmetic import HP, SP, U16, XP
from evaluator import evaluate
from printer import source_files
from random_programs import generate
from shrink import shrink, trial_of
from toolchain import Trial, difference

X, Y = s.Name("x"), s.Name("y")


def one_pe(*body):
    return s.Program([s.Kernel(list(body))], (), 0)


class Arithmetic(unittest.TestCase):
    def test_each_mode_rounds_a_tie_its_own_way(self):
        tie = 1 + 2 ** -11
        self.assertEqual([a.encode(HP, tie, mode) for mode in range(4)], [0x3c00, 0x3c01, 0x3c00, 0x3c00])
        self.assertEqual([a.encode(HP, -tie, mode) for mode in range(4)], [0xbc00, 0xbc00, 0xbc01, 0xbc00])
        self.assertEqual([a.encode(XP, -2.5, mode) for mode in range(4)], [0xfffe, 0xfffe, 0xfffd, 0xfffe])

    def test_overflow_follows_the_mode_and_subnormals_are_kept(self):
        self.assertEqual([a.encode(HP, 65520.0, mode) for mode in range(4)], [0x7c00, 0x7c00, 0x7bff, 0x7bff])
        self.assertEqual(a.encode(SP, 3 * 2.0 ** -150), 2)

    def test_a_float_saturates_and_nan_gives_zero(self):
        values = [-1.0, 1e9, float("inf"), float("nan")]
        self.assertEqual([a.encode(U16, value) for value in values], [0, 0xffff, 0xffff, 0])

    def test_an_exact_zero_is_negative_only_when_rounding_down(self):
        self.assertEqual([a.add_floats(HP, 1.0, -1.0, mode) for mode in range(4)], [0, 0, 0x8000, 0])


class Evaluator(unittest.TestCase):
    def value_of(self, expression):
        """x * x is 1 + 2^-9 + 2^-20, and a product rounded on its own loses the last term."""
        program = one_pe(s.Declare("x", HP, s.Literal(1 + 2**-10)), s.Declare("y", HP, s.Literal(-1 - 2**-9)),
                         s.Declare("z", HP, expression))
        return a.number(HP, evaluate(program)[0]["z"][0])

    def test_only_the_listed_forms_fuse(self):
        square = s.Binary("*", X, X)
        self.assertEqual(self.value_of(s.Binary("+", Y, square)), 2 ** -20)
        self.assertEqual(self.value_of(s.Binary("+", s.Binary("+", Y, s.Literal(0)), square)), 0)

    def test_what_the_language_leaves_open_is_refused(self):
        unset = s.Block([s.Declare("y", XP), s.Assign(X, Y)])
        self.assertIsNone(trial_of(one_pe(s.Declare("x", XP), unset)))
        race = s.Parallel([s.Block([s.Assign(X, s.Literal(value))]) for value in (1, 2)])
        self.assertIsNone(trial_of(one_pe(s.Declare("x", XP), race)))

    def test_one_wrong_bit_is_a_failure(self):
        trial = trial_of(one_pe(s.Declare("x", SP, s.Literal(1.0))))
        self.assertIsNone(difference("p", trial, {("p_0", "x"): [0, 0x3f80]}))
        self.assertIn("p_0.x word 0", difference("p", trial, {("p_0", "x"): [1, 0x3f80]}))


class Generator(unittest.TestCase):
    def test_a_seed_always_gives_the_same_program(self):
        self.assertEqual(source_files({"p": generate(5)[0]}), source_files({"p": generate(5)[0]}))

    def test_the_quick_run_has_every_construct_and_no_race(self):
        wanted, seen = {*s.Stmt.__subclasses__(), *s.Expr.__subclasses__()}, set()
        for seed in range(200):
            program, results = generate(seed)
            self.assertEqual(evaluate(program, youngest_first=True), results)
            seen.update(map(type, s.walk(program)))
            if wanted <= seen:
                break
        self.assertEqual(wanted - seen, set())

    def test_shrinking_keeps_little_more_than_the_cause(self):
        def has_sum(trial):
            return any(isinstance(node, s.Sum) for node in s.walk(trial.program))

        # A sum of receives would rightly keep its sender too.
        trials = (Trial(*generate(seed)) for seed in range(200))
        alone = (trial for trial in trials
                 if not any(isinstance(node, s.Next) for node in s.walk(trial.program)))
        small = shrink(next(filter(has_sum, alone)), has_sum)
        self.assertTrue(has_sum(small))
        self.assertLessEqual(sum(isinstance(node, s.Stmt) for node in s.walk(small.program)), 6)
