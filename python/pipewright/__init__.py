"""Compiles, checks and runs Ascend NPU kernels in PTO IR, with no board and no CANN install.

Each call releases the GIL, and any number of threads may call at once.
"""

from ._commands import Options, check, compile, run
from ._findings import Finding, KernelError, KernelWarning, Location, Witness
from ._library import VERSION
from ._results import CheckResult, PipeUse, Profile, RunResult, Timing, Wait

__version__ = VERSION

__all__ = [
    "CheckResult",
    "Finding",
    "KernelError",
    "KernelWarning",
    "Location",
    "Options",
    "PipeUse",
    "Profile",
    "RunResult",
    "Timing",
    "Wait",
    "Witness",
    "check",
    "compile",
    "run",
]
