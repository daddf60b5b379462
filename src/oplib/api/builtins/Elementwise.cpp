#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_sum.h"
#include "oplib/api/Views.h"
#include "oplib/api/builtins/Checks.h"
#include "oplib/executor/HostValues.h"

#include <cmath>

using namespace pw::oplib;

namespace {

// The steps of each must fit the tiling data.
constexpr size_t kMostTerms = 8192;

struct Operands {
  std::vector<Tensor> inputs;
  Tensor out;
  ge::DataType type = ge::DT_BOOL;
};

Operands check(std::vector<Tensor> inputs, Bound out) {
  Operands operands{std::move(inputs), checked(out, "out", kArithmeticTypes)};
  Dims shape;
  for (const Tensor &input : operands.inputs) {
    operands.type = promote(operands.type, input.type);
    shape = broadcast(shape, input.shape);
  }
  requireShape(operands.out, "out", shape);
  requireCast(operands.type, operands.out);
  return operands;
}

Operands check(Bound self, Bound other, Bound out) {
  return check({checked(self, "self", kArithmeticTypes), checked(other, "other", kArithmeticTypes)}, out);
}

void plan(Planner &planner, Call call, const Operands &operands, bool takesList = false) {
  if (operands.out.elementCount() == 0)
    return;
  std::vector<std::optional<Tensor>> inputs;
  inputs.reserve(operands.inputs.size());
  for (const Tensor &input : operands.inputs)
    inputs.emplace_back(converted(planner, input, operands.type));
  call.inputs = takesList ? std::vector{Operand::list(inputs)} : std::vector<Operand>(inputs.begin(), inputs.end());
  const Result result(planner, operands.out, operands.type);
  call.outputs = {result.tensor};
  planner.add(std::move(call));
  result.deliver();
}

std::vector<Attribute> alphaFor(ge::DataType type, const aclScalar &alpha) {
  const std::optional<pw::isa::Scalar> number = numberIn(alpha.type, alpha.bytes);
  if (!number)
    refuse("alpha is of " + nameOf(alpha.type) + "; it must be a real number");
  const double real = number->asReal();
  if (llvm::is_contained(kFloatTypes, type))
    return {static_cast<float>(real), int64_t{1}};
  constexpr double kPastInt64 = 0x1p63;
  if (isReal(*number) && (real != std::trunc(real) || std::abs(real) >= kPastInt64))
    refuse("alpha is " + textOfValues(alpha.type, alpha.bytes) + "; with tensors of " + nameOf(type) +
           " it must be a whole number");
  const int64_t whole = isReal(*number) ? static_cast<int64_t>(real) : number->asInteger();
  return {static_cast<float>(real), type == ge::DT_BOOL ? static_cast<int64_t>(whole != 0) : whole};
}

void prepareAdd(const aclTensor *self, const aclTensor *other, const aclScalar *alpha, const aclTensor *out,
                uint64_t *workspaceSize, aclOpExecutor **executor) {
  Request request("aclnnAdd", Sharing::SameElements);
  const std::array bound{request.input(self, "self"), request.input(other, "other"), request.output(out, "out")};
  request.values(required(alpha, "alpha")->type);
  request.text(alpha->bytes);
  request.finish(workspaceSize, executor, [&](Planner &planner) {
    const Operands operands = check(bound[0], bound[1], bound[2]);
    plan(planner, {.operatorName = "Add", .attributes = alphaFor(operands.type, *alpha)}, operands);
  });
}

void prepareMul(const aclTensor *self, const aclTensor *other, const aclTensor *out, uint64_t *workspaceSize,
                aclOpExecutor **executor) {
  Request request("aclnnMul", Sharing::SameElements);
  const std::array bound{request.input(self, "self"), request.input(other, "other"), request.output(out, "out")};
  request.finish(workspaceSize, executor,
                 [&](Planner &planner) { plan(planner, {"Mul"}, check(bound[0], bound[1], bound[2])); });
}

void prepareSum(const aclTensorList *tensors, const aclTensor *out, uint64_t *workspaceSize, aclOpExecutor **executor) {
  Request request("aclnnSum", Sharing::SameElements);
  const size_t count = required(tensors, "tensors")->items.size();
  if (count == 0 || count > kMostTerms)
    refuse(llvm::formatv("tensors has {0} members; it must have from 1 to {1}", count, kMostTerms));
  request.values(count);
  llvm::SmallVector<Bound, 8> terms;
  for (const aclTensor *tensor : tensors->items)
    terms.push_back(request.input(tensor, "a member of tensors"));
  const Bound result = request.output(out, "out");
  request.finish(workspaceSize, executor, [&](Planner &planner) {
    std::vector<Tensor> inputs;
    for (const auto &[index, term] : llvm::enumerate(terms))
      inputs.push_back(checked(term, "tensors[" + std::to_string(index) + "]", kArithmeticTypes));
    plan(planner, {"AddN"}, check(std::move(inputs), result), /*takesList=*/true);
  });
}

} // namespace

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor *self, const aclTensor *other, const aclScalar *alpha,
                                     aclTensor *out, uint64_t *workspaceSize, aclOpExecutor **executor) {
  return PW_SERVE_ACLNN(prepareAdd(self, other, alpha, out, workspaceSize, executor));
}
aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor *selfRef, const aclTensor *other, const aclScalar *alpha,
                                            uint64_t *workspaceSize, aclOpExecutor **executor) {
  return PW_SERVE_ACLNN(prepareAdd(selfRef, other, alpha, selfRef, workspaceSize, executor));
}
aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor *self, const aclTensor *other, aclTensor *out,
                                     uint64_t *workspaceSize, aclOpExecutor **executor) {
  return PW_SERVE_ACLNN(prepareMul(self, other, out, workspaceSize, executor));
}
aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor *selfRef, const aclTensor *other, uint64_t *workspaceSize,
                                            aclOpExecutor **executor) {
  return PW_SERVE_ACLNN(prepareMul(selfRef, other, selfRef, workspaceSize, executor));
}
aclnnStatus aclnnSumGetWorkspaceSize(const aclTensorList *tensors, aclTensor *out, uint64_t *workspaceSize,
                                     aclOpExecutor **executor) {
  return PW_SERVE_ACLNN(prepareSum(tensors, out, workspaceSize, executor));
}

PW_SECOND_PHASE(aclnnAdd)
PW_SECOND_PHASE(aclnnInplaceAdd)
PW_SECOND_PHASE(aclnnMul)
PW_SECOND_PHASE(aclnnInplaceMul)
PW_SECOND_PHASE(aclnnSum)
