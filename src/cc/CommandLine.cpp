#include "cc/CommandLine.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pw::cc {
namespace {

using llvm::createStringError;
using llvm::StringRef;
using Names = std::initializer_list<StringRef>;

// These take a value, attached or as the next word.
const Names kPreprocessorFlags = {"-I",       "-D",      "-U",         "-include",       "-imacros",
                                  "-isystem", "-iquote", "-idirafter", "-Xpreprocessor", "-Wp,"};
const Names kLinkerFlags = {"-L", "-l", "-Xlinker", "-Wl,", "-z", "-T", "-fuse-ld="};
const Names kOtherFlags = {"-o", "-x", "-MF", "-MT", "-MQ"};
// These take the next word, or what follows a `=`.
const Names kLongFlags = {"--compiler", "--cores",   "--pto-arch", "--npu-arch", "--cce-aicore-arch", "--param",
                          "--sysroot",  "-isysroot", "-target",    "-mllvm",     "-Xclang",           "-Xassembler"};

struct Flag {
  StringRef name;
  StringRef value;
  // As they were given.
  Words words;
};

llvm::Expected<Flag> takeFlag(llvm::ArrayRef<const char *> &rest, bool takesValue) {
  const StringRef word = rest.consume_front();
  Flag flag{.name = word, .words = {word.str()}};
  if (takesValue || llvm::is_contained(kLongFlags, word.split('=').first)) {
    std::tie(flag.name, flag.value) = word.split('=');
    takesValue = true;
  }
  for (const Names names : {kPreprocessorFlags, kLinkerFlags, kOtherFlags}) {
    for (const StringRef name : names) {
      if (word.starts_with(name)) {
        flag = {name, word.substr(name.size()), flag.words};
        takesValue = true;
      }
    }
  }
  if (takesValue && word == flag.name) {
    if (rest.empty())
      return createStringError("'" + word + "' needs a value");
    flag.value = rest.consume_front();
    flag.words.push_back(flag.value.str());
  }
  return flag;
}

llvm::Error readTarget(const Flag &flag, CommandLine &line) {
  const std::string value = flag.value.lower();
  if (flag.name == "--cores") {
    line.cores = llvm::StringSwitch<std::optional<Cores>>(value)
                     .Case("vector", kVectorOnly)
                     .Case("cube", kCubeOnly)
                     .Case("mix", kMixed)
                     .Default(std::nullopt);
    return line.cores ? llvm::Error::success()
                      : createStringError("--cores is vector, cube or mix, not '" + flag.value + "'");
  }
  StringRef chip = value;
  if (flag.name == "--cce-aicore-arch")
    line.cores = chip.consume_back("-vec") ? kVectorOnly : chip.consume_back("-cube") ? kCubeOnly : kMixed;
  line.arch = llvm::StringSwitch<std::optional<Arch>>(chip)
                  .Cases({"a2", "a3", "dav-c220", "dav-2201"}, Arch::A3)
                  .Cases({"a5", "dav-c310", "dav-3101", "dav-3510"}, Arch::A5)
                  .Default(std::nullopt);
  if (!line.arch)
    return createStringError(flag.name + " names no chip that is known: '" + flag.value +
                             "'; there are a2 and a3 (dav-c220, dav-2201), and a5 (dav-c310, dav-3510)");
  return llvm::Error::success();
}

bool isForVendorCompiler(const Flag &flag) {
  return flag.name.starts_with("--cce-") || flag.name.starts_with("-Xhost-") || flag.name == "--sanitizer" ||
         (flag.name == "-mllvm" && flag.value.starts_with("-cce-"));
}

bool holdsVendorHeaders(StringRef folder) {
  return llvm::sys::fs::exists(folder + "/pto/pto-inst.hpp") || llvm::sys::fs::exists(folder + "/acl/acl.h");
}

// Host programs often ask for C++11, but every source gets our headers.
std::string atLeastCxx17(StringRef flag) {
  const auto [dialect, year] = flag.split("++");
  const bool isOlder = llvm::is_contained<StringRef>({"98", "03", "0x", "11", "1y", "14"}, year);
  return isOlder ? dialect.str() + "++17" : flag.str();
}

// For the flags that the host's compiler gets.
Words &stepOf(const Flag &flag, CommandLine &line) {
  if (llvm::is_contained<StringRef>({"-MD", "-MMD", "-MP", "-MT", "-MQ"}, flag.name))
    return line.dependencies;
  if (llvm::is_contained(kPreprocessorFlags, flag.name))
    return line.preprocessor;
  const bool links = llvm::is_contained(kLinkerFlags, flag.name) || flag.name.starts_with("-static") ||
                     llvm::is_contained<StringRef>({"-shared", "-rdynamic", "-s", "-pie", "-no-pie"}, flag.name);
  return links ? line.linker : line.common;
}

llvm::Error readFlag(const Flag &flag, CommandLine &line) {
  const StringRef name = flag.name;
  if (llvm::is_contained<StringRef>({"--cores", "--pto-arch", "--npu-arch", "--cce-aicore-arch"}, name))
    return readTarget(flag, line);
  if (name == "--cce-pto-auto-enable")
    return createStringError("--cce-pto-auto-enable leaves addresses and sync to the vendor's compiler, which cc "
                             "cannot do for C++; build the kernel in manual mode");
  if (llvm::is_contained<StringRef>({"-E", "-S", "-M", "-MM", "-fsyntax-only", "-static"}, name))
    return createStringError("'" + name + "' is not supported; cc makes objects, shared objects and dynamic programs");

  if (name == "-o")
    line.output = flag.value;
  else if (name == "-MF")
    line.dependencyFile = flag.value;
  else if (name == "--compiler")
    line.compiler = flag.value;
  else if (name == "-c")
    line.compilesOnly = true;
  else if (name == "-v")
    line.isVerbose = true;
  else if (name == "--help" || name == "-h")
    line.wantsHelp = true;
  else if (name.starts_with("-std=") && name.contains("++"))
    line.standard = atLeastCxx17(name);
  else if ((name == "-I" || name == "-isystem") && holdsVendorHeaders(flag.value))
    llvm::append_values(line.preprocessor, "-idirafter", flag.value.str());
  else if (name == "--cce-auto-sync=off")
    line.preprocessor.emplace_back("-DPIPEWRIGHT_NO_AUTO_SYNC");
  else if (!isForVendorCompiler(flag))
    llvm::append_range(stepOf(flag, line), flag.words);
  line.namesDependencyTarget |= name == "-MT" || name == "-MQ";
  // A kernel that is named like a function of the C library must still call itself.
  if (name == "-shared") {
    line.common.emplace_back("-fPIC");
    line.linker.emplace_back("-Wl,-Bsymbolic-functions");
  }
  return llvm::Error::success();
}

} // namespace

std::optional<Language> languageOf(StringRef path, StringRef stated) {
  const StringRef extension = llvm::sys::path::extension(path);
  if (extension == ".pto")
    return Language::Pto;
  if (llvm::is_contained<StringRef>({".o", ".a", ".so"}, extension))
    return std::nullopt;
  if (stated == "none" ? extension == ".c" : stated == "c")
    return Language::C;
  if (stated != "none" || llvm::is_contained<StringRef>({".cpp", ".cc", ".cxx", ".C", ".cce", ".asc"}, extension))
    return Language::Cxx;
  return std::nullopt;
}

llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char *> arguments,
                                             llvm::function_ref<unsigned(StringRef)> wordsOfPtoasFlag) {
  llvm::BumpPtrAllocator allocator;
  llvm::SmallVector<const char *> expanded(arguments);
  if (llvm::Error error =
          llvm::cl::ExpansionContext(allocator, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(expanded))
    return error;

  CommandLine line;
  StringRef language = "none";
  for (llvm::ArrayRef<const char *> rest = expanded; !rest.empty();) {
    const StringRef word = rest.front();
    if (word == "-")
      return createStringError("a source must be a file, not stdin");
    if (!word.starts_with("-")) {
      if (const std::optional<Language> known = languageOf(word, language))
        line.sources.push_back({word.str(), *known, line.linker.size()});
      line.linker.emplace_back(rest.consume_front());
      continue;
    }
    const StringRef name = word.split('=').first;
    const unsigned ptoasWords = name.starts_with("--") && name != "--pto-arch" ? wordsOfPtoasFlag(name.substr(2)) : 0;
    llvm::Expected<Flag> flag = takeFlag(rest, ptoasWords > 1);
    if (!flag)
      return flag.takeError();
    if (ptoasWords > 0)
      llvm::append_range(line.ptoas, flag->words);
    else if (flag->name == "-x")
      language = flag->value;
    else if (llvm::Error error = readFlag(*flag, line))
      return error;
  }
  return line;
}

} // namespace pw::cc
