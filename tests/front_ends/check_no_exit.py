"""check_no_exit.py NM ARCHIVE...: only two files may exit or handle signals, and only a `main` calls them."""

import subprocess
import sys

POLICY = {"exit", "_exit", "_Exit", "quick_exit", "raise", "signal", "program_start", "catch_interrupts"}

nm, *archives = sys.argv[1:]
listed = subprocess.run([nm, "-A", "-u", *archives], check=True, capture_output=True, text=True).stdout
uses = [line for line in listed.splitlines() if line.split() and line.split()[-1] in POLICY]
print(*uses, sep="\n")
sys.exit({line.split(":")[-2] for line in uses} != {"program.c.o", "signals.c.o"})
