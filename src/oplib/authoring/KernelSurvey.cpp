#include "oplib/authoring/KernelSurvey.h"

#include "cc/Unit.h"
#include "oplib/package/Names.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

size_t findKernel(const cc::View &view, StringRef name, const Path &source) {
  const ArrayRef<cc::KernelDefinition> kernels = view.kernels();
  const auto *found = llvm::find_if(kernels, [&](const auto &kernel) { return *kernel.name == name; });
  if (found != kernels.end())
    return found - kernels.begin();
  if (source.extension() == ".pto" && kernels.size() == 1)
    return 0;
  const auto names = llvm::map_range(kernels, [](const auto &kernel) { return kernel.name->text; });
  throw Failure(kFaultyProject, source.string() + ": expected a kernel named " + name + "; there " +
                                    (kernels.empty() ? "is none" : "is only " + llvm::join(names, ", ")));
}

std::vector<std::string> parameterTypesOf(const cc::KernelDefinition &kernel) {
  const cc::Tokens tokens = kernel.declaration->tokens;
  size_t at = kernel.name - tokens.data() + 2;
  std::vector<std::string> types;
  for (const cc::Parameter &parameter : kernel.parameters) {
    std::string &type = types.emplace_back();
    for (; at < tokens.size() && tokens[at] != "," && tokens[at] != ")"; ++at)
      type += tokens[at] == parameter.name ? "" : (type.empty() ? "" : " ") + tokens[at].text.str();
    ++at;
  }
  return types;
}

// TILING_KEY_IS(k) has become `::pipewright::isTilingKey(k)`.
void addKeys(cc::Tokens tokens, std::set<uint64_t> &keys) {
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at] != "isTilingKey" || tokens[at - 1] != "::")
      continue;
    const std::string argument = cc::spell(tokens.slice(at + 1, cc::skipGroup(tokens, at + 1) - at - 1));
    std::string digits = StringRef(argument).trim("() ").rtrim("uUlL").str();
    std::erase(digits, '\'');
    uint64_t key = 0;
    if (StringRef(digits).getAsInteger(0, key))
      require(cc::errorAt(tokens[at], "TILING_KEY_IS takes a number, or a macro that is one"));
    keys.insert(key);
  }
}

} // namespace

KernelSurvey surveyKernel(Workshop &workshop, StringRef text, Arch arch, StringRef name, const Path &source) {
  const cc::Source file{workshop.writeScratch(".cpp", text)};
  const cc::CommandLine line = workshop.commandLineOf({});
  const cc::Toolchain tools = require(cc::findToolchain(line.compiler));
  cc::Unit unit(file, file.path, arch, line, tools, workshop.jobs);
  for (const auto step : {&cc::Unit::preprocessForHost, &cc::Unit::preprocessForCores}) {
    std::vector<cc::Job> queue;
    require((unit.*step)(queue));
    require(workshop.jobs.run(queue));
  }
  const cc::Views views = require(unit.readViews());
  const cc::Build build = require(cc::planBuilds(views, line.cores)).back();
  const size_t index = findKernel(*build.view, name, source);
  const cc::KernelDefinition &kernel = build.view->kernels()[index];

  KernelSurvey survey{kernel.qualifiedName, parameterTypesOf(kernel), !kernel.templateParameters.empty(),
                      build.cores[index]};
  for (const cc::View *view : std::set{views.host, views.cube, views.vector}) {
    addKeys(view->tokens(), survey.keys);
    for (const StringRef marked : view->files())
      if (const std::string path = cc::pathOf(marked);
          path != file.path && !path.starts_with(tools.includeFolder) && isPresent(path))
        survey.files.insert(path);
  }
  return survey;
}

// The header that declares the keys also computes them, so a program of it alone can list them.
std::map<uint64_t, std::string> templateInstancesOf(Workshop &workshop, const KernelSurvey &survey,
                                                    const Path &source) {
  const auto header = llvm::find_if(survey.files, [](const std::string &file) {
    return require(cc::readFile(file))->getBuffer().contains("ASCENDC_TPL_SEL(");
  });
  if (header == survey.files.end())
    throw Failure(kFaultyProject,
                  source.string() + ": the kernel is a template, so it must include a header with ASCENDC_TPL_SEL");
  const std::string lister = workshop.writeScratch(
      ".cpp", "int main(int, char **words) { return pipewrightSelections().writeTo(words[1]); }\n");
  const JsonFile list(workshop.runProgram({lister, "-include", *header}, {}), kFaultyProject);
  std::map<uint64_t, std::string> instances;
  for (const Field &instance : list["instances"].items()) {
    std::vector<std::string> arguments;
    for (const Field &argument : instance["arguments"].items()) {
      const TypeFacts *type = argument["type"] ? factsOf(static_cast<ge::DataType>(argument["type"].count())) : nullptr;
      if (argument["type"] && !type)
        throw Failure(kFaultyProject, *header + ": ASCENDC_TPL_DATATYPE_SEL lists a type that is not known");
      arguments.push_back(type ? type->cppName.str() : std::to_string(argument["value"].count()));
    }
    instances[instance["key"].count()] = "<" + llvm::join(arguments, ", ") + ">";
  }
  return instances;
}

} // namespace pw::oplib
