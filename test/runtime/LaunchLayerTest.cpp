#include "Fixture.h"
#include "Spy.h"
#include "ascendc_runtime.h"
#include "pipewright/profiling.h"

#include <array>

using pipewright::KernelArch;
using pipewright::KernelType;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

namespace {

constexpr const char *kLaunch = "aclrtLaunchKernelWithHostArgs";

struct LaunchLayer : Runtime {
  uint32_t onBothEngines(aclrtStream on, uint32_t aic, uint32_t aiv, uint32_t offset, bool isProfiled = false) {
    return LaunchAscendKernelForVectorCore("add", binary, 7, reinterpret_cast<void **>(&add), sizeof add, on,
                                           isProfiled, aic, aiv, offset);
  }

  static int32_t launchIdle(pipewright::Kernel kernel, aclrtStream on, uint32_t blocks, uint32_t dynamicUb) {
    return AscendLaunchKernelWithHostArgs(idleKernel(kernel), blocks, on, nullptr, 0, dynamicUb);
  }

  void SetUp() override {
    Runtime::SetUp();
    add = {deviceRows(10), deviceRows(10), 1};
  }

  AddArguments add{};
  Spy spy;
};

} // namespace

// The vendor's tests register three bytes with a faked ACL. The real one takes a real binary, and refuses those.
TEST_F(LaunchLayer, RegistersWithTheMagicOfTheType) {
  const std::string image = binaryImage();
  for (const auto &[type, magic] : {std::pair{0, 0x43554245U}, {1, 0x41415246U}, {2, 0x41494343U}, {9, 0x43554245U}}) {
    void *handle = nullptr;
    EXPECT_EQ(RegisterAscendBinary(image.data(), image.size(), type, &handle), 0);
    EXPECT_THAT(spy.calls.back().settings, ElementsAre(Pair(2, magic)));
    EXPECT_EQ(UnregisterAscendBinary(handle), 0);
    EXPECT_EQ(RegisterAscendBinary("abc", 3, type, &handle), 107000);
  }
}

TEST_F(LaunchLayer, RegistersLazily) {
  const std::string image = binaryImage();
  void *handle = nullptr;
  void *found = nullptr;
  EXPECT_EQ(AscendDevBinaryLazyRegister(image.data(), image.size(), &handle), 0);
  EXPECT_THAT(spy.calls.back().settings, testing::UnorderedElementsAre(Pair(2, 0x43554245U), Pair(1, 1)));
  EXPECT_EQ(AscendGetFuncFromBinary(handle, "add_7", &found), 0);
  EXPECT_EQ(AscendLaunchKernelWithHostArgs(found, 1, stream, &add, sizeof add, 0), 0);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(firstOfRow(add.to, 0), 1);
  EXPECT_EQ(UnregisterAscendBinary(handle), 0);
}

TEST_F(LaunchLayer, LaunchesByKeyWithNoChecksOfItsOwn) {
  const auto start = [&](void *handle, uint32_t blocks) {
    return LaunchAscendKernel(handle, 7, blocks, reinterpret_cast<void **>(&add), sizeof add, stream);
  };
  EXPECT_EQ(start(binary, 0), 0);
  EXPECT_EQ(start(binary, 2), 0);
  EXPECT_THAT(spy.calls.back().settings, IsEmpty());
  EXPECT_EQ(start(nullptr, 2), 100000);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_THAT((std::array{firstOfRow(add.to, 1), firstOfRow(add.to, 2)}), ElementsAre(1, 0));
}

TEST_F(LaunchLayer, PassesOnMemoryAndItsFailures) {
  void *address = nullptr;
  EXPECT_EQ(AllocAscendMemDevice(&address, 64), 0);
  EXPECT_EQ(FreeAscendMemDevice(address), 0);
  EXPECT_NE(AllocAscendMemDevice(&address, uint64_t{1} << 50), 0);
  EXPECT_NE(FreeAscendMemDevice(nullptr), 0);
  EXPECT_EQ(GetAscendCoreSyncAddr(&address), 0);
}

TEST_F(LaunchLayer, CountsCores) {
  inProcess("PIPEWRIGHT_CORES=32,16", 0, "", [] {
    std::array<uint32_t, 2> counts{};
    EXPECT_EQ(GetCoreNumForMixVectorCore(&counts[0], &counts[1]), 0);
    EXPECT_THAT(counts, ElementsAre(32, 16));
  });
}

TEST_F(LaunchLayer, UsesBothEnginesThroughASideStream) {
  inProcess("", 0, "", [&] {
    ASSERT_EQ(onBothEngines(stream, 6, 4, 6), 0);
    const std::vector<SeenCall> first = spy.calls;
    ASSERT_THAT(spy.names(),
                ElementsAre("aclrtRegStreamStateCallback", "aclrtCreateStreamWithConfig", "aclrtCreateEventExWithFlag",
                            "aclrtCreateEventExWithFlag", "aclrtRecordEvent", "aclrtStreamWaitEvent", kLaunch, kLaunch,
                            "aclrtRecordEvent", "aclrtStreamWaitEvent"));
    aclrtStream side = first[5].stream;
    aclrtEvent a = first[4].event;
    aclrtEvent b = first[8].event;
    EXPECT_TRUE(first[0].text == "AscendCDestroySteam" && !first[0].stream);
    EXPECT_THAT(first[1].settings, ElementsAre(Pair(0, 3)));
    EXPECT_TRUE(first[2].number == 1 && first[3].number == 1);
    EXPECT_TRUE(side != stream && a != b && first[4].stream == stream && first[5].event == a);
    EXPECT_TRUE(first[6].stream == stream && first[6].number == 6 && first[7].stream == side && first[7].number == 4);
    EXPECT_THAT(first[6].settings, ElementsAre(Pair(3, 0), Pair(4, 0)));
    EXPECT_THAT(first[7].settings, ElementsAre(Pair(3, 1), Pair(4, 6)));
    EXPECT_TRUE(first[8].stream == side && first[9].stream == stream && first[9].event == b);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
    for (size_t row = 0; row < 10; ++row)
      EXPECT_EQ(firstOfRow(add.to, row), 1) << row;

    StreamStateCallback(stream, ACL_RT_STREAM_STATE_CREATE_POST, nullptr);
    StreamStateCallback(side, ACL_RT_STREAM_STATE_DESTROY_PRE, nullptr);
    spy.calls.clear();
    ASSERT_EQ(onBothEngines(stream, 2, 1, 2), 0);
    ASSERT_THAT(spy.names(), ElementsAre("aclrtRecordEvent", "aclrtStreamWaitEvent", kLaunch, kLaunch,
                                         "aclrtRecordEvent", "aclrtStreamWaitEvent"));
    EXPECT_TRUE(spy.calls[3].stream == side && spy.calls[4].event == b && spy.calls[5].event == b);

    spy.calls.clear();
    ASSERT_EQ(aclrtDestroyStream(stream), 0);
    StreamStateCallback(stream, ACL_RT_STREAM_STATE_DESTROY_PRE, nullptr);
    ASSERT_THAT(spy.names(),
                ElementsAre("aclrtDestroyStream", "aclrtDestroyStream", "aclrtDestroyEvent", "aclrtDestroyEvent"));
    EXPECT_TRUE(spy.calls[1].stream == side && spy.calls[2].event == a && spy.calls[3].event == b);
  });
}

TEST_F(LaunchLayer, ProfilesBothEngines) {
  pipewright::takeProfilingRecords();
  ASSERT_EQ(onBothEngines(nullptr, 3, 5, 3, /*isProfiled=*/true), 0);
  const pipewright::ProfilingRecords records = pipewright::takeProfilingRecords();
  EXPECT_EQ(records.api.size(), 2);
  EXPECT_EQ(records.additional.size(), 0);
  ASSERT_EQ(records.compact.size(), 2);
  const MsprofNodeBasicInfo first = records.compact[0].data.nodeBasicInfo;
  const MsprofNodeBasicInfo last = records.compact[1].data.nodeBasicInfo;
  EXPECT_THAT((std::array{first.taskType, first.blockDim, last.taskType, last.blockDim}), ElementsAre(0, 3, 2, 5));
}

struct OnA3 : LaunchLayer, testing::WithParamInterface<const char *> {};
INSTANTIATE_TEST_SUITE_P(All, OnA3, testing::Values("PIPEWRIGHT_SOC=Ascend910B1", "PIPEWRIGHT_SOC=Ascend910_9391"));

TEST_P(OnA3, TheDynamicUbSizeIsIgnored) {
  inProcess(GetParam(), 0, "", [&] {
    EXPECT_EQ(launchIdle({}, stream, 1, 512), 0);
    EXPECT_THAT(spy.callsOf(kLaunch).at(0).settings, IsEmpty());
  });
}

struct OnA5 : LaunchLayer, testing::WithParamInterface<const char *> {};
INSTANTIATE_TEST_SUITE_P(All, OnA5, testing::Values("PIPEWRIGHT_SOC=Ascend950", "PIPEWRIGHT_SOC=Ascend350_1"));

TEST_P(OnA5, TheDynamicUbSizeIsAnAttributeAndAnyBinaryFits) {
  inProcess(GetParam(), 0, "", [&] {
    EXPECT_EQ(launchIdle({.arch = KernelArch::A5}, stream, 2, 0), 0);
    EXPECT_THAT(spy.callsOf(kLaunch).at(0).settings, IsEmpty());
    EXPECT_EQ(launchIdle({.arch = KernelArch::A5}, stream, 2, 512), 0);
    EXPECT_THAT(spy.callsOf(kLaunch).at(1).settings, ElementsAre(Pair(2, 512)));
    EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
    EXPECT_TRUE(AscendCheckSoCVersion("anything", nullptr));
  });
}

TEST_F(LaunchLayer, A310PTakesOnlyAiCoreKernels) {
  inProcess("PIPEWRIGHT_SOC=Ascend310P1", 0, "no model of the SoC", [&] {
    EXPECT_EQ(launchIdle({.type = KernelType::Aiv}, stream, 1, 0), 1);
    EXPECT_EQ(launchIdle({.type = KernelType::MixAicMain}, stream, 1, 0), 1);
    EXPECT_THAT(spy.callsOf(kLaunch), IsEmpty());
    EXPECT_EQ(launchIdle({.type = KernelType::AiCore}, stream, 1, 0), 0);
    EXPECT_EQ(spy.callsOf(kLaunch).size(), 1);
  });
}

struct Unsupported : LaunchLayer, testing::WithParamInterface<const char *> {};
INSTANTIATE_TEST_SUITE_P(All, Unsupported,
                         testing::Values("PIPEWRIGHT_SOC=UnsupportedSoc", "PIPEWRIGHT_SOC=ascend910b1", ""));

// The real runtime always has a name, so the spy supplies the null one.
TEST_P(Unsupported, NothingIsLaunched) {
  inProcess(GetParam(), 0, "cannot run this kernel", [&] {
    spy.failing = *GetParam() ? "" : "aclrtGetSocName";
    EXPECT_EQ(launchIdle({}, stream, 1, 0), 1);
    EXPECT_THAT(spy.callsOf(kLaunch), IsEmpty());
  });
}

TEST_F(LaunchLayer, ABinaryFitsItsFamily) {
  inProcess("PIPEWRIGHT_SOC=Ascend910B2", 0, "", [] {
    std::array<char, 1024> message{};
    EXPECT_TRUE(AscendCheckSoCVersion("ascend910b1", message.data()));
    EXPECT_TRUE(AscendCheckSoCVersion("ascend910_9362", message.data()));
    EXPECT_FALSE(AscendCheckSoCVersion("Ascend910B1", message.data()));
    EXPECT_FALSE(AscendCheckSoCVersion("ascend310p1xx", message.data()));
    EXPECT_STREQ(message.data(), "");
    EXPECT_FALSE(AscendCheckSoCVersion("ascend910b", message.data()));
    EXPECT_FALSE(AscendCheckSoCVersion("ascend310p1", message.data()));
    EXPECT_THAT(message.data(), testing::AllOf(HasSubstr("ascend310p1"), HasSubstr("ascend910b2")));
  });
}

TEST_F(LaunchLayer, NothingFitsAnUnknownDevice) {
  inProcess("PIPEWRIGHT_SOC=ascend910b22", 0, "", [] {
    std::array<char, 1024> message{};
    EXPECT_FALSE(AscendCheckSoCVersion("ascend310p1", message.data()));
    EXPECT_STREQ(message.data(), "");
  });
}
