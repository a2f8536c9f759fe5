// Modules from another compiler, as sources.
#include <spirv-tools/libspirv.hpp>

#include "compiler/instructions.hpp"
#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class Foreign : public Project {
protected:
    Foreign() {
        box.write("pre/a.vert.spv", module_of("vert", "layout(binding = 0) uniform Camera { mat4 m; } camera;",
                                              "gl_Position = camera.m[0];"));
        box.write("glsl/a.frag", stage_with(""));
    }

    static std::string module_of(const std::string& extension, std::string_view declarations,
                                 std::string_view body = "") {
        const Sandbox elsewhere;
        elsewhere.write("x." + extension, stage_with(declarations, body));
        return elsewhere.cook({"x." + extension, "-o", "-"}).out;
    }

    const std::string mixed =
        R"("sources": ["glsl", "pre/*.spv"], "matrix": {"N": [0, 1]}, "header": "h.hpp", "embed": "e.cpp",
        "programs": {"a": ["a.vert.spv", "a.frag"]}, "bindings": [{"name": "camera", "dynamic": true}])";
};

TEST_F(Foreign, JoinProgramsAndAreNeverStale) {
    ASSERT_TRUE(cooks(mixed));
    EXPECT_EQ(box.read("out/a.vert.spv"), box.read("pre/a.vert.spv"));
    EXPECT_THAT(files_of("a.N-1"), ElementsAre("a.vert.spv", "a.frag.N-1.spv"));
    EXPECT_THAT(box.read("h.hpp"), HasSubstr("using Camera"));
    box.cook({"verify", "out"});
    box.cook({"--check"});

    box.write("pre/a.vert.spv", module_of("vert", "layout(binding = 3) uniform Camera { vec4 v; } camera;"));
    EXPECT_TRUE(fails_with(box.tool({"--check"}), 1, {"out/a.vert.spv: error: stale", "h.hpp", "e.cpp"}));
    box.cook({});
    EXPECT_EQ(program("a.N-0").layout.sets.at(0).bindings.at(0).binding, 3U);
    box.write("pre/a.vert.spv", box.read("pre/a.vert.spv").substr(0, 200));
    EXPECT_TRUE(fails_with(box.tool({}), 1, {"pre/a.vert.spv: error: the module is truncated"}));
}

TEST_F(Foreign, CountOnlyWhereNamedAndAreNeverRemoved) {
    ASSERT_TRUE(cooks(R"("sources": [".", "**/*"])"));
    EXPECT_THAT(names_in(box, "out", ".spv"), ElementsAre("glsl/a.frag.spv"));
    for (int run = 0; run < 2; ++run) ASSERT_TRUE(cooks(R"("sources": ["**/*.spv"])"));
    EXPECT_THAT(names_in(box, "out", ".spv"), ElementsAre("pre/a.vert.spv"));

    box.write("m.json", R"({"sources": ["glsl", "glsl/*.spv"]})");
    box.write("glsl/kept.spv", box.read("pre/a.vert.spv"));
    EXPECT_TRUE(fails_with(box.tool({"m.json"}), 2, {"also matches glsl/a.frag.spv, which this cook writes"}));
    for (const char* sources : {R"(["glsl", "glsl/kept.spv"])", R"(["glsl/a.frag.spv"])"}) {
        box.write("m.json", concat(R"({"sources": )", sources, '}'));
        box.cook({"m.json"});
    }
    EXPECT_THAT(names_in(box, "glsl"), ElementsAre("a.frag", "a.frag.spv", "a.frag.spv.reflection.json", "kept.spv"));
}

TEST_F(Foreign, EachEntryPointIsAStage) {
    Words both;
    ASSERT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_0)
                    .Assemble(R"(
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %vs "main"
        OpEntryPoint Fragment %fs "main"
        OpExecutionMode %fs OriginUpperLeft
        OpDecorate %map DescriptorSet 0
        OpDecorate %map Binding 1
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %sampler = OpTypeSampler
        %pointer = OpTypePointer UniformConstant %sampler
        %map = OpVariable %pointer UniformConstant
        %vs = OpFunction %void None %function
        %vs_start = OpLabel
        OpReturn
        OpFunctionEnd
        %fs = OpFunction %void None %function
        %fs_start = OpLabel
        %loaded = OpLoad %sampler %map
        OpReturn
        OpFunctionEnd)",
                              &both));
    box.write("both.spv", bytes_of(both));
    for (const std::string place : {"out/", ""}) {
        box.write("m.json", concat(R"({"sources": ["both.spv"], "header": "h.hpp", "programs": {"p": ["both.spv"]})",
                                   place.empty() ? "}" : R"(, "output": "out"})"));
        box.cook({"m.json"});
        box.cook({"m.json", "--check"});
        box.cook({"verify", place + "p.program.json", place + "both.spv.main.fragment.reflection.json"});
        EXPECT_THAT(load_program(box / (place + "p.program.json"))->layout.sets.at(0).bindings,
                    ElementsAre(Binding{1, DescriptorType::sampler, 1, {Stage::fragment}}));
        EXPECT_THAT(box.read("h.hpp"),
                    AllOf(HasSubstr("namespace both_main_vertex"), HasSubstr("namespace both_main_fragment")));
    }
    box.cook({"both.spv", "-o", "unowned"});
    box.write("both.spv", box.read("pre/a.vert.spv"));
    box.cook({"both.spv", "-o", "unowned"});
    box.cook({"verify", "unowned"});
    box.cook({"m.json"});
    EXPECT_FALSE(box.exists("both.spv.main.fragment.reflection.json"));
    box.replace("m.json", R"(["both.spv"]})", R"([{"source": "both.spv", "entry": "vs"}]})");
    EXPECT_TRUE(fails_with(box.tool({"m.json"}), 2, {"no entry point \"vs\"; it has main"}));
}

TEST_F(Foreign, AnOutputThatBecomesASourceIsNoLongerOurs) {
    box.write("glsl/b.frag", stage_with(""));
    for (const char* sources : {R"(["glsl"])", R"(["glsl", "glsl/a.frag.spv"])", R"(["glsl"])"}) {
        box.write("m.json", concat(R"({"sources": )", sources, '}'));
        box.cook({"m.json"});
        box.remove("glsl/a.frag");
    }
    EXPECT_TRUE(box.exists("glsl/a.frag.spv"));
}

TEST_F(Foreign, ACopyNeverReplacesAModuleThatNoCookWrote) {
    const std::string precious = module_of("comp", "");
    box.write("other/a.vert.spv", precious);
    EXPECT_TRUE(fails_with(box.tool({"pre/a.vert.spv", "-o", "other"}), 1, {"a module that no cook wrote"}));
    EXPECT_EQ(box.read("other/a.vert.spv"), precious);
}

TEST_F(Foreign, AWatcherSeesTheModuleThatMendsItsManifest) {
    box.write(
        "m.json",
        R"({"sources": ["pre/*.spv"], "output": "out", "programs": {"p": [{"source": "a.vert.spv", "entry": "lead"}]}})");
    Process watcher({tool_path, "m.json", "--watch"}, box.root());
    ASSERT_TRUE(eventually([&] { return watcher.err().contains("nothing was cooked"); }));
    std::this_thread::sleep_for(std::chrono::milliseconds(300));  // Past the cook that follows any new folder.
    box.replace("pre/a.vert.spv", "main", "lead");
    EXPECT_TRUE(eventually([&] { return box.exists("out/p.program.json"); })) << watcher.err();
}

TEST_F(Foreign, AWatcherSeesNewAndChangedModules) {
    ASSERT_TRUE(cooks(R"("sources": ["pre/*.spv"])"));
    Process watcher({tool_path, "--watch"}, box.root());
    ASSERT_TRUE(eventually([&] { return !watcher.err().empty(); }));
    for (const char* declaration : {"", "layout(binding = 0) uniform sampler2D t;"}) {
        const std::string module = module_of("comp", declaration);
        box.write("pre/new.spv", module);
        ASSERT_TRUE(eventually([&] { return box.exists("out/new.spv") && box.read("out/new.spv") == module; }))
            << watcher.err();
    }
}

TEST_F(Foreign, ReflectTakesFoldersAndOtherLanguagesAreShownTheWay) {
    EXPECT_THAT(box.cook({"reflect", ".", "pre"}).err, HasSubstr("1 sidecar written"));
    EXPECT_TRUE(fails_with(box.tool({"reflect", "glsl"}), 1, {"no .spv file"}));
    box.write("a.hlsl", "float4 main() : SV_Target { return 0; }");
    box.write("b.Slang", "");
    box.write("hlsl.frag", box.read("a.hlsl"));
    EXPECT_TRUE(fails_with(box.tool({"a.hlsl"}), 2, {"HLSL is not compiled here", "name the .spv file"}));
    EXPECT_TRUE(fails_with(cook_with(R"("sources": ["*.slang"])"), 2, {"Slang is not compiled here"}));
    EXPECT_TRUE(fails_with(box.tool({"hlsl.frag"}), 1, {"If this is HLSL"}));
}

}  // namespace
}  // namespace shaderc_cook::test
