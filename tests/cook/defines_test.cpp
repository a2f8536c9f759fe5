// A define that a stage cannot see costs no compile. Each other define does, by whichever door its name comes in.
#include <random>

#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class Defines : public Project {
protected:
    /// Of a.comp, whose outputs and messages must also be those of a cook that takes nothing from a cache.
    [[nodiscard]] std::string status_with(Arguments arguments) const {
        arguments.insert(arguments.end(), {"a.comp", "--report=-", "-o"});
        Arguments forced = arguments;
        arguments.emplace_back("out/");
        forced.insert(forced.end(), {"forced/", "--force"});
        const Finished run = box.tool(arguments);
        const Finished reference = box.tool(forced);
        EXPECT_EQ(run.status, reference.status) << run << reference;
        EXPECT_TRUE(run.status != 0 || box.snapshot("out") == box.snapshot("forced")) << run;
        return statuses_in(parse_json(run.out)).at("a.comp.spv");
    }

    /// How many parses and how many modules a cook took. It must equal one that shares nothing.
    [[nodiscard]] std::pair<int, int> work_for(std::string_view keys, Arguments arguments) const {
        Arguments forced = arguments;
        arguments.emplace_back("--report=-");
        const JsonNode summary = at(parse_json(cook_with(keys, arguments).out), "summary");
        forced.insert(forced.end(), {"-o", "forced", "--force", "--cache-dir", "other"});
        box.cook(forced);
        EXPECT_EQ(box.snapshot("out"), box.snapshot("forced"));
        return {static_cast<int>(at(summary, "parses").number), static_cast<int>(at(summary, "modules").number)};
    }
};

TEST_F(Defines, OneThatNothingMentionsCompilesNothing) {
    box.write("lib.glsl", "#define GLUE(a, b) a##b\nconst int USE_FOG = 1, FOGGY = 2, F = 3, G = 4;\n");
    box.write("a.comp", compute("USE_FOG + FOGGY", "#include \"lib.glsl\""));
    EXPECT_EQ(status_with({}), "cooked");
    EXPECT_EQ(status_with({"-DFOG"}), "cached");
    EXPECT_EQ(status_with({"-DFOG=-0.5", "-DRAIN=FOG"}), "cached");
    EXPECT_EQ(status_with({"-DFOG", "-DFOGGY=MISTY"}), "cooked");
    EXPECT_EQ(status_with({"-DFOGGY=MISTY"}), "cached");
    EXPECT_EQ(status_with({"-g"}), "cooked");
    EXPECT_EQ(status_with({"-g", "-DFOG"}), "cooked");
}

TEST_F(Defines, EverySideDoorIsWatched) {
    box.write("maybe.glsl", "#define VALUE FOG\n");
    box.write("first.glsl", "const int first = FOG;\n");
    const std::vector<std::pair<std::string, Arguments>> doors{
        {compute("F\\\nOG"), {}},
        {compute("F\\\r\nOG"), {}},
        {compute("GLUE(FO, G)", "#define GLUE(a, b) a##b"), {}},
        {compute("GLUE(FO, G)", "#define GLUE(a, b) a#\\\n#b"), {}},
        {compute("GLUE(FO, G)"), {"-DGLUE(a,b)=a##b"}},
        {compute("GLUE(START, G)", "#define JOIN(a, b) a##b\n#define GLUE(a, b) JOIN(a, b)"), {"-DSTART=FO"}},
        {compute("WEATHER"), {"-DWEATHER=RAIN", "-DRAIN=(FOG+1)"}},
        {compute("VALUE", "#ifdef MAYBE\n#include \"maybe.glsl\"\n#endif"), {"-DMAYBE"}},
        {compute("first"), {"-include", "first.glsl"}},
        {compute("int(1.fFOG)"), {}},
    };
    for (auto [source, arguments] : doors) {
        SCOPED_TRACE(source);
        box.write("a.comp", source);
        const bool follows_number = source.contains("1.f");
        arguments.emplace_back(follows_number ? "-DFOG=-1" : "-DFOG=1");
        EXPECT_EQ(status_with(arguments), "cooked");
        arguments.back().back() = '2';
        EXPECT_EQ(status_with(arguments), "cooked");
    }
}

TEST_F(Defines, ANameIsPastedFromAnyKindOfToken) {
    for (const auto& [pieces, name] : std::map<std::string, std::string>{{"FOG, _, A", "FOG_A"},
                                                                         {"FOG, 2, _B", "FOG2_B"},
                                                                         {"F, og, gy", "Foggy"},
                                                                         {"FOG, 1U, P", "FOG1UP"},
                                                                         {"FOG, _, __LINE__", "FOG_5"}}) {
        box.write("a.comp", compute(concat("GLUE(", pieces, ')'),
                                    "#define JOIN(a, b, c) a##b##c\n#define GLUE(a, b, c) JOIN(a, b, c)"));
        for (const char* value : {"=1", "=2"}) EXPECT_EQ(status_with({concat("-D", name, value)}), "cooked") << name;
    }
}

TEST_F(Defines, ADateInALinkLendsNoLettersToPasting) {
    box.write("a.comp", compute("FOG + A", "#define GLUE(a, b) a##b\nconst int FOG = 1, A = 2;  // 2017-07_Paper.pdf"));
    EXPECT_EQ(status_with({}), "cooked");
    EXPECT_EQ(status_with({"-DFOG_A"}), "cached");
}

TEST_F(Defines, OneThatIsWrongInItselfIsStillReported) {
    box.write("a.comp", compute("1"));
    EXPECT_EQ(status_with({}), "cooked");
    for (const char* define : {"-DGL_FOG", "-DVULKAN=7", "-DFOG=99999999999", "-DFOG=09", "-DFOG(a,a)=a", "-DA__B"})
        EXPECT_NE(status_with({define}), "cached") << define;
}

TEST_F(Defines, AnAxisThatAStageIgnoresCostsOneCompile) {
    box.write("a.comp", compute("USED"));
    EXPECT_EQ(work_for(R"("matrix": {"USED": [1, 2], "IDLE": [null, 1, 2], "SPARE": ["x", "y"]})", {"-j1"}),
              std::pair(2, 2));
    EXPECT_EQ(names_in(box, "out", ".spv").size(), 12U);
}

TEST_F(Defines, PermutationsThatYieldOneModuleMakeItOnceEvenSideBySide) {
    box.write("a.comp", slow_to_optimize());  // So that all the workers have parsed it before the first is done.
    constexpr std::string_view matrix = R"("matrix": {"N": [1, 2, 3, 4, 5, 6, 7, 8]})";
    EXPECT_EQ(work_for(matrix, {"-j4", "-O"}), std::pair(8, 2));
    EXPECT_EQ(work_for(matrix, {"-j4"}), std::pair(8, 2));
    box.write("a.comp", box.read("a.comp") + "// An edit that changes no code.\n");
    EXPECT_EQ(work_for(matrix, {"-j4", "-O"}), std::pair(8, 0));
}

TEST_F(Defines, APermutationThatSharesAModuleKeepsItsOwnWarningsAndHeaders) {
    box.write("one.glsl", "#extension GL_NOBODY_knows_this : warn\n#define V 1\n");
    box.write("two.glsl", "#define V 1\n");
    box.write("a.comp", compute("V", "#if N == 1\n#include \"one.glsl\"\n#else\n#include \"two.glsl\"\n#endif"));
    constexpr std::string_view matrix = R"("matrix": {"N": [1, 2]})";
    const auto report = parse_json(cook_with(matrix, {"--report=-"}).out);
    EXPECT_EQ(at(at(report, "summary"), "modules").number, 1);
    EXPECT_EQ(at(at(report, "stages").children.at(0), "diagnostics").children.size(), 1U);
    EXPECT_EQ(at(at(report, "stages").children.at(1), "diagnostics").children.size(), 0U);
    box.write("two.glsl", "#define V 2\n");
    EXPECT_EQ(work_for(matrix, {}), std::pair(1, 1));
}

TEST_F(Defines, EqualCodeWithAnotherStrideIsAnotherModule) {
    // Two steps of 16 bytes and one of 32 are the same instructions.
    box.write("a.comp", R"(#version 450
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference, buffer_reference_align = ALIGN) buffer Cell { int value; };
layout(push_constant) uniform Push { Cell first, second; };
layout(binding = 0) buffer Out { Cell next; };
void main() { next = first + 32 / ALIGN; }
)");
    EXPECT_EQ(work_for(R"("matrix": {"ALIGN": [16, 32]})", {"-j1"}).second, 2);
}

TEST_F(Defines, RandomPermutationsEqualThoseThatAreAllCompiled) {
    std::mt19937 random(setting("SEED", 1));
    const auto one_of = [&](const Strings& choices) { return choices[random() % choices.size()]; };
    const Strings names{"AB", "A\\\nB", "CD", "EF", "GLUE(A, B)", "GLUE(C, D)", "VIA", "XAB", "7"};
    for (unsigned round = 0; round < setting("STEPS", 40) / 10; ++round) {
        for (int stage = 0; stage < 10; ++stage) {
            box.write(concat(stage, ".glsl"), concat("#undef V\n#define V ", one_of(names), '\n'));
            const std::string prologue =
                concat(one_of({"#define GLUE(a, b) a##b", "#define GLUE(a, b) 3"}), "\n#define V 0\n#",
                       one_of({"ifdef AB", "ifndef CD", "if 0", "if 1"}), "\n#include \"", stage, ".glsl\"\n#endif");
            box.write(concat("s", stage, ".comp"), compute(concat("V + 10 * ", one_of(names)), prologue));
        }
        const std::string keys =
            R"("defines": {"XAB": 5, "VIA": "EF"}, "matrix": {"AB": [1, 2], "CD": [3, 4], "EF": [5, "CD"]})";
        ASSERT_TRUE(cooks(keys));
        box.cook({"-o", "forced", "--force"});
        ASSERT_EQ(box.snapshot("out"), box.snapshot("forced")) << "round " << round;
    }
}

}  // namespace
}  // namespace shaderc_cook::test
