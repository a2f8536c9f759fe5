#include "compiler/toolchain.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

TEST(Options, HelpVersionAndManPageAgree) {
    const Sandbox box;
    const std::string help = box.cook({"--help"}).out;
    EXPECT_THAT(help, HasSubstr("Examples:"));
    EXPECT_THAT(box.cook({"--version"}).out, HasSubstr(tool_version())) << "the tool was built from other sources";
    EXPECT_THAT(box.cook({"--version"}).out,
                AllOf(HasSubstr("glslang 1"), HasSubstr("SPIRV-Tools"), HasSubstr("SPIRV-Cross")));
    const std::string manual = join(split(read_whole(source_root / "docs/shaderc-cook.1"), '\\'), "");
    const std::string page = read_whole(source_root / "docs/cli.md");
    for (std::size_t start = 0; (start = help.find("--", start + 1)) != std::string::npos;) {
        const std::string option =
            help.substr(start, help.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", start) - start);
        EXPECT_NE(manual.find(option), std::string::npos) << option;
        EXPECT_NE(page.find(option), std::string::npos) << option;
    }
}

TEST(Options, BadCommandLinesExitWithTwoAndWriteNothing) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.write("a.comp.glsl", compute("2"));
    box.write("b.spv", compute("3"));
    const auto before = box.snapshot(".");
    for (const auto& [arguments, message] : std::map<Arguments, std::string>{
             {{}, "there is no ./shaderc-cook.json"},
             {{"absent.vert"}, "no such file"},
             {{"a.comp", "--frobnicate"}, "--frobnicate"},
             {{"a.comp", "--target-env=opengl"}, "vulkan1.0"},
             {{"a.comp", "-j0"}, "-j"},
             {{"a.comp", "--shard=3/2"}, "--shard"},
             {{"a.comp", "-D1X"}, "not a macro name"},
             {{"a.comp", "--check", "--watch"}, "--watch"},
             {{"a.comp", "--namespace=a b"}, "namespace"},
             {{"."}, "both a.comp and a.comp.glsl would write"},
             {{".", "-o", "x.spv"}, "exactly one source"},
             {{"b.spv", "-o", "b.spv", "-fshader-stage=comp"}, "would overwrite one of the inputs"},
             {{"a.comp", "--header=a.comp"}, "would overwrite"},
             {{"a.comp", "--report=a.comp"}, "would overwrite"},
             {{"a.comp", "--stamp=x", "--depfile=x"}, "both"}}) {
        EXPECT_TRUE(fails_with(box.tool(arguments), 2, {message}));
    }
    EXPECT_EQ(box.snapshot("."), before);
    EXPECT_FALSE(box.exists(".shaderc-cook"));
}

TEST(Options, ALineThatGccWouldSplitIsRefused) {
    const Sandbox box;
    box.write("a.comp", stage_with("layout(local_size_x = X) in;"));
    for (const char* line :
         {"-DA=1 -DX=2", "-o out", "\"my out\"", "'x'", "o\\ut", "-Ilib a.comp", "--output out", "out "}) {
        if (paths_have_drives && std::string_view(line) == "o\\ut") continue;  // There it is a path.
        box.write("arguments", concat("a.comp\n", line, '\n'));
        EXPECT_TRUE(fails_with(box.tool({"@arguments"}), 2, {"arguments:2: error: write one argument on each line"}))
            << line;
    }
    for (const char* lines : {"-DX=5 - 2", "-DX=4 -1", "--literal-lines\n-DY=2\n-DX=5 -Y"}) {
        box.write("arguments", concat(lines, "\na.comp"));
        box.cook({"@arguments"});
        EXPECT_EQ(load_stage(box / "a.comp.spv")->sidecar.reflection.workgroup_size.value()[0], 3U) << lines;
    }
}

TEST(Options, OutputsLandWhereTheDesignSays) {
    const Sandbox box;
    box.write("src/deep/a.comp", compute("1"));
    box.write("arguments", "src/deep/a.comp\r\n-o\r\nmy out/x.spv\r\n");
    box.cook({"src"});
    box.cook({"src/deep/a.comp", "-o", "flat"});
    box.cook({"@arguments"});
    EXPECT_THAT(names_in(box, ".", ".spv"), ElementsAre("flat/a.comp.spv", "my out/x.spv", "src/deep/a.comp.spv"));
    EXPECT_TRUE(box.exists("src/.shaderc-cook"));
}

TEST(Options, MeanWhatTheyDoInGlslc) {
    const Sandbox box;
    const std::string source = stage_with("layout(local_size_x = EMPTY SUM(2, 3)) in;");
    const Arguments defines{"-DEMPTY=9", "-D", "EMPTY", "-DSUM(a,b)=a+b"};
    EXPECT_EQ(box.cook_stage("a.comp", source, defines).sidecar.reflection.workgroup_size.value()[0], 5U);
    const std::string chosen = stage_with("#ifdef PIXELS\n#pragma shader_stage(fragment)\n#endif");
    EXPECT_EQ(box.cook_stage("b.vert", chosen).sidecar.reflection.stage, Stage::vertex);
    EXPECT_EQ(box.cook_stage("b.vert", chosen, {"-DPIXELS"}).sidecar.reflection.stage, Stage::fragment);
    EXPECT_EQ(box.cook_stage("b.vert", chosen, {"-DPIXELS", "-fshader-stage=compute"}).sidecar.reflection.stage,
              Stage::compute);
    EXPECT_LT(box.cook_stage("c.comp", compute("1"), {"-O"}).code.size(),
              box.cook_stage("c.comp", compute("1"), {"-O", "-O0"}).code.size());

    box.write("d.comp", compute("1", "#extension GL_EXT_unheard_of : enable"));
    EXPECT_THAT(box.cook({"d.comp"}).err, HasSubstr("d.comp:2: warning:"));
    EXPECT_THAT(box.cook({"d.comp", "-w", "-Werror"}).err, Not(HasSubstr("warning")));
    EXPECT_TRUE(fails_with(box.tool({"d.comp", "-Werror"}), 1, {"d.comp:2: error:"}));
}

TEST(Diagnostics, ComeInOneOrderForAnyJobCount) {
    const Sandbox box;
    for (int i = 0; i < 30; ++i)
        box.write(concat(i, ".comp"),
                  compute(concat("bad", i), std::string(static_cast<std::size_t>(i * 7 % 30), '\n')));
    const auto errors_with = [&](const char* jobs) {
        const std::string text = box.tool({".", jobs}).err;
        return text.substr(0, text.rfind("shaderc-cook: 30 failed (vulkan1.2"));
    };
    EXPECT_EQ(errors_with("-j1"), errors_with("-j3"));
}

TEST(Diagnostics, FollowTheChosenFormatAndStayText) {
    const Sandbox box;
    box.write("a,b%\n::c.comp", compute("oops"));
    const auto in_format = [&](const char* format) {
        return box.run({tool_path, ".", "--diagnostics-format", format}, {"GITHUB_WORKSPACE="}).err;
    };
    EXPECT_THAT(in_format("github"),
                testing::StartsWith("::error file=a%2Cb%25%0A%3A%3Ac.comp,line=4::'oops' : undeclared identifier\n"));
    EXPECT_THAT(in_format("msvc"), testing::StartsWith("a,b%\\x0a::c.comp(4): error: 'oops'"));
    EXPECT_EQ(at(at(report_of(box, {"."}), "stages").children.at(0), "source").text, "a,b%\n::c.comp");
}

TEST(Diagnostics, HaveColourOnlyOnATerminalThatWantsIt) {
    const Sandbox box;
    box.write("a.comp", compute("oops"));
    const auto on_terminal = [&](const char* no_color) {
        return box
            .run(
                {"env", "TERM=xterm", no_color, "TOOL=" + tool_path, "script", "-qec", "\"$TOOL\" a.comp", "/dev/null"})
            .out;
    };
    EXPECT_THAT(on_terminal("NO_COLOR="), HasSubstr("\x1B[1;31merror:"));
    EXPECT_THAT(on_terminal("NO_COLOR=1"), HasSubstr("a.comp:4: error:"));
    EXPECT_THAT(box.tool({"a.comp"}).err, Not(HasSubstr("\x1B")));
}

}  // namespace
}  // namespace shaderc_cook::test
