#include "Fixture.h"

#include <array>

TEST_F(Runtime, NullsAndZerosAreRefusedQuietly) {
  void *pointer = nullptr;
  char byte = 0;
  EXPECT_EQ(aclrtMalloc(nullptr, 8, ACL_MEM_MALLOC_HUGE_FIRST), 100000);
  EXPECT_EQ(aclrtMalloc(&pointer, 0, ACL_MEM_MALLOC_HUGE_FIRST), 100000);
  EXPECT_EQ(aclrtMalloc(&pointer, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), 207001);
  EXPECT_EQ(aclrtFree(nullptr), 100000);
  EXPECT_EQ(aclrtMallocHost(nullptr, 8), 100000);
  EXPECT_EQ(aclrtFreeHost(nullptr), 100000);
  EXPECT_EQ(aclrtMemcpy(nullptr, 0, nullptr, 0, ACL_MEMCPY_HOST_TO_DEVICE), 0);
  EXPECT_EQ(aclrtMemcpy(nullptr, 1, &byte, 1, ACL_MEMCPY_HOST_TO_DEVICE), 100000);
  EXPECT_EQ(aclrtMemcpy(&byte, 1, nullptr, 1, ACL_MEMCPY_DEVICE_TO_HOST), 100000);
  EXPECT_EQ(aclrtMemcpy(&byte, 1, deviceRows(1), 2, ACL_MEMCPY_DEVICE_TO_HOST), 107000);
  EXPECT_EQ(aclrtMemset(nullptr, 0, 0, 0), 0);
  EXPECT_EQ(aclrtMemset(nullptr, 1, 0, 1), 100000);
}

TEST_F(Runtime, CopiesTakeAnyHostMemory) {
  float *first = deviceRows(1);
  float *second = deviceRows(1);
  void *pinned = nullptr;
  ASSERT_EQ(aclrtMallocHost(&pinned, 4), 0);
  std::array<char, 4> heap{'a', 'b', 'c', 0};
  EXPECT_EQ(aclrtMemcpy(first, kRowBytes, heap.data(), 4, ACL_MEMCPY_HOST_TO_DEVICE), 0);
  EXPECT_EQ(aclrtMemsetAsync(first, kRowBytes, 'z', 1, stream), 0);
  EXPECT_EQ(aclrtMemcpyAsync(second, kRowBytes, first, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, stream), 0);
  EXPECT_EQ(aclrtMemcpyAsync(pinned, 4, second, 4, ACL_MEMCPY_DEFAULT, stream), 0);
  EXPECT_EQ(aclrtMemcpyAsync(heap.data(), 4, second, 4, ACL_MEMCPY_DEVICE_TO_HOST, stream), 0);
  EXPECT_STREQ(heap.data(), "zbc");
  EXPECT_STREQ(static_cast<char *>(pinned), "zbc");
  EXPECT_EQ(aclrtFreeHost(pinned), 0);
}

TEST_F(Runtime, RowsAreCopiedAtTheirPitches) {
  void *rows = nullptr;
  std::array<char, 32> back{};
  ASSERT_EQ(aclrtMallocAlign32(&rows, 5, ACL_MEM_MALLOC_HUGE_FIRST), 0);
  EXPECT_EQ(aclrtMemcpy2d(rows, 2, "ab.cd.", 3, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE), 0);
  EXPECT_EQ(aclrtMemcpy2d(rows, 2, "ab.cd.", 3, 3, 2, ACL_MEMCPY_HOST_TO_DEVICE), 107000);
  EXPECT_EQ(aclrtMemcpy(back.data(), back.size(), rows, back.size(), ACL_MEMCPY_DEVICE_TO_HOST), 0);
  EXPECT_STREQ(back.data(), "abcd");
  EXPECT_EQ(aclrtFree(rows), 0);
}

TEST_F(Runtime, WrongFreesAreErrors) {
  inProcess("", 1, "bytes into device allocation.*must go to aclrtFree.*freed a second time.*not one that", [&] {
    float *rows = deviceRows(1);
    EXPECT_EQ(aclrtFree(rows + 1), 207002);
    EXPECT_EQ(aclrtFreeHost(rows), 207002);
    EXPECT_EQ(aclrtFree(rows), 0);
    EXPECT_EQ(aclrtFree(rows), 207002);
    EXPECT_EQ(aclrtFree(static_cast<void *>(&rows)), 207002);
  });
}

TEST_F(Runtime, ALeakIsAWarning) {
  inProcess("", 0, "warning: 768 bytes from 2 calls of aclrtMalloc never reach aclrtFree", [&] {
    deviceRows(1);
    deviceRows(2);
  });
}

TEST_F(Runtime, ACopyPastAnAllocationIsAnError) {
  inProcess("", 1, "dst is 256 bytes from byte 4 of device allocation 1, which has 256", [&] {
    std::array<float, kRow> host{};
    EXPECT_EQ(aclrtMemcpy(deviceRows(1) + 1, kRowBytes, host.data(), kRowBytes, ACL_MEMCPY_HOST_TO_DEVICE), 107000);
  });
}

TEST_F(Runtime, AKernelMayReadTheAllocatorsPadding) {
  inProcess("", 0, "warning: tload reads bytes .32, 288. of GM buffer.*allocator's padding", [&] {
    EXPECT_EQ(launch("add_7", AddArguments{deviceRows(1) + 8, deviceRows(1), 1}, stream), 0);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  });
}

TEST_F(Runtime, AKernelMayNotWriteThePadding) {
  inProcess("", 1, "error: tstore writes bytes .256, 512. of GM buffer 'to'", [&] {
    EXPECT_EQ(launch("add_7", AddArguments{deviceRows(2), deviceRows(1), 1}, stream, 2), 0);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
  });
}

TEST_F(Runtime, AKernelCannotReachHostMemory) {
  inProcess("", 1, "points into no buffer", [&] {
    void *pinned = nullptr;
    ASSERT_EQ(aclrtMallocHost(&pinned, kRowBytes), 0);
    EXPECT_EQ(launch("add_7", AddArguments{static_cast<float *>(pinned), deviceRows(1), 1}, stream), 0);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
  });
}

TEST_F(Runtime, FreedMemoryIsRecognised) {
  inProcess("", 1, "'add_7' on stream 1 reads device allocation 1 after it was freed.*aclrtMemset writes", [&] {
    float *rows = deviceRows(1);
    EXPECT_EQ(aclrtFree(rows), 0);
    EXPECT_EQ(launch("add_7", AddArguments{rows, deviceRows(1), 1}, stream), 0);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
    EXPECT_EQ(aclrtMemset(rows, 4, 0, 4), 107000);
  });
}
