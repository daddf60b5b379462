"""libpipewright.so through ctypes, with NumPy arrays as tensors."""

import copy
import ctypes as c
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

INPUTS = Path(__file__).resolve().parent
SDK = Path(shutil.which("pipewright")).resolve().parents[1] / "lib/pipewright"
TBE = "op_impl/ai_core/tbe"
lib = c.CDLL(str(SDK / "libpipewright.so"))
lib.aclGetRecentErrMsg.restype = c.c_char_p
for kind in ("Tensor", "Scalar", "IntArray", "FloatArray", "BoolArray", "TensorList", "ScalarList"):
    getattr(lib, "aclCreate" + kind).restype = c.c_void_p

# NumPy has no bfloat16, so its values are held as float32.
TYPES = {"float32": 0, "float16": 1, "int8": 2, "int32": 3, "uint8": 4, "int16": 6, "uint16": 7, "uint32": 8}
TYPES |= {"int64": 9, "uint64": 10, "float64": 11, "bool": 12, "bfloat16": 27}
ND = 2
INPUT, OUTPUT, ATTRIBUTE, SHAPED_OUTPUT, IMPL_MODE, EXEC_MODE = range(6)
TENSOR, LIST, SCALAR, INTS, FLOATS, BOOLS, STRING, INT64, UINT32, BOOL, SAME_AS_INPUT, FLOAT = range(12)


class AclError(Exception):
    def __init__(self, status):
        self.status, self.message = status, lib.aclGetRecentErrMsg().decode()
        super().__init__(f"{status}: {self.message}")


def check(status):
    if status != 0:
        raise AclError(status)


def encode(values, dtype):
    if dtype != "bfloat16":
        return np.asarray(values).astype(dtype)
    bits = np.asarray(values).astype(np.float32).view(np.uint32)
    return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)


def decode(stored, dtype):
    return np.asarray(stored.astype(np.uint32) << 16, np.uint32).view(np.float32) if dtype == "bfloat16" else stored


def rounded(values, dtype):
    return decode(encode(values, dtype), dtype)


def longs(values):
    return (c.c_int64 * len(values))(*values)


def dense_strides(shape):
    return [int(np.prod(shape[i + 1 :])) for i in range(len(shape))]


class Memory:
    def __init__(self, size):
        self.size, self._as_parameter_ = size, c.c_void_p()
        if size:
            check(lib.aclrtMalloc(c.byref(self._as_parameter_), c.c_size_t(size), 0))

    def __del__(self):
        if self.size:
            lib.aclrtFree(self)

    def copy(self, to, source, kind):
        check(lib.aclrtMemcpy(to, c.c_size_t(self.size), source, c.c_size_t(self.size), kind))


class Tensor:
    """A view of storage of its own. With `rng` its dimensions may be permuted, stepped, reversed and offset."""

    def __init__(self, values, dtype=None, rng=None, strides=None, offset=0):
        self.dtype = dtype or np.asarray(values).dtype.name
        stored = encode(values, self.dtype)
        self.shape, self.offset = stored.shape, offset
        self.strides = strides or dense_strides(self.shape)
        if rng is not None:
            self.scatter(rng)
        reach = sum(max(side - 1, 0) * max(stride, 0) for side, stride in zip(self.shape, self.strides, strict=True))
        self.before = np.full(self.offset + reach + 1, 85).astype(stored.dtype)
        self.view(self.before)[...] = stored
        self.memory = Memory(self.before.nbytes)
        self.memory.copy(self.memory, c.c_void_p(self.before.ctypes.data), 1)
        self.create()

    def create(self):
        rank, one = c.c_uint64(len(self.shape)), c.c_uint64(1)
        layout = (longs(self.strides), c.c_int64(self.offset), ND, longs([self.before.size]), one)
        handle = lib.aclCreateTensor(longs(self.shape), rank, TYPES[self.dtype], *layout, self.memory)
        assert handle, lib.aclGetRecentErrMsg()
        self._as_parameter_ = c.c_void_p(handle)

    def part(self, shape, offset=0):
        """A contiguous view of the same storage."""
        other = copy.copy(self)
        other.shape, other.offset, other.strides = shape, offset, dense_strides(shape)
        other.create()
        return other

    def scatter(self, rng):
        rank = len(self.shape)
        self.offset, stride = int(rng.integers(5)), 1
        for dimension in rng.permutation(rank) if rng.random() < 0.5 else reversed(range(rank)):
            step = stride * int(rng.choice([1, 1, 1, 1, 2, -1]))
            self.strides[dimension] = step
            self.offset += max(-step, 0) * max(self.shape[dimension] - 1, 0)
            stride = abs(step) * max(self.shape[dimension], 1) + int(rng.choice([0, 0, 3]))

    def view(self, storage):
        steps = [stride * storage.itemsize for stride in self.strides]
        return np.lib.stride_tricks.as_strided(storage[self.offset :], self.shape, steps)

    def read(self):
        """Also checks that the storage outside the view is as it was."""
        storage = np.empty_like(self.before)
        self.memory.copy(c.c_void_p(storage.ctypes.data), self.memory, 2)
        values = self.view(storage).copy()
        self.view(storage)[...] = self.view(self.before)
        assert storage.tobytes() == self.before.tobytes(), "bytes outside the view have changed"
        return decode(values, self.dtype)


def zeros(shape, dtype="float32", rng=None):
    return Tensor(np.zeros(shape), dtype, rng)


def scalar(value, dtype="float32"):
    stored = encode(value, dtype)
    return c.c_void_p(lib.aclCreateScalar(c.c_void_p(stored.ctypes.data), TYPES[dtype]))


def tensor_list(tensors):
    handles = (c.c_void_p * len(tensors))(*(tensor and tensor._as_parameter_ for tensor in tensors))
    return c.c_void_p(lib.aclCreateTensorList(handles, c.c_uint64(len(tensors))))


def int_array(values):
    return c.c_void_p(lib.aclCreateIntArray(longs(values), c.c_uint64(len(values))))


class Executor:
    def __init__(self, first, second, *arguments):
        size, self._as_parameter_, self.second = c.c_uint64(), c.c_void_p(), second
        check(first(*arguments, c.byref(size), c.byref(self._as_parameter_)))
        self.workspace = Memory(size.value)

    def run(self, stream=None):
        check(self.second(self.workspace, c.c_uint64(self.workspace.size), self, stream))
        check(lib.aclrtSynchronizeStream(stream))


def prepare(name, *arguments, library=lib):
    return Executor(getattr(library, f"aclnn{name}GetWorkspaceSize"), getattr(library, f"aclnn{name}"), *arguments)


def call(name, *arguments, library=lib):
    prepare(name, *arguments, library=library).run()


class Argument(c.Structure):
    _fields_ = (
        *(("role", c.c_int), ("kind", c.c_int), ("pointer", c.c_void_p)),
        *(("integer", c.c_int64), ("real", c.c_double), ("name", c.c_char_p)),
    )


def argument(role, kind, value):
    if kind == FLOAT:
        return Argument(role, kind, real=value)
    if kind > STRING:
        return Argument(role, kind, integer=value)
    return Argument(role, kind, c.cast(getattr(value, "_as_parameter_", value), c.c_void_p))


def prepare_by_name(name, *arguments):
    """Each argument is a role, a kind and a value."""
    packed = (Argument * len(arguments))(*(argument(*each) for each in arguments))
    return Executor(lib.pwOperatorGetWorkspaceSize, lib.pwOperatorRun, name.encode(), packed, c.c_size_t(len(packed)))


def cache_counts():
    counts = (c.c_uint64 * 3)()
    check(lib.pwGetCacheCounts(counts))
    return dict(zip(("hits", "misses", "entries"), counts, strict=True))


def pipewright(*words, status=0):
    done = subprocess.run(["pipewright", *map(str, words)], text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == status, f"exit status {done.returncode}:\n{done.stdout}"
    return done.stdout


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(content, indent=1) if isinstance(content, dict) else content
    path.write_bytes(text.encode() if isinstance(text, str) else text)


class Case(unittest.TestCase):
    """Each test has a library of its own, an empty folder, and no settings from the environment."""

    def setUp(self):
        check(lib.aclrtSetDevice(0))
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.restart()

    def restart(self, **environment):
        check(lib.aclnnFinalize())
        for name in ("ASCEND_OPP_PATH", "ASCEND_CUSTOM_OPP_PATH", "ASCEND_HOME_PATH", "ACLNN_CACHE_LIMIT"):
            os.environ.pop(name, None)
        os.environ.update({name: str(value) for name, value in environment.items()})

    def assert_fails(self, status, words, function, *arguments, **named):
        with self.assertRaises(AclError) as caught:
            function(*arguments, **named)
        self.assertEqual(caught.exception.status, status, caught.exception.message)
        for word in [words] if isinstance(words, str) else words:
            self.assertIn(word, caught.exception.message)
