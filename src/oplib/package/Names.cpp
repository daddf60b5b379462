#include "oplib/package/Names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace pw::oplib {
namespace {

using llvm::StringRef;

constexpr TypeFacts kTypes[] = {
    {ge::DT_FLOAT, "float32", 32, "float", "FLOAT"},
    {ge::DT_FLOAT16, "float16", 16, "half", "FLOAT16"},
    {ge::DT_BF16, "bfloat16", 16, "bfloat16_t", "BF16"},
    {ge::DT_DOUBLE, "double", 64, "double", "DOUBLE"},
    {ge::DT_INT8, "int8", 8, "int8_t", "INT8"},
    {ge::DT_INT16, "int16", 16, "int16_t", "INT16"},
    {ge::DT_INT32, "int32", 32, "int32_t", "INT32"},
    {ge::DT_INT64, "int64", 64, "int64_t", "INT64"},
    {ge::DT_UINT8, "uint8", 8, "uint8_t", "UINT8"},
    {ge::DT_UINT16, "uint16", 16, "uint16_t", "UINT16"},
    {ge::DT_UINT32, "uint32", 32, "uint32_t", "UINT32"},
    {ge::DT_UINT64, "uint64", 64, "uint64_t", "UINT64"},
    {ge::DT_BOOL, "bool", 8, "bool", "BOOL"},
    {ge::DT_INT4, "int4", 4, "AscendC::int4b_t", "INT4"},
    {ge::DT_UINT1, "uint1", 1, "uint8_t", "UINT1"},
    {ge::DT_COMPLEX32, "complex32", 32, "complex32", "COMPLEX32"},
    {ge::DT_COMPLEX64, "complex64", 64, "complex64", "COMPLEX64"},
    {ge::DT_COMPLEX128, "complex128", 128, "complex128", "COMPLEX128"},
    {ge::DT_HIFLOAT8, "hifloat8", 8, "hifloat8_t", "HIFLOAT8"},
    {ge::DT_FLOAT8_E5M2, "float8_e5m2", 8, "float8_e5m2_t", "FLOAT8_E5M2"},
    {ge::DT_FLOAT8_E4M3FN, "float8_e4m3fn", 8, "float8_e4m3_t", "FLOAT8_E4M3FN"},
    {ge::DT_FLOAT8_E8M0, "float8_e8m0", 8, "float8_e8m0_t", "FLOAT8_E8M0"},
    {ge::DT_FLOAT4_E2M1, "float4_e2m1", 4, "float4_e2m1x2_t", "FLOAT4_E2M1"},
    {ge::DT_FLOAT4_E1M2, "float4_e1m2", 4, "float4_e1m2x2_t", "FLOAT4_E1M2"},
};

struct FormatFacts {
  ge::Format format;
  StringRef name;
  bool isPlain = true;
};

constexpr FormatFacts kFormats[] = {
    {ge::FORMAT_ND, "ND"},
    {ge::FORMAT_ND, "ALL"},
    {ge::FORMAT_NC, "NC"},
    {ge::FORMAT_NCL, "NCL"},
    {ge::FORMAT_NCHW, "NCHW"},
    {ge::FORMAT_NHWC, "NHWC"},
    {ge::FORMAT_HWCN, "HWCN"},
    {ge::FORMAT_NCDHW, "NCDHW"},
    {ge::FORMAT_NDHWC, "NDHWC"},
    {ge::FORMAT_NC1HWC0, "NC1HWC0", false},
    {ge::FORMAT_NDC1HWC0, "NDC1HWC0", false},
    {ge::FORMAT_FRACTAL_Z, "FRACTAL_Z", false},
    {ge::FORMAT_FRACTAL_Z_3D, "FRACTAL_Z_3D", false},
    {ge::FORMAT_FRACTAL_NZ, "FRACTAL_NZ", false},
};

constexpr StringRef kImplModes[kImplModeCount] = {"default",
                                                  "high_performance",
                                                  "high_precision",
                                                  "super_performance",
                                                  "support_out_of_bound_index",
                                                  "enable_float32_execution",
                                                  "enable_hi_float32_execution",
                                                  "keep_fp16"};

template <typename Row, size_t Count, typename Member, typename Value>
const Row *rowWith(const Row (&rows)[Count], Member Row::*member, Value value) {
  const Row *row = std::ranges::find(rows, value, member);
  return row == std::end(rows) ? nullptr : row;
}

// `startsWord` is asked for each character after the first, with those before and after it.
std::string joinWords(StringRef name, llvm::function_ref<bool(char before, char c, char after)> startsWord) {
  std::string joined;
  for (size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && name[at - 1] != '_' && startsWord(name[at - 1], name[at], at + 1 < name.size() ? name[at + 1] : '\0'))
      joined += '_';
    joined += llvm::toLower(name[at]);
  }
  return joined;
}

} // namespace

llvm::ArrayRef<TypeFacts> allTypes() { return kTypes; }

const TypeFacts *factsOf(ge::DataType type) { return rowWith(kTypes, &TypeFacts::type, type); }

std::optional<ge::DataType> typeNamed(StringRef name) {
  const StringRef usual =
      llvm::StringSwitch<StringRef>(name).Case("float", "float32").Case("bf16", "bfloat16").Default(name);
  const TypeFacts *facts = rowWith(kTypes, &TypeFacts::name, usual);
  return facts ? std::optional(facts->type) : std::nullopt;
}

std::string nameOf(ge::DataType type) {
  const TypeFacts *facts = factsOf(type);
  return facts ? facts->name.str() : "type " + std::to_string(type);
}

std::vector<ge::Format> allFormats() {
  std::vector<ge::Format> formats;
  std::ranges::transform(kFormats, std::back_inserter(formats), &FormatFacts::format);
  return formats;
}

std::optional<ge::Format> formatNamed(StringRef name) {
  const FormatFacts *facts = rowWith(kFormats, &FormatFacts::name, name);
  return facts ? std::optional(facts->format) : std::nullopt;
}

std::string nameOf(ge::Format format) {
  const FormatFacts *facts = rowWith(kFormats, &FormatFacts::format, format);
  return facts ? facts->name.str() : "format " + std::to_string(format);
}

bool isPlain(ge::Format format) {
  const FormatFacts *facts = rowWith(kFormats, &FormatFacts::format, format);
  return facts && facts->isPlain;
}

std::optional<ImplMode> implModeNamed(StringRef name) {
  const StringRef *found = llvm::find(kImplModes, name);
  return found == std::end(kImplModes) ? std::nullopt : std::optional(static_cast<ImplMode>(found - kImplModes));
}

StringRef nameOf(ImplMode mode) { return kImplModes[static_cast<size_t>(mode)]; }

StringRef socFolderOf(const char *socName) {
  return llvm::StringSwitch<StringRef>(socName)
      .CasesLower({"Ascend910A", "Ascend910B", "Ascend910ProA", "Ascend910ProB", "Ascend910PremiumA"}, "ascend910")
      .CasesLower({"Ascend910B1", "Ascend910B2", "Ascend910B2C", "Ascend910B3", "Ascend910B4", "Ascend910B4-1"},
                  "ascend910b")
      .CasesLower(
          {"Ascend910_9391", "Ascend910_9392", "Ascend910_9381", "Ascend910_9382", "Ascend910_9372", "Ascend910_9362"},
          "ascend910_93")
      .CasesLower({"Ascend310P1", "Ascend310P3", "Ascend310P5", "Ascend310P7"}, "ascend310p")
      .CasesLower({"Ascend310B1", "Ascend310B4"}, "ascend310b")
      .CaseLower("Ascend610Lite", "ascend610lite")
      .CaseLower("KirinX90", "kirinx90")
      .CaseLower("Kirin9030", "kirin9030")
      .StartsWithLower("Ascend950", "ascend950")
      .StartsWithLower("Ascend350", "ascend350")
      .StartsWithLower("Ascend910_95", "ascend910_95")
      .Default("");
}

unsigned architectureOf(StringRef socFolder) {
  return llvm::StringSwitch<unsigned>(socFolder)
      .Case("ascend310p", kArch310P)
      .Cases({"ascend910b", "ascend910_93"}, kArchA3)
      .Cases({"ascend950", "ascend350", "ascend910_95"}, kArchA5)
      .Default(0);
}

std::string snakeCaseOf(StringRef operatorName) {
  return joinWords(operatorName, [](char before, char c, char after) {
    return llvm::isUpper(c) && (!llvm::isUpper(before) || llvm::isLower(after));
  });
}

std::vector<std::string> fileStemsOf(StringRef operatorName) {
  const auto splitsDigits = [](char before, char c, char) {
    return llvm::isUpper(c) || (llvm::isDigit(c) && !llvm::isDigit(before));
  };
  const auto keepsDigits = [](char before, char c, char) { return llvm::isUpper(c) && !llvm::isDigit(before); };
  return {snakeCaseOf(operatorName), joinWords(operatorName, splitsDigits), joinWords(operatorName, keepsDigits)};
}

} // namespace pw::oplib
