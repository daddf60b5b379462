#include "cc/Jobs.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/Threading.h>

namespace pw::cc {
namespace {

using llvm::StringRef;
namespace sys = llvm::sys;

struct Running {
  sys::ProcessInfo process;
  std::string log;
  // Why it did not start, or what killed it.
  std::string trouble;
};

Running start(const Words &command, std::string log) {
  Running job{.log = std::move(log)};
  job.process = sys::ExecuteNoWait(command.front(), llvm::to_vector_of<StringRef>(command), std::nullopt,
                                   {std::nullopt, std::nullopt, job.log}, 0, &job.trouble);
  return job;
}

bool finish(Running &job) {
  return job.process.Pid != sys::ProcessInfo::InvalidPid &&
         sys::Wait(job.process, std::nullopt, &job.trouble).ReturnCode == 0;
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &path) {
  auto text = llvm::MemoryBuffer::getFile(path);
  if (!text)
    return llvm::createFileError(path, text.getError());
  return std::move(*text);
}

llvm::Error writeFile(const std::string &path, StringRef text) {
  return llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
    out << text;
    return llvm::Error::success();
  });
}

Jobs::~Jobs() {
  if (!folder.empty())
    std::ignore = sys::fs::remove_directories(folder);
}

llvm::Error Jobs::makeScratchFolder() {
  llvm::SmallString<128> path;
  if (const std::error_code error = sys::fs::createUniqueDirectory("pipewright-cc", path))
    return llvm::createStringError("cannot make a temporary folder: " + error.message());
  folder = path.str();
  return llvm::Error::success();
}

std::string Jobs::scratchFile(StringRef suffix) {
  const std::string path = folder + "/" + std::to_string(fileCount++) + suffix.str();
  sys::RemoveFileOnSignal(path);
  return path;
}

llvm::Error Jobs::run(llvm::ArrayRef<Job> jobs) {
  const size_t atOnce = llvm::hardware_concurrency().compute_thread_count();
  std::vector<Running> started;
  llvm::StringSet<> printed;
  llvm::StringSet<> failed;
  for (size_t next = 0; next < jobs.size(); ++next) {
    while (started.size() < std::min(jobs.size(), next + atOnce)) {
      const Words &command = jobs[started.size()].command;
      if (isVerbose)
        llvm::errs() << llvm::join(command, " ") << '\n';
      started.push_back(start(command, scratchFile(".log")));
    }
    Running &job = started[next];
    const bool succeeded = finish(job);
    if (failed.contains(jobs[next].subject))
      continue;
    if (const auto log = llvm::MemoryBuffer::getFile(job.log); log && printed.insert((*log)->getBuffer()).second)
      llvm::errs() << (*log)->getBuffer();
    if (!job.trouble.empty())
      llvm::errs() << jobs[next].command.front() << ": error: " << job.trouble << '\n';
    if (!succeeded)
      failed.insert(jobs[next].subject);
  }
  return failed.empty() ? llvm::Error::success() : llvm::make_error<ToolFailure>();
}

} // namespace pw::cc
