// The commands that turn one source into objects. Each step needs the jobs of the step before it to be done.
#pragma once

#include "cc/Builds.h"
#include "cc/Jobs.h"
#include "cc/Toolchain.h"

#include <map>

namespace pw::cc {

class Unit {
public:
  // `input` is the source itself, or the C++ that was printed for it.
  Unit(const Source &source, std::string input, Arch arch, const CommandLine &line, const Toolchain &tools, Jobs &jobs)
      : source(source), input(std::move(input)), arch(arch), line(line), tools(tools), jobs(jobs) {}

  llvm::Error preprocessForHost(std::vector<Job> &queue);
  llvm::Error preprocessForCores(std::vector<Job> &queue);
  llvm::Error compile(std::vector<Job> &queue);
  llvm::Error hidePrivateBuilds(std::vector<Job> &queue);

  // After both steps of preprocessing.
  llvm::Expected<Views> readViews();
  // The host's comes first.
  const Words &objects() const { return builtObjects; }
  // Rules for make, from all sides.
  llvm::Expected<std::string> dependencies() const;
  // With -c and no -o, this is the name of the object.
  std::string target() const;

  const Source &source;

private:
  Words baseCommand() const;
  Words commandFor(Side side) const;
  Job preprocess(Side side);
  llvm::Expected<const View *> read(Side side);
  llvm::Expected<Words> commandFor(const Build &build, const Views &views, uint64_t unit);

  std::string input;
  Arch arch;
  bool getsBuiltins = true;
  const CommandLine &line;
  const Toolchain &tools;
  Jobs &jobs;
  std::map<Side, std::string> preprocessed;
  std::vector<std::unique_ptr<View>> distinctViews;
  Words dependencyFiles;
  Words builtObjects;
};

} // namespace pw::cc
