// The vendor's own test files, which lie outside the repository.

#include "Fixture.h"

namespace pw::oplib {
namespace {

class PublicPackages : public PackageTest {
protected:
  void SetUp() override {
    if (!isPresent(opp))
      GTEST_SKIP() << "there is no ../shared";
    roots.opp = opp;
  }

  const Path opp = PUBLIC_PACKAGES;
  const Path kernels = opp / "built-in" / kTbe / "kernel";
};

TEST_F(PublicPackages, EveryFileLoadsButTheMalformedOne) {
  std::map<std::string, int> counts;
  std::vector<std::string> failed;
  for (const Path &path : std::filesystem::recursive_directory_iterator(opp)) {
    if (path.extension() != ".json" && path.extension() != ".ini")
      continue;
    const StringRef name = path.native();
    const Failure failure = failureOf([&] {
      if (path.extension() == ".ini")
        ++counts["config.ini"], vendorsUnder(path.parent_path().parent_path());
      else if (name.contains("/static_kernel/"))
        ++counts["static"], readStaticKernelInfo(path);
      else if (name.contains("/kernel/config/"))
        ++counts["config"], Selector(readBinaryConfig(path, kernels));
      else if (name.contains("/kernel/"))
        ++counts["kernel"], readKernelInfo(path);
      else
        ++counts["ops-info"], OpsInfo(Package{"", name.split("/op_impl/").first.str()}, "ascend910");
    });
    if (failure.status != 0)
      failed.push_back(std::to_string(failure.status) + " " + path.filename().string());
  }
  EXPECT_THAT(failed, ElementsAre("561000 QuantBatchMatmulV3_fail.json"));
  EXPECT_EQ(counts, (std::map<std::string, int>{
                        {"config", 23}, {"config.ini", 2}, {"kernel", 19}, {"ops-info", 5}, {"static", 11}}));
}

TEST_F(PublicPackages, EveryEntryHasKnownTypesAndFormats) {
  for (const Path &path : entriesOf(kernels / "config/ascend910"))
    for (const BinaryEntry &entry : readBinaryConfig(path, kernels).entries)
      EXPECT_FALSE(entry.fault) << entry.fault->what();
}

TEST_F(PublicPackages, Selection) {
  Catalog catalog = open();
  const Tensor wide = tensorOf(ge::DT_FLOAT, {33, 15, 14, 48});
  const Choice axpy = catalog.choose({"Axpy", {tensorOf(ge::DT_FLOAT, {33, 15, 1, 48}), wide}, {wide}, {13.37F}});
  EXPECT_EQ(axpy.entry->inputs[0].type, ge::DT_FLOAT);
  EXPECT_EQ(axpy.kernel->taskOf(0).type, TaskType::AiCore);

  const Tensor halves = tensorOf(ge::DT_FLOAT16, {33, 15, 64});
  const Choice sort = catalog.choose(
      {"Sort", {halves, Operand(), Operand::nullList()}, {halves, tensorOf(ge::DT_INT32)}, {int64_t{0}, true}});
  EXPECT_THAT(sort.kernel->path.string(), HasSubstr("Sort_90da8e60"));

  const Tensor bytes = tensorOf(ge::DT_INT8);
  EXPECT_THAT(failureOf([&] { catalog.choose({"AddN", {Operand::list({bytes, bytes})}, {bytes}}); }).what(),
              HasSubstr("no binary of AddN"));
  EXPECT_EQ(failureOf([&] { catalog.choose({"AddNs"}); }).status, 561003);
}

TEST_F(PublicPackages, TaskTypes) {
  using enum TaskType;
  const Path folder = kernels / "ascend910";
  EXPECT_EQ(readKernelInfo(folder / "dummy/dummy_1.json").taskOf(3).type, MixAic);
  EXPECT_EQ(failureOf([&] { readBinaryConfig(folder / "dummy/dummy_1.json", kernels); }).status, 561000);
  EXPECT_EQ(failureOf([&] { readStaticKernelInfo(folder / "mat_mul/MatMulV2_kernelList_coreType_MIX.json"); }).status,
            561119);
  const KernelInfo quant =
      readKernelInfo(folder / "quant_batch_matmul_v3/QuantBatchMatmulV3_ND_ND_int8_int8_bf16_high_performance.json");
  for (const auto &[key, task] : std::map<uint64_t, Task>{{100011, {AiCore, 0}},
                                                          {10, {AiCore, 0}},
                                                          {10000, {AiCore, 0}},
                                                          {10001, {MixAic, 0}},
                                                          {1001, {MixAic, 2}},
                                                          {0, {MixAic, 1}},
                                                          {11, {MixAic, 1}}})
    EXPECT_EQ(quant.taskOf(key), task) << key;
}

} // namespace
} // namespace pw::oplib
