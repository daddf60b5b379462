// `make race-check` runs this under ThreadSanitizer and LeakSanitizer.
#include "Fixture.h"

#include <thread>

TEST_F(Runtime, EightThreadsLaunchAtOnce) {
  constexpr int kThreads = 8;
  constexpr int kRounds = 25;
  constexpr int kLaunchesInRound = 50;
  static_assert(kThreads * kRounds * kLaunchesInRound == 10'000);
  float *counters = deviceRows(kThreads);
  float *shared = deviceRows(1);

  // A fifth of the launches go to the stream that all threads share.
  const auto round = [&](float *counter) {
    aclrtStream own = nullptr;
    aclrtEvent event = nullptr;
    void *scratch = nullptr;
    ASSERT_EQ(aclrtCreateStream(&own), 0);
    ASSERT_EQ(aclrtCreateEvent(&event), 0);
    ASSERT_EQ(aclrtMalloc(&scratch, kRowBytes, ACL_MEM_MALLOC_HUGE_FIRST), 0);
    for (int count = 0; count < kLaunchesInRound; ++count)
      ASSERT_EQ(count % 5 == 0 ? launch("add_7", AddArguments{shared, shared, 1}, stream)
                               : launch("add_7", AddArguments{counter, counter, 1}, own),
                0);
    ASSERT_EQ(aclrtMemcpyAsync(scratch, kRowBytes, counter, kRowBytes, ACL_MEMCPY_DEVICE_TO_DEVICE, own), 0);
    ASSERT_EQ(aclrtRecordEvent(event, own), 0);
    ASSERT_EQ(aclrtStreamWaitEvent(stream, event), 0);
    ASSERT_EQ(aclrtSynchronizeStream(stream), 0);
    ASSERT_EQ(aclrtFree(scratch), 0);
    ASSERT_EQ(aclrtDestroyEvent(event), 0);
    ASSERT_EQ(aclrtDestroyStream(own), 0);
  };
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (size_t index = 0; index < kThreads; ++index)
    threads.emplace_back([&, index] {
      ASSERT_EQ(aclrtSetDevice(0), 0);
      for (int count = 0; count < kRounds; ++count)
        round(counters + (index * kRow));
      ASSERT_EQ(aclrtResetDevice(0), 0);
    });
  threads.clear();

  for (size_t index = 0; index < kThreads; ++index)
    EXPECT_EQ(firstOfRow(counters, index), 1000);
  EXPECT_EQ(firstOfRow(shared, 0), 2000);
}
