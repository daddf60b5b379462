// The protocol counts columns in UTF-16 code units, and MLIR in bytes.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace pw::lsp {

// Each character of the UTF-8 text that is not ASCII becomes one blank for each of its code units. Only strings and
// comments may have such characters.
inline std::string withOneBytePerColumn(llvm::StringRef text) {
  std::string plain;
  for (const unsigned char byte : text.bytes()) {
    if (byte < 0x80)
      plain += static_cast<char>(byte);
    else if (byte >= 0xC0)
      plain.append(byte >= 0xF0 ? 2 : 1, ' ');
  }
  return plain;
}

} // namespace pw::lsp
