#include "Fixture.h"

#include <array>
#include <atomic>
#include <thread>

using testing::HasSubstr;

namespace {

struct Streams : Runtime {
  void SetUp() override {
    Runtime::SetUp();
    ASSERT_EQ(aclrtCreateStream(&other), 0);
    ASSERT_EQ(aclrtCreateEvent(&event), 0);
    rows = deviceRows(2);
  }

  void hold(aclrtStream held) { ASSERT_EQ(launch("gate_6", std::array{&isOpen}, held), 0); }
  void addOne(aclrtStream on, size_t row = 0) {
    ASSERT_EQ(launch("add_7", AddArguments{rows + (row * kRow), rows + (row * kRow), 1}, on), 0);
  }

  aclrtStream other = nullptr;
  aclrtEvent event = nullptr;
  float *rows = nullptr;
  std::atomic<int> isOpen = 0;
};

} // namespace

TEST_F(Streams, RunBesideTheHostAndEachOther) {
  hold(stream);
  addOne(stream);
  ASSERT_EQ(aclrtRecordEvent(event, stream), 0);
  addOne(other, 1);
  EXPECT_EQ(aclrtSynchronizeStream(other), 0);
  EXPECT_EQ(firstOfRow(rows, 1), 1);

  aclrtStreamStatus status{};
  aclrtEventRecordedStatus recorded{};
  EXPECT_EQ(aclrtStreamQuery(stream, &status), 0);
  EXPECT_EQ(status, ACL_STREAM_STATUS_NOT_READY);
  EXPECT_EQ(aclrtQueryEventStatus(event, &recorded), 0);
  EXPECT_EQ(recorded, ACL_EVENT_RECORDED_STATUS_NOT_READY);
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046);
  EXPECT_EQ(aclrtSynchronizeEventWithTimeout(event, 1), 507047);
  isOpen = 1;
  EXPECT_EQ(aclrtSynchronizeEvent(event), 0);
  EXPECT_EQ(firstOfRow(rows, 0), 1);
}

TEST_F(Streams, AnEventOrdersThemAndTheHostLearnsOfBoth) {
  inProcess("", 0, "", [&] {
    hold(stream);
    addOne(stream);
    ASSERT_EQ(aclrtRecordEvent(event, stream), 0);
    ASSERT_EQ(aclrtStreamWaitEvent(other, event), 0);
    addOne(other);
    EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(other, 5), 507046);
    isOpen = 1;
    EXPECT_EQ(aclrtSynchronizeStream(other), 0);
    EXPECT_EQ(firstOfRow(rows, 0), 2);
    addOne(nullptr);
  });
}

TEST_F(Streams, RaceWithoutAnEventHoweverTheyRun) {
  inProcess("", 1, "'add_7' on stream 2 .* bytes .0, 256. of device allocation 1, which stream 1 may not have", [&] {
    hold(stream);
    addOne(stream);
    addOne(other);
    EXPECT_EQ(aclrtSynchronizeStream(other), 0);
    isOpen = 1;
  });
}

TEST_F(Streams, ACopyBeforeSynchronizingIsARace) {
  inProcess("", 1, "aclrtMemcpy reads bytes .0, 4. of device allocation 1, which stream 1 may not have", [&] {
    addOne(stream);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    firstOfRow(rows, 0);
  });
}

TEST_F(Streams, AFreeBeforeSynchronizingIsARace) {
  inProcess("", 1, "aclrtFree frees bytes .0, 256. of device allocation 1, which stream 1 may not have", [&] {
    hold(stream);
    addOne(stream);
    EXPECT_EQ(aclrtFree(rows), 0);
    isOpen = 1;
  });
}

TEST_F(Streams, AHostFunctionRunsInItsTurn) {
  inProcess("", 0, "", [&] {
    std::atomic<bool> wasCalled = false;
    hold(stream);
    addOne(stream);
    ASSERT_EQ(
        aclrtLaunchHostFunc(stream, [](void *flag) { *static_cast<std::atomic<bool> *>(flag) = true; }, &wasCalled), 0);
    EXPECT_EQ(aclrtSynchronizeDeviceWithTimeout(1), 507046);
    EXPECT_FALSE(wasCalled);
    isOpen = 1;
    while (!wasCalled)
      std::this_thread::yield();
    EXPECT_EQ(firstOfRow(rows, 0), 1);
  });
}

TEST_F(Streams, ElapsedTimeAddsUpModelledLaunches) {
  const auto timeOf = [&](int launches) {
    aclrtEvent end = nullptr;
    float milliseconds = 0;
    EXPECT_EQ(aclrtCreateEvent(&end), 0);
    EXPECT_EQ(aclrtRecordEvent(event, stream), 0);
    for (int count = 0; count < launches; ++count)
      addOne(stream);
    EXPECT_EQ(aclrtRecordEvent(end, stream), 0);
    EXPECT_EQ(aclrtSynchronizeEvent(end), 0);
    EXPECT_EQ(aclrtEventElapsedTime(&milliseconds, event, end), 0);
    return milliseconds;
  };
  const float one = timeOf(1);
  EXPECT_GT(one, 0);
  EXPECT_FLOAT_EQ(timeOf(3), 3 * one);
}

TEST_F(Streams, AFaultStaysWithItsStreamAndThoseThatWaitForIt) {
  inProcess("", 1, "kernels.cpp:.*error: .*.race.", [&] {
    EXPECT_EQ(launch("racy_1", AddArguments{rows, rows, 1}, stream), 0);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
    EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("the kernel 'racy_1' has failed at"));
    EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
    EXPECT_EQ(aclrtSynchronizeDevice(), 507035);
    EXPECT_EQ(aclrtSynchronizeStream(other), 0);
    ASSERT_EQ(aclrtRecordEvent(event, stream), 0);
    ASSERT_EQ(aclrtStreamWaitEvent(other, event), 0);
    EXPECT_EQ(aclrtSynchronizeStream(other), 507035);
  });
}

TEST_F(Streams, AFaultFailsAProgramThatNeverSynchronizes) {
  inProcess("", 1, "the exit status is 1", [&] { launch("racy_1", AddArguments{rows, rows, 1}, stream); });
}

TEST_F(Streams, AFindingIsSaidOnceForEachKernel) {
  // In each of the two, the load races with the sum and with the store.
  inProcess("", 1, "after 4 errors", [&] {
    for (const char *kernel : {"racy_1", "alsoRacy_9", "racy_1"})
      launch(kernel, AddArguments{rows, rows, 1}, stream);
  });
}

TEST_F(Streams, TheSanitizerCanBeOff) {
  inProcess("PIPEWRIGHT_SANITIZE=0", 0, "", [&] {
    launch("racy_1", AddArguments{rows, rows, 1}, stream);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  });
}

TEST_F(Streams, TheCodeNamesTheCoreAndTheKindOfFault) {
  inProcess("PIPEWRIGHT_STEP_LIMIT=1000", 1, "deadlock.*assertion.*step-limit", [&] {
    const auto codeOf = [&](const char *kernel, bool argument = false) {
      aclrtStream fresh = nullptr;
      EXPECT_EQ(aclrtCreateStream(&fresh), 0);
      EXPECT_EQ(launch(kernel, argument, fresh), 0);
      return aclrtSynchronizeStream(fresh);
    };
    EXPECT_EQ(codeOf("vectorHangs_2"), 507034);
    EXPECT_EQ(codeOf("cubeHangs_3"), 507014);
    EXPECT_EQ(codeOf("cubeTraps_4"), 507015);
    EXPECT_EQ(codeOf("mixedTraps_5", true), 507015);
    EXPECT_EQ(codeOf("mixedTraps_5", false), 507035);
    EXPECT_EQ(codeOf("loops_8"), 507034);
  });
}
