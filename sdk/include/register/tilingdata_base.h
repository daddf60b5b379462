// Tiling data that the host declares field by field. `pipewright op build` declares the same struct for the kernel.
//
//   BEGIN_TILING_DATA_DEF(ScaleTiling)
//   TILING_DATA_FIELD_DEF(uint32_t, length);
//   END_TILING_DATA_DEF;
//   REGISTER_TILING_DATA_CLASS(Scale, ScaleTiling)
#pragma once

#include "register/op_impl_registry.h"

#include <cstring>
#include <string>

#pragma GCC visibility push(default)
namespace pipewright {

// `declarations` is C++ that ends with the struct of this name.
bool registerTilingStruct(const char *operatorName, const char *name, const char *declarations);

// While a struct is made to be described, its fields write their declarations here.
inline thread_local std::string *tilingFields = nullptr;
inline thread_local std::string *tilingStructs = nullptr;

template <typename Struct>
void declareTilingStruct(const char *name) {
  std::string *outer = tilingFields;
  std::string fields;
  tilingFields = &fields;
  [[maybe_unused]] const Struct described;
  tilingFields = outer;
  const std::string head = std::string("struct ") + name + " {\n";
  if (tilingStructs->find(head) == std::string::npos)
    *tilingStructs += head + fields + "};\n";
}

template <typename Value>
Value tilingField(const char *declaration) {
  if (tilingFields)
    *tilingFields += declaration;
  return {};
}

template <typename Struct>
Struct tilingStructField(const char *name, const char *declaration) {
  std::string *outer = tilingFields;
  if (outer)
    declareTilingStruct<Struct>(name);
  tilingFields = nullptr;
  const Struct member;
  tilingFields = outer;
  tilingField<int>(declaration);
  return member;
}

template <typename Struct>
bool registerTilingStruct(const char *operatorName, const char *name) {
  std::string declarations;
  tilingStructs = &declarations;
  declareTilingStruct<Struct>(name);
  tilingStructs = nullptr;
  return registerTilingStruct(operatorName, name, declarations.c_str());
}

} // namespace pipewright
#pragma GCC visibility pop

#define BEGIN_TILING_DATA_DEF(name)                                                                                    \
  struct name {                                                                                                        \
    size_t GetDataSize() const { return sizeof(name); }                                                                \
    void SaveToBuffer(void *buffer, size_t capacity) const {                                                           \
      if (sizeof(name) <= capacity)                                                                                    \
        std::memcpy(buffer, this, sizeof(name));                                                                       \
    }
#define END_TILING_DATA_DEF }

#define TILING_DATA_FIELD_DEF(type, name)                                                                              \
  void set_##name(type value) { name##_ = value; }                                                                     \
  type get_##name() const { return name##_; }                                                                          \
  type name##_ = ::pipewright::tilingField<type>("  " #type " " #name ";\n")

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                                                   \
  void set_##name(const type *values) { std::memcpy(name##_, values, sizeof name##_); }                                \
  type *get_##name() { return name##_; }                                                                               \
  type name##_[count] = {                                                                                              \
      ::pipewright::tilingField<type>(("  " #type " " #name "[" + std::to_string(count) + "];\n").c_str())}

#define TILING_DATA_FIELD_DEF_STRUCT(type, name)                                                                       \
  type name = ::pipewright::tilingStructField<type>(#type, "  " #type " " #name ";\n")

#define REGISTER_TILING_DATA_CLASS(operatorName, name)                                                                 \
  [[maybe_unused]] static const bool PW_OP_UNIQUE_(pipewrightTilingStruct, __COUNTER__) =                              \
      ::pipewright::registerTilingStruct<name>(#operatorName, #name);
