#include "oplib/api/Objects.h"

#include "exe_graph/runtime/tensor.h"
#include "oplib/api/Serve.h"

#include <set>

using namespace pw::oplib;

namespace {

template <typename Item>
llvm::ArrayRef<Item> itemsAt(const Item *first, uint64_t count, const char *name) {
  return llvm::ArrayRef(count > 0 ? required(first, name) : first, count);
}

Dims shapeAt(const int64_t *sides, uint64_t rank, const char *name) {
  if (rank > gert::Shape::kMaxDimNum)
    refuse(name + (" has " + llvm::Twine(rank)) + " dimensions; the most is " + llvm::Twine(gert::Shape::kMaxDimNum));
  const Dims shape(itemsAt(sides, rank, name));
  if (!elementCountOf(shape))
    refuse(name + (" is " + textOf(shape)) + ", which has a negative side or too many elements");
  return shape;
}

ge::DataType knownType(aclDataType type) {
  if (!factsOf(static_cast<ge::DataType>(type)))
    refuse("dataType is " + llvm::Twine(static_cast<int>(type)) + ", which is no type of a known size");
  return static_cast<ge::DataType>(type);
}

View viewOf(const int64_t *viewDims, uint64_t rank, aclDataType type, const int64_t *strides, int64_t offset,
            aclFormat format, const int64_t *storageDims, uint64_t storageRank) {
  View view{.type = knownType(type),
            .format = static_cast<ge::Format>(format),
            .shape = shapeAt(viewDims, rank, "viewDims"),
            .offset = offset,
            .storageShape = shapeAt(storageDims, storageRank, "storageDims")};
  view.strides = strides ? Dims(strides, strides + rank) : denseStridesOf(view.shape);
  // Within these limits, no offset in bytes overflows.
  for (const auto [side, stride] : llvm::zip(view.shape, view.strides))
    if (side > 1 && !elementCountOf({side - 1, stride == INT64_MIN ? stride : std::abs(stride)}))
      refuse("the strides " + textOf(view.strides) + " reach past any memory");
  if (!elementCountOf({offset}))
    refuse("the offset " + llvm::Twine(offset) + " is negative or past any memory");
  return view;
}

template <typename Array, typename Item>
Array *arrayOf(const Item *first, uint64_t count, pw::acl::Call call) {
  Array *array = nullptr;
  serve(call, [&] {
    const llvm::ArrayRef<Item> items = itemsAt(first, count, "value");
    array = new Array{{items.begin(), items.end()}};
  });
  return array;
}

template <typename Object>
aclnnStatus destroy(const Object *object) {
  delete object;
  return ACLNN_SUCCESS;
}

void copyOut(const Dims &sides, int64_t **array, uint64_t *count) {
  required(array, "the place for the array");
  *required(count, "the place for its size") = sides.size();
  *array = new int64_t[sides.size()];
  llvm::copy(sides, *array);
}

const View &viewOf(const aclTensor *tensor) { return required(tensor, "tensor")->view; }

template <typename Array>
void copySize(const Array *array, uint64_t *size) {
  *required(size, "size") = required(array, "the array")->items.size();
}

} // namespace

aclTensor *aclCreateTensor(const int64_t *viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t *stride,
                           int64_t offset, aclFormat format, const int64_t *storageDims, uint64_t storageDimsNum,
                           void *tensorData) {
  aclTensor *tensor = nullptr;
  PW_SERVE_ACLNN({
    View view = viewOf(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims, storageDimsNum);
    tensor = new aclTensor;
    tensor->view = std::move(view);
    tensor->data = tensorData;
    tensor->Retain();
  });
  return tensor;
}

aclnnStatus aclInitTensor(aclTensor *tensor, const int64_t *viewDims, uint64_t viewDimsNum, aclDataType dataType,
                          const int64_t *stride, int64_t offset, aclFormat format, const int64_t *storageDims,
                          uint64_t storageDimsNum, void *tensorData) {
  return PW_SERVE_ACLNN({
    required(tensor, "tensor")->view =
        viewOf(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims, storageDimsNum);
    tensor->data = tensorData;
  });
}

aclScalar *aclCreateScalar(void *value, aclDataType dataType) {
  aclScalar *scalar = nullptr;
  PW_SERVE_ACLNN({
    const View one = View::dense(knownType(dataType), {});
    scalar = new aclScalar{one.type, std::string(static_cast<char *>(required(value, "value")), one.bytesOf(1))};
  });
  return scalar;
}

aclIntArray *aclCreateIntArray(const int64_t *value, uint64_t size) {
  return arrayOf<aclIntArray>(value, size, {__func__});
}
aclFloatArray *aclCreateFloatArray(const float *value, uint64_t size) {
  return arrayOf<aclFloatArray>(value, size, {__func__});
}
aclBoolArray *aclCreateBoolArray(const bool *value, uint64_t size) {
  return arrayOf<aclBoolArray>(value, size, {__func__});
}
aclTensorList *aclCreateTensorList(const aclTensor *const *value, uint64_t size) {
  return arrayOf<aclTensorList>(value, size, {__func__});
}
aclScalarList *aclCreateScalarList(const aclScalar *const *value, uint64_t size) {
  return arrayOf<aclScalarList>(value, size, {__func__});
}

aclnnStatus aclDestroyTensor(const aclTensor *tensor) {
  if (tensor)
    tensor->Release();
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyScalar(const aclScalar *scalar) { return destroy(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray *array) { return destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray *array) { return destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray *array) { return destroy(array); }

// A member that is in a list twice is destroyed once.
aclnnStatus aclDestroyTensorList(const aclTensorList *list) {
  if (list)
    std::ranges::for_each(std::set(list->items.begin(), list->items.end()), aclDestroyTensor);
  return destroy(list);
}

aclnnStatus aclDestroyScalarList(const aclScalarList *list) {
  if (list)
    std::ranges::for_each(std::set(list->items.begin(), list->items.end()), aclDestroyScalar);
  return destroy(list);
}

aclnnStatus aclGetViewShape(const aclTensor *tensor, int64_t **viewDims, uint64_t *viewDimsNum) {
  return PW_SERVE_ACLNN(copyOut(viewOf(tensor).shape, viewDims, viewDimsNum));
}
aclnnStatus aclGetStorageShape(const aclTensor *tensor, int64_t **storageDims, uint64_t *storageDimsNum) {
  return PW_SERVE_ACLNN(copyOut(viewOf(tensor).storageShape, storageDims, storageDimsNum));
}
aclnnStatus aclGetViewStrides(const aclTensor *tensor, int64_t **strides, uint64_t *stridesNum) {
  return PW_SERVE_ACLNN(copyOut(viewOf(tensor).strides, strides, stridesNum));
}
aclnnStatus aclGetViewOffset(const aclTensor *tensor, int64_t *offset) {
  return PW_SERVE_ACLNN(*required(offset, "offset") = viewOf(tensor).offset);
}
aclnnStatus aclGetFormat(const aclTensor *tensor, aclFormat *format) {
  return PW_SERVE_ACLNN(*required(format, "format") = static_cast<aclFormat>(viewOf(tensor).format));
}
aclnnStatus aclGetDataType(const aclTensor *tensor, aclDataType *dataType) {
  return PW_SERVE_ACLNN(*required(dataType, "dataType") = static_cast<aclDataType>(viewOf(tensor).type));
}
aclnnStatus aclGetRawTensorAddr(const aclTensor *tensor, void **addr) {
  return PW_SERVE_ACLNN(*required(addr, "addr") = required(tensor, "tensor")->data);
}
aclnnStatus aclSetRawTensorAddr(aclTensor *tensor, void *addr) {
  return PW_SERVE_ACLNN(required(tensor, "tensor")->data = addr);
}

aclnnStatus aclGetIntArraySize(const aclIntArray *array, uint64_t *size) {
  return PW_SERVE_ACLNN(copySize(array, size));
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray *array, uint64_t *size) {
  return PW_SERVE_ACLNN(copySize(array, size));
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray *array, uint64_t *size) {
  return PW_SERVE_ACLNN(copySize(array, size));
}
aclnnStatus aclGetTensorListSize(const aclTensorList *list, uint64_t *size) {
  return PW_SERVE_ACLNN(copySize(list, size));
}
aclnnStatus aclGetScalarListSize(const aclScalarList *list, uint64_t *size) {
  return PW_SERVE_ACLNN(copySize(list, size));
}
