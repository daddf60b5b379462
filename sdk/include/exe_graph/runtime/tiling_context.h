// What a tiling function is told of a call, and how it answers.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"

namespace fe {
class PlatFormInfos;
}

#pragma GCC visibility push(default)
namespace gert {

// The bytes that the kernel gets. They start as zeros.
class TilingData {
public:
  TilingData(void *data, size_t capacity) : data(data), capacity(capacity) {}

  void *GetData() const { return data; }
  size_t GetCapacity() const { return capacity; }
  size_t GetDataSize() const { return size; }
  void SetDataSize(size_t bytes) { size = bytes; }

  template <typename T>
  ge::graphStatus Append(const T *values, size_t count) {
    if (size > capacity || count > (capacity - size) / sizeof(T))
      return ge::GRAPH_FAILED;
    __builtin_memcpy(static_cast<char *>(data) + size, values, count * sizeof(T));
    size += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }
  template <typename T>
  ge::graphStatus Append(const T &value) {
    return Append(&value, 1);
  }

private:
  void *data;
  size_t capacity;
  size_t size = 0;
};

class TilingContext {
public:
  TilingContext(const TilingContext &) = delete;

  const char *GetNodeType() const;
  const char *GetNodeName() const { return GetNodeType(); }

  // A plain index counts the tensors that are there, with each member of a list. Past the last, these give null.
  size_t GetComputeNodeInputNum() const;
  size_t GetComputeNodeOutputNum() const;
  const Tensor *GetInputTensor(size_t index) const;
  const StorageShape *GetInputShape(size_t index) const { return shapeOf(GetInputTensor(index)); }
  const CompileTimeTensorDesc *GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const StorageShape *GetOutputShape(size_t index) const { return shapeOf(outputTensor(index)); }
  const CompileTimeTensorDesc *GetOutputDesc(size_t index) const { return outputTensor(index); }

  // `irIndex` counts the inputs of the definition. For one that is absent, these give null.
  const Tensor *GetDynamicInputTensor(size_t irIndex, size_t member) const;
  const StorageShape *GetDynamicInputShape(size_t irIndex, size_t member) const {
    return shapeOf(GetDynamicInputTensor(irIndex, member));
  }
  const CompileTimeTensorDesc *GetDynamicInputDesc(size_t irIndex, size_t member) const {
    return GetDynamicInputTensor(irIndex, member);
  }
  const Tensor *GetOptionalInputTensor(size_t irIndex) const { return GetDynamicInputTensor(irIndex, 0); }
  const StorageShape *GetOptionalInputShape(size_t irIndex) const { return GetDynamicInputShape(irIndex, 0); }
  const CompileTimeTensorDesc *GetOptionalInputDesc(size_t irIndex) const { return GetDynamicInputDesc(irIndex, 0); }
  const Tensor *GetRequiredInputTensor(size_t irIndex) const { return GetOptionalInputTensor(irIndex); }
  const StorageShape *GetRequiredInputShape(size_t irIndex) const { return GetOptionalInputShape(irIndex); }
  const CompileTimeTensorDesc *GetRequiredInputDesc(size_t irIndex) const { return GetOptionalInputDesc(irIndex); }

  const RuntimeAttrs *GetAttrs() const;
  fe::PlatFormInfos *GetPlatformInfo() const;
  int32_t GetDeterministic() const;
  int32_t GetDeterministicLevel() const { return GetDeterministic(); }
  // What the operator's tiling-parse function made; null if it has none.
  const void *GetCompileInfo() const;
  template <typename T>
  const T *GetCompileInfo() const {
    return static_cast<const T *>(GetCompileInfo());
  }

  // All answers start as 0.
  ge::graphStatus SetTilingKey(uint64_t key);
  uint64_t GetTilingKey() const;
  ge::graphStatus SetBlockDim(uint32_t blocks);
  uint32_t GetBlockDim() const;
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetNeedAtomic(bool needsCleaning);
  bool NeedAtomic() const;
  ge::graphStatus SetScheduleMode(uint32_t mode);
  uint32_t GetScheduleMode() const;
  ge::graphStatus SetDynUBufSize(uint32_t bytes);
  uint32_t GetDynUBufSize() const;
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return SetDynUBufSize(bytes); }
  uint32_t GetLocalMemorySize() const { return GetDynUBufSize(); }

  // Room for that many sizes; null for more than 64.
  size_t *GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const;

  TilingData *GetRawTilingData();
  // Makes the tiling bytes one T; null if that does not fit.
  template <typename T>
  T *GetTilingData() {
    TilingData *raw = GetRawTilingData();
    if (sizeof(T) > raw->GetCapacity())
      return nullptr;
    raw->SetDataSize(sizeof(T));
    return static_cast<T *>(raw->GetData());
  }

  // Pipewright's own: fails the tiling, with a reason that the caller gets from `aclGetRecentErrMsg`.
  ge::graphStatus Refuse(const char *reason);

protected:
  TilingContext() = default;

private:
  const Tensor *outputTensor(size_t index) const;
  static const StorageShape *shapeOf(const Tensor *tensor) { return tensor ? &tensor->GetShape() : nullptr; }
};

// For the function that reads a kernel's `compileInfo`, once for each binary.
class TilingParseContext {
public:
  TilingParseContext(const char *operatorName, const char *json, void *info, fe::PlatFormInfos *platform)
      : operatorName(operatorName), json(json), info(info), platform(platform) {}

  const char *GetNodeType() const { return operatorName; }
  const char *GetNodeName() const { return operatorName; }
  const char *GetCompiledJson() const { return json; }
  fe::PlatFormInfos *GetPlatformInfo() const { return platform; }
  template <typename T>
  T *GetCompiledInfo() {
    return static_cast<T *>(info);
  }

private:
  const char *operatorName;
  const char *json;
  void *info;
  fe::PlatFormInfos *platform;
};

} // namespace gert
#pragma GCC visibility pop
