"""The same actions of a host give the same words and cycles, however the machine is simulated or saved."""

import random

import numpy as np
import ranks
from engines import need_cores
from hosted import HostTest

import scheelite as s

ROWS = 4
# Calls come in at the left, and go up to all rows. Each row's answers leave at its right, where a wire leads
# those of the first back in at the bottom, to be added up on their way to the top.
LAYOUT = f"""
let callee = paint(code(rect(0 0 1 {ROWS}) 'k [rx:color(2) tx:color(3)]) color(3) [C>R])
let adder = paint(code(tile(1 {ROWS - 1}) 'adder [rx:color(4) tx:color(5)]) color(5) [C>U])
union(callee paint(tile() color(2) [L>CU]) paint(rect(0 1 1 {ROWS - 1}) color(2) [D>CU|U])
      paint(rect(1 0 1 {ROWS}) color(3) [L>R]) paint(rect(1 0 1 {ROWS - 1}) color(4) [D>U])
      paint(adder color(4) [D>C]))
"""
CALLEE = """socket rx, tx;
i32 total, gain = 1;
forever dispatch(rx) {
  wavelet(i32 v) { total <+- v * gain; }
  give(xp count) { print("{}", total); ∀i in [0, count) tx[] <- total + i; }
}
"""
ADDER = "i32 socket rx, tx;\ni32 sum;\nforever { sum <+- rx[]; tx[] <- sum; }\n"
DRAINS = ["R1/3", "R2/3", "R3/3", "U1/5"]


def act(machine, rng):
    """One action, and what it showed."""
    port = rng.choice(DRAINS)
    choice = rng.randrange(8)
    if choice == 0:
        machine.feed("L0/2", np.array([rng.randrange(100) for _ in range(rng.randrange(60))], np.int32))
    elif choice == 1:
        machine.call("L0/2", "give", rng.randrange(30))
    elif choice == 2:
        machine["gain"] = [rng.randrange(5) for _ in range(ROWS)]
    elif choice == 3:
        machine.call("L0/2", "give", 3)
        machine.run(until=(port, 5))
    elif choice == 4:
        return machine.drain(port, np.int64).tolist()
    elif choice == 5:
        return machine["total"].tolist()
    else:
        machine.run(cycles=rng.choice([None, 1, 7, 40, 40, 300]))
    return machine.cycle


class Ways(HostTest):
    def story(self, *legs):
        """All that a seeded host sees. Between legs, which give the options, the machine is saved."""
        rng, seen, log = random.Random(1), [], ""
        machine = self.build(CALLEE, LAYOUT, adder=ADDER).start(wires=["R0/3:D1/4:5"], quiet=True, **legs[0])
        for port in DRAINS:
            machine.open(port)
        for options in [*legs[1:], None]:
            with machine:
                seen += [act(machine, rng) for _ in range(240 // len(legs))]
                log += machine.log
                if options is None:
                    seen += [machine.drain(port).tolist() for port in DRAINS]
                    return seen, log, machine.result().report_text, machine["sum"].tolist()
                machine.save(self.folder / "saved")
            machine = s.resume(self.folder / "saved", quiet=True, **options)

    def check(self, *legs):
        wanted = self.story({"engine": "reference"})
        self.assertGreater(wanted[3], 0)
        self.assertEqual(self.story(*legs), wanted)

    def test_the_fast_engine(self):
        self.check({"threads": 1})

    def test_two_threads(self):
        need_cores(2)
        self.check({"threads": 2})

    def test_two_ranks(self):
        self.check({"launcher": ranks.launcher(2), "threads": 1})

    def test_saved_and_resumed_on_either_engine(self):
        self.check(*[{"engine": "fast"}, {"engine": "fast"}, {"engine": "reference"}] * 4)

    def test_saved_and_resumed_on_ranks(self):
        self.check({}, {"launcher": ranks.launcher(2)}, {})
