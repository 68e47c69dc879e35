"""Runs a command, and measures its wall time and the memory of its largest process."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(folder: Path, *command: object) -> Timed:
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], cwd=folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{Path(str(command[0])).name} failed: {output[-400:]}")
    return Timed(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def compare(name: str, first: Timed, second: Timed) -> None:
    print(json.dumps({"name": name, "time": round(second.seconds / first.seconds, 2),
                      "memory": round(second.megabytes / first.megabytes, 2),
                      "first_s": round(first.seconds, 3)}), flush=True)
