#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

std::string doubling_macros(int times) {
    std::string text = "#define M0 result +\n";
    for (int i = 1; i <= times; ++i) append(text, "#define M", i, " M", i - 1, " M", i - 1, '\n');
    return text;
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

/// Cooks `source` between two sound stages, on one worker, and expects those to survive it.
Finished cook_among_others(const std::string& source, Arguments options) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.write("bad.comp", source);
    box.write("c.comp", compute("2"));
    options.insert(options.end(), {".", "-j1"});
    Finished run = box.tool(options);
    EXPECT_THAT(names_in(box, ".", ".spv"), ElementsAre("a.comp.spv", "c.comp.spv"));
    return run;
}

TEST(Limits, AHundredThousandTermsCompile) {
    EXPECT_GT(Sandbox().cook_stage("a.comp", compute(repeated("result + ", 100'000) + '1')).code.size(), 100'000U);
}

TEST(Limits, AStackOverflowFailsAlone) {
    EXPECT_TRUE(fails_with(cook_among_others(compute("M21 1", doubling_macros(21)), {"--memory-limit=12000"}), 1,
                           {"bad.comp: error: the compiler ran out of stack"}));
}

TEST(Limits, AHangFailsAlone) {
    EXPECT_TRUE(fails_with(cook_among_others(compute("M50 1", endless_macros()), {"--time-limit=2"}), 1,
                           {"bad.comp: error:", "time limit of 2 s"}));
}

TEST(Limits, ExhaustingMemoryFailsAlone) {
    EXPECT_TRUE(fails_with(cook_among_others(compute("M40 1", doubling_macros(40)), {"--memory-limit=400"}), 1,
                           {"bad.comp: error:", "memory limit of 400 MiB"}));
}

TEST(Limits, IncludesAreBoundedAndRegular) {
    const Sandbox box;
    box.write("cycle.comp", compute("1", "#include \"a.glsl\""));
    box.write("a.glsl", "#include \"b.glsl\"\n#include \"b.glsl\"\n");
    box.write("b.glsl", "#include \"a.glsl\"\n");
    box.write("wide.comp", compute("1", "#include \"0.glsl\""));
    for (int i = 0; i < 40; ++i) box.write(concat(i, ".glsl"), repeated(concat("#include \"", i + 1, ".glsl\"\n"), 2));
    box.write("40.glsl", "");
    box.write("folder.comp", compute("1", "#include \"lib\""));
    box.write("lib/huge.comp", "");
    std::filesystem::resize_file(box / "lib/huge.comp", std::uintmax_t{65} << 20);
    EXPECT_TRUE(fails_with(
        box.tool({"."}), 1,
        {"nested more than 100 deep: cycle.comp -> a.glsl -> b.glsl -> a.glsl", "more than 100000 #include",
         "folder.comp:2: error: cannot include \"lib\": it is a folder", "larger than the limit of 64 MiB"}));
}

TEST(Limits, AHugeInterfaceIsRefused) {
    std::string structs = "struct S0 { float x; };\n";
    for (int i = 1; i <= 18; ++i) append(structs, "struct S", i, " { S", i - 1, " a, b; };\n");
    const Sandbox box;
    box.write("a.comp", stage_with(structs + "layout(binding = 0) buffer B { S18 s; };"));
    EXPECT_TRUE(fails_with(box.tool({"a.comp"}), 1, {"250000 members"}));
}

TEST(Limits, LinkLoopsInAFolderAreSurvived) {
    const Sandbox box;
    box.write("src/deep/a.comp", compute("1"));
    box.write("shared/b.comp", compute("2"));
    std::filesystem::create_directory_symlink("..", box / "src/deep/up");
    std::filesystem::create_directory_symlink("../..", box / "src/deep/top");
    std::filesystem::create_symlink("self", box / "src/self");
    std::filesystem::create_directory_symlink("../shared", box / "src/linked");
    box.cook({"src", "-o", "out"});
    EXPECT_THAT(names_in(box, "out", ".spv"), ElementsAre("deep/a.comp.spv", "linked/b.comp.spv"));
}

TEST(Limits, LinksThatMultiplyCostOnlyWhatTheyYield) {
    const Sandbox box;
    box.write("src/a.comp", compute("1"));
    box.write("shared/b.comp", compute("2"));
    for (const char* name : {"src/one", "src/two"}) std::filesystem::create_directory_symlink("../shared", box / name);
    for (int level = 0; level < 60; ++level) {
        box.write(concat("src/", level, "/notes.txt"), "");
        for (const char* name : {"/left", "/right"})
            std::filesystem::create_directory_symlink(concat("../", level + 1), box / concat("src/", level, name));
    }
    box.cook({"src", "-o", "out"});
    EXPECT_THAT(names_in(box, "out", ".spv"), ElementsAre("a.comp.spv", "one/b.comp.spv", "two/b.comp.spv"));
}

TEST(Limits, ManyVariantsPastTheLimitAreRefused) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    std::string variants = R"("v": {})";
    for (int i = 0; i < 20'000; ++i) append(variants, ", \"v", i, R"(": {"defines": {"M)", i, "\": 1}}");
    box.write("shaderc-cook.json",
              concat(R"({"matrix": {"A": [0, 1, 2, 3], "B": [0, 1, 2, 3]}, "variants": {)", variants, "}}"));
    EXPECT_TRUE(fails_with(box.tool({}), 2, {"a.comp alone has 320016 permutations"}));
}

}  // namespace
}  // namespace shaderc_cook::test
