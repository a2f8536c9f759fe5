// The sample renderer in shaders/, cooked through its manifest and handed to lavapipe.
#include <algorithm>

#include <gmock/gmock.h>

#include "shaderc_cook/permutations.hpp"
#include "support/sandbox.hpp"
#include "vulkan/graphics.hpp"

namespace shaderc_cook::test {
namespace {

using testing::ElementsAre;
using Vec3 = std::array<float, 3>;
using Vec4 = std::array<float, 4>;
using Mat4 = std::array<Vec4, 4>;

Mat4 placed(float x, float scale) { return {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}, {x, 0, 0, 1}}}; }

class Samples : public testing::Test {
protected:
    Samples() { sandbox.cook({source_root / "shaders/shaderc-cook.json", "-o", "out"}); }

    [[nodiscard]] CookedProgram load(const std::string& name) const {
        return load_cooked(sandbox / ("out/" + name + std::string(program_suffix)));
    }

    [[nodiscard]] CookedProgram load(const std::string& name, std::vector<Define> defines) const {
        const auto index = must(load_permutations(sandbox / ("out/" + name + std::string(permutations_suffix))));
        const Permutation* found = index.find(std::move(defines));
        if (found == nullptr) throw std::runtime_error("no such permutation of " + name);
        return load_cooked(sandbox / ("out/" + found->file));
    }

    [[nodiscard]] bool is_supported(const CookedProgram& cooked) const {
        for (const CookedStage& stage : cooked.stages) {
            for (const std::string& capability : stage.sidecar.usage.capabilities) {
                if (!gpu.supports(capability)) return false;
            }
        }
        return true;
    }

    Sandbox sandbox;
    Gpu gpu;
};

TEST_F(Samples, EverySupportedProgramMakesAPipeline) {
    std::set<Stage> stages;
    std::vector<std::string> unsupported;
    int pipelines = 0;
    for (const auto& entry : std::filesystem::directory_iterator(sandbox / "out")) {
        const std::string file = entry.path().filename();
        if (!file.ends_with(program_suffix)) continue;
        SCOPED_TRACE(file);
        const CookedProgram cooked = load_cooked(entry.path());
        for (const ProgramModule& linked : cooked.program.modules) stages.insert(linked.stage);
        if (is_supported(cooked)) {
            EXPECT_NE(create_pipeline(gpu, cooked).handle, VK_NULL_HANDLE);
            ++pipelines;
        } else {
            unsupported.push_back(file.substr(0, file.size() - program_suffix.size()));
        }
    }
    EXPECT_EQ(stages.size(), enum_names<Stage>.size());
    EXPECT_EQ(pipelines, gpu.supports("RayTracingKHR") ? 20 : 17);  // Debian 13's lavapipe, or 12's.
    EXPECT_THAT(unsupported, testing::IsSubsetOf({"meshlets", "reflections", "reflections_query"}));
    EXPECT_LT(gpu.layouts().pipeline_layout_count(), static_cast<std::size_t>(pipelines));
}

TEST_F(Samples, ScenePassesShareTheFrameSet) {
    const CookedProgram lit = load("lit", {{"SKINNED", "1"}, {"SHADOWS", "0"}});
    const auto frame_set = [&](const CookedProgram& cooked) {
        return must(gpu.layouts().pipeline_layout(cooked.program.layout)).sets[0];
    };
    for (const CookedProgram& other : {load("shadow", {{"SKINNED", "0"}}), load("terrain"), load("normals")}) {
        EXPECT_EQ(frame_set(other), frame_set(lit));
        EXPECT_TRUE(other.program.layout.push_constant_ranges == lit.program.layout.push_constant_ranges);
    }
    EXPECT_NE(frame_set(load("tonemap")), frame_set(lit));
}

TEST_F(Samples, CullingKeepsTheInstancesInView) {
    const CookedProgram cull = load("cull");
    const BufferLayout& view = block_of(cull.program, "view");
    const BufferLayout& scene = block_of(cull.program, "scene");
    const BufferLayout& draws = block_of(cull.program, "draws");
    const auto element = [](const char* array, std::uint32_t index, const char* member = "") {
        return array + ('[' + std::to_string(index) + ']') + member;
    };

    // The frustum is the cube from -10 to 10.
    Buffers buffers;
    for (std::uint32_t i = 0; i < 6; ++i) {
        Vec4 plane{0, 0, 0, 10};
        plane[i / 2] = i % 2 == 0 ? 1 : -1;
        put(buffers[0], view, element("planes", i), plane);
    }
    // Unit spheres at x = -70 to 29, in two workgroups. The first is scaled until it reaches into view.
    constexpr std::uint32_t instances = 100;
    std::map<std::uint32_t, std::uint32_t> expected;
    for (std::uint32_t i = 0; i < instances; ++i) {
        put(buffers[1], scene, element("instances", i, ".model"), placed(static_cast<float>(i) - 70, i == 0 ? 65 : 1));
        put(buffers[1], scene, element("instances", i, ".sphere"), Vec4{0, 0, 0, 1});
        put(buffers[1], scene, element("instances", i, ".indexCount"), 3 * i + 3);
        put(buffers[1], scene, element("instances", i, ".vertexOffset"), -7);
        put(buffers[2], draws, element("commands", i, ".firstInstance"), 0U);
        if (i == 0 || (i >= 59 && i <= 81)) expected[i] = 3 * i + 3;
    }
    Bytes batch;
    put(batch, cull.program.push_constants.at(0).value.buffer, "instanceCount", instances);

    const Bytes result = gpu.run_compute(cull.stages.at(0), buffers, {2, 1, 1}, batch).at(2);

    ASSERT_EQ(get<std::uint32_t>(result, draws, "count"), expected.size());
    std::map<std::uint32_t, std::uint32_t> drawn;
    for (std::uint32_t i = 0; i < expected.size(); ++i) {
        const auto command = get<VkDrawIndexedIndirectCommand>(result, draws, element("commands", i));
        EXPECT_EQ(command.instanceCount, 1U);
        EXPECT_EQ(command.vertexOffset, -7);
        drawn[command.firstInstance] = command.indexCount;
    }
    EXPECT_EQ(drawn, expected);
}

TEST_F(Samples, SkinningFollowsBufferReferences) {
    const CookedStage skin = load("skin").stages.at(0);
    const Reflection& reflection = skin.sidecar.reflection;
    const BufferLayout& arguments = reflection.push_constants.at(0).buffer;
    const auto pointee = [&](std::string_view pointer) {
        const std::string& name = find_member(arguments, pointer).value().member->type_name;
        for (const BufferLayout& block : reflection.pointees) {
            if (block.name == name) return block;
        }
        throw std::runtime_error("no pointee " + name);
    };

    std::map<std::string, Bytes> data;
    for (const std::string vertex : {"at[0]", "at[1]"}) {
        put(data["rest"], pointee("rest"), vertex + ".position", Vec3{1, 2, 3});
        put(data["rest"], pointee("rest"), vertex + ".normal", Vec3{0, 1, 0});
        put(data["rest"], pointee("rest"), vertex + ".uv", std::array{0.25F, 0.5F});
    }
    data["posed"].resize(data["rest"].size());
    put(data["joints"], pointee("joints"), "at[0]", placed(10, 1));
    put(data["joints"], pointee("joints"), "at[1]", placed(0, 2));
    // Vertex 0 follows joint 0 through its first weight, and vertex 1 follows joint 1 through its second.
    put(data["influences"], pointee("influences"), "at[0].weights", 0x00FFU);
    put(data["influences"], pointee("influences"), "at[1].joints", 0x0100U);
    put(data["influences"], pointee("influences"), "at[1].weights", 0xFF00U);

    Bytes pushed;
    std::map<std::string, HostBuffer> buffers;
    for (const auto& [name, bytes] : data)
        put(pushed, arguments, name, gpu.address_of(buffers[name] = gpu.buffer(bytes)));
    put(pushed, arguments, "vertexCount", 2U);

    gpu.run_compute(skin, {}, {1, 1, 1}, pushed);

    EXPECT_THAT(get<Vec3>(buffers["posed"].bytes, pointee("posed"), "at[0].position"), ElementsAre(11, 2, 3));
    EXPECT_THAT(get<Vec3>(buffers["posed"].bytes, pointee("posed"), "at[1].position"), ElementsAre(2, 4, 6));
}

}  // namespace
}  // namespace shaderc_cook::test
