#include <functional>

#include "compiler/instructions.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

std::string with_line_ends(std::string_view text, std::string_view ending) { return join(split(text, '\n'), ending); }

std::string as_utf16(std::string_view ascii, bool big_endian) {
    std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : ascii) big_endian ? append(bytes, '\0', c) : append(bytes, c, '\0');
    return bytes;
}

TEST(Text, EveryWayOfSavingGivesTheSameModule) {
    const std::string source = compute("VALUE", "// note\n#include \"lib/value.glsl\"");
    const std::string header = "#pragma once\n#define VALUE \\\n 7";
    const std::map<std::string, std::function<std::string(std::string)>> savers{
        {"clean", [](const auto& text) { return text; }},
        {"bom", [](const auto& text) { return "\xEF\xBB\xBF" + text; }},
        {"crlf", [](const auto& text) { return with_line_ends(text, "\r\n"); }},
        {"cr", [](const auto& text) { return with_line_ends(text, "\r"); }},
        {"utf16le", [](const auto& text) { return as_utf16(with_line_ends(text, "\r\n"), false); }},
        {"utf16be", [](const auto& text) { return as_utf16(text, true); }},
        {"latin1 é", [](const auto& text) { return "// th\xE8me\n" + text; }},
        {"shift-jis", [](const auto& text) { return "// \x95\x5C\n" + text; }},
        {"backslash", nullptr}};
    const Sandbox box;
    for (const auto& [name, save] : savers) {
        box.write(name + "/A.COMP.Glsl",
                  name == "backslash" ? compute("VALUE", "#include \".\\lib\\value.glsl\"") : save(source));
        box.write(name + "/lib/value.glsl", name == "backslash" ? header : save(header));
    }
    box.cook({"."});
    for (const auto& [name, save] : savers)
        EXPECT_EQ(box.read(name + "/A.COMP.spv"), box.read("clean/A.COMP.spv")) << name;
}

TEST(Text, NamesTheRealCause) {
    const Sandbox box;
    box.write("empty.comp", " \n");
    box.write("zero.comp", compute("1") + std::string(1, '\0') + "int lost;");
    box.write("bare.comp", "void main() {}\n");
    box.write("wide.comp", as_utf16(compute("1"), false).substr(2));
    box.write("quote.comp", compute("\xE2\x88\x92 1"));
    box.write("header.comp", compute("1", "#include \"binary.glsl\""));
    box.write("binary.glsl", std::string("\n\0", 2));
    box.write("new.comp", compute("1", "#extension GL_EXT_from_the_future : require"));
    EXPECT_TRUE(
        fails_with(box.tool({"."}), 1,
                   {"empty.comp:1: error: the file is empty", "zero.comp:5: error: the file contains a NUL byte",
                    "bare.comp:1: error: a stage must start with a #version",
                    "wide.comp:1: error: the file contains a NUL", "quote.comp:4: error: a non-ASCII character",
                    "binary.glsl:2: error: the file contains a NUL", "GL_EXT_from_the_future needs a newer glslang"}));
}

TEST(Includes, SearchTheIncludingFolderThenTheOptionsInOrder) {
    const Sandbox box;
    box.write("src/pick.glsl", "#define SIZE 11\n");
    box.write("first/pick.glsl", "#define SIZE 22\n");
    box.write("second/pick.glsl", "#define SIZE 33\n");
    box.write("src/lib/outer.glsl", "#include \"pick.glsl\"\n");
    const auto size_with = [&](std::string_view directive) {
        return box
            .cook_stage("src/a.comp", stage_with(concat(directive, "\nlayout(local_size_x = SIZE) in;")),
                        {"-I", "first", "-Isecond"})
            .sidecar.reflection.workgroup_size.value()[0];
    };
    EXPECT_EQ(size_with("#include \"pick.glsl\""), 11U);
    EXPECT_EQ(size_with("#include <pick.glsl>"), 22U);
    EXPECT_EQ(size_with("#extension GL_GOOGLE_include_directive : require\n#include \"lib/outer.glsl\""), 22U);
}

TEST(Includes, PragmaOnceGoesByFileAndKeepsLineNumbers) {
    const Sandbox box;
    box.write("once.glsl",
              "// first\n#pragma once\n#include \"lib/../once.glsl\"\nint five() { return 5; }\nconst int LINE = "
              "__LINE__;\n");
    box.write("lib/twice.glsl", "#if 0\n#pragma once\n#endif\n/*\n#pragma once */\n+ 1\n");
    std::filesystem::create_symlink("once.glsl", box / "alias.glsl");
    const CookedStage stage =
        box.cook_stage("a.comp",
                       stage_with("#include \"once.glsl\"\n#include \"alias.glsl\"\nconst int TWO = 0\n"
                                  "#include \"lib/twice.glsl\"\n#include \"lib/twice.glsl\"\n;\n"
                                  "layout(local_size_x = LINE, local_size_y = TWO, local_size_z = __LINE__) in;"),
                       {"-Werror"});
    EXPECT_THAT(stage.sidecar.reflection.workgroup_size.value(), ElementsAre(5, 2, 8));

    box.remove("alias.glsl");
    box.write("alias.glsl", box.read("once.glsl"));  // The same bytes, but another file.
    EXPECT_TRUE(fails_with(box.tool({"a.comp", "-Werror"}), 1, {"alias.glsl:4"}));
}

TEST(Includes, ErrorsShowTheLineInsideTheHeader) {
    const Sandbox box;
    box.write("in: \"cl\"/bröken.glsl", "\nint f() { return undeclared; } // é\n");
    box.write("a.comp", compute("1", "#include <bröken.glsl>"));
    for (const char* debug : {"-g", "-O0"}) {
        EXPECT_TRUE(fails_with(box.tool({"a.comp", "-Iin: \"cl\"", debug}), 1,
                               {"in: \"cl\"/bröken.glsl:2: error: 'undeclared'",
                                "2 | int f() { return undeclared; } // é", "while making a.comp.spv"}));
    }
}

TEST(Text, DebugInformationKeepsNonAsciiTextAndNoCheckoutPath) {
    const Sandbox box;
    std::string comment = "// ";
    for (int i = 0; i < 70'000; ++i) comment += "影";  // Long enough to be cut into several instructions.
    box.write("lib/größe.glsl", "int f() { return 1; } // 阴影\n");
    const CookedStage stage =
        box.cook_stage("src/é.comp", compute("f()", comment + "\n#include <größe.glsl>"), {"-g", "-Ilib"});
    std::string text;
    for_each_instruction(stage.code, [&](const Instruction& instruction) {
        const std::map<std::uint32_t, std::size_t> text_positions{
            {2, 1}, {3, 4}, {7, 2}};  // OpSourceContinued, OpSource, OpString
        if (text_positions.contains(instruction.opcode))
            text += instruction.string_at(text_positions.at(instruction.opcode));
        return true;
    });
    for (const std::string& part : Strings{comment + '\n', "é.comp", "@include1/größe.glsl", "// 阴影"}) {
        EXPECT_NE(text.find(part), std::string::npos) << part.substr(0, 20);
    }
    EXPECT_EQ(text.find(box.root()), std::string::npos);
}

TEST(Text, DebugInformationIsTheSameWhereverTheIncludeFolderLies) {
    const Sandbox box;
    box.write("sdk/x.glsl", "#define X 1\n");
    std::filesystem::create_directory_symlink("sdk", box / "linked");
    const std::string source = compute("X", "#include <x.glsl>");
    EXPECT_EQ(box.cook_stage("p/a.comp", source, {"-g", "-Isdk"}).code,
              box.cook_stage("x/y/p/a.comp", source, {"-g", "-Ilinked"}).code);
}

}  // namespace
}  // namespace shaderc_cook::test
