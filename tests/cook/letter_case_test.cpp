#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

bool ignores_case(const Sandbox& box) {
    box.write("probe", "");
    return box.exists("PROBE");
}

TEST(LetterCase, TwoOutputsThatDifferOnlyInItAreRefused) {
    const Sandbox box;
    for (const auto& [first, second] :
         {std::pair{"one/Lit.comp", "two/lit.comp"}, {"one/Свет.comp", "two/свет.comp"}}) {
        box.write(first, compute("1"));
        box.write(second, compute("2"));
        EXPECT_TRUE(fails_with(box.tool({first, second, "-o", "out"}), 2, {first, second, "apart from letter case"}));
    }
    EXPECT_FALSE(box.exists("out"));
}

TEST(LetterCase, ARenameLeavesWhatACleanCookWould) {
    const Sandbox box;
    box.write("src/Fx/Lit.comp", compute("1"));
    box.cook({"src", "-o", "out"});
    box.rename("src/Fx", "aside");
    box.rename("aside/Lit.comp", "aside/name");
    box.rename("aside/name", "aside/lit.comp");
    box.rename("aside", "src/fx");
    EXPECT_TRUE(
        fails_with(box.tool({"src", "-o", "out", "--check"}), 1, {"out/fx/lit.comp.spv", "out/Fx/Lit.comp.spv"}));
    box.cook({"src", "-o", "out"});
    EXPECT_THAT(names_in(box, "out"), ElementsAre("fx/lit.comp.spv", "fx/lit.comp.spv.reflection.json"));
    box.cook({"src", "-o", "out", "--check"});
    EXPECT_THAT(box.cook({"src", "-o", "out"}).err, HasSubstr("1 skipped"));
}

TEST(LetterCase, AnIncludeInTheWrongOneIsAWarningWhereItWorks) {
    const Sandbox box;
    box.write("lib/value.glsl", "#define V 1\n");
    box.write("right.comp", compute("V", "#include \"lib/value.glsl\""));
    box.write("wrong.comp", compute("V", "#include \"Lib/value.glsl\""));
    EXPECT_THAT(box.cook({"right.comp"}).err, Not(HasSubstr("warning")));
    if (!ignores_case(box)) {
        EXPECT_TRUE(fails_with(box.tool({"wrong.comp"}), 1, {"lib/value.glsl differs only in letter case"}));
        return;
    }
    for (const char* output : {"compiled", "cached"}) {
        EXPECT_TRUE(fails_with(box.tool({"wrong.comp", "-o", output, "--cache-dir=cache"}), 0,
                               {R"(wrong.comp:2: warning: the disk spells "Lib" as "lib")"}));
    }
}

}  // namespace
}  // namespace shaderc_cook::test
