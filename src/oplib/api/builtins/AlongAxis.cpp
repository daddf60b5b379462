#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_sort.h"
#include "oplib/api/Views.h"
#include "oplib/api/builtins/Checks.h"

using namespace pw::oplib;

namespace {

constexpr ge::DataType kSortedTypes[] = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT64,
                                         ge::DT_INT32, ge::DT_INT16,   ge::DT_INT8, ge::DT_UINT8};

Tensor withAxis(const Tensor &tensor) { return tensor.shape.empty() ? withNewDimension(tensor, 0) : tensor; }

void planSoftmax(Planner &planner, const Tensor &self, int64_t dim, const Tensor &out) {
  const auto axis = static_cast<int64_t>(axisOf(dim, self));
  requireShape(out, "out", self.shape);
  if (self.elementCount() == 0)
    return;
  const ge::DataType type = promote(self.type, out.type);
  const Result result(planner, withAxis(out), type);
  planner.add({"SoftmaxV2", {converted(planner, withAxis(self), type)}, {result.tensor}, {axis}});
  result.deliver();
}

// The kernel sorts rows, so the axis changes places with the last one.
void planSort(Planner &planner, const Tensor &self, int64_t dim, bool isDescending, const Tensor &valuesOut,
              const Tensor &indicesOut) {
  const size_t axis = axisOf(dim, self);
  requireShape(valuesOut, "valuesOut", self.shape);
  requireShape(indicesOut, "indicesOut", self.shape);
  requireCast(self.type, valuesOut);
  if (self.elementCount() == 0)
    return;
  const auto asRows = [&](const Tensor &tensor) {
    return transposed(withAxis(tensor), axis, withAxis(tensor).shape.size() - 1);
  };
  const Result values(planner, asRows(valuesOut), self.type);
  const Result indices(planner, asRows(indicesOut), ge::DT_INT32);
  planner.add(
      {"Sort", {contiguous(planner, asRows(self))}, {values.tensor, indices.tensor}, {int64_t{-1}, isDescending}});
  values.deliver();
  indices.deliver();
}

} // namespace

aclnnStatus aclnnSoftmaxGetWorkspaceSize(const aclTensor *self, int64_t dim, aclTensor *out, uint64_t *workspaceSize,
                                         aclOpExecutor **executor) {
  return PW_SERVE_ACLNN({
    Request request("aclnnSoftmax", Sharing::SameElements);
    const Bound x = request.input(self, "self");
    const Bound y = request.output(out, "out");
    request.values(dim);
    request.finish(workspaceSize, executor, [&](Planner &planner) {
      const Tensor input = checked(x, "self", kFloatTypes);
      planSoftmax(planner, input, dim, checked(y, "out", kFloatTypes));
    });
  });
}

aclnnStatus aclnnSortGetWorkspaceSize(const aclTensor *self, bool /*stable*/, int64_t dim, bool descending,
                                      aclTensor *valuesOut, aclTensor *indicesOut, uint64_t *workspaceSize,
                                      aclOpExecutor **executor) {
  return PW_SERVE_ACLNN({
    Request request("aclnnSort", Sharing::SameElements);
    const Bound x = request.input(self, "self");
    const Bound values = request.output(valuesOut, "valuesOut");
    const Bound indices = request.output(indicesOut, "indicesOut");
    request.values(dim, descending);
    request.finish(workspaceSize, executor, [&](Planner &planner) {
      const Tensor input = checked(x, "self", kSortedTypes);
      planSort(planner, input, dim, descending, checked(values, "valuesOut", kSortedTypes),
               checked(indices, "indicesOut", {ge::DT_INT64, ge::DT_INT32}));
    });
  });
}

PW_SECOND_PHASE(aclnnSoftmax)
PW_SECOND_PHASE(aclnnSort)
