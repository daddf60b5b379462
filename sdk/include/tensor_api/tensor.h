#error "Pipewright does not have the tensor API of Ascend C (tensor_api/tensor.h)"
