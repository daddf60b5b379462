// Reading an input and writing an output. A path of "-" is stdin or stdout.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

namespace pw {

// The text without its byte-order mark.
std::unique_ptr<llvm::MemoryBuffer> textBufferOf(llvm::SmallVector<char, 0> text, llvm::StringRef name);

// Likewise, from a file. Past `limit` bytes it stops reading, so the caller sees that it is too long.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readText(llvm::StringRef path, size_t limit);

// The file holds either its old contents or all of the new ones.
llvm::Error writeWhole(llvm::StringRef path, llvm::StringRef contents, llvm::StringRef moreContents = "");

// Prints an error and returns true if `output` is the file `input`, under any name.
bool refuseToReplace(llvm::StringRef input, llvm::StringRef output);

// Prints an error and returns true if two of the outputs are one file. Empty paths are no outputs.
bool refuseToShare(llvm::ArrayRef<llvm::StringRef> outputs);

// Prints "FILE: error: ..." and returns true if there is an error.
bool reportFileError(llvm::StringRef path, llvm::Error error);

} // namespace pw
