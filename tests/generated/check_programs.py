"""Compiles and runs generated programs, and compares every variable with the evaluator, bit for bit."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from random_programs import generate
from shrink import case_text, kind_of, shrink, trial_of
from toolchain import Toolchain, Trial


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the build's bin folder")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many programs")
    parser.add_argument("--batch", type=int, default=50, help="how many programs share a layout")
    parser.add_argument("--cases", type=Path, default=Path(), help="where shrunk failures are written")
    parser.add_argument("--shrink", type=int, default=1, help="how many failures of each kind to shrink")
    parser.add_argument("--stop", action="store_true", help="stop after the first batch with a failure")
    parser.add_argument("--vendor", action="store_true", help="build under the term `vendor`")
    parser.add_argument("--debug", action="store_true", help="build under the term `debug`")
    return parser.parse_args()


def write_case(toolchain: Toolchain, name: str, trial: Trial, problem: str, folder: Path) -> None:
    def problem_of(candidate: Trial) -> str:
        return toolchain.failures({"pe": candidate}).get("pe", "")

    if not trial_of(trial.program):
        print("  the generator made a race", flush=True)
        return
    small = shrink(trial, lambda candidate: kind_of(problem_of(candidate)) == kind_of(problem))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.case"
    how = "".join(f" under `{term}`" for term in toolchain.terms)
    path.write_text(case_text(f"Shrunk from {name}{how}: {problem_of(small)}", small), encoding="utf-8")
    print(f"  shrunk to {path}", flush=True)


def main() -> int:
    options = parse_arguments()
    toolchain, kinds, checked = Toolchain(options.tools, options.vendor, options.debug), Counter[str](), 0
    while checked < options.count and not (options.stop and kinds):
        seeds = range(options.first, options.first + options.count)[checked:checked + options.batch]
        trials = {f"seed{seed}": Trial(*generate(seed)) for seed in seeds}
        failures = toolchain.failures(trials)
        for name in filter(failures.__contains__, trials):
            print(f"FAIL {name}: {failures[name]}", flush=True)
            kinds[kind_of(failures[name])] += 1
            if kinds[kind_of(failures[name])] <= options.shrink:
                write_case(toolchain, name, trials[name], failures[name], options.cases)
        checked += len(seeds)
    print(f"{checked - kinds.total()} programs agree with the evaluator, {kinds.total()} do not")
    return 1 if kinds else 0


if __name__ == "__main__":
    sys.exit(main())
