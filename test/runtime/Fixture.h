#pragma once

#include "acl/acl.h"
#include "pipewright/kernel.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

// The floats that each block of the kernel `add_7` takes.
inline constexpr size_t kRow = 64;
inline constexpr size_t kRowBytes = kRow * sizeof(float);

struct AddArguments {
  float *from;
  float *to;
  float amount;
};

// An open device with a stream and the binary of Inputs/kernels.cpp.
class Runtime : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  // Zeros, which are freed at the end.
  float *deviceRows(size_t count);
  static float firstOfRow(const float *rows, size_t index);

  aclrtFuncHandle function(const char *name) const;
  template <typename Arguments>
  aclError launch(const char *name, Arguments arguments, aclrtStream on, uint32_t blocks = 1) const {
    return aclrtLaunchKernelWithHostArgs(function(name), blocks, on, nullptr, &arguments, sizeof arguments, nullptr, 0);
  }

  // Runs the body in a new process with that setting, which must then exit with `status` and have printed `pattern`.
  // One in which an expectation fails exits with 99. Call it once in a test.
  static void inProcess(const char *setting, int status, const char *pattern, const std::function<void()> &body);

  aclrtStream stream = nullptr;
  aclrtBinHandle binary = nullptr;

private:
  std::vector<void *> allocations;
};

std::string binaryImage();

// A kernel that does nothing, with the metadata of `kernel`.
aclrtFuncHandle idleKernel(pipewright::Kernel kernel);
