#include <future>

#include "compiler/toolchain.hpp"
#include "shaderc_cook/compile.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

ReadHeader headers_in(std::map<std::string, std::string> files) {
    return [files = std::move(files)](const std::string& path) {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    };
}

std::string messages_of(const CompiledShader& shader) {
    std::string text;
    for (const Diagnostic& diagnostic : shader.diagnostics) append(text, to_string(diagnostic), '\n');
    return text;
}

TEST(CompilerLibrary, GivesTheToolsBytes) {
    const std::map<std::string, std::string> headers{
        {"src/near.glsl", "\xEF\xBB\xBF#pragma once\r\nint near() { return A; } // é\r\n"},
        {"lib/far.glsl", "#include \"../src/near.glsl\"\n"}};
    const std::string source = compute("near() + B", "#include \"near.glsl\"\n#include <far.glsl>");
    const Sandbox box;
    const std::string versions = toolchain_versions();
    if (!box.cook({"--version"}).out.contains(split(versions, '\n').at(1)))
        GTEST_SKIP() << "the tuned tool has another glslang than this build's library";
    for (const auto& [name, text] : headers) box.write(name, text);
    const CompileOptions plain{.defines = {{"B", "0"}, {"A", "1"}, {"B", "2"}}, .include_dirs = {"./lib//"}};
    CompileOptions debug = plain;
    debug.debug = DebugInfo::source;
    CompileOptions optimized = plain;
    optimized.optimize = Optimization::performance;
    for (const auto& [flag, options] :
         std::map<std::string, CompileOptions>{{"-O0", plain}, {"-g", debug}, {"-O", optimized}}) {
        const CookedStage cooked = box.cook_stage("src/a.comp", source, {"-DA=1", "-DB=2", "-Ilib", flag});
        const CompiledShader shader = compile("src/a.comp", source, options, headers_in(headers));
        ASSERT_TRUE(shader) << messages_of(shader);
        EXPECT_EQ(shader.code, cooked.code) << flag;
        EXPECT_EQ(to_json(shader.sidecar.value()), box.read("src/a.comp.spv.reflection.json")) << flag;
    }
}

TEST(CompilerLibrary, ReportsFaultsAsValuesAndOpensNoFile) {
    const Sandbox box;
    box.write("real.glsl", "");
    EXPECT_THAT(messages_of(compile(box / "a.comp", compute("1", "#include \"real.glsl\""))),
                HasSubstr("a.comp:2: error: cannot include \"real.glsl\": no such file"));
    const CompiledShader broken =
        compile("fx/a.comp", compute("1", "#include \"../h.glsl\""), {}, headers_in({{"h.glsl", "\nint x = nope;\n"}}));
    EXPECT_FALSE(broken || broken.sidecar);
    EXPECT_THAT(messages_of(broken), testing::StartsWith("h.glsl:2: error: 'nope'"));
    const ReadHeader failing = [](const std::string& /*path*/) -> std::string {
        throw std::runtime_error("the archive is damaged");
    };
    EXPECT_THAT(messages_of(compile("a.comp", compute("1", "#include \"h.glsl\""), {}, failing)),
                HasSubstr("the archive is damaged"));
    EXPECT_THAT(messages_of(compile("a.comp", compute("1"), {.defines = {{"X", "1\n#error"}}})),
                HasSubstr("its own line"));
    EXPECT_THAT(messages_of(compile("unnamed", compute("1"))), HasSubstr("cannot tell the stage"));
    EXPECT_TRUE(compile("unnamed", compute("1"), {.stage = Stage::compute}));
}

TEST(CompilerLibrary, TheCallbackMayCompileToo) {
    const ReadHeader checking = [](const std::string& /*path*/) {
        return compile("node.comp", compute("1")) ? "#define V 1\n" : "#error\n";
    };
    EXPECT_EQ(compile("a.comp", compute("V", "#include \"v.glsl\""), {}, checking).code,
              compile("a.comp", compute("1")).code);
}

TEST(CompilerLibrary, ThreadsCanCompileAtOnce) {
    const auto compile_all = [] {
        std::vector<std::vector<std::uint32_t>> modules;
        modules.reserve(12);
        for (int i = 0; i < 12; ++i) {
            const CompileOptions options{.optimize = i % 3 == 0 ? Optimization::performance : Optimization::none,
                                         .defines = {{"N", concat(i)}}};
            modules.push_back(compile("a.comp", compute("V", "#include \"v.glsl\""), options,
                                      headers_in({{"v.glsl", "#define V N\n"}}))
                                  .code);
        }
        return modules;
    };
    std::vector<std::future<std::vector<std::vector<std::uint32_t>>>> threads(4);
    for (auto& thread : threads) thread = std::async(std::launch::async, compile_all);
    const auto expected = compile_all();
    EXPECT_THAT(expected, testing::Each(Not(IsEmpty())));
    for (auto& thread : threads) EXPECT_TRUE(thread.get() == expected);
}

}  // namespace
}  // namespace shaderc_cook::test
