#include "Fixture.h"

namespace pw::oplib {
namespace {

using enum TaskType;

class KernelJson : public PackageTest {
protected:
  KernelInfo read(const std::string &members) { return readKernelInfo(write("k.json", "{" + members + "}")); }
  StaticLaunch readStatic(const std::string &members) {
    return *readStaticKernelInfo(write("k.json", "{" + members + "}")).staticLaunch;
  }
  int staticStatusOf(const std::string &members) {
    return failureOf([&] { readStatic(members); }).status;
  }
};

TEST_F(KernelJson, AMissingOrMalformedFileIsNamed) {
  for (const Path &path : {root / "absent.json", write("empty.json", ""), write("cut.json", "{'kernelName': 'k"),
                           write("comma.json", "{'a': 1 'b': 2}"), write("mistyped.json", "{'magic': 3}"), root}) {
    const Failure failure = failureOf([&] { readKernelInfo(path); });
    EXPECT_EQ(failure.status, 561000);
    EXPECT_THAT(failure.what(), HasSubstr(path.string() + ": "));
  }
}

TEST_F(KernelJson, AsPeopleSaveIt) {
  const KernelInfo info = readKernelInfo(
      write("k.json", "\xEF\xBB\xBF{\r\n 'kernelName' : 'k' ,\r\n 'debugOptions': 'assert , printf',\r\n"
                      " 'debugBufSize': 8.0, 'supportInfo': {'op_debug_config': 'dump_cce, oom'}\r\n}\r\n"));
  EXPECT_EQ(info.entryPointOf(0), "k");
  EXPECT_EQ(info.debugBuffer, (DebugBuffer{true, true, 8}));
  EXPECT_TRUE(info.checksBounds);
}

TEST_F(KernelJson, EntryPoints) {
  EXPECT_EQ(read("'kernelName': 'k'").entryPointOf(9), "k");
  EXPECT_EQ(failureOf([&] { read("").entryPointOf(0); }).status, 561109);
  EXPECT_THAT(failureOf([&] { read("'kernelList': [{'kernelName': 'k'}]"); }).what(),
              HasSubstr("kernelList[0].kernelName"));
  const KernelInfo listed = read("'kernelList': [{'kernelName': 'k_7'}, {'kernelName': 'k_18446744073709551615'}]");
  EXPECT_EQ(listed.entryPointOf(UINT64_MAX), "k_18446744073709551615");
  EXPECT_THAT(failureOf([&] { listed.entryPointOf(8); }).what(),
              HasSubstr("k.json: kernelList has no kernel for the tiling key 8; the nearest keys are [7, "));
}

TEST_F(KernelJson, Magic) {
  EXPECT_EQ(read("'magic': 'RT_DEV_BINARY_MAGIC_ELF_AICUBE'").magic, Magic::Cube);
  EXPECT_EQ(read("'magic': 'FFTS_BINARY_MAGIC_ELF_MIX_AIC'").magic, Magic::Vector);
  EXPECT_EQ(read("'magic': 'RT_DEV_BINARY_MAGIC_ELF'").magic, Magic::AiCore);
}

TEST_F(KernelJson, FlagsAreOnOnlyAtOne) {
  EXPECT_TRUE(read("'intercoreSync': 1").syncsAcrossCores);
  EXPECT_FALSE(read("'intercoreSync': 2").syncsAcrossCores);
  EXPECT_EQ(read("'schedule_mode': 1").scheduleMode, 1U);
  EXPECT_EQ(read("'schedule_mode': 2").scheduleMode, 0U);
}

TEST_F(KernelJson, AMixEntryMakesAMixKeyAndAWorkspace) {
  const KernelInfo info = read("'kernelList': [{'kernelName': 'k_5'}, {'kernelName': 'k_1147392', 'coreType': 'MIX'}]");
  EXPECT_THAT(info.mixKeys, ElementsAre(1147392));
  EXPECT_TRUE(info.hasWorkspace());
  EXPECT_EQ(info.taskOf(1147392), (Task{MixAic, 2}));
  EXPECT_EQ(info.taskOf(5), (Task{AiCore, 0}));
  EXPECT_FALSE(read("").hasWorkspace());
}

TEST_F(KernelJson, StaticWorkspacesAndBlocks) {
  EXPECT_THAT(readStatic("'blockDim': 65535, 'workspace': {'size': [32, 32, 32]}").workspaceSizes,
              ElementsAre(32, 32, 32));
  EXPECT_EQ(staticStatusOf("'blockDim': 1, 'workspace': {'num': 3}"), 561118);
  EXPECT_EQ(staticStatusOf("'blockDim': -1"), 561119);
  EXPECT_EQ(staticStatusOf("'blockDim': 65536"), 561119);
  EXPECT_EQ(staticStatusOf(""), 561119);
}

TEST_F(KernelJson, LocalMemorySizeNeverFails) {
  for (const auto &[text, bytes] : std::vector<std::pair<std::string, uint32_t>>{{"4096", 4096},
                                                                                 {"0", 0},
                                                                                 {"4294967295", 4294967295},
                                                                                 {"null", 0},
                                                                                 {"'invalid'", 0},
                                                                                 {"true", 1},
                                                                                 {"8589934592", 0}})
    EXPECT_EQ(readStatic("'blockDim': 8, 'localMemorySize': " + text).dynamicUbBytes, bytes) << text;
  EXPECT_EQ(readStatic("'blockDim': 8").dynamicUbBytes, 0U);
}

TEST_F(KernelJson, StaticModes) {
  const StaticLaunch launch = readStatic(
      "'blockDim': 0, 'dynamicParamMode': 'folded_with_desc', 'supportInfo': {'implMode': 'high_precision'}");
  EXPECT_TRUE(launch.foldsLists);
  EXPECT_EQ(launch.implMode, "high_precision");
  EXPECT_FALSE(readStatic("'blockDim': 0").foldsLists);
}

TEST_F(KernelJson, InitialValues) {
  const KernelInfo info = read("'parameters': [null, {'dtype': 'float16', 'init_value': 65504.0}, {'init_value': 666}, "
                               "{'dtype': 'int32', 'init_value': 655}]");
  ASSERT_EQ(info.initialValues.size(), 3U);
  EXPECT_EQ(info.initialValues.at(1).bits, 0x7bffU);
  EXPECT_EQ(info.initialValues.at(2).type, ge::DT_FLOAT);
  EXPECT_EQ(info.initialValues.at(2).bits, 0U);
  EXPECT_EQ(info.initialValues.at(3).bits, 655U);
}

TEST_F(KernelJson, DebugBuffer) {
  EXPECT_EQ(read("'debugOptions': 'assert,printf', 'debugBufSize': 76800").debugBuffer,
            (DebugBuffer{true, true, 76800}));
  EXPECT_EQ(read("'debugOptions': 'assert,printf'").debugBuffer, (DebugBuffer{false, false, 0}));
  EXPECT_EQ(read("'debugOptions': 'printf', 'debugBufSize': 75").debugBuffer, (DebugBuffer{false, true, 75}));
  EXPECT_EQ(read("").debugBuffer, (DebugBuffer{false, false, 0}));
}

TEST_F(KernelJson, TaskOfAnOrdinaryKernel) {
  const std::string plain = "'magic': 'RT_DEV_BINARY_MAGIC_ELF'";
  EXPECT_EQ(read(plain).taskOf(0), (Task{AiCore, 0}));
  EXPECT_EQ(read("'magic': 'RT_DEV_BINARY_MAGIC_ELF_AIVEC'").taskOf(0), (Task{Aiv, 0}));
  EXPECT_EQ(read(plain + ", 'taskRation': '0:1'").taskOf(0), (Task{MixAiv, 0}));
  for (const uint64_t key : {0, 1, 770000000})
    EXPECT_EQ(read(plain + ", 'taskRation': '1:1'").taskOf(key), (Task{MixAic, 2}));
  EXPECT_EQ(read("'coreType': 1").taskOf(0), (Task{AiCore, 0}));
  EXPECT_EQ(read("'coreType': 1, 'taskRation': 'tilingKey'").taskOf(0), (Task{AiCore, 0}));
}

TEST_F(KernelJson, TaskByTilingKey) {
  const KernelInfo info = read(R"('magic': 'RT_DEV_BINARY_MAGIC_ELF_AIVEC', 'taskRation': 'tilingKey', 'kernelList': [
    {'kernelType': 'MIX_AIC', 'taskRation': '1:2', 'kernelName': 'k_1'},
    {'tilingKey': 100011, 'kernelName': 'k_100011', 'kernelType': 'AIC', 'taskRation': '1:1'},
    {'tilingKey': 10, 'kernelName': 'k_10', 'kernelType': 'MIX_AIC'},
    {'tilingKey': 10000, 'kernelName': 'k_10000', 'kernelType': 'MIX_AIC', 'taskRation': '1:0', 'crossCoreSync': 0},
    {'tilingKey': 10001, 'kernelName': 'k_10001', 'kernelType': 'MIX_AIC', 'taskRation': '1:0', 'crossCoreSync': 1},
    {'tilingKey': 20000, 'kernelName': 'k_20000', 'kernelType': 'MIX_AIV', 'taskRation': '0:1'},
    {'tilingKey': 20001, 'kernelName': 'k_20001', 'kernelType': 'MIX_AIV', 'taskRation': '0:1', 'crossCoreSync': 1},
    {'tilingKey': 1001, 'kernelName': 'k_1001', 'kernelType': 'MIX_AIC', 'taskRation': '1:2'},
    {'tilingKey': 0, 'kernelName': 'k_0', 'kernelType': 'MIX_AIC', 'taskRation': '1:1', 'crossCoreSync': 1},
    {'tilingKey': 11, 'kernelName': 'k_11', 'kernelType': 'MIX_AIC', 'taskRation': '1:1', 'crossCoreSync': 0}])");
  for (const auto &[key, task] : std::map<uint64_t, Task>{{1, {AiCore, 0}},
                                                          {100011, {AiCore, 0}},
                                                          {10, {AiCore, 0}},
                                                          {10000, {AiCore, 0}},
                                                          {10001, {MixAic, 0}},
                                                          {20000, {Aiv, 0}},
                                                          {20001, {MixAiv, 0}},
                                                          {1001, {MixAic, 2}},
                                                          {0, {MixAic, 1}},
                                                          {11, {MixAic, 1}}})
    EXPECT_EQ(info.taskOf(key), task) << key;
}

} // namespace
} // namespace pw::oplib
