// The codes are written as numbers, so that these tests hold the headers against the vendor's values too.
#include "Fixture.h"
#include "runtime/rt.h"

#include <thread>

using testing::HasSubstr;

TEST_F(Runtime, FinalizeWorksWithoutInitButNeitherRepeats) {
  inProcess("", 0, "", [] {
    EXPECT_EQ(aclFinalize(), 0);
    EXPECT_EQ(aclFinalize(), 100037);
    EXPECT_EQ(aclInit("/no/such/file.json"), 100003);
    EXPECT_EQ(aclInit(nullptr), 0);
    EXPECT_EQ(aclInit(nullptr), 100002);
    EXPECT_EQ(aclFinalize(), 0);
    EXPECT_EQ(aclInit(""), 0);
  });
}

TEST_F(Runtime, TheLastFailureIsKeptUntilItIsFetched) {
  EXPECT_EQ(aclrtSetDevice(99), 107001);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("aclrtSetDevice: there is no device 99"));
  EXPECT_STREQ(aclGetRecentErrMsg(), "");
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 0);
}

TEST_F(Runtime, AThreadNeedsAContext) {
  aclrtContext context = nullptr;
  ASSERT_EQ(aclrtGetCurrentContext(&context), 0);
  std::thread([&] {
    int32_t device = -1;
    EXPECT_EQ(aclrtGetDevice(&device), 107002);
    EXPECT_EQ(aclrtSetCurrentContext(context), 0);
    EXPECT_EQ(aclrtGetDevice(&device), 0);
    EXPECT_EQ(device, 0);
  }).join();
}

TEST_F(Runtime, AStreamBelongsToItsContext) {
  aclrtContext context = nullptr;
  aclrtStream own = nullptr;
  ASSERT_EQ(aclrtCreateContext(&context, 0), 0);
  ASSERT_EQ(aclrtCreateStream(&own), 0);
  float *rows = deviceRows(1);
  EXPECT_EQ(launch("add_7", AddArguments{rows, rows, 1}, stream), 107003);
  EXPECT_EQ(launch("add_7", AddArguments{rows, rows, 1}, own), 0);
  EXPECT_EQ(aclrtDestroyContext(context), 0);
  EXPECT_EQ(firstOfRow(rows, 0), 1);
  EXPECT_EQ(aclrtSynchronizeStream(own), 107017);
}

TEST_F(Runtime, TheDefaultContextLastsUntilTheLastReset) {
  ASSERT_EQ(aclrtSetDevice(0), 0);
  ASSERT_EQ(aclrtResetDevice(0), 0);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  ASSERT_EQ(aclrtResetDevice(0), 0);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 107017);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), 107002);
  ASSERT_EQ(aclrtSetDevice(0), 0);
}

TEST_F(Runtime, HalfFloatsRoundToNearestEven) {
  EXPECT_EQ(aclFloatToFloat16(1.0F), 0x3C00);
  EXPECT_EQ(aclFloatToFloat16(2049.0F), 0x6800);
  EXPECT_EQ(aclFloatToFloat16(1e6F), 0x7C00);
  EXPECT_EQ(aclFloat16ToFloat(0xC500), -5.0F);
}

class Soc : public Runtime, public testing::WithParamInterface<std::pair<const char *, int64_t>> {};

TEST_P(Soc, HasItsCores) {
  inProcess(("PIPEWRIGHT_SOC=" + std::string(GetParam().first)).c_str(), 0, "", [] {
    const auto [name, cubeCores] = GetParam();
    EXPECT_STREQ(aclrtGetSocName(), name);
    uint32_t count = 0;
    EXPECT_EQ(rtGetAiCoreCount(&count), 0);
    EXPECT_EQ(count, cubeCores);
    for (const auto &[attribute, expected] : {std::pair{101, cubeCores}, {102, cubeCores}, {201, 2 * cubeCores}}) {
      int64_t value = 0;
      EXPECT_EQ(aclrtGetDeviceInfo(0, static_cast<aclrtDevAttr>(attribute), &value), 0);
      EXPECT_EQ(value, expected);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(All, Soc,
                         testing::Values(std::pair{"Ascend910B1", 24}, std::pair{"Ascend910B2", 24},
                                         std::pair{"Ascend910_9391", 24}, std::pair{"Ascend910B3", 20},
                                         std::pair{"Ascend910B4", 20}));

TEST_F(Runtime, A3HasASyncArea) {
  uint64_t address = 0;
  uint32_t length = 0;
  void *pointer = nullptr;
  EXPECT_EQ(rtGetC2cCtrlAddr(&address, &length), 0);
  EXPECT_EQ(aclrtGetHardwareSyncAddr(&pointer), 0);
  EXPECT_EQ(reinterpret_cast<uint64_t>(pointer), address);
  EXPECT_EQ(aclrtMemset(pointer, length, 0, length), 0);
}

TEST_F(Runtime, A5HasNoSyncAreaAndRunsNoA3Kernel) {
  inProcess("PIPEWRIGHT_SOC=Ascend950PR_9599", 1, "was built for a3, but the SoC is Ascend950PR_9599", [&] {
    uint64_t address = 0;
    uint32_t length = 0;
    EXPECT_EQ(rtGetC2cCtrlAddr(&address, &length), 207000);
    EXPECT_EQ(launch("add_7", AddArguments{}, stream), 0);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
  });
}

struct Closed : Runtime {
  void SetUp() override {}
  void TearDown() override {}
};

TEST_F(Closed, ADeviceMayRefuseToOpen) {
  inProcess("PIPEWRIGHT_DEVICES=unopenable", 0, "", [] { EXPECT_EQ(aclrtSetDevice(0), 507033); });
}

TEST_F(Closed, AWrongSettingStopsTheProgram) {
  inProcess("PIPEWRIGHT_SANITIZE=maybe", 2, "PIPEWRIGHT_SANITIZE is 'maybe', but must be 0 or 1", [] {});
}
