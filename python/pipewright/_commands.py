"""`compile`, `check` and `run`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._answers import findings_of, run_result_of
from ._findings import KernelError, KernelWarning
from ._library import Json, ask
from ._results import CheckResult, RunResult

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """How to compile. The defaults are those of `ptoas`, but a kernel that has addresses is level 3."""

    arch: Literal["a2", "a3", "a5"] | None
    level: Literal[1, 2, 3]
    sync: Literal["as-written", "auto", "buffer-ids", "barriers"]
    event_ids: int
    trust_long_vector_ops: bool
    largest_first: bool
    infer_layouts: bool


def _request(command: str, source: str | os.PathLike[str], options: Mapping[str, object]) -> Json:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"{command}() got an unexpected keyword argument {min(unknown)!r}")
    if isinstance(source, str) and ("\n" in source or not source.endswith((".pto", ".mlir"))):
        name, text = "<string>", source.encode()
    else:
        name, text = os.fspath(source), Path(source).read_bytes()
    return {"command": command, "name": name, "source": np.frombuffer(text, np.uint8), **options}


def _argument(key: int | str, value: ArrayLike | os.PathLike[str]) -> Json:
    if isinstance(value, (str, os.PathLike)):
        return {"key": str(key), "value": os.fspath(value)}
    array = np.asarray(value)
    if array.ndim == 0:
        number = array.item()
        return {"key": str(key), "value": str(int(number) if isinstance(number, bool) else number)}
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    return {"key": str(key), "array": np.ascontiguousarray(array, dtype)}


def compile(source: str | os.PathLike[str], *, emit: Literal["cpp", "ir"] = "cpp", **options: Unpack[Options]) -> str:
    """Returns C++ for pto-isa, or the IR after planning and sync.

    `source` is a path, or PTO text: a string is a path if it is one line that ends in ".pto" or ".mlir".
    Raises KernelError if the kernel does not compile. Each warning of the compiler is a KernelWarning.
    """
    answer = ask({**_request("compile", source, options), "emit": emit}, lambda answer: answer)
    findings = findings_of(answer)
    if answer["verdict"] == "faulty":
        raise KernelError(findings)
    for finding in findings:
        warnings.warn(KernelWarning(finding), stacklevel=2)
    return str(answer["code"])


def check(source: str | os.PathLike[str], **options: Unpack[Options]) -> CheckResult:
    """Compiles a kernel, then proves its sync for all inputs or shows inputs that break it.

    A kernel that does not compile is faulty, and the findings say why.
    """
    answer = ask(_request("check", source, options), lambda answer: answer)
    return CheckResult(findings_of(answer), answer["verdict"])


def run(
    source: str | os.PathLike[str],
    arguments: Mapping[Any, ArrayLike | os.PathLike[str] | None] | Sequence[ArrayLike | os.PathLike[str] | None] = (),
    *,
    outputs: Iterable[int | str] | None = None,
    entry: str | None = None,
    block_dim: int = 1,
    ranks: int | None = None,
    seed: int = 0,
    sanitize: bool = True,
    step_limit: int | None = None,
    threads: int | None = None,
    profile: bool = False,
    **options: Unpack[Options],
) -> RunResult:
    """Compiles a kernel and runs it on the virtual NPU.

    `arguments` are arrays and numbers, in order or by name or position. They are copied and never changed. One that is
    left out or None gets the data that `pipewright run` would give it. `outputs` names the buffers to return; by
    default all.

    Raises KernelError if the kernel does not compile, and ValueError if an argument does not fit. What goes wrong in
    the run itself is among the result's findings.
    """
    if not isinstance(arguments, (Mapping, list, tuple)):
        raise TypeError(f"arguments is a list or a dict, not a {type(arguments).__name__}")
    pairs = arguments.items() if isinstance(arguments, Mapping) else enumerate(arguments)
    given = [_argument(key, value) for key, value in pairs if value is not None]
    dtypes = {each["key"].partition("@")[0].lstrip("%"): each["array"].dtype for each in given if "array" in each}
    if isinstance(outputs, str):
        outputs = [outputs]
    request = {
        **_request("run", source, options),
        "arguments": given,
        "outputs": None if outputs is None else [str(key) for key in outputs],
        "entry": entry,
        "block_dim": block_dim,
        "ranks": ranks,
        "seed": seed,
        "sanitize": sanitize,
        "step_limit": step_limit,
        "threads": threads,
        "profile": profile,
    }
    return ask(request, lambda answer: run_result_of(answer, dtypes))
