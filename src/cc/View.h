// A source as the host or one kind of core sees it: preprocessed with the macros of that side.
#pragma once

#include "cc/KernelDefinition.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>

namespace pw::cc {

enum class Side : uint8_t { Host, Cube, Vector };

class View {
public:
  static llvm::Expected<std::unique_ptr<View>> of(std::unique_ptr<llvm::MemoryBuffer> preprocessed);

  StringRef text() const { return buffer->getBuffer(); }
  Tokens tokens() const { return tokenized.tokens; }
  ArrayRef<StringRef> files() const { return tokenized.files.getArrayRef(); }
  ArrayRef<KernelDefinition> kernels() const { return definedKernels; }
  // The same kernel as `other`, which is from another view; null if this view lacks it.
  const KernelDefinition *twinOf(const KernelDefinition &other) const;

  // Whether some of the tokens are on lines that this view leaves out.
  bool lacksLinesOf(Tokens others) const;
  // Whether it is code for the host alone, with a type or variable of its own that is named like a builtin, as `half`
  // is.
  bool reusesNameOfBuiltin() const;
  // The kernel's declaration and those outside system headers that it may use, going by names alone.
  std::vector<const Declaration *> reachedFrom(const KernelDefinition &kernel) const;

private:
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  Tokenized tokenized;
  std::vector<Declaration> declarations;
  std::vector<KernelDefinition> definedKernels;
  llvm::StringMap<llvm::SmallVector<const Declaration *, 1>> declarationsByName;
  llvm::StringMap<llvm::DenseSet<unsigned>> linesByFile;
};

} // namespace pw::cc
