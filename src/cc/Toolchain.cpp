#include "cc/Toolchain.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace pw::cc {
namespace {

using llvm::StringRef;
namespace sys = llvm::sys;

// The one that is `given`, or else the one that the environment names, or else the first default that exists.
llvm::Expected<std::string> findProgram(StringRef given, StringRef variable, llvm::ArrayRef<StringRef> defaults) {
  const std::string chosen = given.empty() ? sys::Process::GetEnv(variable).value_or("") : given.str();
  const StringRef choice = chosen;
  const llvm::ArrayRef<StringRef> names = choice.empty() ? defaults : choice;
  for (const StringRef name : names)
    if (const llvm::ErrorOr<std::string> path = sys::findProgramByName(name); path && sys::fs::can_execute(*path))
      return *path;
  return llvm::createStringError("cannot find " + llvm::join(names, " or ") + "; install it, or name another in " +
                                 variable);
}

llvm::Expected<std::string> findInPrefix(StringRef folder, StringRef expected) {
  const std::string executable = sys::fs::getMainExecutable(nullptr, nullptr);
  const std::string path = (sys::path::parent_path(sys::path::parent_path(executable)) + "/" + folder).str();
  llvm::SmallString<256> real;
  if (!sys::fs::exists(path + "/" + expected) || sys::fs::real_path(path, real))
    return llvm::createStringError("the installation is not complete: " + path + "/" + expected + " is missing");
  return real.str().str();
}

} // namespace

llvm::Expected<std::string> findLibraryFolder() { return findInPrefix(PIPEWRIGHT_SDK_FOLDER, "libpipewright.so"); }

llvm::Expected<Toolchain> findToolchain(StringRef compiler) {
  Toolchain found;
  // The compiler of the runtime comes first, since its C++ library is sure to be new enough for it.
  if (llvm::Error error = findProgram(compiler, "PIPEWRIGHT_CXX", {PIPEWRIGHT_BUILD_CXX, "clang++", "g++", "c++"})
                              .moveInto(found.compiler))
    return error;
  if (llvm::Error error =
          findInPrefix(PIPEWRIGHT_SDK_FOLDER "/include", "pipewright/launch.h").moveInto(found.includeFolder))
    return error;
  if (llvm::Error error = findLibraryFolder().moveInto(found.libraryFolder))
    return error;
  return found;
}

llvm::Expected<std::string> findObjcopy() { return findProgram("", "OBJCOPY", {"objcopy", "llvm-objcopy"}); }

} // namespace pw::cc
