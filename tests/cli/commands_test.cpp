#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

const std::string scene_block = "layout(binding = 0) uniform Scene { float time; mat4 viewProj; } scene;";

TEST(Verify, TellsFaultsApartWithoutSources) {
    const Sandbox box;
    for (const char* name : {"a", "b", "c", "d"})
        box.write(concat("src/", name, ".comp"), compute(concat('0' + name[0] - 'a')));
    box.cook({"src", "-o", "out"});
    box.cook({"link", "out/a.comp.spv", "-o", "out/a.program.json"});
    box.remove("src");
    EXPECT_THAT(box.cook({"verify", "out"}).err, HasSubstr("5 verified"));
    box.replace("out/a.comp.spv.reflection.json", "\"set\": 0", "\"set\": 1");
    box.write("out/b.comp.spv", box.read("out/c.comp.spv"));
    box.remove("out/d.comp.spv.reflection.json");
    EXPECT_TRUE(fails_with(box.tool({"verify", "out"}), 1,
                           {"a.comp.spv.reflection.json: error: edited", "b.comp.spv.reflection.json: error: left over",
                            "d.comp.spv: error: the module has no sidecar", "a.program.json: error", "1 verified"}));
    box.cook({"verify", "out/c.comp.spv"});
}

TEST(Inspect, ShowsBindingsAndPadding) {
    const Sandbox box;
    box.write("a.comp", stage_with(scene_block));
    box.cook({"a.comp"});
    box.cook({"link", "a.comp.spv", "-o", "a.json"});
    for (const char* file : {"a.comp.spv", "a.comp.spv.reflection.json", "a.json"}) {
        EXPECT_THAT(box.cook({"inspect", file}).out,
                    AllOf(HasSubstr("0    0        scene  uniform_buffer"), HasSubstr("4       12    (padding)"),
                          HasSubstr("16      64    viewProj   mat4")));
    }
}

TEST(Diff, SpeaksTheUsersTerms) {
    const Sandbox box;
    const auto diff_after = [&](const std::string& declarations, const std::string& body) {
        box.write("a.comp", stage_with(declarations, body));
        box.cook({"a.comp", "-o", "new"});
        return box.tool({"diff", "old", "new"});
    };
    box.write("a.comp", stage_with("layout(binding = 0) uniform Scene { mat4 viewProj; } scene;"));
    box.cook({"a.comp", "-o", "old"});
    Finished run = diff_after("layout(binding = 0) uniform Scene { mat4 viewProj; } scene;", "barrier();");
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.out, HasSubstr("only the code changed"));
    run = diff_after(scene_block, "");
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.out,
                AllOf(HasSubstr("Scene.viewProj: offset 0 -> 16\n"), HasSubstr("Scene.time: added (float at offset 0)"),
                      HasSubstr("buffer contents changed; the descriptor layout is the same")));
    EXPECT_THAT(diff_after("layout(binding = 1) uniform Scene { mat4 viewProj; } scene;", "").out,
                AllOf(HasSubstr("scene: binding 0 -> 1"), HasSubstr("layout changed")));
    box.cook({"a.comp", "-o", "bare", "--no-reflect"});
    EXPECT_THAT(box.tool({"diff", "new", "bare"}).out, HasSubstr("its sidecar was removed"));
    EXPECT_EQ(box.tool({"diff", "old/a.comp.spv", "absent.json"}).status, 2);
}

TEST(Reflect, TakesStrippedModulesAndKeepsGoodSidecars) {
    const Sandbox box;
    const CookedStage cooked = box.cook_stage(
        "a.comp", stage_with(scene_block + "layout(binding = 1) buffer O { mat4 o; };", "o = scene.viewProj;"), {"-O"});
    EXPECT_THAT(box.cook({"reflect", "a.comp.spv"}).err, HasSubstr("1 kept"));
    EXPECT_EQ(load_stage(box / "a.comp.spv")->sidecar, cooked.sidecar);
    box.cook({"reflect", "a.comp.spv", "--force"});
    const Resource scene = load_stage(box / "a.comp.spv")->sidecar.reflection.resources.at(0);
    EXPECT_EQ(scene.name, "");
    EXPECT_EQ(scene.buffer->members.at(1).offset, 16U);
}

TEST(Reflect, RefusesAModuleCutAtAnyWord) {
    const Sandbox box;
    const std::size_t words = box.cook_stage("a.comp", compute("1")).code.size();
    Arguments arguments{"reflect"};
    for (std::size_t kept = 0; kept < words; ++kept)
        box.write(arguments.emplace_back(concat("cut/", kept, ".spv")), box.read("a.comp.spv").substr(0, 4 * kept));
    EXPECT_TRUE(fails_with(box.tool(arguments), 1, {"truncated", concat("0 sidecars written, ", words, " errors")}));
}

TEST(Reflect, WritesASidecarForEachEntryPoint) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.write("b.vert",
              stage_with("layout(binding = 5) uniform sampler2D height;", "gl_Position = texture(height, vec2(0));"));
    box.cook({"."});
    ASSERT_EQ(box.run({"spirv-link", "--target-env", "vulkan1.2", "a.comp.spv", "b.vert.spv", "-o", "both.spv"}).status,
              0);
    box.cook({"reflect", "both.spv"});
    EXPECT_EQ(load_stage(box / "both.spv")->sidecar.stable_hash, load_stage(box / "a.comp.spv")->sidecar.stable_hash);
    EXPECT_EQ(load_stage(box / "both.spv", box / "both.spv.main.vertex.reflection.json")->sidecar.stable_hash,
              load_stage(box / "b.vert.spv")->sidecar.stable_hash);
    box.cook({"link", "both.spv.main.vertex.reflection.json", "-o", "p.program.json"});
    EXPECT_THAT(box.cook({"verify", "."}).err, HasSubstr("5 verified"));
}

TEST(Verify, FailsAProgramWhoseModuleBecameAnotherStageAndARepeatedKey) {
    const Sandbox box;
    box.write("a.comp", stage_with(""));
    box.write("b.frag", stage_with(""));
    box.cook({"a.comp", "-o", "out"});
    box.cook({"link", "out/a.comp.spv", "-o", "out/p.program.json"});
    box.cook({"b.frag", "-o", "out/a.comp.spv"});
    EXPECT_TRUE(
        fails_with(box.tool({"verify", "out"}), 1, {"was linked as a compute stage, and is now a fragment stage"}));
    box.replace("out/a.comp.spv.reflection.json", "\"spirvVersion\": \"1.5\"",
                R"("spirvVersion": "1.5", "spirvVersion": "1.0")");
    EXPECT_TRUE(fails_with(box.tool({"verify", "out/a.comp.spv"}), 1,
                           {"usage.spirvVersion: the key \"spirvVersion\" is given twice"}));
}

}  // namespace
}  // namespace shaderc_cook::test
