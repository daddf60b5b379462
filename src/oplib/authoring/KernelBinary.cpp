#include "oplib/authoring/KernelBinary.h"

#include "oplib/authoring/KernelSurvey.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace pw::oplib {
namespace {

using Macros = std::map<std::string, std::string>;

constexpr StringRef kAnyPointer = R"(
struct PipewrightSlot {
  uint8_t *address;
  template <typename T>
  operator T *() const { return reinterpret_cast<T *>(address); }
};
)";

Macros macrosOf(const Definition &definition, size_t combination) {
  Macros macros;
  for (const Parameter *parameter : definition.parameters()) {
    const std::string name = StringRef(parameter->name).upper();
    const TypeFacts &type = *factsOf(parameter->types[combination]);
    macros["DTYPE_" + name] = type.cppName;
    macros["ORIG_DTYPE_" + name] = "DT_" + type.macroName.str();
    macros["FORMAT_" + name] = std::to_string(parameter->formats[combination]);
  }
  // What the last two are compared with.
  for (const TypeFacts &type : allTypes())
    macros["DT_" + type.macroName.str()] = std::to_string(type.type);
  for (const ge::Format format : allFormats())
    macros["FORMAT_" + nameOf(format)] = std::to_string(format);
  return macros;
}

// Findings call buffers by these names.
std::vector<std::string> slotNamesOf(const Definition &definition) {
  std::vector<std::string> names;
  names.reserve(definition.parameters().size());
  for (const Parameter &input : definition.inputs)
    names.push_back("input_" + input.name);
  for (const Parameter &output : definition.outputs)
    names.push_back("output_" + output.name);
  if (llvm::any_of(definition.outputs, std::mem_fn(&Parameter::isShapedByKernel)))
    names.emplace_back("out_shapes");
  llvm::append_values(names, "workspace", "tiling");
  return names;
}

std::string qualifierOf(cc::Cores cores) {
  if (cores == cc::kVectorOnly || cores == cc::kCubeOnly)
    return cores == cc::kVectorOnly ? "__vector__" : "__cube__";
  return llvm::formatv("__mix__({0}, {1})", cores.cube, cores.vector);
}

// Signedness aside, which `.pto` types leave open.
bool holds(StringRef spelled, ge::DataType type) {
  const auto plain = [](StringRef name) { return name == "bool" ? "int8_t" : name.ltrim('u'); };
  return plain(spelled) == plain(factsOf(type)->cppName);
}

class KernelBuilder {
public:
  KernelBuilder(Workshop &workshop, const Definition &definition, const Path &source, Arch arch)
      : workshop(workshop), definition(definition), source(source), arch(arch) {}

  std::vector<KernelBinary> build() {
    included = isPto() ? printPto() : std::filesystem::absolute(source).string();
    if (included.find_first_of("\"\r\n") != std::string::npos)
      fail("a kernel's path cannot have a quotation mark or a line break");
    std::vector<KernelBinary> binaries;
    for (size_t combination = 0; combination < definition.combinationCount(); ++combination) {
      const Macros macros = macrosOf(definition, combination);
      auto variant =
          llvm::find_if(variants, [&](const Variant &each) { return std::ranges::includes(macros, each.used); });
      if (variant == variants.end())
        variant = variants.insert(variant, buildVariant(macros));
      if (isPto())
        checkPointers(variant->survey, combination);
      binaries.push_back(variant->binary);
    }
    return binaries;
  }

private:
  struct Variant {
    // The macros that its files mention.
    Macros used;
    KernelSurvey survey;
    KernelBinary binary;
  };

  bool isPto() const { return source.extension() == ".pto"; }

  [[noreturn]] void fail(const llvm::Twine &problem) const {
    throw Failure(kFaultyProject, source.string() + ": " + problem);
  }

  std::string printPto() {
    const std::optional<cc::PrintedKernels> printed = workshop.compilePto(source.native(), arch);
    if (!printed)
      throw Failure(kFaultyProject, "");
    return workshop.writeScratch(".h", printed->text);
  }

  std::string sourceWith(const Macros &macros) const {
    std::string text = "#include \"pipewright/kernel_tiling.h\"\n";
    for (const auto &[name, value] : macros)
      text += llvm::formatv("#define {0} {1}\n", name, value);
    if (!definition.tilingStruct.empty())
      text += definition.tilingDeclarations + "REGISTER_TILING_DEFAULT(" + definition.tilingStruct + ");\n";
    return text + "#include \"" + included + "\"\n";
  }

  static Macros mentioned(const Macros &macros, const std::set<std::string> &files) {
    Macros used;
    for (const std::string &file : files) {
      const std::unique_ptr<llvm::MemoryBuffer> content = require(cc::readFile(file));
      const StringRef text = content->getBuffer();
      // `DTYPE_##name` may stand for any of them.
      const bool pastes = text.contains("DTYPE_##") || text.contains("DTYPE_ ##") || text.contains("FORMAT_##");
      if (text.contains("DTYPE_") || text.contains("FORMAT_"))
        for (const auto &macro : macros)
          if (pastes || text.contains(macro.first))
            used.insert(macro);
    }
    return used;
  }

  void checkPointers(const KernelSurvey &survey, size_t combination) const {
    auto pointers = llvm::to_vector(llvm::make_filter_range(survey.parameterTypes, isPointer));
    for (const auto &[type, parameter] : llvm::zip(pointers, definition.parameters()))
      if (const StringRef element = StringRef(type).rtrim(" *"); !holds(element, parameter->types[combination]))
        fail("the pointer for '" + parameter->name + "' is to " + element + ", but the definition lists " +
             nameOf(parameter->types[combination]));
  }

  static bool isPointer(const std::string &type) { return type.ends_with('*'); }

  // The statements that call the kernel, in an entry point whose parameters are the slots.
  std::string callOf(const KernelSurvey &survey, StringRef templateArguments) const {
    const size_t tensors = slots.size() - 2;
    const size_t pointers = llvm::count_if(survey.parameterTypes, isPointer);
    if (isPto() && pointers != tensors && pointers != tensors + 1)
      fail(llvm::formatv(
          "the kernel has {0} pointers; it needs one for each of the {1} tensors of {2}, and may have one "
          "for a workspace",
          pointers, tensors, definition.name));
    if (!isPto() && survey.parameterTypes.size() != tensors + 2)
      fail(llvm::formatv("the kernel has {0} parameters; it needs one for each of the {1} tensors of {2}, then the "
                         "workspace and the tiling",
                         survey.parameterTypes.size(), tensors, definition.name));
    std::vector<std::string> arguments;
    std::string members;
    size_t slot = 0;
    for (const std::string &type : survey.parameterTypes) {
      if (!isPto() || isPointer(type)) {
        arguments.push_back("PipewrightSlot{" + slots[slot++] + "}");
        continue;
      }
      const std::string member = "scalar" + std::to_string(arguments.size());
      members += llvm::formatv(" {0} {1};", type, member);
      arguments.push_back("scalars." + member);
    }
    const std::string reading =
        "  struct Scalars {" + members + " };\n  GET_TILING_DATA_WITH_STRUCT(Scalars, scalars, tiling);\n";
    return (members.empty() ? "" : reading) + "  " + survey.entry + templateArguments.str() + "(" +
           llvm::join(arguments, ", ") + ");\n";
  }

  // For each tiling key, the arguments of the kernel's template, if it is one.
  std::map<uint64_t, std::string> instancesOf(const KernelSurvey &survey) {
    if (survey.isTemplate)
      return templateInstancesOf(workshop, survey, source);
    std::map<uint64_t, std::string> instances;
    for (const uint64_t key : survey.keys.empty() ? std::set<uint64_t>{0} : survey.keys)
      instances[key] = "";
    return instances;
  }

  Variant buildVariant(const Macros &macros) {
    std::string text = sourceWith(macros);
    const KernelSurvey survey = surveyKernel(workshop, text, arch, snakeCaseOf(definition.name), source);
    const Macros used = mentioned(macros, survey.files);
    std::string identity;
    for (const auto &[name, value] : used)
      identity += llvm::formatv("{0}={1};", name, value);
    KernelBinary binary{llvm::formatv("{0}_{1:x-16}", definition.name, llvm::xxh3_64bits(identity)),
                        workshop.jobs.scratchFile(".so"), survey.cores};

    const std::string parameters = "uint8_t *" + llvm::join(slots, ", uint8_t *");
    // Findings in an entry point have no line of their own.
    text += "#line 1 \"the entry point of " + definition.name + "\"" + kAnyPointer.str();
    for (const auto &[key, templateArguments] : instancesOf(survey)) {
      binary.keys.push_back(key);
      text += llvm::formatv("extern \"C\" __global__ {0} void {1}_{2}({3}) {{\n"
                            "  ::pipewright::tilingKey() = {2}U;\n{4}}\n",
                            qualifierOf(survey.cores), binary.name, key, parameters, callOf(survey, templateArguments));
    }
    // Each binary has its own copy of an inline function, whatever else the process has loaded.
    workshop.compileSharedObject(
        {workshop.writeScratch(".cpp", text), "--pto-arch", std::string(nameOf(arch)), "-fvisibility=hidden"},
        binary.file);
    return {used, survey, binary};
  }

  Workshop &workshop;
  const Definition &definition;
  const Path &source;
  const Arch arch;
  const std::vector<std::string> slots = slotNamesOf(definition);
  std::string included;
  std::vector<Variant> variants;
};

} // namespace

std::vector<KernelBinary> buildKernel(Workshop &workshop, const Definition &definition, const Path &source, Arch arch) {
  return KernelBuilder(workshop, definition, source, arch).build();
}

} // namespace pw::oplib
