#include "oplib/authoring/AclnnSource.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace pw::oplib {
namespace {

// How a value is declared, and where it goes in a pwArgument.
struct Form {
  StringRef type, kind, member = "pointer";
};

constexpr Form kIntArray{"const aclIntArray *", "INT_ARRAY"};
constexpr Form kFloatArray{"const aclFloatArray *", "FLOAT_ARRAY"};
constexpr Form kBoolArray{"const aclBoolArray *", "BOOL_ARRAY"};

Form formOf(const Parameter &parameter) {
  switch (parameter.passing) {
  case Parameter::Passing::List:
    return {"const aclTensorList *", "TENSOR_LIST"};
  case Parameter::Passing::HostScalar:
    return {"const aclScalar *", "SCALAR"};
  case Parameter::Passing::HostArray:
    return parameter.types[0] == ge::DT_INT64   ? kIntArray
           : parameter.types[0] == ge::DT_FLOAT ? kFloatArray
                                                : kBoolArray;
  default:
    return {"const aclTensor *", "TENSOR"};
  }
}

Form formOf(const AttributeDefinition &attribute) {
  return llvm::StringSwitch<Form>(attribute.type)
      .Case("bool", {"bool ", "BOOL", "integer"})
      .Case("int", {"int64_t ", "INT64", "integer"})
      .Case("float", {"double ", "FLOAT", "real"})
      .Case("listBool", kBoolArray)
      .Case("listInt", kIntArray)
      .Case("listFloat", kFloatArray)
      .Default({"const char *", "STRING"});
}

class Interface {
public:
  explicit Interface(const Definition &definition) : name(definition.name) {
    for (const Parameter &input : definition.inputs)
      add("INPUT", formOf(input), input.name, input.isOptional ? "Optional" : "Input", !input.isOptional);
    for (const AttributeDefinition &attribute : definition.attributes)
      add("ATTRIBUTE", formOf(attribute), attribute.name, "Attr", /*isRequired=*/false);
    for (const Parameter &output : definition.outputs) {
      const StringRef role = output.isShapedByKernel ? "SHAPED_OUTPUT" : "OUTPUT";
      const auto twin = std::ranges::find(definition.inputs, output.name, &Parameter::name);
      if (twin == definition.inputs.end())
        add(role, formOf(output), output.name, "Out", /*isRequired=*/true);
      else
        arguments += llvm::formatv("      {{PW_ROLE_{0}, PW_KIND_SAME_AS_INPUT, .integer = {1}},\n", role,
                                   twin - definition.inputs.begin());
    }
  }

  std::string firstPhase() const {
    return "aclnnStatus aclnn" + name + "GetWorkspaceSize(" + parameters +
           "uint64_t *workspaceSize, aclOpExecutor **executor)";
  }
  std::string secondPhase() const {
    return "aclnnStatus aclnn" + name +
           "(void *workspace, uint64_t workspaceSize, aclOpExecutor *executor, aclrtStream stream)";
  }

  std::string arguments;

private:
  // The suffix keeps a name apart from keywords and from the other names.
  void add(StringRef role, Form form, StringRef given, StringRef suffix, bool isRequired) {
    const std::string variable = (given + suffix).str();
    parameters += form.type.str() + variable + ", ";
    arguments += llvm::formatv("      {{PW_ROLE_{0}, PW_KIND_{1}, .{2} = {3}{4}},\n", role, form.kind, form.member,
                               variable, isRequired ? ", .requiredName = \"" + given.str() + "\"" : "");
  }

  std::string name;
  std::string parameters;
};

} // namespace

std::string aclnnHeaderOf(const Definition &definition) {
  const Interface interface(definition);
  return llvm::formatv(R"(// The two phases of the operator {0}. Written by `pipewright op build`.
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {{
#endif

{1};
{2};

#ifdef __cplusplus
}
#endif
)",
                       definition.name, interface.firstPhase(), interface.secondPhase());
}

std::string aclnnSourceOf(const Definition &definition) {
  const Interface interface(definition);
  return llvm::formatv(R"(#include "pipewright/operator_call.h"

__attribute__((visibility("default"))) {1} {{
  const pwArgument arguments[] = {{
{3}  };
  return pwOperatorGetWorkspaceSize("{0}", arguments, sizeof arguments / sizeof *arguments, workspaceSize, executor);
}

__attribute__((visibility("default"))) {2} {{
  return pwOperatorRun(workspace, workspaceSize, executor, stream);
}
)",
                       definition.name, interface.firstPhase(), interface.secondPhase(), interface.arguments);
}

} // namespace pw::oplib
