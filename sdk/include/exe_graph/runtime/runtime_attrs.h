// The attributes of a call, by their order in the operator's definition. Stored packages rely on this layout.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gert {

class ContinuousVector {
public:
  ContinuousVector(const void *items, size_t count) : items(items), count(count) {}

  size_t GetSize() const { return count; }
  const void *GetData() const { return items; }

private:
  const void *items;
  size_t count;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
public:
  const T *GetData() const { return static_cast<const T *>(ContinuousVector::GetData()); }
};

// An integer is an int64_t, a real number a float and a list a ContinuousVector. Past the last, these give null.
class RuntimeAttrs {
public:
  RuntimeAttrs(const void *const *values, size_t count) : values(values), count(count) {}

  size_t GetAttrNum() const { return count; }
  template <typename T>
  const T *GetAttrPointer(size_t index) const {
    return index < count ? static_cast<const T *>(values[index]) : nullptr;
  }
  const int64_t *GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float *GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool *GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char *GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t> *GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float> *GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }

private:
  const void *const *values;
  size_t count;
};

} // namespace gert
