#include "oplib/executor/ExceptionDump.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pw::oplib {

std::string ExceptionDump::text(std::span<const std::byte> arguments) const {
  std::vector<uint64_t> words(arguments.size() / sizeof(uint64_t));
  std::copy_n(arguments.data(), words.size() * sizeof(uint64_t), reinterpret_cast<std::byte *>(words.data()));
  std::string dump = llvm::formatv("note: the kernel belongs to the operator {0}\n"
                                   "  binary:      {1} ({2})\n"
                                   "  blocks:      {3}\n"
                                   "  tiling key:  {4}\n"
                                   "  tiling data: {5}\n"
                                   "  arguments:   {6:$[ ]@[x]}\n",
                                   operatorName, binaryStem, magic, blocks, tilingKey,
                                   tilingBytes.empty() ? "none" : llvm::toHex(tilingBytes, /*LowerCase=*/true),
                                   llvm::iterator_range(words));
  if (!sizeRecord.empty())
    dump += llvm::formatv("  size record: {0:$[ ]}\n", llvm::iterator_range(sizeRecord));
  return dump;
}

} // namespace pw::oplib
