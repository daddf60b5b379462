#include "Fixture.h"

#include <array>

using testing::HasSubstr;

TEST_F(Runtime, FunctionsAreFoundByNameAndByKey) {
  aclrtFuncHandle found = nullptr;
  EXPECT_EQ(aclrtBinaryGetFunctionByEntry(binary, 7, &found), 0);
  EXPECT_EQ(found, function("add_7"));
  EXPECT_EQ(aclrtBinaryGetFunctionByEntry(binary, 70, &found), 507027);
  EXPECT_EQ(aclrtBinaryGetFunction(binary, "add", &found), 507027);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("add_7"));
}

TEST_F(Runtime, OnlyWholeSharedObjectsLoad) {
  std::string image = binaryImage();
  aclrtBinHandle loaded = nullptr;
  for (const size_t size : {size_t{0}, size_t{3}, size_t{40}, size_t{200}, size_t{5000}})
    EXPECT_EQ(aclrtBinaryLoadFromData(image.data(), size, nullptr, &loaded), 107000) << size;
  EXPECT_EQ(aclrtBinaryLoadFromFile("/no/such/file", nullptr, &loaded), 100003);
  // The machine of an ELF file is at byte 18.
  image.replace(18, 2, "\x29\x10");
  EXPECT_EQ(aclrtBinaryLoadFromData(image.data(), image.size(), nullptr, &loaded), 207000);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("vendor device binary"));
}

TEST_F(Runtime, AQueuedLaunchOutlivesItsBinary) {
  float *rows = deviceRows(1);
  for (int round = 1; round <= 3; ++round) {
    aclrtFuncHandle add = function("add_7");
    EXPECT_EQ(launch("add_7", AddArguments{rows, rows, 1}, stream), 0);
    EXPECT_EQ(aclrtBinaryUnLoad(binary), 0);
    EXPECT_EQ(aclrtLaunchKernelWithArgsArray(add, 1, stream, nullptr, nullptr), 107017);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
    EXPECT_EQ(firstOfRow(rows, 0), round);
    ASSERT_EQ(aclrtBinaryLoadFromFile(KERNELS, nullptr, &binary), 0);
  }
}

TEST_F(Runtime, APlaceholderPointsIntoTheArguments) {
  struct {
    AddArguments add;
    std::array<float, kRow> data{5};
  } block{{nullptr, deviceRows(1), 2}};
  aclrtPlaceHolderInfo link{0, sizeof block.add};
  const auto start = [&](size_t size) {
    return aclrtLaunchKernelWithHostArgs(function("add_7"), 1, stream, nullptr, &block, size, &link, 1);
  };
  EXPECT_EQ(start(sizeof block), 0);
  block.data[0] = 100;
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(firstOfRow(block.add.to, 0), 7);

  EXPECT_EQ(start(19), 107000);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("takes 20 bytes of arguments, and is given 19"));
  link.dataOffset = sizeof block + 1;
  EXPECT_EQ(start(sizeof block), 107000);
}

TEST_F(Runtime, ArgumentsComeOneByOne) {
  float *to = deviceRows(1);
  float amount = 1;
  aclrtArgsHandle list = nullptr;
  std::array<aclrtParamHandle, 3> parameters{};
  void *data = nullptr;
  ASSERT_EQ(aclrtKernelArgsInit(function("add_7"), &list), 0);
  ASSERT_EQ(aclrtKernelArgsAppendPlaceHolder(list, &parameters[0]), 0);
  ASSERT_EQ(aclrtKernelArgsAppend(list, static_cast<void *>(&to), sizeof(void *), &parameters[1]), 0);
  EXPECT_EQ(aclrtLaunchKernelWithConfig(function("add_7"), 1, stream, nullptr, list, nullptr), 107000);
  ASSERT_EQ(aclrtKernelArgsAppend(list, &amount, sizeof amount, &parameters[2]), 0);
  ASSERT_EQ(aclrtKernelArgsGetPlaceHolderBuffer(list, parameters[0], kRowBytes, &data), 0);
  *static_cast<float *>(data) = 10;
  amount = 3;
  ASSERT_EQ(aclrtKernelArgsParaUpdate(list, parameters[2], &amount, sizeof amount), 0);
  ASSERT_EQ(aclrtKernelArgsFinalize(list), 0);
  EXPECT_EQ(aclrtLaunchKernelWithConfig(function("add_7"), 1, stream, nullptr, list, nullptr), 0);

  std::array<void *, 3> addresses{static_cast<void *>(&to), static_cast<void *>(&to), &amount};
  EXPECT_EQ(aclrtLaunchKernelWithArgsArray(function("add_7"), 1, stream, nullptr, addresses.data()), 0);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(firstOfRow(to, 0), 16);
}

TEST_F(Runtime, AttributesAreChecked) {
  const auto start = [&](int id, uint32_t value, uint32_t blocks = 1) {
    aclrtLaunchKernelAttr attribute{static_cast<aclrtLaunchKernelAttrId>(id), {.rsv = {value}}};
    aclrtLaunchKernelCfg config{&attribute, 1};
    return aclrtLaunchKernelWithArgsArray(idleKernel({.cubeCores = 1, .vectorCores = 0}), blocks, stream, &config,
                                          nullptr);
  };
  EXPECT_EQ(start(1, 1), 0);
  EXPECT_EQ(start(1, 2), 107000);
  EXPECT_EQ(start(2, 192 * 1024), 0);
  EXPECT_EQ(start(2, (192 * 1024) + 1), 107000);
  EXPECT_EQ(start(3, 0), 0);
  EXPECT_EQ(start(3, 1), 107000);
  EXPECT_EQ(start(7, 0), 107000);
  EXPECT_EQ(start(1, 0, 65536), 107000);
}
