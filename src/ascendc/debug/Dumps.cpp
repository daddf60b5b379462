// DumpTensor. Like the vendor's, it waits for all pipes before and after, so it can hide a race.

#include "ascendc/core/Checks.h"
#include "ascendc/core/Flags.h"
#include "ascendc/core/Operation.h"
#include "ascendc/library/debug.h"
#include "device/Reporter.h"

namespace pw::ascendc {
namespace {

std::string textOfElement(const Grid &values, int64_t index) {
  if (index >= values.cols())
    return "-";
  if (values.isUndefined({0, index}))
    return "?";
  const isa::Scalar value = values.get(0, index);
  if (!isInteger(value.element))
    return std::to_string(value.asReal());
  return isSignedInteger(value.element) ? std::to_string(value.asInteger()) : std::to_string(value.bits);
}

// In nested brackets, with a line for each row. `next` counts the elements.
std::string nested(const Grid &values, std::span<const uint32_t> sizes, int64_t &next) {
  if (sizes.empty())
    return textOfElement(values, next++);
  std::string whole = "[";
  for (uint32_t each = 0; each < sizes.front(); ++each)
    whole += (each == 0 ? "" : sizes.size() == 1 ? ", " : ",\n") + nested(values, sizes.subspan(1), next);
  return whole + "]";
}

template <typename Tensor>
void dumpTensor(const Api &api, const Tensor &tensor, Memory memory, uint32_t label, uint32_t count,
                const AscendC::ShapeInfo *shape) {
  constexpr int64_t kMostElements = int64_t{1} << 24;
  std::span<const uint32_t> sizes(&count, 1);
  if (shape) {
    checkRange(api, "shapeDim", shape->shapeDim, 1, AscendC::K_MAX_DIM);
    sizes = {shape->shape, shape->shapeDim};
  }
  for (int64_t elements = 1; const uint32_t size : sizes)
    checkRange(api, "the number of elements", elements *= size, 0, kMostElements);
  barrier(api, Pipe::All);
  {
    Operation operation(api, Pipe::S);
    const Grid values = operation.read("the tensor", tensor, elementOf(tensor.type), {0, bytesOf(tensor.type, count)});
    int64_t next = 0;
    std::puts(text("DumpTensor: desc=", label, ", data_type=", nameOf(tensor.type),
                   ", position=", hardwareNameOf(memory), ", dump_size=", count, ", on ",
                   device::describe(api.core.id()), "\n", nested(values, sizes, next))
                  .c_str());
  }
  barrier(api, Pipe::All);
}

} // namespace

void dump(const Call &call, const Local &tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo *shape) {
  const Api api(call);
  checkPosition(api, {"the tensor", tensor}, {Hardware::UB, Hardware::L1, Hardware::L0C});
  if (api.isOn(ownerOf(api.memoryOf(tensor))))
    dumpTensor(api, tensor, api.memoryOf(tensor), label, count, shape);
}

void dump(const Call &call, const Global &tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo *shape) {
  const Api api(call);
  // The scalar unit stands in for the copy that the vendor makes, so its cache must keep nothing of it.
  const auto dropLines = [&] {
    for (int64_t offset = 0; offset < bytesOf(tensor.type, count) + kScalarCacheLineBytes;
         offset += kScalarCacheLineBytes)
      api.core.flushScalarCache(startOf(tensor) + offset);
  };
  checkRange(api, "dumpSize", count, 0, 1 << 24);
  dropLines();
  dumpTensor(api, tensor, Memory::Gm, label, count, shape);
  dropLines();
}

} // namespace pw::ascendc
