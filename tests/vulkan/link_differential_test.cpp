// Random pipelines, judged by `link` and by the validation layer. SHADERC_COOK_TEST_PIPELINES sets how many.
#include "shaderc_cook/link.hpp"
#include "support/expect.hpp"
#include "vulkan/graphics.hpp"
#include "vulkan/random_pipelines.hpp"

namespace shaderc_cook::test {
namespace {

/// What Vulkan's rules, or the need for one layout and one C++ struct, make of a change.
std::string_view right_verdict(Change change) {
    if (change < Change::renamed_member) return "links";
    return change < Change::missing_output ? "warns" : "refuses";
}

/// Why the layer may object to a pipeline that `link` takes, or take one that it refuses. Empty if they must agree.
std::string_view excuse_for(Change change, bool is_old_layer) {
    switch (change) {
        case Change::longer_array:
        case Change::loose_inputs:
            return "The layer counts one location for an array in a block.";
        case Change::other_per_vertex:
            return "Vulkan matches built-ins one by one, but the layer wants equal blocks.";
        case Change::shorter_array:
        case Change::matrix_as_columns:
        case Change::scalar_from_vector:
            return "Vulkan wants equal types, but the layer only asks whether each component is written.";
        case Change::moved_member:
            return "No rule of Vulkan's covers this: one buffer cannot suit both stages.";
        case Change::unwritten_primitive_id:
        case Change::other_payload:
            return "The layer does not check this rule.";
        case Change::patch_on_one_side:
            return is_old_layer ? "" : "The layer no longer checks this rule.";
        case Change::other_primitive:
            return is_old_layer ? "The layer does not check this rule yet." : "";
        default:
            return {};
    }
}

std::string_view verdict_of_link(const std::vector<CookedStage>& stages) {
    std::vector<LinkInput> inputs;
    inputs.reserve(stages.size());
    for (const CookedStage& stage : stages) inputs.push_back({&stage.sidecar.reflection, {}, {}, &stage.sidecar.usage});
    const LinkReport report = link_with_warnings(inputs, {.wider_outputs = true});
    if (!report.program) return "refuses";
    return report.diagnostics.empty() ? "links" : "warns";
}

/// A refused pipeline has no layout of its own, so the layer gets the one that every unchanged pipeline has.
Program program_with_one_uniform_buffer(const std::vector<CookedStage>& stages) {
    Binding frame{0, DescriptorType::uniform_buffer, 1};
    for (const CookedStage& stage : stages) frame.stages.push_back(stage.sidecar.reflection.stage);
    Program program{.fragment_outputs = {{"color"}}};
    program.layout.sets.push_back({.bindings = {frame}});
    return rehashed(program);
}

TEST(LinkAgainstTheLayer, EveryDisagreementIsAccountedFor) {
    const Sandbox box;
    Gpu gpu;
    std::mt19937 random(setting("SEED", 1));
    std::vector<RandomPipeline> pipelines(setting("PIPELINES", 120));
    for (std::size_t i = 0; i < pipelines.size(); ++i) {
        pipelines[i] = random_pipeline(random, gpu.supports("MeshShadingEXT"));
        for (const auto& [kind, source] : pipelines[i].sources) box.write(concat("src/", i, '.', kind), source);
    }
    box.cook({"src", "-o", "out", "--target-env=vulkan1.3"});

    const bool is_old_layer = Gpu::layer_version() < VK_MAKE_API_VERSION(0, 1, 4, 0);
    std::map<std::string, unsigned> tally;
    for (std::size_t i = 0; i < pipelines.size(); ++i) {
        const auto& [change, sources] = pipelines[i];
        CookedProgram cooked;
        std::string story = concat(change, '\n');
        for (const auto& [kind, source] : sources) {
            cooked.stages.push_back(must(load_stage(box / concat("out/", i, '.', kind, ".spv"))));
            append(story, "// ", kind, '\n', source);
        }
        cooked.program = program_with_one_uniform_buffer(cooked.stages);
        const std::string_view verdict = verdict_of_link(cooked.stages);
        const std::string objections = gpu.objections_to([&] { show_to_the_layer(gpu, cooked); });
        EXPECT_EQ(verdict, right_verdict(change)) << story;
        const bool do_agree = (verdict == "refuses") == !objections.empty();
        const std::string_view excuse = do_agree ? "" : excuse_for(change, is_old_layer);
        EXPECT_TRUE(do_agree || !excuse.empty()) << "link " << verdict << ", and the layer says: " << objections << '\n'
                                                 << story;
        ++tally[concat(change, ": link ", verdict, ", the layer ", objections.empty() ? "accepts" : "objects", ". ",
                       excuse)];
    }
    for (const auto& [outcome, count] : tally) std::cout << count << '\t' << outcome << '\n';
}

}  // namespace
}  // namespace shaderc_cook::test
