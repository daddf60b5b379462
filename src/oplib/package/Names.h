// What packages call element types, formats, modes, chips and operators.
#pragma once

#include "graph/types.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace pw::oplib {

struct TypeFacts {
  ge::DataType type;
  llvm::StringRef name;
  int bits;
  // In a kernel's source, and after `DT_`.
  llvm::StringRef cppName, macroName;
};

llvm::ArrayRef<TypeFacts> allTypes();
// Null for a number that is no type with a size.
const TypeFacts *factsOf(ge::DataType type);
std::optional<ge::DataType> typeNamed(llvm::StringRef name);
std::string nameOf(ge::DataType type);

std::vector<ge::Format> allFormats();
std::optional<ge::Format> formatNamed(llvm::StringRef name);
std::string nameOf(ge::Format format);
// Whether the elements lie in the order of the view's own dimensions.
bool isPlain(ge::Format format);

// Numbered as in simplified keys.
enum class ImplMode : uint8_t {
  Default,
  HighPerformance,
  HighPrecision,
  SuperPerformance,
  SupportOutOfBoundIndex,
  Float32Execution,
  HiFloat32Execution,
  KeepFloat16,
};
inline constexpr unsigned kImplModeCount = 8;

std::optional<ImplMode> implModeNamed(llvm::StringRef name);
llvm::StringRef nameOf(ImplMode mode);

// The folder that packages keep this chip's files in; empty for a null or unknown name. Case does not count.
llvm::StringRef socFolderOf(const char *socName);

// The vendor's number for the architecture of the chips in that folder; 0 if it is not known.
unsigned architectureOf(llvm::StringRef socFolder);
inline constexpr unsigned kArch310P = 2002, kArchA3 = 2201, kArchA5 = 3510;

// `Conv2DBackpropV2` as `conv2_d_backprop_v2`: the name of an operator's kernel and of its files.
std::string snakeCaseOf(llvm::StringRef operatorName);
// Those and the other stems that its binary config may have: `conv_2_d_backprop_v_2`, `conv2d_backprop_v2`.
std::vector<std::string> fileStemsOf(llvm::StringRef operatorName);

} // namespace pw::oplib
