#include "cc/Toolchain.h"
#include "cli/pipewright/Cc.h"
#include "oplib/authoring/Build.h"
#include "oplib/authoring/Definition.h"
#include "oplib/authoring/Inspect.h"
#include "oplib/authoring/NewProject.h"
#include "target/Soc.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

namespace pw {
namespace {

using namespace oplib;

constexpr llvm::StringRef kUsage = R"(usage: pipewright op new NAME [flags]
       pipewright op build [PROJECT] [flags]
       pipewright op list [flags]
       pipewright op explain OPERATOR [flags]

  new      Make the project of an operator that adds two tensors, to start from
  build    Turn a project, by default the current folder, into a package
  list     Show the packages, and which of them serves each operator
  explain  Show which binary would serve a call, and why

Flags of new:
  -o FOLDER              Where; by default the name in snake case
  --kernel ascendc|pto   The language of its kernel; by default Ascend C

Flags of build:
  -o FOLDER              The package; by default PROJECT/build/VENDOR
  --vendor NAME          By default customize
  --install OPP          Also copy it to OPP/vendors, as the first of the vendors there
  --no-aclnn             Write no aclnn functions, as for a package that only overrides operators
All other flags are those of `pipewright cc`. A .pto kernel gets --enable-insert-sync unless it is given others.

Flags of explain; list takes the first:
  --soc NAME             By default that of PIPEWRIGHT_SOC
  --input TENSOR         Each input in turn: TYPE[:SHAPE[:FORMAT]] as in float16:8x256, null, or a list as in int8+int8
  --output TENSOR        Each output in turn
  --attr VALUE           Each attribute in turn: true, 3, 0.5, [1,2] or a text
  --impl-mode MODE       Such as high_performance
  --deterministic        As after setting ACL_OPT_DETERMINISTIC
)";

// The words of a command, from which its own flags are taken out.
class Words {
public:
  explicit Words(Arguments arguments) : rest(arguments.begin(), arguments.end()) {}

  std::vector<std::string> takeAll(llvm::StringRef flag) {
    std::vector<std::string> values;
    for (auto word = rest.begin(); word != rest.end();) {
      const auto [name, value] = llvm::StringRef(*word).split('=');
      if (name != flag) {
        ++word;
        continue;
      }
      const bool isJoined = name != *word;
      if (!isJoined && word + 1 == rest.end())
        throw Failure(kCannotStart, flag + " needs a value");
      values.emplace_back(isJoined ? value : word[1]);
      word = rest.erase(word, word + (isJoined ? 1 : 2));
    }
    return values;
  }

  std::string take(llvm::StringRef flag, const std::string &absent = "") {
    const std::vector<std::string> values = takeAll(flag);
    return values.empty() ? absent : values.back();
  }

  bool has(llvm::StringRef flag) {
    return std::erase_if(rest, [&](const char *word) { return word == flag; }) > 0;
  }

  // The first word, unless that is a flag.
  std::optional<std::string> takeSubject() {
    if (rest.empty() || *rest.front() == '-')
      return std::nullopt;
    std::string subject = rest.front();
    rest.erase(rest.begin());
    return subject;
  }

  // With nothing else left.
  std::string takeName() {
    const std::optional<std::string> name = takeSubject();
    requireNoMore();
    if (!name)
      throw Failure(kCannotStart, "expected the name of an operator");
    return *name;
  }

  void requireNoMore() const {
    if (!rest.empty())
      throw Failure(kCannotStart,
                    llvm::formatv("'{0}' is not expected; `pipewright op --help` shows the usage", rest[0]));
  }

  std::vector<const char *> rest;
};

int newProject(const char *, Words words) {
  const std::string language = words.take("--kernel", "ascendc");
  const std::string output = words.take("-o");
  const std::string name = words.takeName();
  if (language != "ascendc" && language != "pto")
    throw Failure(kCannotStart, "--kernel is ascendc or pto, not '" + language + "'");
  const Path folder = output.empty() ? snakeCaseOf(name) : output;
  writeNewProject(folder, name, language == "pto");
  llvm::outs() << "Made " << folder.string() << ". Build it there with `pipewright op build`.\n";
  return 0;
}

int build(const char *command, Words words) {
  const std::string vendor = words.take("--vendor", "customize");
  const std::string opp = words.take("--install");
  BuildOptions options{.output = words.take("-o"), .writesAclnnFunctions = !words.has("--no-aclnn")};
  options.project = words.takeSubject().value_or(".");
  if (!isIdentifier(vendor))
    throw Failure(kCannotStart, "a vendor's name is letters, digits and underscores; '" + vendor + "' is not");
  if (options.output.empty())
    options.output = (options.project / "build" / vendor).lexically_normal();
  return withCompilerFlags(
      command, words.rest, kUsage, {"--enable-insert-sync"},
      [&](const cc::CommandLine &line, cc::PtoCompiler compilePto) {
        if (!line.sources.empty() || line.arch || line.compilesOnly)
          throw Failure(kCannotStart,
                        "a project gives its own sources and chips; name only its folder, and that first");
        Workshop workshop(line, compilePto);
        const std::vector<std::string> names = buildPackage(options, workshop);
        llvm::outs() << "Built " << options.output.string() << ": " << llvm::join(names, ", ") << '\n';
        if (!opp.empty())
          installPackage(options.output, opp, vendor);
        return 0;
      });
}

Catalog openCatalog(const std::string &givenSoc) {
  const std::string usual = llvm::sys::Process::GetEnv("PIPEWRIGHT_SOC").value_or("");
  const std::string name = !givenSoc.empty() ? givenSoc : !usual.empty() ? usual : defaultSocOf(Arch::A3);
  const llvm::StringRef folder = socFolderOf(name.c_str());
  if (folder.empty())
    throw Failure(kCannotStart, "operator packages have no folder for the SoC '" + name + "'; try Ascend910B1");
  const int64_t cubeCores = cubeCoresOf(findSoc(name));
  return {Roots::fromEnvironment(Path(require(cc::findLibraryFolder())) / "opp"),
          folder.str(),
          {cubeCores, 2 * cubeCores},
          [](llvm::StringRef message) { llvm::errs() << "warning: " << message << '\n'; }};
}

int list(const char *, Words words) {
  const std::string soc = words.take("--soc");
  words.requireNoMore();
  Catalog catalog = openCatalog(soc);
  return listOperators(catalog, llvm::outs()) ? 0 : kFaultyProject;
}

int explain(const char *, Words words) {
  Call call;
  llvm::append_range(call.inputs, llvm::map_range(words.takeAll("--input"), parseOperand));
  llvm::append_range(call.outputs, llvm::map_range(words.takeAll("--output"), parseOperand));
  llvm::append_range(call.attributes, llvm::map_range(words.takeAll("--attr"), parseAttribute));
  call.isDeterministic = words.has("--deterministic");
  const std::string mode = words.take("--impl-mode", "default");
  if (!implModeNamed(mode))
    throw Failure(kCannotStart, "there is no implementation mode '" + mode + "'");
  call.implMode = *implModeNamed(mode);
  const std::string soc = words.take("--soc");
  call.operatorName = words.takeName();
  Catalog catalog = openCatalog(soc);
  return explainCall(catalog, call, llvm::outs()) ? 0 : kFaultyProject;
}

} // namespace

int opCommand(const char *name, Arguments arguments) {
  Words words(arguments);
  if (words.has("--help") || words.has("-h")) {
    llvm::outs() << kUsage;
    return 0;
  }
  const std::string verb = words.takeSubject().value_or("");
  const auto run = verb == "new"       ? newProject
                   : verb == "build"   ? build
                   : verb == "list"    ? list
                   : verb == "explain" ? explain
                                       : nullptr;
  if (!run) {
    llvm::errs() << kUsage;
    return kCannotStart;
  }
  const auto report = [&](llvm::StringRef message) {
    llvm::outs().flush();
    if (!message.empty())
      llvm::errs() << name << ": error: " << message << '\n';
  };
  try {
    return run(name, words);
  } catch (const Failure &failure) {
    report(failure.what());
    return failure.status == kCannotStart ? kCannotStart : kFaultyProject;
  } catch (const std::filesystem::filesystem_error &error) {
    report(error.path1().string() + ": " + error.code().message());
    return kCannotStart;
  }
}

} // namespace pw
