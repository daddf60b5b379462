#include "pipewright/operator_call.h"

#include "oplib/api/Executor.h"
#include "oplib/api/Views.h"

using namespace pw::oplib;

namespace {

// An argument, with its tensors bound. A kind that holds no tensor has none.
struct Given {
  const pwArgument &argument;
  llvm::SmallVector<Bound, 1> tensors;
};

template <typename Array>
auto itemsOf(const pwArgument &argument) {
  const auto *array = static_cast<const Array *>(argument.pointer);
  return array ? ArrayRef(array->items) : decltype(ArrayRef(array->items))();
}

bool isOutput(const pwArgument &argument) {
  return argument.role == PW_ROLE_OUTPUT || argument.role == PW_ROLE_SHAPED_OUTPUT;
}

// The bytes of a scalar, an array or a string, with their type.
std::pair<ge::DataType, StringRef> contentOf(const pwArgument &argument) {
  switch (argument.pointer ? argument.kind : PW_KIND_TENSOR) {
  case PW_KIND_SCALAR: {
    const auto &scalar = *static_cast<const aclScalar *>(argument.pointer);
    return {scalar.type, scalar.bytes};
  }
  case PW_KIND_INT_ARRAY:
    return {ge::DT_INT64, Request::bytesOf(itemsOf<aclIntArray>(argument))};
  case PW_KIND_FLOAT_ARRAY:
    return {ge::DT_FLOAT, Request::bytesOf(itemsOf<aclFloatArray>(argument))};
  case PW_KIND_BOOL_ARRAY:
    return {ge::DT_BOOL, Request::bytesOf(itemsOf<aclBoolArray>(argument))};
  case PW_KIND_STRING:
    return {ge::DT_STRING, static_cast<const char *>(argument.pointer)};
  default:
    return {ge::DT_UNDEFINED, ""};
  }
}

Given take(Request &request, const pwArgument &argument) {
  if (argument.requiredName)
    required(argument.pointer, argument.requiredName);
  const auto [type, content] = contentOf(argument);
  request.values(argument.role, argument.kind, argument.pointer != nullptr, argument.integer, argument.real, type);
  request.text(content);
  Given given{argument};
  const auto bind = [&](const aclTensor *tensor, const char *name) {
    given.tensors.push_back(isOutput(argument) ? request.output(tensor, name) : request.input(tensor, name));
  };
  if (argument.kind == PW_KIND_TENSOR)
    bind(static_cast<const aclTensor *>(argument.pointer), argument.requiredName);
  if (argument.kind == PW_KIND_TENSOR_LIST) {
    request.values(itemsOf<aclTensorList>(argument).size());
    for (const aclTensor *member : itemsOf<aclTensorList>(argument))
      bind(member, nullptr);
  }
  return given;
}

class CallBuilder {
public:
  CallBuilder(Planner &planner, const char *operatorName) : planner(planner), call{operatorName} {}

  void plan(ArrayRef<Given> arguments) {
    for (const Given &given : arguments) {
      add(given);
      ++number;
    }
    if (execModes.size() == 1 && execModes.front()->kind == PW_KIND_UINT32 && execModes.front()->integer == 1)
      call.execMode = ExecMode::Hf32;
    if (!call.shapedOutputs.empty()) {
      call.outShapes =
          planner.temporary(ge::DT_INT64, {static_cast<int64_t>(call.shapedOutputs.size() * kOutShapeWords)});
      planner.fill(*call.outShapes);
    }
    if (hasWork())
      planner.add(std::move(call));
    for (const auto &[from, to] : copiesBack)
      copy(planner, from, to);
  }

private:
  [[noreturn]] void refuseKind(const pwArgument &argument, const char *role) const {
    throw Failure(ACLNN_ERR_INNER, llvm::formatv("argument {0} of {1} is of kind {2}, which cannot be {3}", number,
                                                 call.operatorName, static_cast<int>(argument.kind), role));
  }

  // A call whose outputs are all empty launches nothing.
  bool hasWork() const {
    const auto isEmpty = [](const Operand &output) {
      return llvm::all_of(output.members, [](const auto &member) { return !member || member->elementCount() == 0; });
    };
    return llvm::none_of(call.outputs, std::mem_fn(&Operand::firstTensor)) || !llvm::all_of(call.outputs, isEmpty);
  }

  static Operand operandOf(const Given &given, llvm::function_ref<Tensor(const Tensor &)> prepare) {
    llvm::SmallVector<std::optional<Tensor>, 1> members;
    for (const Bound &bound : given.tensors)
      members.push_back(bound ? std::optional(prepare(*bound)) : std::nullopt);
    if (given.argument.kind == PW_KIND_TENSOR)
      return members.front();
    return given.argument.pointer ? Operand::list(members) : Operand::nullList();
  }

  Operand inputOf(const Given &given) {
    const pwArgument &argument = given.argument;
    if (argument.kind == PW_KIND_TENSOR || argument.kind == PW_KIND_TENSOR_LIST)
      return operandOf(given, [&](const Tensor &tensor) { return contiguous(planner, tensor); });
    if (argument.kind > PW_KIND_BOOL_ARRAY)
      refuseKind(argument, "an input");
    if (!argument.pointer)
      return {};
    const auto [type, content] = contentOf(argument);
    const Dims shape{static_cast<int64_t>(content.size()) * 8 / factsOf(type)->bits};
    return Tensor{View::dense(type, argument.kind == PW_KIND_SCALAR ? Dims() : shape), {}, content.str()};
  }

  Operand sameAsInput(const pwArgument &argument) {
    const auto index = static_cast<size_t>(argument.integer);
    if (index >= inputs.size() || inputs[index]->argument.kind > PW_KIND_TENSOR_LIST)
      refuseKind(argument, "an output, as there is no such input on the device");
    for (const auto &[bound, dense] : llvm::zip(inputs[index]->tensors, call.inputs[index].members))
      if (bound && !bound.tensor->view.isContiguous())
        copiesBack.emplace_back(*dense, *bound);
    return call.inputs[index];
  }

  Operand outputOf(const Given &given) {
    const pwArgument &argument = given.argument;
    if (argument.role == PW_ROLE_SHAPED_OUTPUT) {
      if (argument.kind != PW_KIND_TENSOR || !argument.pointer || !given.tensors.front().tensor->view.isContiguous())
        refuse("an output whose shape the kernel gives must be one contiguous tensor");
      call.shapedOutputs.push_back(call.outputs.size());
    }
    if (argument.kind == PW_KIND_SAME_AS_INPUT)
      return sameAsInput(argument);
    if (argument.kind != PW_KIND_TENSOR && argument.kind != PW_KIND_TENSOR_LIST)
      refuseKind(argument, "an output");
    // A kernel may leave some of an output as it is, so a view is copied both ways.
    return operandOf(given, [&](const Tensor &tensor) {
      Tensor dense = contiguous(planner, tensor);
      if (!tensor.isContiguous())
        copiesBack.emplace_back(dense, tensor);
      return dense;
    });
  }

  Attribute attributeOf(const pwArgument &argument) const {
    switch (argument.kind) {
    case PW_KIND_INT64:
    case PW_KIND_UINT32:
      return argument.integer;
    case PW_KIND_BOOL:
      return argument.integer != 0;
    case PW_KIND_FLOAT:
      return static_cast<float>(argument.real);
    case PW_KIND_STRING:
      return contentOf(argument).second.str();
    case PW_KIND_INT_ARRAY:
      return itemsOf<aclIntArray>(argument).vec();
    case PW_KIND_FLOAT_ARRAY:
      return itemsOf<aclFloatArray>(argument).vec();
    case PW_KIND_BOOL_ARRAY:
      return itemsOf<aclBoolArray>(argument).vec();
    default:
      refuseKind(argument, "an attribute");
    }
  }

  void add(const Given &given) {
    const pwArgument &argument = given.argument;
    switch (argument.role) {
    case PW_ROLE_INPUT:
      inputs.push_back(&given);
      return call.inputs.push_back(inputOf(given));
    case PW_ROLE_OUTPUT:
    case PW_ROLE_SHAPED_OUTPUT:
      return call.outputs.push_back(outputOf(given));
    case PW_ROLE_ATTRIBUTE:
      return call.attributes.push_back(attributeOf(argument));
    case PW_ROLE_EXEC_MODE:
      return execModes.push_back(&argument);
    case PW_ROLE_IMPL_MODE:
      if (static_cast<uint64_t>(argument.integer) >= kImplModeCount)
        throw Failure(ACLNN_ERR_INNER_INVALID_IMPL_MODE,
                      "there is no implementation mode " + llvm::Twine(argument.integer));
      call.implMode = static_cast<ImplMode>(argument.integer);
      return;
    }
    refuse(llvm::formatv("argument {0} has the role {1}, which is not known", number, static_cast<int>(argument.role)));
  }

  Planner &planner;
  Call call;
  size_t number = 0;
  std::vector<const Given *> inputs;
  std::vector<const pwArgument *> execModes;
  std::vector<std::pair<Tensor, Tensor>> copiesBack;
};

} // namespace

aclnnStatus pwOperatorGetWorkspaceSize(const char *operatorName, const pwArgument *arguments, size_t argumentCount,
                                       uint64_t *workspaceSize, aclOpExecutor **executor) {
  return serve({operatorName ? operatorName : __func__, __builtin_return_address(0)}, [&] {
    Request request("by name", Sharing::Any);
    request.text(required(operatorName, "operatorName"));
    llvm::SmallVector<Given, 8> given;
    for (size_t index = 0; index < argumentCount; ++index)
      given.push_back(take(request, required(arguments, "arguments")[index]));
    request.finish(workspaceSize, executor, [&](Planner &planner) { CallBuilder(planner, operatorName).plan(given); });
  });
}

PW_SECOND_PHASE(pwOperatorRun)
