// A list of tensors in one kernel argument. Its words of 8 bytes are:
//
//   the bytes from here to the addresses
//   for each tensor: its rank in the low half (and in the first, the count or 0; else its index), then its sizes
//   the address of each tensor
//
// A list without shapes has one description, of rank 0 with one unused word. The operator library, like the vendor's,
// writes 1 in the high half for every tensor. `GetSize` then gives 1, though each tensor can be reached.
#pragma once

#include "ascendc/checks.h"

namespace AscendC {

template <typename T>
class TensorDesc {
public:
  // Room for the sizes, which `GetDesc` fills.
  void SetShapeAddr(uint64_t *room) { sizes = room; }
  uint64_t GetDim() const { return rank; }
  uint64_t GetIndex() const { return index; }
  uint64_t GetShape(uint32_t axis, PW_HERE) const {
    CheckValueRange<int64_t>(axis, 0, int64_t{rank} - 1, "offset", "GetShape", place);
    return sizes[axis];
  }
  T *GetDataPtr() const { return data; }
  GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < rank; ++axis)
      count *= sizes[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data, count);
    return tensor;
  }

private:
  friend class ListTensorDesc;

  uint32_t rank = 0, index = 0;
  uint64_t *sizes = nullptr;
  T *data = nullptr;
};

class ListTensorDesc {
public:
  static constexpr uint32_t kNotGiven = UINT32_MAX;

  ListTensorDesc() = default;
  ListTensorDesc(void *list, uint32_t bytes = kNotGiven, uint32_t tensors = kNotGiven, PW_HERE) {
    Init(list, bytes, tensors, place);
  }

  void Init(void *list, uint32_t bytes = kNotGiven, uint32_t tensors = kNotGiven, PW_HERE) {
    words.SetGlobalBuffer(static_cast<uint64_t *>(list));
    firstAddress = words.GetValue(0, place) / sizeof(uint64_t);
    const uint64_t head = words.GetValue(1, place);
    rank = static_cast<uint32_t>(head);
    count = static_cast<uint32_t>(head >> 32);
    if (count == 0)
      count = static_cast<uint32_t>(words.GetValue(firstAddress - (rank == 0 ? 2 : 1 + rank), place) >> 32) + 1;
    statedCount = count;
    for (uint64_t at = 2 + rank; head >> 32 == 1 && at < firstAddress && words.GetValue(at, place) >> 32 == 1; ++count)
      at += 1 + static_cast<uint32_t>(words.GetValue(at, place));
    if (bytes == kNotGiven || tensors == kNotGiven)
      return;
    const uint64_t length = (firstAddress + count) * sizeof(uint64_t);
    CheckValueRange(tensors, count, count, "shapeSize", "ListTensorDesc", place);
    CheckValueRange<uint64_t>(bytes, length, length, "length", "ListTensorDesc", place);
  }

  uint32_t GetSize() const { return statedCount; }

  template <typename T>
  T *GetDataPtr(uint32_t index, PW_HERE) const {
    CheckValueRange<int64_t>(index, 0, int64_t{count} - 1, "index", "ListTensorDesc", place);
    return reinterpret_cast<T *>(words.GetValue(firstAddress + index, place));
  }

  template <typename T>
  void GetDesc(TensorDesc<T> &tensor, uint32_t index, PW_HERE) const {
    tensor.data = GetDataPtr<T>(index, place);
    tensor.rank = rank;
    tensor.index = index;
    CheckValueRange<int>(tensor.sizes != nullptr, 1, 1, "the calls of SetShapeAddr", "GetDesc", place);
    for (uint32_t axis = 0; axis < rank; ++axis)
      tensor.sizes[axis] = words.GetValue(2 + (uint64_t{index} * (1 + rank)) + axis, place);
  }

private:
  GlobalTensor<uint64_t> words;
  uint64_t firstAddress = 0;
  uint32_t rank = 0, count = 0, statedCount = 0;
};

} // namespace AscendC
