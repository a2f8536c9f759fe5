// Linking rules that depend on more than a stage's variables, from GLSL through the real binary.
#include <set>

#include "shaderc_cook/program.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

const std::string mesh_extension = "#extension GL_EXT_mesh_shader : require\n";
const std::string ray_extension = "#extension GL_EXT_ray_tracing : require\n";

class Linking : public testing::Test {
protected:
    /// Cooks these stages, by file name, as the program "p".
    Finished link(const std::vector<std::pair<std::string, std::string>>& stages, Arguments options = {}) {
        Strings names;
        for (const auto& [name, source] : stages) {
            box.write(name, source);
            names.push_back(concat('"', name, '"'));
        }
        box.write("shaderc-cook.json", concat(R"({"output": "out", "programs": {"p": [)", join(names, ","), "]}}"));
        return box.tool(std::move(options));
    }

    Sandbox box;
};

TEST_F(Linking, WarningsFollowTheWarningOptions) {
    const auto with = [&](const Arguments& options) {
        return link({{"a.vert", stage_with("layout(push_constant) uniform P { vec4 rect; uint pad; } p;")},
                     {"a.frag", stage_with("layout(push_constant) uniform P { vec4 rect; uint srgb; } p;")}},
                    options);
    };
    EXPECT_TRUE(fails_with(with({}), 0, {"warning", "p.srgb", "p.pad"}));
    const Arguments by_hand{"link", "out/a.vert.spv", "out/a.frag.spv", "-o", "x.json"};
    for (Arguments command : {Arguments{}, by_hand}) {
        command.emplace_back("-Werror");
        EXPECT_TRUE(fails_with(box.tool(command), 1, {"p.pad", "[-Werror]"}));
        command.back() = "-w";
        EXPECT_THAT(box.cook(command).err, Not(HasSubstr("warning")));
    }
}

TEST_F(Linking, ANestedStructMayBeAPrefixAndAMismatchNamesTheInnermostMember) {
    const auto with = [&](std::string_view members) {
        const std::string block = " };\nlayout(binding = 0) uniform Frame { Camera cam; } f;";
        return link({{"a.vert", stage_with("struct Camera { mat4 view;" + block)},
                     {"a.frag", stage_with(concat("struct Camera { ", members, block))}},
                    {"-Werror"});
    };
    EXPECT_TRUE(fails_with(with("mat4 view; vec4 eye;"), 0, {}));
    EXPECT_EQ(load_program(box / "out/p.program.json")->resources.at(0).value.buffer.value().size, 80U);
    EXPECT_TRUE(fails_with(with("vec4 eye; mat4 view;"), 1, {"'f.cam.view' (mat4 at offset 16"}));
}

TEST_F(Linking, OnePointeeHasOneLayout) {
    const auto declaring = [](std::string_view layout) {
        return stage_with(concat("#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference, ", layout,
                                 ") buffer Data { float v[2]; };\nlayout(push_constant) uniform P { Data data; };"));
    };
    EXPECT_TRUE(fails_with(link({{"a.vert", declaring("std140")}, {"a.frag", declaring("std430")}}), 1,
                           {"the pointee Data is declared in two ways"}));
}

TEST_F(Linking, PassthroughInputsFeedTheNextStage) {
    EXPECT_TRUE(fails_with(
        link({{"a.vert", stage_with("layout(location = 0) out B { vec4 tint; };")},
              {"a.geom", stage_with("#extension GL_NV_geometry_shader_passthrough : require\nlayout(triangles) in;\n"
                                    "layout(location = 0, passthrough) in B { vec4 tint; } b[];")},
              {"a.frag", stage_with("layout(location = 0) in B { vec4 tint; };")}},
             {"-Werror"}),
        0, {}));
}

TEST_F(Linking, TaskAndMeshStagesUseOneExtension) {
    const std::string layout = "layout(points, max_vertices = 1, max_primitives = 1) out;";
    EXPECT_TRUE(
        fails_with(link({{"a.task", stage_with("#extension GL_NV_mesh_shader : require", "gl_TaskCountNV = 1;")},
                         {"a.mesh", stage_with(mesh_extension + layout)}}),
                   1, {"GL_NV_mesh_shader"}));
    EXPECT_TRUE(fails_with(link({{"a.mesh", stage_with(mesh_extension + layout + "taskPayloadSharedEXT uint n;",
                                                       "SetMeshOutputsEXT(n, 1);")}}),
                           0, {"warning: there is no task stage"}));
}

TEST_F(Linking, RayTracingStagesKeepTheirOrderAndNeedNoRaygenStage) {
    const std::pair<std::string, std::string> sky{
        "sky.rmiss", stage_with(ray_extension + "layout(location = 0) rayPayloadInEXT vec3 c;")};
    const std::pair<std::string, std::string> shadow{
        "shadow.rmiss", stage_with(ray_extension + "layout(location = 0) rayPayloadInEXT bool lit;")};
    std::set<std::uint64_t> hashes;
    for (const auto& order : {std::vector{sky, shadow}, std::vector{shadow, sky}}) {
        ASSERT_EQ(link(order).status, 0);
        const Program program = *load_program(box / "out/p.program.json");
        EXPECT_EQ(program.modules.at(0).file, order[0].first + ".spv");
        hashes.insert(program.stable_hash);
    }
    EXPECT_EQ(hashes.size(), 2U);

    const std::pair<std::string, std::string> hit{"a.rchit", stage_with(ray_extension)};
    ASSERT_EQ(link({sky, hit}).status, 0);
    box.write("before.json", box.read("out/p.program.json"));
    ASSERT_EQ(link({hit, sky}).status, 0);
    const Finished compared = box.tool({"diff", "before.json", "out/p.program.json"});
    EXPECT_EQ(compared.status, 1);
    EXPECT_THAT(compared.out, HasSubstr("order of the modules"));
}

TEST_F(Linking, TwoSharedSetsWithOneNumberStaySeparate) {
    box.write("a.comp", compute("1"));
    box.write("b.comp", stage_with("layout(binding = 0) uniform sampler2D t;"));
    box.write("shaderc-cook.json", R"({"output": "out", "programs": {"a": ["a.comp"], "b": ["b.comp"]},
        "sharedSets": [{"set": 0, "programs": ["a"]}, {"set": 0, "programs": ["b"]}]})");
    box.cook({});
    EXPECT_NE(load_program(box / "out/a.program.json")->pipeline_layout_hash,
              load_program(box / "out/b.program.json")->pipeline_layout_hash);
}

}  // namespace
}  // namespace shaderc_cook::test
