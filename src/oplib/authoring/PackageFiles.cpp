#include "oplib/authoring/PackageFiles.h"

#include "oplib/package/KernelInfo.h"

namespace pw::oplib {
namespace {

namespace json = llvm::json;

json::Array patternsOf(ArrayRef<Parameter> parameters, size_t combination) {
  json::Array patterns;
  for (const auto &[index, parameter] : llvm::enumerate(parameters)) {
    const bool isList = parameter.passing == Parameter::Passing::List;
    json::Value pattern = json::Object{{"name", parameter.name},
                                       {"index", index},
                                       {"dtype", nameOf(parameter.types[combination])},
                                       {"format", nameOf(parameter.formats[combination])},
                                       {"paramType", isList                 ? "dynamic"
                                                     : parameter.isOptional ? "optional"
                                                                            : "required"},
                                       {"shape", {-2}}};
    patterns.push_back(isList ? json::Array{std::move(pattern)} : std::move(pattern));
  }
  return patterns;
}

json::Object entryOf(const Definition &definition, size_t combination, const std::string &jsonPath) {
  json::Array attributes;
  for (const AttributeDefinition &attribute : definition.attributes) {
    const std::string type = attribute.type == "str" ? "string" : snakeCaseOf(attribute.type);
    attributes.push_back(json::Object{{"name", attribute.name}, {"dtype", type}, {"value", nullptr}});
  }
  return json::Object{{"inputs", patternsOf(definition.inputs, combination)},
                      {"outputs", patternsOf(definition.outputs, combination)},
                      {"attrs", std::move(attributes)},
                      {"optionalInputMode", "gen_placeholder"},
                      {"matchesOptionalInputs", true},
                      {"dynamicParamMode", "folded_with_desc"},
                      {"binInfo", json::Object{{"jsonFilePath", jsonPath}}}};
}

json::Array initialValuesOf(const Definition &definition, size_t combination) {
  json::Array values;
  for (const Parameter *parameter : definition.parameters())
    values.push_back(!parameter->initialValue
                         ? json::Value(nullptr)
                         : json::Object{{"dtype", nameOf(parameter->types[combination])},
                                        {"init_value", static_cast<int64_t>(*parameter->initialValue)}});
  return values;
}

json::Object kernelJsonOf(const KernelBinary &binary, json::Array initialValues) {
  const auto [cube, vector] = binary.cores;
  json::Array kernels;
  for (const uint64_t key : binary.keys)
    kernels.push_back(json::Object{{"tilingKey", key},
                                   {"kernelName", binary.name + "_" + std::to_string(key)},
                                   {"kernelType", cube > 0 ? "MIX_AIC" : "MIX_AIV"},
                                   {"taskRation", std::to_string(cube) + ":" + std::to_string(vector)}});
  const StringRef magic = cube == 0 ? "_AIVEC" : vector == 0 ? "_AICUBE" : "";
  return json::Object{{"kernelName", binary.name},
                      {"kernelList", std::move(kernels)},
                      {"magic", "RT_DEV_BINARY_MAGIC_ELF" + magic.str()},
                      {"coreType", cube == 0     ? "VectorCore"
                                   : vector == 0 ? "AiCore"
                                                 : "MIX"},
                      {"taskRation", "tilingKey"},
                      {"blockDim", -1},
                      {"workspace", json::Object{{"num", 1}, {"size", {-1}}}},
                      {"parameters", std::move(initialValues)},
                      {"sha256", sha256Of(readBytes(binary.file, kCannotStart)->getBuffer())}};
}

} // namespace

void writeOperator(const Package &package, StringRef soc, const Definition &definition,
                   ArrayRef<KernelBinary> binaries) {
  const std::string file = snakeCaseOf(definition.name);
  const bool isFilled = llvm::any_of(definition.outputs, [](const Parameter &output) { return output.initialValue; });
  json::Array entries;
  for (const auto &[combination, binary] : llvm::enumerate(binaries)) {
    // The value that an output is filled with has the type of the combination.
    const std::string stem = binary.name + (isFilled ? "-" + std::to_string(combination) : "");
    const Path path = Path(soc.str()) / file / (stem + ".json");
    entries.push_back(entryOf(definition, combination, path));
    if (isPresent(package.kernelFolder / path))
      continue;
    writeJson(package.kernelFolder / path, kernelJsonOf(binary, initialValuesOf(definition, combination)));
    std::filesystem::copy_file(binary.file, (package.kernelFolder / path).replace_extension(".o"));
  }
  writeJson(package.configFolder(soc) / (file + ".json"), json::Object{{"binList", std::move(entries)}});
}

} // namespace pw::oplib
