#include "target/Costs.h"

#include <algorithm>
#include <cmath>

namespace pw {
namespace {

struct Line {
  double slope;
  double fixed;
};

// One pass of the vector unit over a tile.
struct Pass {
  Line a3;
  Line a5;
};

// On A3 a barrier lies between the passes of an instruction. On A5 they share one loop.
constexpr Pass operator+(Pass a, Pass b) {
  return {{a.a3.slope + b.a3.slope, a.a3.fixed + b.a3.fixed},
          {a.a5.slope + b.a5.slope, std::max(a.a5.fixed, b.a5.fixed)}};
}

constexpr Line kA5Binary{1.25, 55};
constexpr Line kA5Unary{1.06, 53};

constexpr Pass kAdd{{2, 24}, kA5Binary};
constexpr Pass kMultiply{{2, 25}, {1.19, 56}};
constexpr Pass kDivide{{4, 30}, {1.91, 65}};
constexpr Pass kBitwise{{2, 20}, kA5Binary};
constexpr Pass kAddScalar{{1, 31}, kA5Unary};
constexpr Pass kMultiplyScalar{{1, 26}, kA5Unary};
constexpr Pass kClamp{{1, 23}, kA5Unary};
constexpr Pass kMinScalar{{1, 30}, kA5Unary};
constexpr Pass kAbs{{1, 29}, kA5Unary};
constexpr Pass kCopy{{1, 24}, kA5Unary};
constexpr Pass kExp{{2, 31}, {1.97, 63}};
constexpr Pass kLog{{2, 33}, {1.97, 63}};
constexpr Pass kSqrt{{2, 39}, {1.97, 64}};
constexpr Pass kRsqrt{{1, 24}, {4.03, 76}};
constexpr Pass kCompare{{2, 36}, kA5Binary};
constexpr Pass kSelect{{2, 27}, {1.93, 59}};
constexpr Pass kConvert{{2, 32}, {1.32, 52}};
constexpr Pass kReduceRows{{2, 46}, kA5Binary};
constexpr Pass kReduceRepeats{{7, 46}, kA5Binary};
constexpr Pass kReduceBlocks{{1, 38}, kA5Binary};
constexpr Pass kGather{{14, 34}, {14, 55}};
// The published 78 cycles merge four lists of 256 bytes.
constexpr Pass kSort{{19.5, 20}, {19.5, 55}};

constexpr Pass kFmod = kDivide + kConvert + kMultiply + kAdd;
constexpr Pass kRemainder = kFmod + kCompare + kAdd + kSelect;
constexpr Pass kPower = kAbs + kLog + kMultiply + kExp;
constexpr Pass kXor = kBitwise + kBitwise + kBitwise + kBitwise;
constexpr Pass kQuantize = kMultiply + kConvert + kConvert;

struct Row {
  // The end of a mnemonic: "mul" is also tcolexpandmul and tpartmul.
  std::string_view suffix;
  Pass passes;
};

// The first row that matches counts, and the last one matches all.
constexpr Row kRows[] = {
    {"trowargmax", kReduceRows + kGather},
    {"trowargmin", kReduceRows + kGather},
    {"argmax", kCompare + kSelect + kAdd},
    {"argmin", kCompare + kSelect + kAdd},
    {"trowsum", kReduceRows},
    {"trowmax", kReduceRows},
    {"trowmin", kReduceRows},
    {"trowprod", kReduceRows},
    {"tmrgsort", kSort},
    {"tsort32", kSort},
    {"tgather", kGather},
    {"mgather", kGather},
    {"scatter", kGather},
    {"thistogram", kGather},
    {"trandom", kGather},
    {"adds", kAddScalar},
    {"subs", kAddScalar},
    {"tci", kAddScalar},
    {"mins", kMinScalar},
    {"maxs", kClamp},
    {"muls", kMultiplyScalar},
    {"tneg", kMultiplyScalar},
    {"tlrelu", kMultiplyScalar},
    {"tprelu", kClamp + kMultiply + kClamp + kAdd},
    {"taddrelu", kAdd},
    {"relu", kClamp},
    {"tabs", kAbs},
    {"taddc", kAdd + kAdd},
    {"tsubc", kAdd + kAdd},
    {"taddsc", kAddScalar + kAdd},
    {"tsubsc", kAddScalar + kAdd},
    {"mul", kMultiply},
    {"prod", kMultiply},
    {"taxpy", kMultiply},
    {"div", kDivide},
    {"divs", kDivide},
    {"trecip", kDivide},
    {"tfmod", kFmod},
    {"tfmods", kFmod},
    {"trem", kRemainder},
    {"trems", kRemainder},
    {"tpow", kPower},
    {"tpows", kPower},
    {"texp", kExp},
    {"expdif", kAdd + kExp},
    {"tlog", kLog},
    {"trsqrt", kRsqrt},
    {"tsqrt", kSqrt},
    {"tand", kBitwise},
    {"tor", kBitwise},
    {"tnot", kBitwise},
    {"tands", kCopy + kBitwise},
    {"tors", kCopy + kBitwise},
    {"txor", kXor},
    {"txors", kCopy + kXor},
    {"tcmp", kCompare},
    {"tcmps", kCompare},
    {"tsel", kSelect},
    {"tsels", kSelect},
    {"tcvt", kConvert},
    {"tdequant", kConvert + kAddScalar + kMultiplyScalar},
    {"tquant", kQuantize},
    {"tquant.mx", kReduceRows + kQuantize},
    {"texpands", kCopy},
    {"expand", kCopy},
    {"tmov", kCopy},
    {"textract", kCopy},
    {"tinsert", kCopy},
    {"tconcat", kCopy},
    {"tconcatidx", kCopy},
    {"tfillpad", kCopy},
    {"ttri", kCopy + kCopy},
    {"ttrans", kAdd + kCopy},
    // Ascend C's names.
    {"BlockReduceSum", kReduceBlocks},
    {"BlockReduceMax", kReduceBlocks},
    {"BlockReduceMin", kReduceBlocks},
    {"PairReduceSum", kReduceBlocks},
    {"ReduceDataBlock", kReduceBlocks},
    {"ReducePairElem", kReduceBlocks},
    {"ReduceSum", kReduceRepeats},
    {"ReduceMax", kReduceRepeats},
    {"ReduceMin", kReduceRepeats},
    {"ReduceRepeat", kReduceRepeats},
    {"Sort", kSort},
    {"Sort32", kSort},
    {"Gather", kGather},
    {"Adds", kAddScalar},
    {"Index", kAddScalar},
    {"Muls", kMultiplyScalar},
    {"LeakyRelu", kMultiplyScalar},
    {"Maxs", kClamp},
    {"Mins", kMinScalar},
    {"AddRelu", kAdd},
    {"SubRelu", kAdd},
    {"Relu", kClamp},
    {"Abs", kAbs},
    {"Mul", kMultiply},
    {"Axpy", kMultiply},
    {"Div", kDivide},
    {"Exp", kExp},
    {"Ln", kLog},
    {"Sqrt", kSqrt},
    {"Rsqrt", kRsqrt},
    {"Reciprocal", kRsqrt},
    {"And", kBitwise},
    {"Or", kBitwise},
    {"Not", kBitwise},
    {"Compare", kCompare},
    {"Compares", kCompare},
    {"CompareScalar", kCompare},
    {"Select", kSelect},
    {"Cast", kConvert},
    {"Duplicate", kCopy},
    {"Brcb", kCopy},
    {"Copy", kCopy},
    {"", kAdd},
};

// A3 reduces a row with an instruction of its own, and columns with a barrier after each row.
double cyclesForRows(std::string_view mnemonic, int64_t repeats, int64_t resultBytes) {
  constexpr double kRowCycles = 5;
  constexpr double kColumnStepCycles = 17;
  constexpr int64_t kResultElementBytes = 4;
  if (resultBytes == 0 || mnemonic.find("expand") != std::string_view::npos)
    return 0;
  const auto bytes = static_cast<double>(resultBytes);
  if (mnemonic.starts_with("trow"))
    return kRowCycles * std::ceil(bytes / kResultElementBytes);
  if (mnemonic.starts_with("tcol"))
    return kColumnStepCycles * std::floor(static_cast<double>(repeats * kRepeatBytes) / bytes);
  return 0;
}

} // namespace

Cost vectorCost(Arch arch, std::string_view mnemonic, int64_t repeats, int64_t resultBytes) {
  const auto [a3, a5] =
      std::ranges::find_if(kRows, [&](const Row &row) { return mnemonic.ends_with(row.suffix); })->passes;
  const auto count = static_cast<double>(repeats);
  if (arch == Arch::A3)
    return {(a3.slope * count) + cyclesForRows(mnemonic, repeats, resultBytes), a3.fixed};
  // A5 finishes one instruction before it starts the next.
  return {(a5.slope * count) + a5.fixed, 0};
}

} // namespace pw
