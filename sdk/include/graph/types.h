// Element types, formats and statuses as the host code of an operator spells them. The numbers are ACL's.
#pragma once

#include "acl/acl_data_types.h"

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
namespace ge {

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;

enum DataType : int32_t {
  DT_FLOAT = ACL_FLOAT,
  DT_FLOAT16 = ACL_FLOAT16,
  DT_INT8 = ACL_INT8,
  DT_INT32 = ACL_INT32,
  DT_UINT8 = ACL_UINT8,
  DT_INT16 = ACL_INT16,
  DT_UINT16 = ACL_UINT16,
  DT_UINT32 = ACL_UINT32,
  DT_INT64 = ACL_INT64,
  DT_UINT64 = ACL_UINT64,
  DT_DOUBLE = ACL_DOUBLE,
  DT_BOOL = ACL_BOOL,
  DT_STRING = ACL_STRING,
  DT_COMPLEX64 = ACL_COMPLEX64,
  DT_COMPLEX128 = ACL_COMPLEX128,
  DT_BF16 = ACL_BF16,
  DT_UNDEFINED = 28,
  DT_INT4 = ACL_INT4,
  DT_UINT1 = ACL_UINT1,
  DT_COMPLEX32 = ACL_COMPLEX32,
  DT_HIFLOAT8 = ACL_HIFLOAT8,
  DT_FLOAT8_E5M2 = ACL_FLOAT8_E5M2,
  DT_FLOAT8_E4M3FN = ACL_FLOAT8_E4M3FN,
  DT_FLOAT8_E8M0 = ACL_FLOAT8_E8M0,
  DT_FLOAT4_E2M1 = ACL_FLOAT4_E2M1,
  DT_FLOAT4_E1M2 = ACL_FLOAT4_E1M2,
};

enum Format : int32_t {
  FORMAT_NCHW = ACL_FORMAT_NCHW,
  FORMAT_NHWC = ACL_FORMAT_NHWC,
  FORMAT_ND = ACL_FORMAT_ND,
  FORMAT_NC1HWC0 = ACL_FORMAT_NC1HWC0,
  FORMAT_FRACTAL_Z = ACL_FORMAT_FRACTAL_Z,
  FORMAT_HWCN = ACL_FORMAT_HWCN,
  FORMAT_NDHWC = ACL_FORMAT_NDHWC,
  FORMAT_FRACTAL_NZ = ACL_FORMAT_FRACTAL_NZ,
  FORMAT_NCDHW = ACL_FORMAT_NCDHW,
  FORMAT_NDC1HWC0 = ACL_FORMAT_NDC1HWC0,
  FORMAT_FRACTAL_Z_3D = ACL_FRACTAL_Z_3D,
  FORMAT_NC = ACL_FORMAT_NC,
  FORMAT_NCL = ACL_FORMAT_NCL,
};

// In bytes; for a type of less than a byte, this offset plus its bits. -1 for a type without a size.
constexpr int kDataTypeSizeBitOffset = 1000;
int GetSizeByDataType(DataType type);

} // namespace ge
#pragma GCC visibility pop
