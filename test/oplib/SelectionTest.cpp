#include "Fixture.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

const Tensor kHalf = tensorOf(ge::DT_FLOAT16);
const Tensor kFloat = tensorOf(ge::DT_FLOAT);
const Tensor kBytes = tensorOf(ge::DT_INT8);

class Selection : public PackageTest {
protected:
  // Each entry is given by its members, and gets a kernel unless it names one.
  void configure(const std::vector<std::string> &entries) {
    const auto completed = llvm::map_range(entries, [](const std::string &members) {
      const bool hasKernel = members.find("binInfo") != std::string::npos;
      return "{" + members + (hasKernel ? "}" : ", 'binInfo': {'jsonFilePath': 'soc/op/k.json'}}");
    });
    selector.emplace(readBinaryConfig(write("op.json", "{'binList': [" + llvm::join(completed, ",") + "]}"), root));
  }
  Failure failureToLoad(const std::string &entry) {
    return failureOf([&] { configure({entry}); });
  }
  // -1 for none.
  int indexFor(const Call &call) const {
    int index = -1;
    failureOf([&] { index = static_cast<int>(selector->select(call).index); });
    return index;
  }
  int indexFor(std::vector<Operand> inputs, std::vector<Attribute> attributes = {}) const {
    return indexFor(Call{"Op", std::move(inputs), {}, std::move(attributes)});
  }
  static std::string attribute(const std::string &value) { return "'attrs': [{'name': 'a', 'value': " + value + "}]"; }

  std::optional<Selector> selector;
};

TEST_F(Selection, BinListIsRequired) {
  EXPECT_EQ(failureToLoad("'inputs': [{'dtype': 'float'}]").status, 0);
  const Path kernelJson = write("k.json", "{'kernelName': 'k', 'coreType': 'VectorCore'}");
  const Failure failure = failureOf([&] { readBinaryConfig(kernelJson, root); });
  EXPECT_EQ(failure.status, 561000);
  EXPECT_THAT(failure.what(), HasSubstr("k.json: binList is missing"));
}

TEST_F(Selection, AMistypedFieldIsNamed) {
  EXPECT_THAT(failureToLoad("'inputs': [{'dtype': 5}]").what(),
              HasSubstr("op.json: binList[0].inputs[0].dtype must be a string, not 5"));
  EXPECT_THAT(failureToLoad("'inputs': [{'dtype': 'int8', 'shape': ['-2']}]").what(), HasSubstr("shape[0] must be"));
  EXPECT_THAT(failureToLoad("'simplifiedKeyMode': '2'").what(), HasSubstr("simplifiedKeyMode must be"));
  EXPECT_THAT(failureToLoad("'outputs': {}").what(), HasSubstr("binList[0].outputs must be an array"));
  EXPECT_EQ(failureToLoad("'attrs': [{'name': 'a'}]").status, 561000);
  EXPECT_EQ(failureToLoad("'attrs': [{'value': 1}]").status, 561000);
  EXPECT_EQ(failureToLoad("'inputs': [" + llvm::join(std::vector<std::string>(32, "null"), ",") + "]").status, 0);
  EXPECT_EQ(failureToLoad("'inputs': [" + llvm::join(std::vector<std::string>(33, "null"), ",") + "]").status, 561000);
}

TEST_F(Selection, EntriesWithoutAKernelOrWithUnknownTypesNeverMatch) {
  configure({"'binInfo': {}", "'binInfo': {'jsonFilePath': 'k.o'}", "'inputs': [{'dtype': 'flaot'}]",
             "'inputs': [{'dtype': 'float', 'format': 'XY'}]", "'inputs': [{'dtype': 'float'}]"});
  ASSERT_EQ(selector->config.entries.size(), 3U);
  EXPECT_EQ(selector->config.entries[0].fault->status, 561111);
  EXPECT_EQ(selector->config.entries[1].fault->status, 561110);
  EXPECT_EQ(indexFor({kFloat}), 4);
}

TEST_F(Selection, OfTwoEntriesWithOneKeyTheFirstStays) {
  configure({"'inputs': [{'dtype': 'float16'}]", "'inputs': [{'dtype': 'float32'}]", "'inputs': [{'dtype': 'float'}]"});
  EXPECT_EQ(indexFor({kFloat}), 1);
}

TEST_F(Selection, AMissNamesTheKeyAndTheNearest) {
  const auto entry = [](const std::string &type, int length) {
    return "'inputs': [[" + llvm::join(std::vector<std::string>(length, "{'dtype': '" + type + "'}"), ",") +
           "]], 'outputs': [{'dtype': '" + type + "'}]";
  };
  configure({entry("float16", 3), entry("float16", 2), entry("int8", 3)});
  EXPECT_EQ(indexFor(Call{"AddN", {Operand::list({kHalf, kHalf})}, {kHalf}}), 1);
  const Failure failure = failureOf([&] { selector->select({"AddN", {Operand::list({kBytes, kBytes})}, {kBytes}}); });
  EXPECT_EQ(failure.status, 561000);
  EXPECT_THAT(failure.what(), HasSubstr("op.json: no binary of AddN serves this call\n"
                                        "  wanted:  (2 x int8 ND) -> (int8 ND), high_precision\n"
                                        "  nearest: binList[2] (3 x int8 ND) -> (int8 ND), high_precision\n"
                                        "  nearest: binList[1] (2 x float16 ND)"));
}

TEST_F(Selection, AFoldedListHasAnyLength) {
  configure({"'inputs': [[{'dtype': 'int8'}]], 'dynamicParamMode': 'folded_with_desc'"});
  EXPECT_EQ(indexFor({Operand::list({kBytes, kBytes, kBytes})}), 0);
  EXPECT_EQ(indexFor({kBytes}), -1);
}

TEST_F(Selection, NullTensorsAddNothing) {
  configure({"'inputs': [{'dtype': 'float'}, null]", "'inputs': [{'dtype': 'float'}, {'dtype': 'float16'}]"});
  EXPECT_EQ(indexFor({kFloat, Operand(), Operand::nullList()}), 0);
  EXPECT_EQ(indexFor({kFloat, Operand(), kHalf}), 1);
}

TEST_F(Selection, NorDoOptionalInputsWithPlaceholders) {
  const auto entry = [](const std::string &type) {
    return "'optionalInputMode': 'gen_placeholder', 'inputs': [{'dtype': '" + type + "', 'paramType': 'optional'}]";
  };
  configure({entry("float"), entry("float16")});
  EXPECT_EQ(indexFor({kHalf}), 0);
  configure({entry("float") + ", 'matchesOptionalInputs': true", entry("float16") + ", 'matchesOptionalInputs': true"});
  EXPECT_EQ(indexFor({kHalf}), 1);
  EXPECT_EQ(indexFor({Operand()}), 0);
}

TEST_F(Selection, DtypeByteComparesSizes) {
  configure({"'inputs': [{'dtype': 'int16', 'dtype_match_mode': 'DtypeByte'}]"});
  EXPECT_EQ(indexFor({kHalf}), 0);
  EXPECT_EQ(indexFor({kFloat}), -1);
}

TEST_F(Selection, AFormatThatNoEntryListsIsNd) {
  const Tensor image = tensorOf(ge::DT_FLOAT, {4}, ge::FORMAT_NCHW);
  configure(
      {"'inputs': [{'dtype': 'float', 'format': 'FRACTAL_NZ'}]", "'inputs': [{'dtype': 'float', 'format': 'ND'}]"});
  EXPECT_EQ(indexFor({image}), 1);
  EXPECT_EQ(indexFor({tensorOf(ge::DT_FLOAT, {4}, ge::FORMAT_FRACTAL_NZ)}), 0);
  configure({"'inputs': [{'dtype': 'float', 'format': 'NHWC'}]"});
  EXPECT_EQ(indexFor({image}), -1);
}

TEST_F(Selection, RanksCountOnlyIfTheyDifferBeforeAnyRank) {
  const auto entry = [](const std::string &shape) { return "'inputs': [{'dtype': 'float', 'shape': " + shape + "}]"; };
  const Tensor matrix = tensorOf(ge::DT_FLOAT, {2, 2});
  configure({entry("[-1]")});
  EXPECT_EQ(indexFor({matrix}), 0);
  configure({entry("[-1]"), entry("[-1, -1]")});
  EXPECT_EQ(indexFor({matrix}), 1);
  configure({"'inputs': [{'dtype': 'int8', 'shape': [-2]}]", entry("[-1]"), entry("[-1, -1]")});
  EXPECT_EQ(indexFor({matrix}), 1);
}

TEST_F(Selection, BoolsAndStringsAlwaysCount) {
  configure({attribute("true")});
  EXPECT_EQ(indexFor({}, {true}), 0);
  EXPECT_EQ(indexFor({}, {false}), -1);
  configure({attribute("'mean'")});
  EXPECT_EQ(indexFor({}, {std::string("sum")}), -1);
}

TEST_F(Selection, NumbersAndLengthsCountIfEntriesDiffer) {
  configure({attribute("2.0")});
  EXPECT_EQ(indexFor({}, {13.37F}), 0);
  configure({attribute("2.0"), attribute("1e-12")});
  EXPECT_EQ(indexFor({}, {1e-12F}), 1);
  EXPECT_EQ(indexFor({}, {13.37F}), -1);
  configure({attribute("[-1]"), attribute("[-1, -1]")});
  EXPECT_EQ(indexFor({}, {std::vector<int64_t>{7, 9}}), 1);
}

TEST_F(Selection, SomeValuesMatchAnything) {
  for (const char *value : {"null", "'ALL'", "[]"}) {
    configure({attribute(value)});
    for (const Attribute &given : std::vector<Attribute>{std::string(), std::string("12345"), std::vector<int64_t>()})
      EXPECT_EQ(indexFor({}, {given}), 0) << value;
  }
  configure({attribute("true") + ", 'simplifiedKeyMode': 0"});
  EXPECT_EQ(indexFor({}, {false}), 0);
}

TEST_F(Selection, Determinism) {
  configure({"'deterministic': 'true'", "'deterministic': 'false'"});
  EXPECT_EQ(indexFor(Call{.isDeterministic = true}), 0);
  EXPECT_EQ(indexFor(Call{.isDeterministic = false}), 1);
  configure({"'deterministic': 'ignore'"});
  EXPECT_EQ(indexFor(Call{.isDeterministic = true}), 0);
}

TEST_F(Selection, ImplModesOfEntries) {
  configure({"'inputs': []", "'implMode': 'unheard_of'", "'implMode': 'keep_fp16'",
             "'implMode': 'high_performance,high_precision,enable_float_32_execution,enable_hi_float_32_execution'",
             "'implMode': 'high_precision', 'binInfo': {'jsonFilePath': 'soc/k_high_performance.json'}"});
  const auto flags =
      llvm::map_range(selector->config.entries, [](const auto &entry) { return entry.implModes.to_ulong(); });
  EXPECT_THAT(llvm::to_vector(flags), ElementsAre(0x4, 0x4, 0x80, 0x66, 0x2));
}

TEST_F(Selection, ImplModeFallsBackToPrecisionThenPerformance) {
  configure({"'implMode': 'high_performance'", "'implMode': 'high_precision'", "'implMode': 'keep_fp16'"});
  EXPECT_EQ(indexFor(Call{.implMode = ImplMode::KeepFloat16}), 2);
  EXPECT_EQ(indexFor(Call{.implMode = ImplMode::SuperPerformance}), 1);
  configure({"'implMode': 'keep_fp16'", "'implMode': 'high_performance'"});
  EXPECT_EQ(indexFor(Call{.implMode = ImplMode::SuperPerformance}), 1);
}

TEST_F(Selection, GivenKeys) {
  configure({"'simplifiedKeyMode': 2, 'simplifiedKey': ['Op/d=0,p=1/1,2/0,2', 'Op/d=1,p=1/1,2/0,2']",
             "'simplifiedKeyMode': 2, 'simplifiedKey': ['Op/d=0,p=1/diy,99']"});
  EXPECT_EQ(indexFor(Call{"Op", {kHalf}, {kFloat}}), 0);
  EXPECT_EQ(selector->select({"Op"}, "diy,99").index, 1U);
  EXPECT_THAT(failureOf([&] { selector->select({"Op", {kHalf}, {kHalf}}); }).what(),
              HasSubstr("wanted:  Op/d=0,p=1/1,2/1,2\n  nearest: binList[0] Op/d=0,p=1/1,2/0,2"));
  EXPECT_THAT(failureToLoad("'simplifiedKeyMode': 2, 'simplifiedKey': ['Op/p=1']").what(),
              HasSubstr("simplifiedKey[0]"));
}

class StaticSelection : public PackageTest {
protected:
  StaticSelection() {
    write("built-in" / kTbe / "kernel/config/ascend910/op.json",
          "{'binList': [{'simplifiedKeyMode': 2, 'simplifiedKey': 'Op/d=0,p=2/any', "
          "'binInfo': {'jsonFilePath': 'dynamic.json'}}]}");
    write("built-in" / kTbe / "kernel/dynamic.json", "{}");
    write("static_kernel/ai_core/made/static.json", "{'blockDim': 3}");
  }
  Path index(const std::string &more) {
    return write("static_kernel/ai_core/config/ascend910/binary_info_config.json",
                 "{'Op': {'valueDependIndex': [2], 'staticList': [{'binPath': 'made/static.o', "
                 "'simplifiedKey': 'Op/d=0,p=1/1,2,(2,3)/_/9,2,(2),[3,1c]/0,2,(4)/3f4ccccd/5748434e/[1,0]'" +
                     more + "}]}}");
  }
  std::string stemFor(const Call &given) {
    return open().choose(given, [](const Package &) { return "any"; }).kernel->path.stem();
  }

  Call call{"Op",
            {tensorOf(ge::DT_FLOAT16, {2, 3}), Operand(), hostTensorOf<int64_t>(ge::DT_INT64, {3, 28})},
            {kFloat},
            {0.8F, std::string("NCHW"), std::vector<int64_t>{1, 0}}};
};

TEST_F(StaticSelection, WinsOnlyForItsShapesValuesAndCores) {
  index(", 'platformInfo': {'cubeCoreCnt': 24, 'vectorCoreCnt': 48}");
  EXPECT_EQ(stemFor(call), "static");
  Call other = call;
  other.inputs[0] = tensorOf(ge::DT_FLOAT16, {3, 2});
  EXPECT_EQ(stemFor(other), "dynamic");
  other = call;
  other.inputs[2] = hostTensorOf<int64_t>(ge::DT_INT64, {3, 29});
  EXPECT_EQ(stemFor(other), "dynamic");
  other = call;
  other.attributes[0] = 0.5F;
  EXPECT_EQ(stemFor(other), "dynamic");
  index(", 'platformInfo': {'cubeCoreCnt': 20, 'vectorCoreCnt': 40}");
  EXPECT_EQ(stemFor(call), "dynamic");
}

TEST_F(StaticSelection, AMissingOrBrokenIndexMeansNone) {
  EXPECT_EQ(stemFor(call), "dynamic");
  const Path broken = index("{");
  EXPECT_EQ(stemFor(call), "dynamic");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(broken.string())));
}

} // namespace
} // namespace pw::oplib
