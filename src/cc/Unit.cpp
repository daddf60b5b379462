#include "cc/Unit.h"

#include "cc/Rewrite.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace pw::cc {
namespace {

// The macros that the vendor's compiler defines for the side.
Words macrosOf(Side side, Arch arch) {
  const bool isA3 = arch == Arch::A3;
  Words macros{"-D__PIPEWRIGHT__", isA3 ? "-D__NPU_ARCH__=2201" : "-D__NPU_ARCH__=3510"};
  // Numbered as Ascend C's MIX, AIC and AIV.
  macros.push_back("-DPIPEWRIGHT_CORE_TYPE=" + std::to_string(static_cast<int>(side)));
  if (side != Side::Host) {
    const std::string chip = isA3 ? "220" : "310";
    const std::string core = side == Side::Cube ? "CUBE__" : "VEC__";
    llvm::append_values(macros, "-D__CCE_AICORE__=" + chip, "-D__DAV_" + core, "-D__DAV_C" + chip + "_" + core);
  }
  return macros;
}

bool testsForSide(StringRef text) {
  return text.contains("__DAV_") || text.contains("__CCE_AICORE__") ||
         text.count("g_coreType") > text.count("#define g_coreType");
}

// A file that only a core includes is included by one that tests for the side.
bool mayDifferBySide(const View &host) {
  return llvm::any_of(host.files(), [](StringRef file) {
    const auto text = llvm::MemoryBuffer::getFile(pathOf(file));
    return text && testsForSide((*text)->getBuffer());
  });
}

// g++ calls it `<command-line>`.
bool isFromClang(const View &view) { return llvm::is_contained(view.files(), "<command line>"); }

// src/acl/PlainPointers.h says what for. Ascend C has calls for such accesses, and its compiler orders the rest.
Words pointerChecksFor(const Build &build, const Words &usersFlags) {
  const auto isAscendC = [](StringRef file) { return file.ends_with("/kernel_operator.h"); };
  const auto choosesSanitizers = [](StringRef flag) {
    return flag.starts_with("-fsanitize=") || flag == "-fno-sanitize=all";
  };
  if ((!build.servesCube && !build.servesVector) || llvm::any_of(build.view->files(), isAscendC) ||
      llvm::any_of(usersFlags, choosesSanitizers))
    return {};
  Words flags{"-fsanitize=kernel-address"};
  const bool isClang = isFromClang(*build.view);
  for (const std::string setting : {"asan-instrumentation-with-call-threshold=0", "asan-stack=0", "asan-globals=0"})
    llvm::append_values(flags, isClang ? "-mllvm" : "--param", (isClang ? "-" : "") + setting);
  return flags;
}

} // namespace

std::string Unit::target() const {
  return line.output.empty() ? llvm::sys::path::stem(source.path).str() + ".o" : line.output;
}

// Kernels round as the chip does, on any host, and cast freely between pointers to global memory.
Words Unit::baseCommand() const {
  Words command{tools.compiler, "-ffp-contract=off", "-fno-strict-aliasing"};
  if (llvm::sys::Process::StandardErrHasColors())
    command.emplace_back("-fdiagnostics-color");
  llvm::append_range(command, line.common);
  return command;
}

Words Unit::commandFor(Side side) const {
  Words command = baseCommand();
  llvm::append_range(command, macrosOf(side, arch));
  llvm::append_range(command, line.preprocessor);
  llvm::append_values(command, "-isystem", tools.includeFolder);
  if (source.language == Language::C) {
    llvm::append_values(command, "-x", "c", input);
    return command;
  }
  // A macro that is itself survives preprocessing, and keeps headers from defining the word away.
  for (const std::string word : {"__global__", "__cube__", "__vector__", "__mix__"})
    command.push_back(llvm::join_items("", "-D", word, "=", word));
  if (getsBuiltins)
    llvm::append_values(command, "-include", tools.includeFolder + "/pipewright/launch.h");
  llvm::append_values(command, line.standard, "-x", "c++", input);
  return command;
}

Job Unit::preprocess(Side side) {
  Words command = commandFor(side);
  preprocessed[side] = jobs.scratchFile(".ii");
  llvm::append_values(command, "-E", "-o", preprocessed[side]);
  if (!line.dependencies.empty()) {
    llvm::append_range(command, line.dependencies);
    llvm::append_values(command, "-MF", dependencyFiles.emplace_back(jobs.scratchFile(".d")));
    if (!line.namesDependencyTarget)
      llvm::append_values(command, "-MQ", target());
  }
  return {command, source.path};
}

llvm::Expected<const View *> Unit::read(Side side) {
  if (!preprocessed.contains(side))
    return distinctViews.front().get();
  std::unique_ptr<llvm::MemoryBuffer> text;
  if (llvm::Error error = readFile(preprocessed.at(side)).moveInto(text))
    return error;
  for (const auto &view : distinctViews)
    if (view->text() == text->getBuffer())
      return view.get();
  if (llvm::Error error = View::of(std::move(text)).moveInto(distinctViews.emplace_back()))
    return error;
  return distinctViews.back().get();
}

llvm::Error Unit::preprocessForHost(std::vector<Job> &queue) {
  queue.push_back(preprocess(Side::Host));
  return llvm::Error::success();
}

llvm::Error Unit::preprocessForCores(std::vector<Job> &queue) {
  llvm::Expected<const View *> host = read(Side::Host);
  if (!host)
    return host.takeError();
  getsBuiltins = !(*host)->reusesNameOfBuiltin();
  const bool mayDiffer =
      source.language == Language::Pto || mayDifferBySide(**host) || llvm::any_of(line.preprocessor, testsForSide);
  if (source.language == Language::C || !getsBuiltins || !mayDiffer)
    return llvm::Error::success();
  // A source for one kind of core need not even preprocess for the other.
  Cores wanted = line.cores.value_or(kMixed);
  for (const KernelDefinition &kernel : (*host)->kernels()) {
    wanted.cube += kernel.declaredCores.value_or(Cores()).cube;
    wanted.vector += kernel.declaredCores.value_or(Cores()).vector;
  }
  if (wanted.cube > 0)
    queue.push_back(preprocess(Side::Cube));
  if (wanted.vector > 0)
    queue.push_back(preprocess(Side::Vector));
  return llvm::Error::success();
}

llvm::Expected<Words> Unit::commandFor(const Build &build, const Views &views, uint64_t unit) {
  llvm::Expected<std::string> text = rewrite(build, unit);
  if (!text)
    return text.takeError();
  // From the source itself, the compiler can also show the macros behind an error.
  if (*text == build.view->text())
    return commandFor(build.view == views.host ? Side::Host : build.view == views.cube ? Side::Cube : Side::Vector);

  const std::string rewritten = jobs.scratchFile(".ii");
  if (llvm::Error error = writeFile(rewritten, *text))
    return error;
  Words command = baseCommand();
  command.push_back(line.standard);
  // Findings about plain accesses and crashes get their lines from this.
  if (!build.view->kernels().empty() &&
      llvm::none_of(line.common, [](StringRef flag) { return flag.starts_with("-g"); }))
    command.emplace_back("-g1");
  llvm::append_range(command, pointerChecksFor(build, line.common));
  // Clang keeps these warnings quiet only within macros, and objcopy cannot make g++'s unique symbols local.
  if (isFromClang(*build.view))
    llvm::append_values(command, "-Wno-unknown-warning-option", "-Wno-gnu-line-marker", "-Wno-parentheses-equality",
                        "-Wno-self-assign", "-Wno-constant-logical-operand", "-Qunused-arguments");
  else if (!build.isHost)
    command.emplace_back("-fno-gnu-unique");
  llvm::append_values(command, "-x", "c++-cpp-output", rewritten);
  return command;
}

llvm::Expected<Views> Unit::readViews() {
  Views views{};
  for (const auto &[view, side] :
       {std::pair{&views.host, Side::Host}, {&views.cube, Side::Cube}, {&views.vector, Side::Vector}})
    if (llvm::Error error = read(side).moveInto(*view))
      return error;
  return views;
}

llvm::Error Unit::compile(std::vector<Job> &queue) {
  Views views{};
  if (llvm::Error error = readViews().moveInto(views))
    return error;
  llvm::Expected<std::vector<Build>> builds = planBuilds(views, line.cores);
  if (!builds)
    return builds.takeError();
  uint64_t unit = 0;
  for (const Build &build : *builds)
    unit = llvm::rotl(unit, 1) ^ llvm::xxh3_64bits(build.view->text());

  for (const Build &build : *builds) {
    llvm::Expected<Words> command = commandFor(build, views, unit);
    if (!command)
      return command.takeError();
    // Each build lacks what only the others use, and objcopy needs machine code.
    if (builds->size() > 1)
      llvm::append_values(*command, "-Wno-unused-function", "-Wno-unused-variable", "-Wno-unused-const-variable",
                          "-fno-lto");
    llvm::append_values(*command, "-c", "-o", builtObjects.emplace_back(jobs.scratchFile(".o")));
    queue.push_back({*command, source.path});
  }
  return llvm::Error::success();
}

// Without its groups, the linker cannot swap an inline function for the host's. The static initializers of the source
// must run only once; the kernels' own have a priority, and so another section.
llvm::Error Unit::hidePrivateBuilds(std::vector<Job> &queue) {
  for (const std::string &object : llvm::drop_begin(builtObjects)) {
    llvm::Expected<std::string> objcopy = findObjcopy();
    if (!objcopy)
      return objcopy.takeError();
    queue.push_back({{*objcopy, "--wildcard", "--localize-symbol=*", "--remove-section=.group",
                      "--remove-section=.init_array", "--remove-section=.rela.init_array", object},
                     source.path});
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> Unit::dependencies() const {
  std::string rules;
  for (const std::string &file : dependencyFiles) {
    llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(file);
    if (!text)
      return text.takeError();
    // The printed C++ is gone when make looks for it.
    const auto [before, after] = (*text)->getBuffer().split(input);
    rules += source.language == Language::Pto ? (before + after).str() : (*text)->getBuffer().str();
  }
  return rules;
}

} // namespace pw::cc
