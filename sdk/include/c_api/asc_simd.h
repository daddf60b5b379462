#error "Pipewright does not have the C API of Ascend C (c_api/asc_simd.h)"
