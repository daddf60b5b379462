#include "oplib/authoring/Definition.h"

#include "oplib/authoring/Workshop.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

class Reader {
public:
  Reader(StringRef name, const Field &field) : field(field), info(field["info"]) { definition.name = name; }

  Definition read() {
    requireIdentifier(definition.name);
    definition.inputs = readParameters("input");
    definition.outputs = readParameters("output");
    if (definition.outputs.empty())
      fail("has no output");
    spreadCombinations();
    for (const StringRef name : info["attr"]["list"].words()) {
      requireIdentifier(name);
      definition.attributes.push_back({name.str(), info["attr_" + name.str()]["type"].text().str()});
      if (definition.attributes.back().type.empty())
        fail("gives the attribute '" + name + "' no type; add .Int(), .Float() or the like");
    }
    if (field["hasTiling"].raw().getAsBoolean() != true)
      fail("has no tiling function; add AICore().SetTiling(...)");
    readSocs();
    definition.tilingStruct = field["tilingStruct"].text();
    definition.tilingDeclarations = field["tilingDeclarations"].text();
    definition.opsInfo = info.raw();
    return std::move(definition);
  }

private:
  [[noreturn]] void fail(const llvm::Twine &problem) const {
    throw Failure(kFaultyProject, "the definition of " + definition.name + " " + problem);
  }

  // Names go into generated source and into file names.
  void requireIdentifier(StringRef name) const {
    if (!isIdentifier(name))
      fail("has the name '" + name + "', which must be letters, digits and underscores");
  }

  template <typename Value>
  std::vector<Value> readList(const Field &list, std::optional<Value> (*valueNamed)(StringRef), StringRef name) const {
    std::vector<Value> values;
    for (const StringRef word : list.words()) {
      if (!valueNamed(word))
        fail("gives '" + name + "' the " + word + ", which is not known");
      values.push_back(*valueNamed(word));
    }
    if (values.empty())
      fail("gives '" + name + "' no type or no format; add .DataType({...})");
    return values;
  }

  Parameter readParameter(const Field &given, bool isInput) const {
    using enum Parameter::Passing;
    Parameter parameter{.name = given["name"].text().str(), .isOptional = given["paramType"].is("optional")};
    requireIdentifier(parameter.name);
    parameter.types = readList(given["dtype"], typeNamed, parameter.name);
    parameter.formats = readList(given["format"], formatNamed, parameter.name);
    if (given["paramType"].is("dynamic"))
      parameter.passing = List;
    else if (isInput && given["valueDepend"])
      parameter.passing = given["valueDepend"].is("scalar") ? HostScalar : HostArray;
    if (parameter.passing == HostArray &&
        !(llvm::all_equal(parameter.types) &&
          llvm::is_contained({ge::DT_INT64, ge::DT_FLOAT, ge::DT_BOOL}, parameter.types.front())))
      fail("depends on the values of '" + parameter.name + "', whose one type must then be int64, float or bool");
    // An output that is null has no slot, so the kernel's later parameters would shift.
    if (!isInput && parameter.isOptional)
      fail("has the optional output '" + parameter.name + "'; make it required, and pass an empty tensor for none");
    parameter.isShapedByKernel = !isInput && given["outputShapeDependOnCompute"];
    if (!isInput && given["initValue"])
      parameter.initialValue = given["initValue"].count();
    return parameter;
  }

  std::vector<Parameter> readParameters(const std::string &kind) const {
    std::vector<Parameter> parameters;
    while (const Field given = info[kind + std::to_string(parameters.size())])
      parameters.push_back(readParameter(given, kind == "input"));
    return parameters;
  }

  void spreadCombinations() {
    const auto all = llvm::concat<Parameter>(definition.inputs, definition.outputs);
    size_t count = 1;
    for (const Parameter &parameter : all)
      count = std::max({count, parameter.types.size(), parameter.formats.size()});
    const auto spread = [&](auto &values, const std::string &name, StringRef what) {
      if (values.size() != 1 && values.size() != count)
        fail(llvm::formatv("gives '{0}' {1} {2}; it needs one, or {3} like the longest list", name, values.size(), what,
                           count));
      values.resize(count, values.front());
    };
    for (Parameter &parameter : llvm::concat<Parameter>(definition.inputs, definition.outputs)) {
      spread(parameter.types, parameter.name, "types");
      spread(parameter.formats, parameter.name, "formats");
    }
  }

  void readSocs() {
    for (const StringRef soc : field["socs"].words()) {
      if (architectureOf(soc) == 0)
        llvm::errs() << "warning: " << definition.name << " is not built for '" << soc
                     << "', which the virtual NPU does not have\n";
      else if (!llvm::is_contained(definition.socs, soc))
        definition.socs.push_back(soc.str());
    }
    if (definition.socs.empty())
      fail("is for no chip that the virtual NPU has; add AICore().AddConfig(\"ascend910b\")");
  }

  const Field &field;
  const Field info;
  Definition definition;
};

} // namespace

std::vector<const Parameter *> Definition::parameters() const {
  std::vector<const Parameter *> all;
  for (const Parameter &parameter : llvm::concat<const Parameter>(inputs, outputs))
    all.push_back(&parameter);
  return all;
}

bool isIdentifier(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

std::vector<Definition> readDefinitions(const Path &description) {
  const JsonFile file(description, kFaultyProject);
  std::vector<Definition> definitions;
  for (const StringRef name : file.root().names())
    definitions.push_back(Reader(name, file[name]).read());
  return definitions;
}

} // namespace pw::oplib
