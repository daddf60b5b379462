#include "Fixture.h"

#include <fstream>

void Runtime::SetUp() {
  ASSERT_EQ(aclrtSetDevice(0), 0);
  ASSERT_EQ(aclrtCreateStream(&stream), 0);
  ASSERT_EQ(aclrtBinaryLoadFromFile(KERNELS, nullptr, &binary), 0) << aclGetRecentErrMsg();
}

void Runtime::TearDown() {
  EXPECT_EQ(aclrtSynchronizeDevice(), 0);
  for (void *allocation : allocations)
    EXPECT_EQ(aclrtFree(allocation), 0);
  EXPECT_EQ(aclrtBinaryUnLoad(binary), 0);
  EXPECT_EQ(aclrtResetDevice(0), 0);
}

float *Runtime::deviceRows(size_t count) {
  EXPECT_EQ(aclrtMalloc(&allocations.emplace_back(), count * kRowBytes, ACL_MEM_MALLOC_HUGE_FIRST), 0);
  return static_cast<float *>(allocations.back());
}

float Runtime::firstOfRow(const float *rows, size_t index) {
  float value = -1;
  EXPECT_EQ(aclrtMemcpy(&value, sizeof value, rows + (index * kRow), sizeof value, ACL_MEMCPY_DEVICE_TO_HOST), 0);
  return value;
}

aclrtFuncHandle Runtime::function(const char *name) const {
  aclrtFuncHandle found = nullptr;
  EXPECT_EQ(aclrtBinaryGetFunction(binary, name, &found), 0) << aclGetRecentErrMsg();
  return found;
}

void Runtime::inProcess(const char *setting, int status, const char *pattern, const std::function<void()> &body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::string assignment = *setting ? setting : "PIPEWRIGHT_SOC=";
  const std::string variable = assignment.substr(0, assignment.find('='));
  setenv(variable.c_str(), assignment.c_str() + variable.size() + 1, /*replace=*/1);
  const auto run = [&] {
    body();
    const testing::TestResult &result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int index = 0; index < result.total_part_count(); ++index)
      std::cerr << result.GetTestPartResult(index);
    std::exit(result.Failed() ? 99 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(status), pattern);
  unsetenv(variable.c_str());
}

std::string binaryImage() {
  std::ifstream file(KERNELS, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

aclrtFuncHandle idleKernel(pipewright::Kernel kernel) {
  static uint64_t count = 0;
  kernel.source = ++count;
  kernel.cube = kernel.cubeCores > 0 ? +[](const void *) {} : nullptr;
  kernel.vector = kernel.vectorCores > 0 ? +[](const void *) {} : nullptr;
  return pipewright::registerKernel(kernel);
}
