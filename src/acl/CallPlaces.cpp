// Finds the source line of a return address, with binutils' addr2line.

#include "acl/Findings.h"
#include "acl/Lasting.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <dlfcn.h>
#include <link.h>

#include <map>
#include <mutex>

namespace pw::acl {
namespace {

namespace sys = llvm::sys;

std::optional<FindingLocation> lineAt(const std::string &binary, const std::string &offset) {
  const llvm::ErrorOr<std::string> tool = sys::findProgramByName("addr2line");
  llvm::SmallString<128> output;
  if (!tool || sys::fs::createTemporaryFile("pipewright", "txt", output))
    return std::nullopt;
  const llvm::FileRemover remover(output);
  sys::ExecuteAndWait(*tool, {*tool, "-e", binary, offset}, std::nullopt, {"", output.str(), ""});
  const auto answer = llvm::MemoryBuffer::getFile(output);
  auto [file, rest] = (answer ? (*answer)->getBuffer() : "").rsplit(':');
  unsigned line = 0;
  if (rest.consumeInteger(10, line) || line == 0)
    return std::nullopt;
  return FindingLocation{.file = file.str(), .line = line};
}

FindingLocation placeOf(const void *returnAddress) {
  Dl_info symbol;
  link_map *module = nullptr;
  if (dladdr1(returnAddress, &symbol, reinterpret_cast<void **>(&module), RTLD_DL_LINKMAP) == 0)
    return {.file = "pipewright"};
  const std::string binary = *module->l_name ? module->l_name : sys::fs::getMainExecutable(nullptr, nullptr);
  // The call is the instruction before.
  const std::string offset =
      "0x" + llvm::utohexstr(reinterpret_cast<uintptr_t>(returnAddress) - module->l_addr - 1, true);
  return lineAt(binary, offset).value_or(FindingLocation{.file = binary + "+" + offset});
}

struct Places {
  std::mutex mutex;
  std::map<const void *, FindingLocation> byAddress;
};

} // namespace

FindingLocation locate(const Call &call, std::string note) {
  Places &places = lasting<Places>();
  const std::scoped_lock lock(places.mutex);
  const auto [known, isNew] = places.byAddress.try_emplace(call.returnAddress);
  if (isNew)
    known->second = placeOf(call.returnAddress);
  return {.file = known->second.file, .line = known->second.line, .note = std::move(note)};
}

} // namespace pw::acl
