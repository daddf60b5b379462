#include "pipewright/profiling.h"
#include "Fixture.h"
#include "Spy.h"
#include "ascendc_runtime.h"

#include <unistd.h>

#include <array>
#include <cstring>

using pipewright::takeProfilingRecords;
using testing::ElementsAre;

TEST_F(Runtime, ABuiltKernelHasItsTypeAndRatio) {
  unsigned type = 0;
  std::array<unsigned short, 2> ratio{};
  EXPECT_EQ(AscendCFunctionGetMetaInfoKtype(function("add_7"), &type), 0);
  EXPECT_EQ(type, 3);
  EXPECT_EQ(AscendCFunctionGetMetaInfoCoreRation(function("mixedTraps_5"), &ratio[0], &ratio[1]), 0);
  EXPECT_THAT(ratio, ElementsAre(1, 2));
  EXPECT_EQ(AscendCGetProfkTypeImpl(function("cubeTraps_4")), 6);
  EXPECT_EQ(AscendCGetProfkTypeImpl(function("mixedTraps_5")), 10);
  EXPECT_EQ(AscendCFunctionGetMetaInfoKtype(nullptr, &type), 100000);
}

// The real runtime never fails the last two steps, nor returns 1, so the spy does.
TEST_F(Runtime, ReadingMetadataReturnsTheCodeOfTheStepThatFails) {
  aclrtFuncHandle mixed = function("mixedTraps_5");
  for (const char *step : {"rtFunctionGetMetaInfoSize", "aclrtMallocHost", "rtFunctionGetMetaInfo"}) {
    Spy spy;
    spy.failing = step;
    unsigned type = 0;
    unsigned short count = 0;
    EXPECT_EQ(AscendCFunctionGetMetaInfoKtype(mixed, &type), 1) << step;
    EXPECT_EQ(AscendCFunctionGetMetaInfoCoreRation(mixed, &count, &count), 1) << step;
    EXPECT_EQ(AscendCGetProfkTypeImpl(mixed), 5) << "with no type";
    spy.spared = 1;
    EXPECT_EQ(AscendCGetProfkTypeImpl(mixed), 5) << "with no ratio";
  }
}

TEST_F(Runtime, EachKindOfKernelHasItsIndex) {
  struct Row {
    int type;
    uint16_t cube, vector;
    bool crossesCores;
    uint32_t index;
  };
  for (const Row row : {Row{1, 1, 0, false, 2},
                        {3, 0, 1, false, 5},
                        {7, 0, 1, false, 5},
                        {8, 0, 1, false, 5},
                        {4, 2, 1, false, 5},
                        {5, 1, 1, false, 5},
                        {2, 1, 0, false, 6},
                        {6, 1, 0, false, 6},
                        {5, 0, 1, false, 7},
                        {3, 0, 1, true, 7},
                        {7, 0, 1, true, 7},
                        {4, 1, 0, false, 8},
                        {2, 1, 0, true, 8},
                        {6, 1, 0, true, 8},
                        {4, 1, 1, false, 9},
                        {4, 1, 2, false, 10}})
    EXPECT_EQ(AscendCGetProfkTypeImpl(idleKernel({.type = static_cast<pipewright::KernelType>(row.type),
                                                  .cubeCores = row.cube,
                                                  .vectorCores = row.vector,
                                                  .usesCrossCoreSync = row.crossesCores})),
              row.index)
        << "type " << row.type << ", " << row.cube << ':' << row.vector;
}

TEST(Profiling, EachIndexHasItsTaskTypeAndRatio) {
  constexpr std::array<uint32_t, 12> kTypes{4, 2, 0, 0, 0, 2, 0, 5, 4, 4, 4, 1};
  constexpr std::array<uint32_t, 12> kBlockDims{0x20001, 0x10001, 0x10001, 0x10001, 0x10001, 0x10001,
                                                0x10001, 0x00001, 0x00001, 0x10001, 0x20001, 0x10001};
  takeProfilingRecords();
  for (uint32_t index = 0; index < kTypes.size(); ++index) {
    ReportAscendProf("op", 0x10001, index, 0);
    const pipewright::ProfilingRecords records = takeProfilingRecords();
    EXPECT_EQ(records.compact.at(0).data.nodeBasicInfo.taskType, kTypes[index]) << index;
    EXPECT_EQ(records.compact.at(0).data.nodeBasicInfo.blockDim, kBlockDims[index]) << index;
    EXPECT_EQ(records.additional.size(), kTypes[index] >= 4) << index;
  }
  EXPECT_NO_THROW(ReportAscendProf("op", 1, 10, 0));
  EXPECT_THROW(ReportAscendProf("op", 1, 12, 0), std::out_of_range);
}

TEST(Profiling, AMixedTaskHasThreeRecords) {
  takeProfilingRecords();
  uint64_t before = 0;
  StartAscendProf("mix_op", &before);
  ReportAscendProf("mix_op", 7, 0, 100);
  const auto [apis, compacts, additionals] = takeProfilingRecords();
  ASSERT_THAT((std::array{apis.size(), additionals.size(), compacts.size()}), ElementsAre(1, 1, 1));
  const uint64_t hash = MsprofGetHashId("mix_op", 6);
  const MsprofApi &api = apis[0];
  EXPECT_THAT((std::array<uint64_t, 6>{api.magicNumber, api.level, api.type, api.threadId, api.beginTime, api.itemId}),
              ElementsAre(0x5A5A, 10000, 5, gettid(), 100, hash));
  EXPECT_TRUE(before > 0 && api.endTime >= before);
  const MsprofAdditionalInfo &additional = additionals[0];
  MsprofContextIdInfo contexts;
  std::memcpy(&contexts, additional.data, sizeof contexts);
  EXPECT_THAT((std::array<uint64_t, 5>{additional.level, additional.type, additional.timeStamp, contexts.ctxIdNum,
                                       contexts.ctxIds[0]}),
              ElementsAre(10000, 4, 101, 1, 0));
  const MsprofCompactInfo &compact = compacts[0];
  const MsprofNodeBasicInfo &node = compact.data.nodeBasicInfo;
  EXPECT_THAT((std::array<uint64_t, 6>{compact.level, compact.type, compact.timeStamp, node.opName, node.opType,
                                       node.blockDim}),
              ElementsAre(10000, 0, 101, hash, hash, 0x20007));
}

TEST(Profiling, ACubeTaskHasTwo) {
  takeProfilingRecords();
  ReportAscendProf("aic_op", 3, 2, 50);
  const auto [apis, compacts, additionals] = takeProfilingRecords();
  ASSERT_THAT((std::array{apis.size(), additionals.size(), compacts.size()}), ElementsAre(1, 0, 1));
  EXPECT_EQ(compacts[0].data.nodeBasicInfo.blockDim, 3);
}

TEST(Profiling, TheCallbackKeepsTheSwitch) {
  const Spy spy;
  AscendProfRegister();
  ASSERT_THAT(spy.names(), ElementsAre("MsprofRegisterCallback"));
  EXPECT_EQ(spy.calls[0].number, 69);
  const ProfCommandHandle callback = spy.calls[0].callback;
  ASSERT_NE(callback, nullptr);

  MsprofCommandHandle command{.profSwitch = 0x2};
  EXPECT_EQ(callback(1, nullptr, sizeof command), -1);
  EXPECT_EQ(callback(1, &command, sizeof command - 1), -1);
  EXPECT_EQ(callback(2, &command, sizeof command), 0);
  EXPECT_FALSE(GetAscendProfStatus());
  EXPECT_EQ(callback(1, &command, sizeof command), 0);
  EXPECT_TRUE(GetAscendProfStatus());
  command.profSwitch = ~uint64_t{0x2};
  EXPECT_EQ(callback(1, &command, sizeof command), 0);
  EXPECT_FALSE(GetAscendProfStatus());

  pipewright::setProfiling(true);
  EXPECT_TRUE(GetAscendProfStatus());
  pipewright::setProfiling(false);
  EXPECT_FALSE(GetAscendProfStatus());
}
