#include "acl/CodePlaces.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <dlfcn.h>
#include <link.h>

namespace pw::acl {

namespace sys = llvm::sys;

std::string placeOfCall(const void *returnAddress) {
  Dl_info symbol;
  link_map *module = nullptr;
  if (dladdr1(returnAddress, &symbol, reinterpret_cast<void **>(&module), RTLD_DL_LINKMAP) == 0)
    return "pipewright";
  const std::string binary = *module->l_name ? module->l_name : sys::fs::getMainExecutable(nullptr, nullptr);
  // The call is the instruction before.
  return binary + "+0x" + llvm::utohexstr(reinterpret_cast<uintptr_t>(returnAddress) - module->l_addr - 1, true);
}

bool isCodePlace(const FindingLocation &place) {
  return place.line == 0 && llvm::StringRef(place.file).contains("+0x");
}

void findLine(FindingLocation &place) {
  if (!isCodePlace(place))
    return;
  const llvm::ErrorOr<std::string> tool = sys::findProgramByName("addr2line");
  llvm::SmallString<128> output;
  if (!tool || sys::fs::createTemporaryFile("pipewright", "txt", output))
    return;
  const llvm::FileRemover remover(output);
  const auto [binary, offset] = llvm::StringRef(place.file).rsplit('+');
  sys::ExecuteAndWait(*tool, {*tool, "-e", binary, offset}, std::nullopt, {"", output.str(), ""});
  const auto answer = llvm::MemoryBuffer::getFile(output);
  auto [file, rest] = (answer ? (*answer)->getBuffer() : "").rsplit(':');
  if (!rest.consumeInteger(10, place.line) && place.line != 0)
    place.file = file;
}

} // namespace pw::acl
