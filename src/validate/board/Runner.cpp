#include "validate/board/Runner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

#include <sys/wait.h>
#include <unistd.h>

namespace pw::validate {
namespace {

namespace fs = std::filesystem;

constexpr StringRef kNoOutput = "the runner left no ";

// The status, as a shell gives it.
int runIn(const Folder &folder, const std::string &command) {
  const pid_t child = fork();
  if (child == 0) {
    if (chdir(folder.path().c_str()) == 0)
      execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    std::perror("error: cannot start the runner");
    _exit(127);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child)
    throw std::system_error(errno, std::generic_category(), "cannot start the runner");
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void describeCase(const Settings &settings, const Manifest &manifest, const Bench &bench) {
  const auto set = [](const char *name, const std::string &value) { setenv(name, value.c_str(), /*overwrite=*/1); };
  set("PIPEWRIGHT_CASE", bench.result.name);
  set("PIPEWRIGHT_ARCH", manifest.arch);
  set("PIPEWRIGHT_KERNEL_KIND", manifest.cores);
  set("PIPEWRIGHT_SLOT", std::to_string(bench.slot));
  if (!settings.ptoIsa.empty())
    set("PTO_ISA_ROOT", fs::absolute(settings.ptoIsa));
}

std::string describeOutput(const std::string &path, const Expectation &expectation) {
  if (std::error_code error; !fs::exists(path, error))
    return kNoOutput.str() + fs::path(path).filename().string();
  Expected<Array> found = readArray(path, expectation.element);
  return found ? describeMismatch(expectation, found->bytes)
               : llvm::toString(errorAt(path, llvm::toString(found.takeError())));
}

} // namespace

void runAndCompare(const Settings &settings, const Folder &folder, Bench &bench) {
  Result &result = bench.result;
  Expected<Manifest> manifest = folder.readManifest();
  if (!manifest) {
    result.cause = llvm::toString(manifest.takeError());
    return;
  }
  // The runner of another case may have copied files here since the export.
  for (auto &[position, output] : manifest->outputs)
    fs::remove(folder.pathOf(outputFileOf(position)));
  describeCase(settings, *manifest, bench);
  result.runnerStatus = runIn(folder, settings.runner);
  if (result.runnerStatus != 0) {
    result.cause = "exit status " + std::to_string(result.runnerStatus);
    return;
  }
  bench.enter(Stage::RunnerCompare);
  result.reference = manifest->reference;
  for (const auto &[position, output] : manifest->outputs) {
    result.cause = describeOutput(folder.pathOf(outputFileOf(position)), output);
    if (!result.cause.empty())
      return;
  }
  result.status = Status::Ok;
}

bool lacksDevice(const Result &result, StringRef printed) {
  // A script may lose the exit status, or the output, but hardly both.
  const bool leftNoOutput = result.stage == Stage::Runner || StringRef(result.cause).starts_with(kNoOutput);
  return result.status == Status::Fail && leftNoOutput &&
         (result.runnerStatus == kExitWithoutDevice ||
          llvm::Regex("(^|[^[:alnum:]_./])507033($|[^[:alnum:]_/])").match(printed));
}

void explainWithLog(Result &result, StringRef printed) {
  if (result.status != Status::Fail)
    return;
  const auto lines = llvm::to_vector(llvm::split(printed.rtrim(), '\n'));
  constexpr size_t kMostLines = 40;
  constexpr size_t kWidestCause = 300;
  result.details = llvm::join(ArrayRef(lines).take_back(kMostLines), "\n");
  const auto *telling = llvm::find_if(lines, [](StringRef line) { return line.contains_insensitive("error"); });
  if (const StringRef line = telling == lines.end() ? lines.back() : *telling;
      result.runnerStatus != 0 && !line.empty())
    result.cause += ": " + line.trim().take_front(kWidestCause).str();
}

} // namespace pw::validate
