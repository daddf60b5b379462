"""What `check` and `run` return."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from ._findings import Finding, KernelError


@dataclass(frozen=True, eq=False)
class _Judged:
    # The root cause comes first.
    findings: tuple[Finding, ...]

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    def raise_if_faulty(self) -> None:
        if self.errors:
            raise KernelError(self.findings)


@dataclass(frozen=True)
class CheckResult(_Judged):
    verdict: Literal["proved", "faulty", "unknown"]


@dataclass(frozen=True)
class PipeUse:
    core: str
    pipe: str
    # The share of the time, from 0 to 1.
    busy: float


@dataclass(frozen=True)
class Wait:
    file: str
    line: int
    pipe: str
    cause: str
    cycles: int
    count: int


@dataclass(frozen=True)
class Timing:
    """All times are modelled."""

    cycles: int
    ideal_cycles: int
    bandwidth_cycles: int
    microseconds: float
    pipes: tuple[PipeUse, ...]
    # The longest first.
    waits: tuple[Wait, ...]


@dataclass(frozen=True)
class Profile:
    # JSON for Perfetto or Chrome.
    trace: str = field(repr=False)
    # HTML that loads nothing.
    page: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class RunResult(_Judged):
    verdict: Literal["clean", "faulty"]
    # Each pointer's buffer afterwards, by its name without "%". With ranks the keys are "NAME@RANK".
    outputs: Mapping[str, NDArray[Any]] = field(repr=False)
    # None after a fault that stopped the launch, and with several ranks.
    timing: Timing | None
    profile: Profile | None
    _names_by_position: Mapping[str, str] = field(repr=False)

    def __iter__(self) -> Iterator[str]:
        return iter(self.outputs)

    def __getitem__(self, key: int | str) -> NDArray[Any]:
        """An output, by a key such as those of `run`'s arguments."""
        name = self._names_by_position.get(str(key), str(key).lstrip("%"))
        if name not in self.outputs:
            raise KeyError(f"there is no output {key!r}; the run has {', '.join(self.outputs) or 'none'}")
        return self.outputs[name]
