// The programs that cc calls, and the headers and library that lie beside the running executable.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace pw::cc {

struct Toolchain {
  std::string compiler;
  std::string includeFolder;
  std::string libraryFolder;
};

// `compiler` is a name or a path; empty for the default.
llvm::Expected<Toolchain> findToolchain(llvm::StringRef compiler);
llvm::Expected<std::string> findLibraryFolder();
llvm::Expected<std::string> findObjcopy();

} // namespace pw::cc
