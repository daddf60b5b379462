// Tiling keys that stand for the template arguments of a kernel. One header of the operator declares the arguments and
// selects their combinations; the tiling function makes a key of them, and `pipewright op build` an entry point of
// each.
//
// A key holds the arguments from its lowest bit up: a type or a format as its number in 8 bits, a flag in one, and an
// unsigned number as its place among those declared, in as many bits as the declaration says.
#pragma once

#include "acl/acl_data_types.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;
enum : int {
  C_DT_FLOAT = ACL_FLOAT,
  C_DT_FLOAT16 = ACL_FLOAT16,
  C_DT_BF16 = ACL_BF16,
  C_DT_INT8 = ACL_INT8,
  C_DT_INT16 = ACL_INT16,
  C_DT_INT32 = ACL_INT32,
  C_DT_INT64 = ACL_INT64,
  C_DT_UINT8 = ACL_UINT8,
  C_DT_UINT16 = ACL_UINT16,
  C_DT_UINT32 = ACL_UINT32,
  C_DT_UINT64 = ACL_UINT64,
  C_DT_BOOL = ACL_BOOL,
  C_FORMAT_ND = ACL_FORMAT_ND,
  C_FORMAT_FRACTAL_NZ = ACL_FORMAT_FRACTAL_NZ,
};
enum : int { ASCENDC_TPL_1_BW = 1, ASCENDC_TPL_2_BW = 2, ASCENDC_TPL_4_BW = 4, ASCENDC_TPL_8_BW = 8 };
// A range and a mixture start with the number of ranges, then give the two ends of each. A mixture then lists more.
enum : int { ASCENDC_TPL_UI_RANGE, ASCENDC_TPL_UI_LIST, ASCENDC_TPL_UI_MIX };

namespace pipewright::tpl {

using Values = std::vector<uint64_t>;

template <typename... Given>
Values listOf(Given... given) {
  return {static_cast<uint64_t>(given)...};
}

inline Values expand(int form, const Values &given) {
  if (form == ASCENDC_TPL_UI_LIST)
    return given;
  Values values;
  const size_t end = 1 + (2 * given.at(0));
  for (size_t at = 1; at < end; at += 2)
    for (uint64_t value = given.at(at); value <= given.at(at + 1); ++value)
      values.push_back(value);
  values.insert(values.end(), given.begin() + end, given.end());
  return values;
}

struct Argument {
  enum Kind { Type, Plain, Listed } kind;
  int bits;
  Values values;
};

struct Selections {
  uint64_t keyOf(const Values &given) const {
    uint64_t key = 0;
    int shift = 0;
    for (size_t at = 0; at < given.size() && at < arguments.size(); shift += arguments[at++].bits) {
      const Values &allowed = arguments[at].values;
      const uint64_t place = std::find(allowed.begin(), allowed.end(), given[at]) - allowed.begin();
      const uint64_t field = arguments[at].kind == Argument::Listed ? place : given[at];
      if (place == allowed.size() || shift + arguments[at].bits > 64 || field >> arguments[at].bits != 0)
        return INVALID_TILING_KEY;
      key |= field << shift;
    }
    return given.size() == arguments.size() ? key : INVALID_TILING_KEY;
  }

  // As JSON, for `pipewright op build`. Gives an exit status.
  int writeTo(const char *path) const {
    std::FILE *file = std::fopen(path, "w");
    if (!file)
      return 1;
    const char *separator = "";
    std::fputs("{\"instances\": [", file);
    for (const Values &instance : instances()) {
      if (keyOf(instance) == INVALID_TILING_KEY) {
        std::fputs("error: ASCENDC_TPL_SEL selects what ASCENDC_TPL_ARGS_DECL does not declare\n", stderr);
        return 1;
      }
      std::fprintf(file, "%s{\"key\": %llu, \"arguments\": [", separator, 0ULL + keyOf(instance));
      for (size_t at = 0; at < instance.size(); ++at)
        std::fprintf(file, "%s{\"%s\": %llu}", at == 0 ? "" : ", ",
                     arguments[at].kind == Argument::Type ? "type" : "value", 0ULL + instance[at]);
      std::fputs("]}", file);
      separator = ", ";
    }
    std::fputs("]}", file);
    return std::fclose(file) == 0 ? 0 : 1;
  }

  std::vector<Values> instances() const {
    std::vector<Values> all;
    for (const std::vector<Values> &selection : selections) {
      std::vector<Values> starts{{}};
      for (const Values &choices : selection) {
        std::vector<Values> longer;
        for (const Values &start : starts)
          for (const uint64_t choice : choices)
            longer.emplace_back(start).push_back(choice);
        starts = longer;
      }
      all.insert(all.end(), starts.begin(), starts.end());
    }
    return all;
  }

  std::vector<Argument> arguments;
  std::vector<std::vector<Values>> selections;
};

} // namespace pipewright::tpl

#define PW_TPL_LIST(...) ::pipewright::tpl::listOf(__VA_ARGS__)
#define PW_TPL_DECL(kind, bits, values) {::pipewright::tpl::Argument::kind, bits, values}

#define ASCENDC_TPL_ARGS_DECL(name, ...)                                                                               \
  [[maybe_unused]] static std::vector<::pipewright::tpl::Argument> pipewrightArguments() { return {__VA_ARGS__}; }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) PW_TPL_DECL(Type, 8, PW_TPL_LIST(__VA_ARGS__))
#define ASCENDC_TPL_DTYPE_DECL(name, ...) PW_TPL_DECL(Plain, 8, PW_TPL_LIST(__VA_ARGS__))
#define ASCENDC_TPL_FORMAT_DECL(name, ...) PW_TPL_DECL(Plain, 8, PW_TPL_LIST(__VA_ARGS__))
#define ASCENDC_TPL_BOOL_DECL(name, ...) PW_TPL_DECL(Plain, 1, PW_TPL_LIST(__VA_ARGS__))
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) PW_TPL_DECL(Listed, bits, ASCENDC_TPL_UINT_SEL(name, __VA_ARGS__))

#define ASCENDC_TPL_SEL(...)                                                                                           \
  [[maybe_unused]] static ::pipewright::tpl::Selections pipewrightSelections() {                                       \
    return {pipewrightArguments(), {__VA_ARGS__}};                                                                     \
  }
#define ASCENDC_TPL_ARGS_SEL(...)                                                                                      \
  std::vector<::pipewright::tpl::Values> { __VA_ARGS__ }
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) PW_TPL_LIST(__VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) PW_TPL_LIST(__VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) PW_TPL_LIST(__VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) PW_TPL_LIST(__VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, form, ...) ::pipewright::tpl::expand(form, PW_TPL_LIST(__VA_ARGS__))

#define GET_TPL_TILING_KEY(...) pipewrightSelections().keyOf(PW_TPL_LIST(__VA_ARGS__))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
