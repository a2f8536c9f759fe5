// Enums, pool sizes and vertex attributes: plain values in, plain values out.
#include <gmock/gmock.h>

#include "runtime/value_type.hpp"
#include "shaderc_cook/vulkan/descriptor_pool.hpp"
#include "shaderc_cook/vulkan/enums.hpp"
#include "shaderc_cook/vulkan/vertex_input.hpp"
#include "vulkan/gpu.hpp"

namespace shaderc_cook::vulkan {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

template <class Enum>
std::vector<std::int64_t> all_converted() {
    std::vector<std::int64_t> values;
    for (std::size_t i = 0; i < enum_names<Enum>.size(); ++i) values.push_back(to_vk(static_cast<Enum>(i)));
    return values;
}

TEST(VulkanEnums, HaveTheSpecificationsValues) {
    EXPECT_EQ(all_converted<Stage>(), (std::vector<std::int64_t>{1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x1000,
                                                                 0x200, 0x400, 0x800, 0x2000}));
    EXPECT_EQ(all_converted<DescriptorType>(),
              (std::vector<std::int64_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 1000150000, 1000351000}));
    EXPECT_EQ(all_converted<SetFlag>(), (std::vector<std::int64_t>{1, 2, 4, 0x10, 0x20, 0x40, 0x80}));
    EXPECT_EQ(to_vk(BindingFlag::update_after_bind), VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT);
    EXPECT_EQ(to_vk(BindingFlag::update_unused_while_pending), VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT);
    EXPECT_EQ(to_vk(BindingFlag::partially_bound), VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT);
    EXPECT_EQ(to_vk(BindingFlag::variable_descriptor_count), VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT);
}

TEST(VulkanEnums, EveryFormatThatASidecarCanNameIsKnown) {
    std::set<VkFormat> formats;
    for (const char* scalar : {"float", "double", "float16_t", "int", "uint", "int8_t", "uint8_t", "int16_t",
                               "uint16_t", "int64_t", "uint64_t"}) {
        for (std::uint32_t rows = 1; rows <= 4; ++rows) {
            formats.insert(vertex_format(vertex_format_of(parse_value_type(scalar).value().vector_of(rows))).value());
        }
    }
    EXPECT_EQ(formats.size(), 44U);
    EXPECT_FALSE(vertex_format("R32_SFLOAT"));
}

TEST(DescriptorPool, AddsUpEachTypeOverSetsAndCopies) {
    const std::vector<SetLayout> sets{
        {.bindings = {{0, DescriptorType::uniform_buffer}, {1, DescriptorType::sampled_image, 8}}},
        {},
        {.bindings = {{0, DescriptorType::uniform_buffer, 2}, {1, DescriptorType::uniform_buffer_dynamic}}},
    };
    EXPECT_THAT(must(pool_sizes(sets, 3)),
                ElementsAre(testing::FieldsAre(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 24),
                            testing::FieldsAre(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 9),
                            testing::FieldsAre(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 3)));
    EXPECT_TRUE(must(pool_sizes(sets, 0)).empty());
}

TEST(DescriptorPool, RefusesCountZeroAndOverflow) {
    std::vector<SetLayout> sets{{.set = 1, .bindings = {{4, DescriptorType::sampled_image, 0}}}};
    EXPECT_THAT(pool_sizes(sets).error().message, HasSubstr("set 1 binding 4 (sampled_image) has count 0"));
    sets[0].bindings[0].count = 0x10000;
    EXPECT_TRUE(pool_sizes(sets, 0xFFFF));
    EXPECT_THAT(pool_sizes(sets, 0x10000).error().message, HasSubstr("does not fit in 32 bits"));
}

TEST(DescriptorPool, IsUpdateAfterBindOnlyWhenABindingIs) {
    std::vector<SetLayout> sets{{}, {.bindings = {{.flags = {BindingFlag::partially_bound}}}}};
    EXPECT_EQ(pool_flags(sets), 0U);
    sets[1].bindings[0].flags.push_back(BindingFlag::update_after_bind);
    EXPECT_EQ(pool_flags(sets), VkFlags{VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT});
}

using Attributes = std::vector<std::tuple<std::uint32_t, VkFormat, std::uint32_t>>;  ///< Location, format, offset.

void expect_layout(const std::vector<Variable>& inputs, std::uint32_t stride, const Attributes& expected) {
    const VertexLayout layout = must(vertex_layout(inputs, 5));
    Attributes attributes;
    for (const VkVertexInputAttributeDescription& attribute : layout.attributes) {
        EXPECT_EQ(attribute.binding, 5U);
        attributes.emplace_back(attribute.location, attribute.format, attribute.offset);
    }
    EXPECT_EQ(attributes, expected);
    EXPECT_EQ(layout.stride, stride);
}

std::string refusal(const std::vector<Variable>& inputs) {
    const auto layout = vertex_layout(inputs);
    return layout ? "accepted" : layout.error().message;
}

TEST(VertexInput, NoInputsNeedNoBuffer) { expect_layout({}, 0, {}); }

TEST(VertexInput, InterleavesInOrderOfLocationOnFourByteBoundaries) {
    expect_layout(
        {{"id", 7, 0, "uint8_t"}, {"normal", 1, 0, "f16vec3"}, {"position", 0, 0, "vec3"}}, 24,
        {{0, VK_FORMAT_R32G32B32_SFLOAT, 0}, {1, VK_FORMAT_R16G16B16_SFLOAT, 12}, {7, VK_FORMAT_R8_UINT, 20}});
}

TEST(VertexInput, EachColumnOfEachElementIsAnAttribute) {
    constexpr VkFormat vec3 = VK_FORMAT_R32G32B32_SFLOAT;
    expect_layout({{"frames", 2, 0, "mat2x3", 2}}, 48, {{2, vec3, 0}, {3, vec3, 12}, {4, vec3, 24}, {5, vec3, 36}});
}

TEST(VertexInput, WideDoubleVectorsTakeTwoLocationsAndAlignToEight) {
    expect_layout({{"a", 0, 0, "float"}, {"b", 1, 0, "dmat2x3"}, {"c", 5, 0, "i64vec2"}, {"d", 6, 0, "int"}}, 80,
                  {{0, VK_FORMAT_R32_SFLOAT, 0},
                   {1, VK_FORMAT_R64G64B64_SFLOAT, 8},
                   {3, VK_FORMAT_R64G64B64_SFLOAT, 32},
                   {5, VK_FORMAT_R64G64_SINT, 56},
                   {6, VK_FORMAT_R32_SINT, 72}});
}

TEST(VertexInput, ComponentsOfOneLocationShareAnAttribute) {
    expect_layout(
        {{"w", 0, 3, "float"}, {"xy", 0, 0, "vec2", 2}, {"z", 2, 2, "int"}}, 36,
        {{0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}, {1, VK_FORMAT_R32G32_SFLOAT, 16}, {2, VK_FORMAT_R32G32B32_SINT, 24}});
    expect_layout({{"x", 0, 0, "double"}, {"y", 0, 2, "double"}}, 16, {{0, VK_FORMAT_R64G64_SFLOAT, 0}});
    expect_layout({{"xyz", 0, 0, "dvec3"}, {"w", 1, 2, "double"}}, 32, {{0, VK_FORMAT_R64G64B64A64_SFLOAT, 0}});
}

TEST(VertexInput, RefusesWhatNoAttributeCanFeed) {
    EXPECT_EQ(refusal({{"a", 0, 0, "vec2"}, {"b", 0, 2, "int"}}),
              "vertex input 'b' (int) cannot share location 0 with 'a' (vec2)");
    EXPECT_THAT(refusal({{"a", 0, 0, "dvec4"}, {"b", 1, 0, "dvec4"}}), HasSubstr("cannot share location 1"));
    EXPECT_THAT(refusal({{"a", 0, 0, "struct"}}), HasSubstr("has no vertex format"));
    EXPECT_THAT(refusal({{"a", 0, 0, "bool"}}), HasSubstr("has no vertex format"));
    EXPECT_THAT(refusal({{"a", 0, 2, "vec3"}}), HasSubstr("cannot start at component 2"));
    EXPECT_THAT(refusal({{"a", 0, 1, "double"}}), HasSubstr("cannot start at component 1"));
    EXPECT_THAT(refusal({{"a", 0, 0, "vec4", 0}}), HasSubstr("no length"));
    EXPECT_THAT(refusal({{"a", 0, 0, "mat4", 0x40000000}}), HasSubstr("goes past location 1023"));
}

}  // namespace
}  // namespace shaderc_cook::vulkan
