// Shapes and tensors as the host code of an operator sees them. Stored packages rely on their layout.
#pragma once

#include "graph/types.h"

#include <initializer_list>

namespace gert {

class Shape {
public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  Shape(std::initializer_list<int64_t> sides) {
    for (const int64_t side : sides)
      AppendDim(side);
  }

  size_t GetDimNum() const { return rank; }
  void SetDimNum(size_t count) { rank = count < kMaxDimNum ? count : kMaxDimNum; }
  bool IsScalar() const { return rank == 0; }
  void SetScalar() { rank = 0; }
  int64_t GetDim(size_t index) const { return index < kMaxDimNum ? dims[index] : kInvalidDimValue; }
  void SetDim(size_t index, int64_t side) {
    if (index < kMaxDimNum)
      dims[index] = side;
  }
  Shape &AppendDim(int64_t side) {
    if (rank < kMaxDimNum)
      dims[rank++] = side;
    return *this;
  }
  const int64_t &operator[](size_t index) const { return dims[index]; }
  int64_t &operator[](size_t index) { return dims[index]; }

  int64_t GetShapeSize() const {
    int64_t count = 1;
    for (size_t index = 0; index < rank; ++index)
      if (__builtin_mul_overflow(count, dims[index], &count))
        return kInvalidDimValue;
    return count;
  }
  bool operator==(const Shape &other) const {
    return rank == other.rank && __builtin_memcmp(dims, other.dims, rank * sizeof *dims) == 0;
  }
  bool operator!=(const Shape &other) const { return !(*this == other); }

private:
  size_t rank = 0;
  int64_t dims[kMaxDimNum] = {};
};

// The two differ only in a format such as FRACTAL_NZ.
class StorageShape {
public:
  StorageShape() = default;
  StorageShape(const Shape &origin, const Shape &storage) : origin(origin), storage(storage) {}

  const Shape &GetOriginShape() const { return origin; }
  const Shape &GetShape() const { return origin; }
  const Shape &GetStorageShape() const { return storage; }
  Shape &MutableOriginShape() { return origin; }
  Shape &MutableStorageShape() { return storage; }

private:
  Shape origin, storage;
};

class StorageFormat {
public:
  explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : format(format) {}

  ge::Format GetOriginFormat() const { return format; }
  ge::Format GetStorageFormat() const { return format; }

private:
  ge::Format format;
};

class CompileTimeTensorDesc {
public:
  CompileTimeTensorDesc(ge::DataType type, ge::Format format) : type(type), format(format) {}

  ge::DataType GetDataType() const { return type; }
  const StorageFormat &GetFormat() const { return format; }
  ge::Format GetOriginFormat() const { return format.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format.GetStorageFormat(); }

private:
  ge::DataType type;
  StorageFormat format;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost };

class Tensor : public CompileTimeTensorDesc {
public:
  Tensor(const CompileTimeTensorDesc &description, const StorageShape &shape, size_t bytes, const void *hostData)
      : CompileTimeTensorDesc(description), shape(shape), bytes(bytes), hostData(hostData) {}

  const StorageShape &GetShape() const { return shape; }
  const Shape &GetOriginShape() const { return shape.GetOriginShape(); }
  const Shape &GetStorageShape() const { return shape.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return bytes; }
  TensorPlacement GetPlacement() const { return hostData ? kOnHost : kOnDeviceHbm; }

  // Null for a tensor on the device.
  const void *GetAddr() const { return hostData; }
  template <typename T>
  const T *GetData() const {
    return static_cast<const T *>(hostData);
  }

private:
  StorageShape shape;
  size_t bytes;
  const void *hostData;
};

} // namespace gert
