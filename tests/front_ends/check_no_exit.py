"""check_no_exit.py NM ARCHIVE...: only program.c, which a `main` calls, may exit or handle signals."""

import subprocess
import sys

POLICY = {"exit", "_exit", "_Exit", "quick_exit", "raise", "signal"}

nm, *archives = sys.argv[1:]
listed = subprocess.run([nm, "-A", "-u", *archives], check=True, capture_output=True, text=True).stdout
uses = [line for line in listed.splitlines() if line.split() and line.split()[-1] in POLICY]
print(*uses, sep="\n")
sys.exit({line.split(":")[-2] for line in uses} != {"program.c.o"})
