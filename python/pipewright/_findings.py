"""What the compiler, the checker and the virtual NPU say about a kernel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Location:
    file: str
    # From 1; 0 where it is not known.
    line: int
    column: int
    note: str | None = None
    # FILE:LINE:COL from the op's `loc(...)`.
    generated_from: str | None = None


@dataclass(frozen=True)
class Witness:
    """Inputs on which a finding of the checker shows."""

    function: str
    # Scalars by position, as `run` takes them.
    arguments: Mapping[int, int] = field(hash=False)
    # It also takes certain values in memory, or a certain core.
    needs_data: bool


@dataclass(frozen=True)
class Finding:
    # Such as "race", "deadlock" or "compile".
    kind: str
    severity: Literal["error", "warning"]
    message: str
    # The message speaks of the first.
    locations: tuple[Location, ...]
    # As the commands print it, with source lines and notes.
    text: str = field(repr=False)
    fix: str | None = None
    witness: Witness | None = None

    def __str__(self) -> str:
        return self.text.rstrip("\n")


class KernelError(Exception):
    """The kernel has errors."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__(findings)
        self.findings = tuple(findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


class KernelWarning(UserWarning):
    """A warning of `compile`."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
