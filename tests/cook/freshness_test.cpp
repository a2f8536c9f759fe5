#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

namespace fs = std::filesystem;

class Freshness : public testing::Test {
protected:
    Freshness() {
        box.write("src/a.comp", compute("VALUE", "#include \"value.glsl\""));
        box.write("src/sub/b.comp.glsl", compute("2"));
        box.write("src/notes.txt", "not a shader");
        box.write("lib/value.glsl", "#define VALUE 1\n");
        box.cook(arguments);
        let_stamps_settle();
        box.cook(arguments);
    }

    /// The report's entry for a.comp, after checking that the other stage was skipped.
    [[nodiscard]] JsonNode cook_again() const {
        const JsonNode report = report_of(box, arguments);
        EXPECT_EQ(statuses_in(report).at("b.comp.spv"), "skipped");
        return at(report, "stages").children.at(0);
    }

    Sandbox box;
    Arguments arguments{"src", "-o", "out", "-Ilib"};
    const std::string module = "out/a.comp.spv";
    const std::string sidecar = "out/a.comp.spv.reflection.json";
};

TEST_F(Freshness, MirrorsTheFolderAndThenRewritesNothing) {
    EXPECT_THAT(names_in(box, "out"), ElementsAre("a.comp.spv", "a.comp.spv.reflection.json", "sub/b.comp.spv",
                                                  "sub/b.comp.spv.reflection.json"));
    const auto before = box.stamps("out");
    fs::last_write_time(box / "src/a.comp", fs::file_time_type::clock::now());
    EXPECT_EQ(at(cook_again(), "status").text, "skipped");
    box.write("lib/value.glsl", "// comment\nfloat unused() { return 3.0; }\n#define VALUE 1\n");
    EXPECT_EQ(at(cook_again(), "codeChanged").number, 0);
    EXPECT_EQ(box.stamps("out"), before);
}

TEST_F(Freshness, ABodyEditKeepsTheHashAndAnInterfaceEditDoesNot) {
    const Sidecar before = load_stage(box / module)->sidecar;
    box.replace("src/a.comp", "= VALUE", "= VALUE + result");
    JsonNode stage = cook_again();
    EXPECT_EQ(at(stage, "reason").text, "src/a.comp changed");
    EXPECT_EQ(at(stage, "interfaceChanged").number, 0);
    EXPECT_EQ(load_stage(box / module)->sidecar.stable_hash, before.stable_hash);
    EXPECT_NE(load_stage(box / module)->sidecar.spirv_hash, before.spirv_hash);

    box.replace("src/a.comp", "int result;", "int result; int more;");
    stage = cook_again();
    EXPECT_EQ(at(stage, "interfaceChanged").number, 1);
    EXPECT_EQ(at(stage, "layoutChanged").number, 0);
    box.replace("src/a.comp", "binding = 0", "binding = 1");
    EXPECT_EQ(at(cook_again(), "layoutChanged").number, 1);
}

TEST_F(Freshness, SeesAnEditThatKeepsSizeAndTime) {
    const auto time = fs::last_write_time(box / "lib/value.glsl");
    box.replace("lib/value.glsl", "1", "9");
    fs::last_write_time(box / "lib/value.glsl", time);
    EXPECT_EQ(at(cook_again(), "reason").text, "lib/value.glsl changed");
}

TEST_F(Freshness, SeesAHeaderThatShadowsAnother) {
    const std::string before = box.read(module);
    box.write("src/value.glsl", "#define VALUE 5\n");
    EXPECT_EQ(at(cook_again(), "reason").text, "src/value.glsl appeared");
    EXPECT_NE(box.read(module), before);
    box.remove("src/value.glsl");
    EXPECT_EQ(at(cook_again(), "status").text, "cached");
    EXPECT_EQ(box.read(module), before);
}

TEST_F(Freshness, RepairsOutputs) {
    const auto intact = box.snapshot("out");
    box.replace(sidecar, "\"binding\": 0", "\"binding\": 1");
    EXPECT_EQ(at(cook_again(), "reason").text, sidecar + " was edited");
    box.remove(module);
    EXPECT_EQ(at(cook_again(), "reason").text, module + " is missing");
    EXPECT_EQ(box.snapshot("out"), intact);
}

TEST_F(Freshness, ExplainsWhichOptionChanged) {
    for (const auto& [option, reason] :
         std::map<std::string, std::string>{{"-O", "optimize none -> performance"},
                                            {"-g", "debug none -> source"},
                                            {"-DFOG=1", "-DFOG: added"},
                                            {"-Werror", "warnings show -> error"},
                                            {"--target-env=vulkan1.1", "targetEnv vulkan1.2 -> vulkan1.1"},
                                            {"--no-validate", "validate true -> false"},
                                            {"--force", "--force"}}) {
        EXPECT_THAT(box.cook({"src", "-o", "out", "-Ilib", "--explain", option}).err,
                    AllOf(HasSubstr(option == "-DFOG=1" ? "cached out/a.comp.spv: " : "cooked out/a.comp.spv: "),
                          HasSubstr(reason)));
        box.cook(arguments);
    }
}

TEST_F(Freshness, AFailedStageKeepsItsOutputsAndFailsAgain) {
    const std::string before = box.read(module);
    box.write("lib/value.glsl", "#define VALUE oops\n");
    box.write("src/c.comp", compute("3"));
    for (int run = 0; run < 2; ++run)
        EXPECT_TRUE(fails_with(box.tool(arguments), 1, {"src/a.comp:4: error: 'oops'", "1 failed"}));
    EXPECT_EQ(box.read(module), before);
    EXPECT_TRUE(box.exists("out/c.comp.spv"));
}

TEST_F(Freshness, RemovesOnlyItsOwnUnchangedOrphans) {
    box.write("other/c.comp", compute("3"));
    box.cook({"other", "-o", "out"});
    box.write("out/stranger.spv", "x");
    box.remove("src/sub");
    box.cook({"src/a.comp", "-o", "out", "-Ilib"});
    box.cook({"src", "-o", "out", "-Ilib", "--shard=1/1"});
    EXPECT_TRUE(box.exists("out/sub/b.comp.spv"));
    box.cook(arguments);
    EXPECT_FALSE(box.exists("out/sub"));

    box.write(module, "changed by hand");
    box.remove("src/a.comp");
    box.cook(arguments);
    EXPECT_THAT(names_in(box, "out"),
                ElementsAre("a.comp.spv", "c.comp.spv", "c.comp.spv.reflection.json", "stranger.spv"));
}

TEST_F(Freshness, KeepsWhatAnotherSourceWroteOverItsOutput) {
    box.remove("src/a.comp");
    box.write("moved/a.comp", compute("9"));
    box.cook({"moved/a.comp", "-o", "out"});
    box.cook(arguments);
    EXPECT_TRUE(box.exists(module));
}

TEST_F(Freshness, RemovesADeletedSourcesOutputsWhoeverElseOwnsThem) {
    box.write("shaderc-cook.json", R"({"sources": ["src"], "output": "out", "includeDirs": ["lib"]})");
    box.cook({});
    box.remove("src/a.comp");
    box.cook({});
    EXPECT_FALSE(box.exists(module));
}

TEST_F(Freshness, KeepsAnOutputThatALinkGaveASecondName) {
    fs::create_directory_symlink("sub", box / "src/alias");
    box.write("src/shaderc-cook.json", R"({"exclude": ["a.comp"]})");
    box.cook({"src/shaderc-cook.json"});
    box.replace("src/shaderc-cook.json", "[", R"(["alias", )");
    box.cook({"src/shaderc-cook.json"});
    EXPECT_TRUE(load_stage(box / "src/sub/b.comp.spv"));
}

TEST_F(Freshness, KeepsOldOutputsUntilTheirReplacementsCook) {
    const auto before = box.snapshot("out");
    box.write("shaderc-cook.json", R"({"sources": ["src"], "output": "out", "includeDirs": ["lib"]})");
    box.cook({"-o", "again"});
    box.replace("shaderc-cook.json", "{", R"({"rules": [{"match": "a.comp", "matrix": {"N": [1, 2]}}], )");
    box.replace("src/a.comp", "= VALUE", "= oops");
    EXPECT_EQ(box.tool({"-o", "again"}).status, 1);
    EXPECT_EQ(box.snapshot("again"), before);
    box.replace("src/a.comp", "oops", "N");
    box.cook({"-o", "again"});
    EXPECT_FALSE(box.exists("again/a.comp.spv"));
}

TEST_F(Freshness, WithoutARecordDropsAStaleSidecarAndPointsOutStrangers) {
    box.remove("out/.shaderc-cook");
    box.remove("src/sub");
    box.write("lib/value.glsl", "#define VALUE 2\n");
    EXPECT_THAT(box.cook({"src", "-o", "out", "-Ilib", "--no-reflect"}).err,
                HasSubstr("out/sub/b.comp.spv: warning: this cook does not make"));
    EXPECT_THAT(names_in(box, "out"), ElementsAre("a.comp.spv", "sub/b.comp.spv", "sub/b.comp.spv.reflection.json"));
}

TEST_F(Freshness, DropsTheSidecarWhenReflectionIsTurnedOff) {
    box.cook({"src", "-o", "out", "-Ilib", "--no-reflect"});
    EXPECT_THAT(names_in(box, "out"), ElementsAre("a.comp.spv", "sub/b.comp.spv"));
}

TEST_F(Freshness, ARenamedFolderOrANewManifestInheritsTheOrphans) {
    fs::rename(box / "src", box / "glsl");
    box.remove("glsl/sub");
    box.write("glsl/c.comp", compute("3"));
    EXPECT_THAT(box.cook({"glsl", "-o", "out", "-Ilib"}).err, HasSubstr("2 old outputs removed"));
    box.remove("glsl/c.comp");
    box.write("shaderc-cook.json", R"({"sources": ["glsl"], "output": "out", "includeDirs": ["lib"]})");
    box.cook({});
    EXPECT_THAT(names_in(box, "out", ".spv"), ElementsAre("a.comp.spv"));
}

}  // namespace
}  // namespace shaderc_cook::test
