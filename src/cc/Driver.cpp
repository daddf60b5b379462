#include "cc/Driver.h"

#include "cc/Unit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>

#include <deque>

namespace pw::cc {
namespace {

using llvm::createStringError;
namespace fs = llvm::sys::fs;

llvm::Error checkFiles(const CommandLine &line) {
  const auto isFile = [](StringRef word) { return !word.starts_with("-") && fs::exists(word); };
  for (const Source &source : line.sources)
    if (const std::error_code error = fs::access(source.path, fs::AccessMode::Exist))
      return llvm::createFileError(source.path, error);
  if (line.compilesOnly ? line.sources.empty() : llvm::none_of(line.linker, isFile))
    return createStringError("no sources; `pipewright cc --help` shows the usage");
  if (line.compilesOnly && line.sources.size() > 1 && !line.output.empty())
    return createStringError("-c makes an object for each source, so -o can go with only one source");
  // `-o kernel.cpp` is a slip of the hand, whether or not that file is an input.
  for (const std::string &output : {line.output, line.dependencyFile})
    if (languageOf(output) || llvm::any_of(line.linker, [&](StringRef word) {
          return fs::is_regular_file(output) && isFile(word) && fs::equivalent(word, output);
        }))
      return createStringError("the output '" + output + "' would replace a source or another input");
  return llvm::Error::success();
}

class Driver {
public:
  Driver(const CommandLine &line, Toolchain tools) : line(line), tools(std::move(tools)), jobs(line.isVerbose) {}

  llvm::Error run(PtoCompiler compilePto) {
    if (llvm::Error error = jobs.makeScratchFolder())
      return error;
    if (llvm::Error error = addUnits(compilePto))
      return error;
    for (const auto step :
         {&Unit::preprocessForHost, &Unit::preprocessForCores, &Unit::compile, &Unit::hidePrivateBuilds}) {
      std::vector<Job> queue;
      for (Unit &unit : units)
        if (llvm::Error error = (unit.*step)(queue))
          return error;
      if (llvm::Error error = jobs.run(queue))
        return error;
    }
    if (llvm::Error error = line.compilesOnly ? writeObjects() : link())
      return error;
    return writeDependencies();
  }

private:
  // The first `.pto` source may choose the chip for all.
  llvm::Error addUnits(PtoCompiler compilePto) {
    std::optional<Arch> arch = line.arch;
    Words inputs;
    for (const Source &source : line.sources) {
      inputs.push_back(source.language == Language::Pto ? jobs.scratchFile(".cpp") : source.path);
      if (source.language != Language::Pto)
        continue;
      const std::optional<PrintedKernels> printed = compilePto(source.path, line.arch);
      if (!printed)
        return llvm::make_error<ToolFailure>();
      if (arch && *arch != printed->arch)
        return createStringError(source.path + " is for another chip than the sources before it; give --pto-arch");
      arch = printed->arch;
      if (llvm::Error error = writeFile(inputs.back(), printed->text))
        return error;
    }
    for (const auto &[source, input] : llvm::zip_equal(line.sources, inputs))
      units.emplace_back(source, input, arch.value_or(Arch::A3), line, tools, jobs);
    return llvm::Error::success();
  }

  // The output is replaced only by a whole one.
  llvm::Error produce(const std::string &output, llvm::function_ref<llvm::Error(const std::string &)> make) {
    if (fs::exists(output) && !fs::is_regular_file(output))
      return make(output);
    llvm::Expected<fs::TempFile> draft = fs::TempFile::create(output + ".%%%%%%.tmp");
    if (!draft)
      return llvm::createFileError(output, draft.takeError());
    if (llvm::Error error = make(draft->TmpName))
      return llvm::joinErrors(std::move(error), draft->discard());
    return draft->keep(output);
  }

  llvm::Error runLinker(const Words &words, const std::string &output) {
    return produce(output, [&](const std::string &path) {
      Words command{tools.compiler};
      llvm::append_range(command, words);
      llvm::append_values(command, "-o", path);
      return jobs.run({{command, output}});
    });
  }

  llvm::Error writeObject(const Unit &unit) {
    Words objects = unit.objects();
    if (objects.size() == 1)
      return produce(unit.target(), [&](const std::string &path) {
        return llvm::errorCodeToError(fs::copy_file(objects.front(), path));
      });
    llvm::append_values(objects, "-r", "-nostdlib");
    return runLinker(objects, unit.target());
  }

  llvm::Error writeObjects() {
    for (const Unit &unit : units)
      if (llvm::Error error = writeObject(unit))
        return error;
    return llvm::Error::success();
  }

  llvm::Error link() {
    Words words = line.linker;
    for (const Unit &unit : llvm::reverse(units)) {
      const auto place = words.erase(words.begin() + static_cast<ptrdiff_t>(unit.source.linkPlace));
      words.insert(place, unit.objects().begin(), unit.objects().end());
    }
    // It comes first, since it also has stand-ins for the vendor's libraries.
    words.insert(words.begin(), "-L" + tools.libraryFolder);
    llvm::append_range(words, line.common);
    llvm::append_values(words, "-lpipewright", "-Xlinker", "-rpath", "-Xlinker", tools.libraryFolder, "-pthread");
    return runLinker(words, line.output.empty() ? "a.out" : line.output);
  }

  llvm::Error writeDependencies() {
    std::map<std::string, std::string> rulesByFile;
    for (const Unit &unit : units) {
      llvm::Expected<std::string> rules = unit.dependencies();
      if (!rules)
        return rules.takeError();
      llvm::SmallString<128> besideTarget(unit.target());
      llvm::sys::path::replace_extension(besideTarget, "d");
      if (!rules->empty())
        rulesByFile[line.dependencyFile.empty() ? besideTarget.c_str() : line.dependencyFile] += *rules;
    }
    for (const auto &[file, rules] : rulesByFile)
      if (llvm::Error error = writeFile(file, rules))
        return error;
    return llvm::Error::success();
  }

  const CommandLine &line;
  Toolchain tools;
  Jobs jobs;
  std::deque<Unit> units;
};

llvm::Error build(const CommandLine &line, PtoCompiler compilePto) {
  if (llvm::Error error = checkFiles(line))
    return error;
  llvm::Expected<Toolchain> tools = findToolchain(line.compiler);
  return tools ? Driver(line, std::move(*tools)).run(compilePto) : tools.takeError();
}

} // namespace

int drive(const CommandLine &line, PtoCompiler compilePto) {
  int status = 0;
  llvm::handleAllErrors(
      build(line, compilePto), [&](const ToolFailure &) { status = 1; },
      [&](const SourceError &error) {
        llvm::errs() << error.message() << '\n';
        status = 1;
      },
      [&](const llvm::ErrorInfoBase &error) {
        llvm::errs() << "pipewright cc: error: " << error.message() << '\n';
        status = 2;
      });
  return status;
}

} // namespace pw::cc
