#include "Fixture.h"

namespace pw::oplib {
namespace {

class Packages : public PackageTest {
protected:
  Path describe(const Path &package, const std::string &text, const std::string &file = "ops.json") {
    return write(package / kTbe / "config/ascend910" / file, text);
  }
  static std::string opFile(const std::string &name, const std::string &value) {
    return "{'" + name + "': {'opFile': {'value': '" + value + "'}}}";
  }
  Path configure(const Path &package, const std::string &file, const std::string &kernel = "ascend910/op/k.json") {
    return write(package / kTbe / "kernel/config/ascend910" / file,
                 "{'binList': [{'binInfo': {'jsonFilePath': '" + kernel + "'}}]}");
  }
  std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const Package &package : findPackages(roots))
      found.push_back(package.name);
    return found;
  }
};

TEST_F(Packages, AVendorBeatsBuiltInFieldByField) {
  describe("built-in",
           "{'AvgPool2D': {'opFile': {'value': 'old'}, 'input0': {'name': 'x'}, 'gone': {}}, 'OnlyBuiltIn': {}}");
  describe("vendors/mine", "{'AvgPool2D': {'opFile': {'value': 'new'}, 'gone': null}, 'OnlyVendor': {}}");
  write("vendors/config.ini", "priority=mine\n");
  const Catalog catalog = open();
  EXPECT_EQ(catalog.opsInfo.opFileOf("AvgPool2D"), "new");
  EXPECT_NE(catalog.opsInfo.find("AvgPool2D")->get("input0"), nullptr);
  EXPECT_EQ(catalog.opsInfo.find("AvgPool2D")->get("gone"), nullptr);
  EXPECT_THAT(catalog.opsInfo.operatorNames(), ElementsAre("AvgPool2D", "OnlyBuiltIn", "OnlyVendor"));
}

TEST_F(Packages, TheFirstVendorWinsWithNoBuiltInTree) {
  describe("vendors/vnd_a", opFile("Op", "a"));
  describe("vendors/vnd_b", opFile("Op", "b"));
  write("vendors/config.ini", "priority=vnd_a,vnd_b");
  EXPECT_EQ(open().opsInfo.opFileOf("Op"), "a");
  write("vendors/config.ini", "load_priority=vnd_b,vnd_a");
  EXPECT_EQ(open().opsInfo.opFileOf("Op"), "b");
}

TEST_F(Packages, CustomPathsComeFirstAndTheShippedTreeLast) {
  for (const char *package : {"one", "two", "vendors/mine", "built-in", "shipped/built-in"})
    describe(package, "{}");
  write("vendors/config.ini", "priority=mine");
  roots.customPaths = (root / "two/").string() + "::" + (root / "absent").string() + ":" + (root / "one").string();
  roots.shipped = root / "shipped";
  EXPECT_THAT(names(), ElementsAre("two", "one", "mine", "built-in", "built-in"));
  EXPECT_EQ(findPackages(roots).back().root, root / "shipped/built-in");
}

TEST_F(Packages, LegacyOpsInfoComesLast) {
  describe("built-in", opFile("Op", "legacy"), "aic-ascend910-ops-info-legacy.json");
  describe("built-in", opFile("Op", "math"), "aic-ascend910-ops-info-math.json");
  EXPECT_EQ(open().opsInfo.opFileOf("Op"), "math");
}

TEST_F(Packages, OppLatestReplacesAllButVendors) {
  describe("built-in", opFile("Op", "old"));
  describe("home/opp_latest/built-in", opFile("Op", "latest"));
  describe("vendors/mine", opFile("Other", "mine"));
  write("vendors/config.ini", "priority=mine");
  roots.home = root / "home";
  EXPECT_EQ(open().opsInfo.opFileOf("Op"), "latest");
  EXPECT_EQ(open().opsInfo.opFileOf("Other"), "mine");
}

TEST_F(Packages, NoRootAtAllFails) {
  EXPECT_EQ(failureOf([] { findPackages({}); }).status, 561107);
}

TEST_F(Packages, OnlyVendorsThatExistCount) {
  EXPECT_TRUE(vendorsUnder(root / "absent").empty());
  describe("vendors/test_path", "{}");
  write("vendors/config.ini", "# priority=nothing\n\npriority=invalid_path,test_path\npriority=later\n");
  const std::vector<Package> vendors = vendorsUnder(root);
  ASSERT_EQ(vendors.size(), 1U);
  EXPECT_EQ(vendors[0].implementationFolder(), root / "vendors/test_path/op_impl/ai_core/tbe");
}

TEST_F(Packages, ConfigIniAsPeopleSaveIt) {
  describe("vendors/a", "{}");
  describe("vendors/b", "{}");
  for (const char *text : {"load_priority=b,a\r\n", "\xEF\xBB\xBFload_priority=b,a", "  load_priority = b , a \t\r\n",
                           "[vendors]\rload_priority=b,a,\r", "; caf\xE9\nload_priority=\"b,a\"  # mine first\n"}) {
    write("vendors/config.ini", text);
    EXPECT_THAT(names(), ElementsAre("b", "a")) << text;
  }
}

TEST_F(Packages, ABrokenConfigIniIsNamed) {
  for (const std::string &text :
       {std::string(), std::string("load_prio"), std::string("load_priorty=a"), std::string("\xFF\xFEp\0r\0", 6)}) {
    const Path file = write("vendors/config.ini", text);
    EXPECT_THAT(failureOf([&] { names(); }).what(), HasSubstr(file.string() + ": ")) << text;
  }
}

TEST_F(Packages, InstallingKeepsTheRestOfConfigIni) {
  EXPECT_EQ(withVendorFirst(root / "absent.ini", "new"), "load_priority=new\n");
  EXPECT_EQ(withVendorFirst(write("a.ini", "# ours\r\nload_priority=a, new ,b # kept\r\n"), "new"),
            "# ours\r\nload_priority=new,a,b # kept\r\n");
  EXPECT_EQ(withVendorFirst(write("b.ini", "load_priority=\n"), "new"), "load_priority=new\n");
}

TEST_F(Packages, BrokenOpsInfoFailsTheStart) {
  for (const std::string &text : std::vector<std::string>{
           "[']']", "", "{'Op': {", "{'Op': 3}", "{'Op': {'opFile': {'value': 1}}}", std::string(100'000, '[')}) {
    const Path file = describe("built-in", text);
    const Failure failure = failureOf([&] { open(); });
    EXPECT_EQ(failure.status, 561108);
    EXPECT_THAT(failure.what(), HasSubstr(file.string()));
  }
}

TEST_F(Packages, ALaterFormatIsRefused) {
  write("built-in/pipewright-package.json", "{'formatVersion': 1}");
  EXPECT_THAT(names(), ElementsAre("built-in"));
  write("built-in/pipewright-package.json", "{'formatVersion': 2}");
  EXPECT_THAT(failureOf([&] { names(); }).what(), HasSubstr("pipewright-package.json: formatVersion is 2"));
}

TEST(SocFolders, FollowTheName) {
  EXPECT_EQ(socFolderOf("Ascend910A"), "ascend910");
  EXPECT_EQ(socFolderOf("Ascend910B"), "ascend910");
  EXPECT_EQ(socFolderOf("Ascend910B1"), "ascend910b");
  EXPECT_EQ(socFolderOf("Ascend910_9391"), "ascend910_93");
  EXPECT_EQ(socFolderOf("Ascend950DT_9591"), "ascend950");
  EXPECT_EQ(socFolderOf("Ascend310P1"), "ascend310p");
  EXPECT_EQ(socFolderOf("KirinX90"), "kirinx90");
  EXPECT_EQ(socFolderOf(nullptr), "");
  EXPECT_EQ(socFolderOf("Ascend910B22"), "");
}

TEST_F(Packages, AConfigIsFoundByOpFileOrByName) {
  describe("built-in", opFile("NLLLoss", "other"));
  for (const auto &[name, file] : {std::pair{"NLLLoss", "other.json"},
                                   {"Conv2D", "conv_2_d.json"},
                                   {"Conv3D", "conv3d.json"},
                                   {"TopKV2", "top_k_v2.json"}}) {
    const Path path = configure("built-in", file);
    EXPECT_EQ(open().find(name).selector->config.path, path);
  }
}

TEST_F(Packages, GroupsAreTriedInOrderAndEnterThePath) {
  const auto kernelOfOp = [&] { return open().find("Op").selector->config.entries[0].kernelJson; };
  const Path kernels = root / "built-in" / kTbe / "kernel/ascend910";
  configure("built-in", "ops_legacy/op.json");
  EXPECT_EQ(kernelOfOp(), kernels / "ops_legacy/op/k.json");
  configure("built-in", "ops_nn/op.json", "ascend910/ops_nn/op/k.json");
  EXPECT_EQ(kernelOfOp(), kernels / "ops_nn/op/k.json");
  configure("built-in", "op.json");
  EXPECT_EQ(kernelOfOp(), kernels / "op/k.json");
}

TEST_F(Packages, ABrokenConfigIsPassedOverWithAWarning) {
  roots.customPaths = root / "mine";
  const Path broken = write("mine" / kTbe / "kernel/config/ascend910/op.json", "{'binList': [");
  const Failure alone = failureOf([&] { open().choose({"Op"}); });
  EXPECT_EQ(alone.status, 561000);
  EXPECT_THAT(alone.what(), HasSubstr(broken.string()));
  configure("built-in", "op.json");
  EXPECT_EQ(open().find("Op").selector->config.path.string().find("/mine/"), std::string::npos);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(broken.string())));
}

TEST_F(Packages, ConfigsOfOtherOperatorsAreNotRead) {
  roots.customPaths = root / "mine";
  describe("mine", "{'Op': {}, 'Other': {}}");
  configure("mine", "op.json");
  configure("built-in", "other.json");
  write("mine" / kTbe / "kernel/config/ascend910/other.json", "broken");
  Catalog catalog = open();
  catalog.find("Op");
  EXPECT_TRUE(warnings.empty());
  catalog.find("Other");
  EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(Packages, DebugKernelsOverrideWhenTheyAreOn) {
  configure("built-in", "op.json");
  const Path debug = write("debug_kernel/config/ascend910/op.json", "{'binList': []}");
  EXPECT_NE(open().find("Op").selector->config.path, debug);
  roots.usesDebugKernels = true;
  EXPECT_EQ(open().find("Op").selector->config.path, debug);
}

TEST_F(Packages, AnUnknownOperatorHasNoKernel) {
  describe("built-in", "{'AddN': {}}");
  const Failure failure = failureOf([&] { open().choose({"AddNs"}); });
  EXPECT_EQ(failure.status, 561003);
  EXPECT_THAT(failure.what(), HasSubstr("the nearest operator is AddN"));
}

} // namespace
} // namespace pw::oplib
