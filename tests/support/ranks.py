"""Starts simfabric on several MPI ranks of this machine.

    self.tool(*ranks.launcher(2), BIN / "simfabric", "elf=bench.img")
"""

import unittest
from pathlib import Path

from harness import BIN
from skips import need

SETTINGS = {
    # This may be a container with no other user than root.
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # It may have fewer cores than ranks.
    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_mpi_yield_when_idle": "1",
    # The ranks talk through shared memory and the loopback interface, and need no ssh to start.
    "OMPI_MCA_btl": "self,vader", "OMPI_MCA_pml": "ob1", "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    # A sanitizer would blame us for the memory that the MPI library keeps, and for its threads.
    "ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0",
}


def launcher(count: int, tools: Path = BIN) -> list[str]:
    """The words to put before a command to run it on `count` ranks: mpirun, with Open MPI's environment.

    Skips the test if there is no mpirun, or if the simfabric in `tools` was built without MPI.
    """
    mpirun = need("mpirun")
    if not (tools.parent / "lib" / "scheelite" / "ranks.so").exists():
        raise unittest.SkipTest("needs a simfabric that was built with MPI")
    return ["env", *(f"{name}={value}" for name, value in SETTINGS.items()), mpirun, "-n", str(count)]
