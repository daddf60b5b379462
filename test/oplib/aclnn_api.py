# RUN: %python %s
"""Tensors, the two phases, executors and the cache, through the built-in operators."""

import ctypes as c
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from harness import ND, Case, Tensor, cache_counts, call, check, lib, longs, prepare, scalar, tensor_list, zeros

X = np.arange(12, dtype=np.float32).reshape(3, 4)
ONE, TWO = c.c_uint64(1), c.c_uint64(2)


def create(dims, rank=TWO, dtype=0, strides=None, offset=0, layout=ND, data=None):
    handle = lib.aclCreateTensor(dims, rank, dtype, strides, c.c_int64(offset), layout, longs([40]), ONE, data)
    return handle and c.c_void_p(handle)


def got(getter, handle, kind):
    value = kind()
    check(getter(handle, c.byref(value)))
    return value.value


def got_sides(getter, tensor):
    sides, count = c.POINTER(c.c_int64)(), c.c_uint64()
    check(getter(tensor, c.byref(sides), c.byref(count)))
    return sides[: count.value]


class Objects(Case):
    def test_a_tensor_gives_back_what_it_was_made_of(self):
        tensor = create(longs([3, 4]), dtype=27, strides=longs([1, 5]), offset=7, layout=29)
        self.assertEqual(got_sides(lib.aclGetViewShape, tensor), [3, 4])
        self.assertEqual(got_sides(lib.aclGetViewStrides, tensor), [1, 5])
        self.assertEqual(got_sides(lib.aclGetStorageShape, tensor), [40])
        self.assertEqual(got(lib.aclGetViewOffset, tensor, c.c_int64), 7)
        self.assertEqual((got(lib.aclGetDataType, tensor, c.c_int), got(lib.aclGetFormat, tensor, c.c_int)), (27, 29))
        self.assertEqual(got_sides(lib.aclGetViewStrides, create(longs([3, 4]))), [4, 1])
        self.assertEqual(lib.aclGetViewOffset(None, None), 161001)

    def test_what_cannot_be_made_is_null_with_a_message(self):
        for words, arguments in (
            (b"viewDims is null", {"dims": None}),
            (b"negative side", {"dims": longs([3, -1])}),
            (b"too many elements", {"dims": longs([2**40, 2**40])}),
            (b"the most is 25", {"dims": longs([1] * 26), "rank": c.c_uint64(26)}),
            (b"dataType is 99", {"dims": longs([3, 4]), "dtype": 99}),
            (b"past any memory", {"dims": longs([3, 4]), "strides": longs([2**62, 1])}),
        ):
            self.assertIsNone(create(**arguments))
            self.assertIn(words, lib.aclGetRecentErrMsg())
        self.assertIsNone(lib.aclCreateScalar(None, 0))
        self.assertIsNone(lib.aclCreateIntArray(None, ONE))

    def test_arrays_and_lists(self):
        members = {"TensorList": create(longs([3, 4])), "ScalarList": scalar(1)}
        for kind in ("IntArray", "FloatArray", "BoolArray", "TensorList", "ScalarList"):
            items = (c.c_void_p * 2)(members.get(kind), None)
            handle = c.c_void_p(getattr(lib, "aclCreate" + kind)(items, TWO))
            self.assertEqual(got(getattr(lib, f"aclGet{kind}Size"), handle, c.c_uint64), 2)
            self.assertEqual([getattr(lib, "aclDestroy" + kind)(each) for each in (handle, None)], [0, 0])
        self.assertEqual((lib.aclDestroyTensor(None), lib.aclDestroyScalar(None)), (0, 0))


class Phases(Case):
    def test_arguments_are_checked(self):
        x, integers, dim = Tensor(X), Tensor(X, "int32"), c.c_int64
        blocked = create(longs([3, 4]), layout=29)
        for status, words, name, *arguments in (
            (161001, "aclnnMulGetWorkspaceSize: other is null", "Mul", x, None, x),
            (161001, "alpha is null", "Add", x, x, None, x),
            (161002, "[3, 4] and [5] do not broadcast", "Mul", x, zeros(5), x),
            (161002, "out has the shape [4, 3]; it must have [3, 4]", "Mul", x, x, zeros((4, 3))),
            (161002, "self is of double; it can be of float32,", "Mul", Tensor(X, "float64"), x, x),
            (161002, "which an output of int32 cannot hold", "Mul", x, x, integers),
            (161002, "alpha is 0.5", "Add", integers, integers, scalar(0.5), integers),
            (161002, "FRACTAL_NZ", "Mul", blocked, x, x),
            (161002, "9 dimensions", "Mul", zeros([1] * 9), x, x),
            (161002, "share memory", "Mul", x, x, Tensor(np.zeros_like(X), strides=[0, 1])),
            (161002, "from -2 to 1", "Softmax", x, dim(2), x),
            (161002, "from 1 to 8192", "Sum", tensor_list([]), x),
            (161002, "cannot be multiplied", "Matmul", x, x, x, 0),
            (161002, "indicesOut is of float32", "Sort", x, True, dim(0), False, x, x),
        ):
            self.assert_fails(status, words, prepare, name, *arguments)

    def test_the_second_phase_is_checked_and_frees_the_executor(self):
        turned, out = Tensor(X, strides=[1, 3]), zeros((3, 4))
        executor = prepare("Mul", turned, turned, out)
        size = executor.workspace.size
        # Each copy of 48 bytes takes 512.
        self.assertEqual(size, 1024)
        self.assertEqual(lib.aclnnMul(executor.workspace, c.c_uint64(size), None, None), 161001)
        self.assertEqual(lib.aclnnMul(None, c.c_uint64(size), executor, None), 161001)
        self.assertEqual(lib.aclnnMul(executor.workspace, c.c_uint64(size - 1), executor, None), 161002)
        executor.run()
        np.testing.assert_array_equal(out.read(), X * X)
        self.assert_fails(161002, "has been used or destroyed", executor.run)

    def test_a_tensor_without_data_is_refused_at_the_launch(self):
        x = Tensor(X)
        self.assert_fails(161001, "the data of out is null", prepare("Mul", x, x, create(longs([3, 4]))).run)

    def test_tensors_may_be_destroyed_between_the_phases(self):
        terms, out = [Tensor(X), Tensor(X + 1)], zeros((3, 4))
        handle = tensor_list(terms)
        executor = prepare("Sum", handle, out)
        check(lib.aclDestroyTensorList(handle))
        executor.run()
        np.testing.assert_array_equal(out.read(), 2 * X + 1)

    def test_a_repeatable_executor_takes_new_addresses(self):
        a, b, out, other_a, other_b, other_out = (Tensor(X + i, offset=2) for i in range(6))
        executor = prepare("Mul", a, b, out)
        check(lib.aclSetAclOpExecutorRepeatable(executor))
        executor.run()
        check(lib.aclSetInputTensorAddr(executor, c.c_size_t(0), a, other_a.memory))
        check(lib.aclSetInputTensorAddr(executor, c.c_size_t(1), other_b, other_b.memory))
        check(lib.aclSetOutputTensorAddr(executor, c.c_size_t(0), out, other_out.memory))
        executor.run()
        np.testing.assert_array_equal(out.read(), X * (X + 1))
        np.testing.assert_array_equal(other_out.read(), (X + 3) * (X + 4))
        self.assertEqual(lib.aclSetInputTensorAddr(executor, c.c_size_t(1), zeros(12), None), 161002)
        self.assertEqual(lib.aclSetOutputTensorAddr(executor, c.c_size_t(1), b, None), 161002)
        check(lib.aclDestroyAclOpExecutor(executor))
        self.assert_fails(161002, "destroyed", executor.run)

    def test_a_member_of_a_list_takes_a_new_address(self):
        terms, other, out = [Tensor(X), Tensor(X)], Tensor(X * 10), zeros((3, 4))
        handle = tensor_list(terms)
        executor = prepare("Sum", handle, out)
        check(lib.aclSetDynamicInputTensorAddr(executor, c.c_size_t(0), c.c_size_t(1), handle, other.memory))
        executor.run()
        np.testing.assert_array_equal(out.read(), X * 11)


class Cache(Case):
    def add(self, values, alpha=1, **view):
        x, out = Tensor(values, **view), zeros(values.shape)
        call("Add", x, x, scalar(alpha), out)
        np.testing.assert_array_equal(out.read(), values * (1 + alpha))

    def test_the_key_has_views_and_values_but_no_address(self):
        self.add(X)
        self.add(X + 1)
        self.assertEqual(cache_counts(), {"hits": 1, "misses": 1, "entries": 1})
        self.add(X, alpha=2)
        self.add(X, strides=[1, 3])
        self.add(X, offset=1)
        self.add(X, dtype="float16")
        self.add(X.reshape(4, 3))
        self.assertEqual(cache_counts(), {"hits": 1, "misses": 6, "entries": 6})

    def test_the_limit(self):
        self.restart(ACLNN_CACHE_LIMIT=2)
        for alpha in (1, 2, 3, 1):
            self.add(X, alpha)
        self.assertEqual(cache_counts(), {"hits": 0, "misses": 4, "entries": 2})

    def test_threads_share_it(self):
        self.restart(ACLNN_CACHE_LIMIT=5)

        def work(seed):
            check(lib.aclrtSetDevice(0))
            for alpha in np.random.default_rng(seed).integers(8, size=25):
                self.add(X + seed, int(alpha), strides=[1, 3])

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(8)))
        counts = cache_counts()
        self.assertEqual((counts["hits"] + counts["misses"], counts["entries"]), (200, 5))


unittest.main()
