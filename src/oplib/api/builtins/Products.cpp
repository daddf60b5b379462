#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_quant_matmul_v3.h"
#include "oplib/api/Views.h"
#include "oplib/api/builtins/Checks.h"

using namespace pw::oplib;

namespace {

enum CubeMathType : int8_t { KeepType, AllowLowerPrecision, UseFloat16, UseHf32 };

Tensor flipped(const Tensor &matrices) {
  return transposed(matrices, matrices.shape.size() - 2, matrices.shape.size() - 1);
}

Dims productShapeOf(const Tensor &left, const Tensor &right) {
  if (left.shape.back() != right.shape.end()[-2])
    refuse("matrices of " + textOf(left.shape) + " and " + textOf(right.shape) + " cannot be multiplied");
  Dims shape = broadcast(ArrayRef(left.shape).drop_back(2), ArrayRef(right.shape).drop_back(2));
  shape.append({left.shape.end()[-2], right.shape.back()});
  return shape;
}

// The cube unit takes a matrix either way round, so a transposed view needs no copy.
void addFactor(Planner &planner, Call &call, const Tensor &factor, size_t depthPlace, ge::DataType type) {
  const bool isTransposed = !factor.isContiguous() && flipped(factor).isContiguous();
  call.attributes.emplace_back(isTransposed);
  if (factor.elementCount() > 0) {
    call.inputs.emplace_back(converted(planner, isTransposed ? flipped(factor) : factor, type));
    return;
  }
  // A sum of no terms is that of one zero.
  Dims shape = factor.shape;
  shape[shape.size() - 2 + depthPlace] = 1;
  const Tensor zeros = planner.temporary(type, shape);
  planner.fill(zeros);
  call.inputs.emplace_back(zeros);
}

Call productOf(Planner &planner, const char *name, const Tensor &left, const Tensor &right, ge::DataType type) {
  Call call{name};
  addFactor(planner, call, left, 1, type);
  addFactor(planner, call, right, 0, type);
  return call;
}

void planMatmul(Planner &planner, Tensor left, Tensor right, Tensor out, int8_t mathType) {
  if (left.shape.empty() || right.shape.empty())
    refuse("self and mat2 must have at least one dimension");
  if (mathType < KeepType || mathType > UseHf32)
    refuse("cubeMathType is " + llvm::Twine(int{mathType}) + "; it must be from 0 to 3");
  const bool leftIsVector = left.shape.size() == 1;
  const bool rightIsVector = right.shape.size() == 1;
  left = leftIsVector ? withNewDimension(left, 0) : left;
  right = rightIsVector ? withNewDimension(right, 1) : right;
  Dims shape = productShapeOf(left, right);
  const size_t rowPlace = shape.size() - 2;
  shape.erase(shape.begin() + rowPlace + (leftIsVector ? 0 : 1), shape.end() - (rightIsVector ? 0 : 1));
  requireShape(out, "out", shape);
  if (out.elementCount() == 0)
    return;
  out = leftIsVector ? withNewDimension(out, rowPlace) : out;
  out = rightIsVector ? withNewDimension(out, rowPlace + 1) : out;

  ge::DataType type = promote(left.type, right.type);
  if (type == ge::DT_FLOAT && mathType == UseFloat16)
    type = ge::DT_FLOAT16;
  Call call = productOf(planner, "BatchMatMulV3", left, right, type);
  if (type == ge::DT_FLOAT && mathType != KeepType) {
    call.execMode = ExecMode::Hf32;
    call.implMode = ImplMode::HiFloat32Execution;
  }
  const Result result(planner, out, type);
  call.outputs = {result.tensor};
  planner.add(std::move(call));
  result.deliver();
}

struct Quantized {
  Bound x1, x2, scale, offset, bias, out;
  bool transposesX1, transposesX2;
};

Tensor quantizedFactor(Bound bound, StringRef name, bool isTransposed) {
  const Tensor factor = checked(bound, name, {ge::DT_INT8});
  if (factor.shape.size() < 2)
    refuse(name + " must have at least two dimensions");
  return isTransposed ? flipped(factor) : factor;
}

// One value for each column or for all; a bias may also differ between the matrices of a batch.
std::optional<Tensor> perColumn(Bound bound, StringRef name, ArrayRef<ge::DataType> types, const Dims &product) {
  if (!bound)
    return std::nullopt;
  Tensor tensor = checked(bound, name, types);
  if ((tensor.shape.size() > 1 && tensor.shape.end()[-2] != 1) || broadcast(product, tensor.shape) != product)
    refuse(name + " has the shape " + textOf(tensor.shape) + "; it must have one value, or one for each of the " +
           llvm::Twine(product.back()) + " columns");
  return tensor;
}

void planQuantMatmul(Planner &planner, const Quantized &given) {
  const Tensor left = quantizedFactor(given.x1, "x1", given.transposesX1);
  const Tensor right = quantizedFactor(given.x2, "x2", given.transposesX2);
  const Tensor out = checked(given.out, "out", {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT8, ge::DT_INT32});
  const Dims shape = productShapeOf(left, right);
  requireShape(out, "out", shape);
  constexpr ge::DataType kBiasTypes[] = {ge::DT_INT32, ge::DT_FLOAT, ge::DT_BF16};
  const bool isScaled = out.type != ge::DT_INT32;
  const std::array terms{
      perColumn(given.scale, "scale", {ge::DT_FLOAT, ge::DT_BF16, ge::DT_UINT64, ge::DT_INT64}, shape),
      perColumn(given.offset, "offset", {ge::DT_FLOAT}, shape),
      perColumn(given.bias, "bias", ArrayRef(kBiasTypes).take_front(isScaled ? 3 : 1), shape)};
  if (!isScaled && given.offset)
    refuse("an output of int32 is not scaled, so offset must be null");
  if (out.elementCount() == 0)
    return;

  Call call = productOf(planner, "QuantBatchMatmulV3", left, right, ge::DT_INT8);
  for (const std::optional<Tensor> &term : terms)
    call.inputs.push_back(term ? contiguous(planner, *term) : Operand());
  const Result result(planner, out, out.type);
  call.outputs = {result.tensor};
  planner.add(std::move(call));
  result.deliver();
}

} // namespace

aclnnStatus aclnnMatmulGetWorkspaceSize(const aclTensor *self, const aclTensor *mat2, aclTensor *out,
                                        int8_t cubeMathType, uint64_t *workspaceSize, aclOpExecutor **executor) {
  return PW_SERVE_ACLNN({
    Request request("aclnnMatmul", Sharing::None);
    const Bound left = request.input(self, "self");
    const Bound right = request.input(mat2, "mat2");
    const Bound result = request.output(out, "out");
    request.values(cubeMathType);
    request.finish(workspaceSize, executor, [&](Planner &planner) {
      planMatmul(planner, checked(left, "self", kFloatTypes), checked(right, "mat2", kFloatTypes),
                 checked(result, "out", kFloatTypes), cubeMathType);
    });
  });
}

aclnnStatus aclnnQuantMatmulV3GetWorkspaceSize(const aclTensor *x1, const aclTensor *x2, const aclTensor *scale,
                                               const aclTensor *offset, const aclTensor *bias, bool transposeX1,
                                               bool transposeX2, const aclTensor *out, uint64_t *workspaceSize,
                                               aclOpExecutor **executor) {
  return PW_SERVE_ACLNN({
    Request request("aclnnQuantMatmulV3", Sharing::None);
    const Quantized given{request.input(x1, "x1"),
                          request.input(x2, "x2"),
                          request.input(scale, "scale"),
                          request.input(offset),
                          request.input(bias),
                          request.output(out, "out"),
                          transposeX1,
                          transposeX2};
    request.values(transposeX1, transposeX2);
    request.finish(workspaceSize, executor, [&](Planner &planner) { planQuantMatmul(planner, given); });
  });
}

PW_SECOND_PHASE(aclnnMatmul)
PW_SECOND_PHASE(aclnnQuantMatmulV3)
