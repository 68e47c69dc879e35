"""Division by a constant, against the machine's own divider."""

import random

from kernels import KernelTest

# Each dividend is divided twice: by the constant, and by a variable that holds it.
KERNEL = """{kind} x[256], d; xp wrong;
∀block in [0, {blocks}) {{
  ∀i in [0, 256) x[i] <- {dividend};
  {checks}
}}
assert(wrong == 0);
"""
CHECK = """d <- {0}:{1};
∀i in [0, 256) wrong <- wrong | (x[i] / {0}:{1} != x[i] / d) | (x[i] % {0}:{1} != x[i] % d);
"""


class Division(KernelTest):
    def check(self, kind, divisors, blocks, dividend):
        checks = "".join(CHECK.format(divisor, kind) for divisor in divisors)
        source = KERNEL.format(kind=kind, blocks=blocks, dividend=dividend, checks=checks)
        listing = self.compile(source, "dump=asm").out
        self.assertNotRegex(listing, r"(div|rem)u?(16|32) .*, 0x\w+;")
        self.write("k.s", listing)
        self.tool("asm", "source=k.s", "image=k.pe")
        self.tool("simfabric", "elf=k.pe", "strict")

    def test_every_dividend_of_16_bits(self):
        some, dividend = random.Random(1).sample(range(2, 32768), 3), "256 * block + i"
        self.check("u16", [3, 7, 10, 641, 32769, 65535, *some, *(2 * d + 1 for d in some)], 256, dividend)
        self.check("xp", [2, 3, -3, 7, 10, 16, -16, 16384, 16385, 32767, -32767, *some], 256, dividend)

    def test_the_ends_of_32_bits_and_points_between(self):
        rng = random.Random(2)
        dividend = "((u32)block << 30) + (block < 4 ? (i32)(i - 128) : (i32)(i + 256 * block) * 0x3779b97)"
        self.check("u32", [3, 7, 10, 65537, 2**31 + 1, 2**32 - 1, rng.randrange(2, 2**32)], 40, dividend)
        self.check("i32", [2, 3, -7, 10, 2**30, 2**30 + 1, 2**31 - 1, -rng.randrange(2, 2**31)], 40, dividend)
