#include "validate/reports/ReportFiles.h"

#include "cli/Files.h"
#include "cli/Version.h"
#include "report/Json.h"
#include "validate/reports/Formats.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace pw::validate {
namespace {

namespace fs = llvm::sys::fs;

// Stdout, a pipe or a device takes a report once, at the end.
bool canRewrite(const std::string &path) {
  return !path.empty() && path != "-" && (!fs::exists(path) || fs::is_regular_file(path) || fs::is_directory(path));
}

std::string tsvOf(const Outcome &outcome) {
  std::string text = kTsvHeader.str();
  for (const Result &result : outcome.results)
    text += Row::of(result).text();
  return text;
}

std::string jsonOf(const Outcome &outcome) {
  llvm::json::Array warnings;
  for (const std::string &warning : outcome.warnings)
    warnings.push_back(jsonText(warning));
  const llvm::json::Value report = llvm::json::Object{{"version", jsonText(versionLine())},
                                                      {"ok", outcome.count(Status::Ok)},
                                                      {"fail", outcome.count(Status::Fail)},
                                                      {"skip", outcome.count(Status::Skip)},
                                                      {"unfinished", outcome.caseCount - outcome.results.size()},
                                                      {"stopped", jsonText(outcome.stop)},
                                                      {"warnings", std::move(warnings)},
                                                      {"cases", outcome.results}};
  return llvm::formatv("{0:2}\n", report);
}

Error writeInFolder(const std::string &path, const std::string &text) {
  if (const StringRef folder = llvm::sys::path::parent_path(path); !folder.empty())
    if (const std::error_code error = fs::create_directories(folder))
      return llvm::errorCodeToError(error);
  return writeWhole(path, text);
}

Error append(const std::string &path, const std::string &text) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, fs::OF_Append);
  if (!error) {
    out << text;
    out.close();
    error = out.error();
    out.clear_error();
  }
  return llvm::errorCodeToError(error);
}

} // namespace

bool ReportFiles::writeAll(Outcome outcome, bool isFinal) {
  const Clock::time_point started = Clock::now();
  std::ranges::sort(outcome.results, {}, &Result::name);
  if (!isFinal)
    outcome.stop = "the run has not come to its end";
  bool isWritten = true;
  const auto write = [&](const std::string &path, llvm::function_ref<std::string()> text) {
    if (isFinal ? !path.empty() : canRewrite(path))
      isWritten &= !reportFileError(path, writeInFolder(path, text()));
  };
  write(paths.tsv, [&] { return tsvOf(outcome); });
  write(paths.junit, [&] { return junitOf(outcome); });
  write(paths.html, [&] { return htmlOf(outcome, baseline); });
  write(paths.json, [&] { return jsonOf(outcome); });
  // Rewriting takes a fixed share of the time, however many cases there are.
  constexpr int kPauseFactor = 50;
  nextRewrite =
      Clock::now() + std::max<Clock::duration>(std::chrono::seconds(1), kPauseFactor * (Clock::now() - started));
  return isWritten;
}

bool ReportFiles::update(const Outcome &outcome) {
  if (Clock::now() >= nextRewrite)
    return writeAll(outcome, /*isFinal=*/false);
  return !canRewrite(paths.tsv) ||
         !reportFileError(paths.tsv, append(paths.tsv, Row::of(outcome.results.back()).text()));
}

} // namespace pw::validate
