// What functions that infer shapes and types are written against. Only graphs call those; an `aclnn` call is given its
// outputs. So these classes let an operator's source compile, and the library never makes one.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"

namespace gert {

class InferShapeContext {
public:
  virtual const char *GetNodeName() const = 0;
  virtual const RuntimeAttrs *GetAttrs() const = 0;
  virtual size_t GetComputeNodeInputNum() const = 0;
  virtual size_t GetComputeNodeOutputNum() const = 0;
  virtual const Shape *GetInputShape(size_t index) const = 0;
  virtual const Shape *GetOptionalInputShape(size_t irIndex) const = 0;
  virtual const Shape *GetRequiredInputShape(size_t irIndex) const = 0;
  virtual const Shape *GetDynamicInputShape(size_t irIndex, size_t member) const = 0;
  virtual const Tensor *GetInputTensor(size_t index) const = 0;
  virtual const CompileTimeTensorDesc *GetInputDesc(size_t index) const = 0;
  virtual Shape *GetOutputShape(size_t index) = 0;

protected:
  ~InferShapeContext() = default;
};

class InferDataTypeContext {
public:
  virtual const char *GetNodeName() const = 0;
  virtual const RuntimeAttrs *GetAttrs() const = 0;
  virtual ge::DataType GetInputDataType(size_t index) const = 0;
  virtual ge::DataType GetOptionalInputDataType(size_t irIndex) const = 0;
  virtual ge::DataType GetDynamicInputDataType(size_t irIndex, size_t member) const = 0;
  virtual ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) = 0;

protected:
  ~InferDataTypeContext() = default;
};

} // namespace gert
