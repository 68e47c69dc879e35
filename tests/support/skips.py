"""A test that lacks a program is skipped, and never passes.

A test asks for what it needs with `need("vim")`, which gives the program's path or raises SkipTest. A test
that skips, even in one of its cases, exits with SKIPPED. CTest then shows `Not Run (Skipped)`, or a failure
in a tree configured with -DSCHEELITE_ALLOW_SKIPS=OFF, as those of .ci/run are. So register every test with
CTest, whatever is installed.

`python -m skips test_x.py` runs a unittest module in this way, and `scheelite_python_test` does that. Any
other script ends with `sys.exit(skips.status_of(main))`.
"""

import shutil
import sys
import unittest
from collections.abc import Callable

# Tests.cmake gives CTest the same number.
SKIPPED = 77


def need(*names: str) -> str:
    """The path of a program that may go by any of these names. Skips the test if there is none."""
    for name in names:
        if path := shutil.which(name):
            return path
    raise unittest.SkipTest(f"needs {names[0]}")


def status_of(main: Callable[[], int]) -> int:
    """The exit status of a script: what `main` returns, or SKIPPED if it skips."""
    try:
        return main()
    except unittest.SkipTest as reason:
        print(f"skipped: {reason}", file=sys.stderr)
        return SKIPPED


def run_modules() -> int:
    """Run the tests that the command line names. A failure outranks a skip, and finding no test is one."""
    result = unittest.main(module=None, exit=False).result
    for test, reason in result.skipped:
        print(f"skipped: {test}: {reason}", file=sys.stderr)
    if not result.wasSuccessful():
        return 1
    return SKIPPED if result.skipped else int(result.testsRun == 0)


if __name__ == "__main__":
    sys.exit(run_modules())
