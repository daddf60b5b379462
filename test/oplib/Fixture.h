// A folder of package files, and short ways to spell tensors and entries.
#pragma once

#include "oplib/package/Catalog.h"

#include <gmock/gmock.h>

#include <llvm/Support/FileSystem.h>

#include <fstream>

namespace pw::oplib {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

inline const Path kTbe = "op_impl/ai_core/tbe";

inline Tensor tensorOf(ge::DataType type, ArrayRef<int64_t> shape = {4}, ge::Format format = ge::FORMAT_ND) {
  Tensor tensor{View::dense(type, shape)};
  tensor.format = format;
  return tensor;
}

template <typename Item>
Tensor hostTensorOf(ge::DataType type, const std::vector<Item> &items) {
  const std::string bytes(reinterpret_cast<const char *>(items.data()), items.size() * sizeof(Item));
  return {View::dense(type, {static_cast<int64_t>(items.size())}), {}, bytes};
}

// Its status is 0 if there is none.
inline Failure failureOf(llvm::function_ref<void()> action) {
  try {
    action();
  } catch (const Failure &failure) {
    return failure;
  }
  return {0, ""};
}

class PackageTest : public testing::Test {
protected:
  PackageTest() {
    llvm::SmallString<128> path;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("pipewright-opp", path));
    root = roots.opp = path.str().str();
  }
  ~PackageTest() override { std::filesystem::remove_all(root); }

  // In JSON files, an apostrophe stands for a quotation mark.
  Path write(const Path &place, std::string text) const {
    if (place.extension() == ".json")
      std::ranges::replace(text, '\'', '"');
    std::filesystem::create_directories((root / place).parent_path());
    std::ofstream(root / place, std::ios::binary) << text;
    return root / place;
  }

  Catalog open(const std::string &soc = "ascend910") {
    return {roots, soc, {24, 48}, [this](StringRef message) { warnings.push_back(message.str()); }};
  }

  Path root;
  Roots roots;
  std::vector<std::string> warnings;
};

} // namespace pw::oplib
