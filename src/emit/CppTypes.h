// The C++ spelling of types.
#pragma once

#include "dialect/Keyword.h"
#include "dialect/Types.h"

#include <llvm/Support/StringSaver.h>

namespace pw::emit {

// The template arguments of a GlobalTensor, which always has five dimensions. A size may be `kDynamic`.
struct TensorForm {
  using Sizes = std::array<int64_t, kMaxViewRank>;

  Type elementType;
  Sizes shape;
  Sizes strides;
  GlobalLayout layout;

  // The form that holds any view of the type: its strides are left to run time.
  static TensorForm forAnyStrides(Type view, GlobalLayout layout);

  std::string shapeType() const;
  std::string strideType() const;
};

// The strings live as long as this object.
class CppTypes {
public:
  // Empty for a type that has no spelling. A view gets the form of a parameter: any strides, and the ND layout.
  StringRef of(Type type);
  StringRef of(const TensorForm &form);
  // Of the structs that have been spelled, each after those that it holds. A struct is spelled as a reference.
  StringRef structDefinitions() const { return structs; }
  StringRef keep(StringRef spelling) { return saver.save(spelling); }

private:
  std::string spell(Type type);
  std::string defineStruct(StructType type);

  std::string structs;
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver{allocator};
  llvm::DenseMap<Type, StringRef> spellings;
};

// How many of pto-isa's rows and columns make one of the IR's. The IR counts a pair of 4-bit values as one element,
// and pto-isa as two.
Extent packingOf(TileBufType tile);

inline bool isView(Type type) { return llvm::isa<TensorViewType, PartitionViewType>(type); }

} // namespace pw::emit
