#include "oplib/authoring/Workshop.h"

#include "cc/Tokens.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace pw::oplib {

void require(llvm::Error error) {
  if (!error)
    return;
  const bool isProjects = error.isA<cc::ToolFailure>() || error.isA<cc::SourceError>();
  throw Failure(isProjects ? kFaultyProject : kCannotStart, llvm::toString(std::move(error)));
}

void writeText(const Path &path, StringRef text) {
  std::filesystem::create_directories(path.parent_path());
  require(cc::writeFile(path, text));
}

void writeJson(const Path &path, const llvm::json::Value &value) {
  writeText(path, llvm::formatv("{0:2}\n", value).str());
}

Workshop::Workshop(const cc::CommandLine &userFlags, cc::PtoCompiler compilePto)
    : userFlags(userFlags), compilePto(compilePto), jobs(userFlags.isVerbose) {
  require(jobs.makeScratchFolder());
}

cc::CommandLine Workshop::commandLineOf(const cc::Words &words) const {
  const auto pointers = llvm::map_to_vector(words, [](const std::string &word) { return word.c_str(); });
  cc::CommandLine line = require(cc::parseCommandLine(pointers, [](StringRef) { return 0U; }));
  line.compiler = userFlags.compiler;
  line.cores = userFlags.cores;
  line.isVerbose = userFlags.isVerbose;
  line.standard = userFlags.standard;
  llvm::append_range(line.common, userFlags.common);
  llvm::append_range(line.preprocessor, userFlags.preprocessor);
  llvm::append_range(line.linker, userFlags.linker);
  return line;
}

void Workshop::compile(cc::Words words, const Path &output) const {
  std::filesystem::create_directories(output.parent_path());
  llvm::append_values(words, "-o", output.string());
  if (const int status = cc::drive(commandLineOf(words), compilePto); status != 0)
    throw Failure(status, "");
}

void Workshop::compileSharedObject(cc::Words words, const Path &output) const {
  // A name that is missing would otherwise show only when the package is used.
  llvm::append_values(words, "-shared", "-Wl,-z,defs");
  compile(std::move(words), output);
}

std::string Workshop::writeScratch(StringRef suffix, StringRef text) {
  std::string path = jobs.scratchFile(suffix);
  writeText(path, text);
  return path;
}

std::string Workshop::runProgram(const cc::Words &sourcesAndFlags, cc::Words arguments) {
  const std::string program = jobs.scratchFile(".out");
  compile(sourcesAndFlags, program);
  std::string output = jobs.scratchFile(".json");
  arguments.insert(arguments.begin(), program);
  arguments.push_back(output);
  require(jobs.run({{arguments, program}}));
  return output;
}

} // namespace pw::oplib
