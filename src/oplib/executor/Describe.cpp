// Tells `pipewright op build` what a tiling library defines. That command is linked statically and cannot load the
// library, so it runs a program that is nothing but a call of the function below.

#include "oplib/executor/Registry.h"
#include "oplib/package/Names.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

namespace json = llvm::json;

template <typename Item>
std::string listOf(const std::vector<Item> &items) {
  return llvm::join(llvm::map_range(items, [](Item item) { return nameOf(item); }), ",");
}

StringRef wordFor(ops::Option option) {
  return option == ops::OPTIONAL ? "optional" : option == ops::DYNAMIC ? "dynamic" : "required";
}

json::Object describe(const ParameterRecord &record) {
  json::Object info{{"name", json::fixUTF8(record.name)},
                    {"paramType", wordFor(record.option)},
                    {"dtype", listOf(record.types)},
                    {"format", listOf(record.formats)}};
  if (record.isHostArray || record.isHostScalar)
    info["valueDepend"] = record.isHostScalar ? "scalar" : "required";
  if (record.isShapedByKernel)
    info["outputShapeDependOnCompute"] = "true";
  if (record.initialValue)
    info["initValue"] = *record.initialValue;
  return info;
}

// `info` is its entry of ops-info.
json::Object describe(const OperatorRecord &record, StringRef name) {
  json::Object info{{"opFile", json::Object{{"value", snakeCaseOf(name)}}}};
  for (const auto &[index, input] : llvm::enumerate(record.inputs))
    info["input" + std::to_string(index)] = describe(input);
  for (const auto &[index, output] : llvm::enumerate(record.outputs))
    info["output" + std::to_string(index)] = describe(output);
  std::vector<std::string> names;
  for (const AttributeRecord &attribute : record.attributes)
    info["attr_" + names.emplace_back(json::fixUTF8(attribute.name))] =
        json::Object{{"type", attribute.type}, {"paramType", wordFor(attribute.option)}, {"value", "all"}};
  if (!names.empty())
    info["attr"] = json::Object{{"list", llvm::join(names, ",")}};
  return json::Object{{"info", std::move(info)},
                      {"socs", json::fixUTF8(llvm::join(record.socs, ","))},
                      {"hasTiling", record.tile != nullptr},
                      {"tilingStruct", record.tilingStruct},
                      {"tilingDeclarations", record.tilingDeclarations}};
}

} // namespace
} // namespace pw::oplib

extern "C" __attribute__((visibility("default"))) int pwDescribeOperators(const char *library, const char *output) {
  using namespace pw::oplib;
  try {
    llvm::json::Object operators;
    for (const auto &[name, record] : recordsOfLibrary(library))
      if (record.isDefined)
        operators[name] = describe(record, name);
    if (llvm::Error error = llvm::writeToOutput(output, [&](llvm::raw_ostream &out) {
          out << llvm::json::Value(std::move(operators));
          return llvm::Error::success();
        }))
      throw Failure(ACLNN_ERR_INNER, llvm::toString(std::move(error)));
    return 0;
  } catch (const Failure &failure) {
    llvm::errs() << "error: " << failure.what() << '\n';
    return 1;
  }
}
