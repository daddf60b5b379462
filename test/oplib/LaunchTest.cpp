#include "oplib/executor/Launch.h"
#include "Fixture.h"
#include "oplib/executor/Profiling.h"

namespace pw::oplib {
namespace {

using Words = std::vector<uint64_t>;

constexpr uint64_t kT = 63360;

Words wordsOf(ArrayRef<std::byte> bytes) {
  Words words(bytes.size() / 8);
  std::memcpy(words.data(), bytes.data(), words.size() * 8);
  return words;
}

Tensor bound(Tensor tensor, int number) {
  tensor.storage = {number};
  return tensor;
}

struct SizeListCase {
  ArgumentModes modes;
  Words appended;
  size_t bytes;
};

TEST(SizeList, OfTheReferenceCall) {
  const Tensor t = tensorOf(ge::DT_FLOAT16, {33, 15, 64});
  const Operand list = Operand::list({t, t, std::nullopt});
  const Call call{.inputs = {t, list, Operand(), Operand::nullList(),
                             hostTensorOf(ge::DT_INT64, std::vector<int64_t>(10)),
                             hostTensorOf<float>(ge::DT_FLOAT, {1})},
                  .outputs = {t, list, Operand(), Operand::nullList()},
                  .outShapes = t};
  const std::vector<Tensor> workspaces{t, t};
  for (const auto &[modes, appended, bytes] :
       std::vector<SizeListCase>{{{false, false}, {kT, kT, kT, 96, 32, kT, kT, kT, kT, kT, kT}, 256},
                                 {{true, false}, {kT, kT, kT, 0, 0, 96, 32, kT, kT, kT, kT, kT, kT}, 272},
                                 {{false, true}, {kT, 80, 96, 32, kT, 80, kT, kT, kT}, 240},
                                 {{true, true}, {kT, 80, 0, 96, 32, kT, 80, kT, kT, kT}, 248}}) {
    GrowingBuffer tiling(180);
    Words expected;
    for (uint64_t word = 0; word <= 20; ++word)
      tiling.appendWord(expected.emplace_back(word));
    appendSizeList(tiling, slotsOf(call, workspaces, modes), {});
    llvm::append_range(expected, appended);
    EXPECT_EQ(wordsOf(tiling.bytes()), expected);
    EXPECT_EQ(tiling.size(), bytes);
    EXPECT_EQ(tiling.capacity(), 360U);
  }
}

TEST(SizeList, OfAViewIsExactFrom3510) {
  Tensor view = tensorOf(ge::DT_FLOAT16, {17});
  view.offset = 1;
  view.storageShape = {18};
  for (const auto &[architecture, bytes] : std::map<unsigned, uint64_t>{{2201, 64}, {3510, 34}, {3801, 34}, {0, 64}}) {
    GrowingBuffer tiling(8);
    appendSizeList(tiling, Slot{&view}, {.architecture = architecture});
    EXPECT_THAT(wordsOf(tiling.bytes()), ElementsAre(bytes)) << architecture;
  }
}

TEST(SizeList, StartsAfterTheOriginalTilingSize) {
  const Tensor tensor = tensorOf(ge::DT_INT8, {33});
  const ArgumentBlock block = packArguments(Slot{&tensor}, false, "\x07", SizeListRules{.originalTilingBytes = 9});
  EXPECT_THAT(wordsOf(block.bytes), ElementsAre(0, 0, 0, 0, 7, 0, 64, 0));
}

TEST(GrowingBuffer, DoublesAndKeepsItsContent) {
  GrowingBuffer buffer(4);
  for (const uint32_t value : {1, 2})
    buffer.append(&value, sizeof value);
  EXPECT_EQ(buffer.size(), 8U);
  EXPECT_EQ(buffer.capacity(), 8U);
  EXPECT_THAT(wordsOf(buffer.bytes()), ElementsAre(0x200000001));
}

TEST(ArgumentBlock, HasSlotsThenTilingThenInlineData) {
  Tensor view = bound(tensorOf(ge::DT_FLOAT16, {2, 3}), 1);
  view.offset = 5;
  const Call call{.inputs = {Operand(), Operand::list({view, std::nullopt}),
                             hostTensorOf<int64_t>(ge::DT_INT64, {7, 8}), hostTensorOf<float>(ge::DT_FLOAT, {})},
                  .outputs = {Operand(), bound(tensorOf(ge::DT_FLOAT), 2)}};
  const std::vector<Tensor> workspaces{bound(tensorOf(ge::DT_UINT8), Address::kWorkspace)};
  const ArgumentBlock block = packArguments(slotsOf(call, workspaces, {true, true}), /*hasSyncArea=*/true, "\x2a");

  constexpr uint64_t kOne = uint64_t{1} << 32;
  Words expected(12);
  llvm::append_values(expected, 42, 0, 0, 0, /*the list*/ 40, kOne + 2, 2, 3, kOne, 0, 0, 0, /*on the host*/ 7, 8, 0, 0,
                      0, 0, 0, 0);
  EXPECT_EQ(wordsOf(block.bytes), expected);

  using testing::FieldsAre;
  EXPECT_THAT(block.placeHolders,
              ElementsAre(FieldsAre(16, 128), FieldsAre(24, 192), FieldsAre(32, 224), FieldsAre(56, 96)));
  const auto at = [](uint32_t offset, int base, int64_t bytes = 0) {
    return FieldsAre(offset, FieldsAre(base, bytes));
  };
  EXPECT_THAT(block.relocations, ElementsAre(at(0, Address::kSyncArea), at(8, Address::kNull), at(168, 1, 10),
                                             at(40, 2), at(48, Address::kWorkspace), at(64, Address::kNull)));
}

TEST(ArgumentBlock, HasNoTilingPointerWithoutTiling) {
  EXPECT_TRUE(packArguments(Slot{}, false, "").placeHolders.empty());
}

TEST(ArgumentBlock, GrowsPastItsFirstSizes) {
  const Tensor large = hostTensorOf(ge::DT_INT64, std::vector<int64_t>(200'000, 9));
  std::vector<Slot> slots(20'003);
  slots.front().tensor = &large;
  const ArgumentBlock block = packArguments(slots, false, "");
  const Words words = wordsOf(block.bytes);
  ASSERT_EQ(words.size(), 220'004U);
  EXPECT_EQ(llvm::count(words, 9), 200'000);
  EXPECT_EQ(block.placeHolders.at(0).dataOffset, 20'004U * 8);
}

TEST(SizeRecord, OfAList) {
  const Tensor t = tensorOf(ge::DT_INT8, {33, 15, 64});
  const Call call{.inputs = {Operand::list({t, t})}, .outputs = {t}};
  const std::vector<Tensor> workspaces{t, t};
  EXPECT_THAT(sizeRecordOf(1, true, slotsOf(call, workspaces, {}), 2),
              ElementsAre(1, 4294967301, 31680, 31680, 31680, 288230376151743424, 31680));
  EXPECT_THAT(sizeRecordOf(2, false, slotsOf(call, {}, {.foldsLists = true}), 0),
              ElementsAre(2, 4, 0x200000000000002, 31680, 31680, 31680));
}

TEST(ExceptionDump, OfNoBlocksAndNoTilingIsHarmless) {
  EXPECT_THAT(ExceptionDump().text({}), AllOf(HasSubstr("blocks:      0\n"), HasSubstr("tiling data: none\n")));
}

TEST(DebugBuffer, IsNotPrintedWithoutArguments) {
  testing::internal::CaptureStdout();
  printDebugBuffer(nullptr, 76800, nullptr, "QuantBatchMatmulV3");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

TEST(SplitLaunch, GivesTheAiCoresWholeRounds) {
  EXPECT_EQ(aiCoreShareOf(15, "MIX_AIV", 2002, {8, 7}), 8U);
  EXPECT_EQ(aiCoreShareOf(20, "MIX_VECTOR_CORE", 2002, {8, 7}), 16U);
  EXPECT_EQ(aiCoreShareOf(5, "MIX_AICORE", 2002, {8, 7}), 5U);
  EXPECT_EQ(aiCoreShareOf(15, "VectorCore", 2002, {8, 7}), 15U);
  EXPECT_EQ(aiCoreShareOf(15, "MIX_AIV", 2201, {8, 7}), 15U);
}

TEST(ProfilingText, CopesWithEveryKindOfInput) {
  const Tensor device = tensorOf(ge::DT_FLOAT);
  const Call call{
      .inputs = {hostTensorOf<uint8_t>(ge::DT_BOOL, {1, 0}), hostTensorOf<uint16_t>(ge::DT_FLOAT16, {0x3e00}),
                 hostTensorOf<uint16_t>(ge::DT_BF16, {0xc020}), hostTensorOf<float>(ge::DT_FLOAT, {13.37F}),
                 hostTensorOf<double>(ge::DT_DOUBLE, {0.1}), hostTensorOf<int8_t>(ge::DT_INT8, {-8}),
                 hostTensorOf<int16_t>(ge::DT_INT16, {-16}), hostTensorOf<int32_t>(ge::DT_INT32, {-32}),
                 hostTensorOf<int64_t>(ge::DT_INT64, {-64}), hostTensorOf<uint8_t>(ge::DT_UINT8, {255}),
                 hostTensorOf<uint16_t>(ge::DT_UINT16, {65535}), hostTensorOf<uint32_t>(ge::DT_UINT32, {UINT32_MAX}),
                 hostTensorOf<uint64_t>(ge::DT_UINT64, {UINT64_MAX}), device, Operand::list({device, std::nullopt}),
                 Operand(), Operand::nullList()},
      .attributes = {true, std::vector<int64_t>{1, 2}}};
  KernelInfo kernel;
  const BinaryEntry entry{.attributes = {{"descending"}}};
  EXPECT_EQ(attributeTextOf(call, {.kernel = &kernel, .entry = &entry}),
            "descending:true|attr_1:[1, 2]|input_0:1,0|input_1:1.5|input_2:-2.5|input_3:13.37|input_4:0.1|input_5:-8|"
            "input_6:-16|input_7:-32|input_8:-64|input_9:255|input_10:65535|input_11:4294967295|"
            "input_12:18446744073709551615|IsStaticKernel:false");
  kernel.staticLaunch.emplace();
  EXPECT_EQ(attributeTextOf({}, {&kernel}), "IsStaticKernel:true");
}

TEST(Cache, TakesItsLimitFromTheEnvironment) {
  EXPECT_EQ(Cache::limitFrom(nullptr), 10'000U);
  EXPECT_EQ(Cache::limitFrom("12abc"), 10'000U);
  EXPECT_EQ(Cache::limitFrom("-3"), 10'000U);
  EXPECT_EQ(Cache::limitFrom("5"), 5U);
  EXPECT_EQ(Cache::limitFrom("99999999999999999999999"), 10'000'000U);
}

TEST(Cache, DropsTheLeastRecentlyUsedAndRefusesLongKeys) {
  Cache cache(2);
  const auto plan = std::make_shared<Plan>();
  cache.store("a", plan);
  cache.store("b", plan);
  EXPECT_EQ(cache.find("a"), plan);
  cache.store(std::string(8192, 'c'), plan);
  cache.store(std::string(8193, 'd'), plan);
  EXPECT_EQ(cache.find("a"), plan);
  EXPECT_EQ(cache.find("b"), nullptr);
  EXPECT_EQ(cache.find(std::string(8192, 'c')), plan);
  EXPECT_EQ(cache.find(std::string(8193, 'd')), nullptr);
}

} // namespace
} // namespace pw::oplib
