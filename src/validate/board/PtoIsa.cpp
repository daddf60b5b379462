#include "validate/board/PtoIsa.h"

#include "validate/board/CppNames.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdio>
#include <filesystem>
#include <set>

namespace pw::validate {
namespace {

namespace fs = std::filesystem;

constexpr llvm::StringLiteral kPin =
#include "validate/PtoIsaPin.inc"
    ;

constexpr StringRef kMainHeader = "pto/pto-inst.hpp";

// These stand in for the device on a host, and declare the instructions again.
bool isForHosts(const fs::path &header) {
  return llvm::is_contained(header, "cpu") || llvm::is_contained(header, "costmodel");
}

// The device's compiler has these itself.
bool isBuiltIn(StringRef name) {
  return name.starts_with("PIPE_") || name.starts_with("EVENT_ID") || name.starts_with("DSB_") ||
         name.starts_with("QuantMode_t") ||
         llvm::is_contained<StringRef>({"SINGLE_CACHE_LINE", "ENTIRE_DATA_CACHE", "INT64_MIN"}, name);
}

// Naming the git folder keeps git from answering for a repository around this one.
std::optional<std::string> askGit(const fs::path &folder, StringRef question) {
  const std::string command =
      "git -C " + shellWord(folder.string()) + " --git-dir=.git --no-optional-locks " + question.str() + " 2>/dev/null";
  FILE *pipe = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor): the one word of the user's is quoted.
  if (!pipe)
    return std::nullopt;
  std::string answer;
  for (int next = 0; (next = std::fgetc(pipe)) != EOF;)
    answer += static_cast<char>(next);
  return pclose(pipe) == 0 ? std::optional(StringRef(answer).trim().str()) : std::nullopt;
}

// Empty if it is the pinned one.
std::string describeRevision(const fs::path &folder) {
  const std::string pinned = pinnedPtoIsaCommit();
  const std::optional<std::string> commit = askGit(folder, "rev-parse HEAD");
  if (!commit)
    return "git cannot tell its revision, so it may not be the pinned revision " + pinned;
  if (*commit != pinned)
    return "it is at " + *commit + ", not at the pinned revision " + pinned;
  if (askGit(folder, "status --porcelain -- include") != "")
    return "its headers differ from those of the pinned revision " + pinned;
  return "";
}

} // namespace

std::string pinnedPtoIsaCommit() {
  return llvm::cantFail(llvm::json::parse(kPin)).getAsObject()->getString("commit")->str();
}

Expected<PtoIsa> PtoIsa::open(const std::string &folder, std::vector<std::string> &warnings) {
  const fs::path root = fs::path(folder) / "include";
  if (std::error_code error; !fs::is_regular_file(root / kMainHeader.str(), error))
    return errorAt(folder, "this is not a checkout of pto-isa: it has no include/" + kMainHeader);
  if (const std::string fault = describeRevision(folder); !fault.empty())
    warnings.push_back("--pto-isa " + folder + ": " + fault);

  PtoIsa library;
  llvm::SetVector<fs::path, std::vector<fs::path>, std::set<fs::path>> headers;
  headers.insert(kMainHeader.str());
  for (size_t next = 0; next < headers.size(); ++next) {
    const fs::path header = headers[next];
    const auto text = llvm::MemoryBuffer::getFile((root / header).string());
    if (!text)
      return errorAt((root / header).string(), text.getError().message());
    const CppNames names((*text)->getBuffer());
    library.declared.insert_range(names.declared.keys());
    for (const std::string &include : names.includes)
      for (const fs::path &candidate : {header.parent_path() / include, fs::path(include)})
        if (std::error_code error; !isForHosts(candidate) && fs::is_regular_file(root / candidate, error))
          headers.insert(candidate.lexically_normal());
  }
  return library;
}

std::vector<std::string> PtoIsa::undeclaredNamesIn(StringRef kernel) const {
  const CppNames names(kernel);
  std::vector<std::string> missing;
  llvm::StringSet<> seen;
  for (const std::string &name : names.used)
    if (!declared.contains(name) && !names.declared.contains(name) && !isBuiltIn(name) && seen.insert(name).second)
      missing.push_back(name);
  return missing;
}

} // namespace pw::validate
