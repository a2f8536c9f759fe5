// The layout cache against fake Vulkan functions. No driver is loaded.
#include "shaderc_cook/vulkan/layout_cache.hpp"

#include <latch>
#include <list>
#include <mutex>
#include <thread>

#include <gmock/gmock.h>

#include "vulkan/gpu.hpp"

namespace shaderc_cook::vulkan {
namespace {

using test::must;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

/// What one creation was given. Its address is the handle.
struct FakeObject {
    VkFlags flags = 0;
    std::vector<VkDescriptorSetLayoutBinding> bindings{};
    std::optional<std::vector<VkDescriptorBindingFlags>> binding_flags{};
    std::vector<VkDescriptorSetLayout> sets{};
    std::vector<VkPushConstantRange> ranges{};
    std::vector<void*> allocators{};  ///< `pUserData` at the creation, and then at each destruction.
};

template <class Handle>
FakeObject& object_of(Handle handle) {
    return *reinterpret_cast<FakeObject*>(handle);
}

void* user_data(const VkAllocationCallbacks* allocator) {
    return allocator == nullptr ? nullptr : allocator->pUserData;
}

/// Its address is the VkDevice.
struct FakeDevice {
    std::mutex mutex;
    std::list<FakeObject> objects;
    VkResult next_result = VK_SUCCESS;

    VkDevice handle() { return reinterpret_cast<VkDevice>(this); }
};

template <class Handle>
VkResult create(VkDevice device, FakeObject object, const VkAllocationCallbacks* allocator, Handle* handle) {
    FakeDevice& fake = *reinterpret_cast<FakeDevice*>(device);
    std::this_thread::yield();  // Invites a second thread to create the same object.
    const std::lock_guard lock(fake.mutex);
    if (fake.next_result != VK_SUCCESS) return std::exchange(fake.next_result, VK_SUCCESS);
    object.allocators.push_back(user_data(allocator));
    *handle = reinterpret_cast<Handle>(&fake.objects.emplace_back(std::move(object)));
    return VK_SUCCESS;
}

VkResult create_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* handle) {
    FakeObject object{.flags = info->flags, .bindings = {info->pBindings, info->pBindings + info->bindingCount}};
    if (const auto* next = static_cast<const VkDescriptorSetLayoutBindingFlagsCreateInfo*>(info->pNext)) {
        EXPECT_EQ(next->sType, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
        object.binding_flags.emplace(next->pBindingFlags, next->pBindingFlags + next->bindingCount);
    }
    return create(device, std::move(object), allocator, handle);
}

VkResult create_pipeline_layout(VkDevice device, const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks* allocator, VkPipelineLayout* handle) {
    return create(device,
                  {.sets = {info->pSetLayouts, info->pSetLayouts + info->setLayoutCount},
                   .ranges = {info->pPushConstantRanges, info->pPushConstantRanges + info->pushConstantRangeCount}},
                  allocator, handle);
}

template <class Handle>
void destroy(VkDevice /*device*/, Handle handle, const VkAllocationCallbacks* allocator) {
    object_of(handle).allocators.push_back(user_data(allocator));
}

constexpr LayoutFunctions fake_functions{create_set_layout, destroy<VkDescriptorSetLayout>, create_pipeline_layout,
                                         destroy<VkPipelineLayout>};

SetLayout uniforms_at(std::uint32_t binding) {
    return {.bindings = {{binding, DescriptorType::uniform_buffer, 1, {Stage::vertex}}}};
}

class LayoutCacheFakes : public testing::Test {
protected:
    std::string refusal(const PipelineLayout& layout) {
        const auto result = cache.pipeline_layout(layout);
        if (result) return "accepted";
        EXPECT_EQ(result.error().result, VK_ERROR_INITIALIZATION_FAILED);
        return result.error().diagnostic.message;
    }

    FakeDevice device;
    LayoutCache cache{device.handle(), fake_functions};
};

TEST_F(LayoutCacheFakes, OrderSetNumberAndStoredHashDoNotMatter) {
    const Binding image{3, DescriptorType::sampled_image, 4, {Stage::fragment, Stage::vertex}};
    const Binding same_image{3, DescriptorType::sampled_image, 4, {Stage::vertex, Stage::fragment}};
    const Binding buffer{1, DescriptorType::storage_buffer_dynamic, 1, {Stage::compute}};

    VkDescriptorSetLayout handle = must(cache.set_layout({0, 111, {image, buffer}}));

    EXPECT_EQ(must(cache.set_layout({5, 222, {buffer, same_image}})), handle);
    EXPECT_EQ(device.objects.size(), 1U);
    EXPECT_THAT(object_of(handle).bindings,
                ElementsAre(FieldsAre(1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1, 0x20, nullptr),
                            FieldsAre(3, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 4, 0x11, nullptr)));
    EXPECT_FALSE(object_of(handle).binding_flags);
}

TEST_F(LayoutCacheFakes, EveryFieldOfABindingMattersEvenWhenStoredHashesCollide) {
    const std::vector<Binding> bindings{
        {0, DescriptorType::sampler, 1, {Stage::vertex}},
        {1, DescriptorType::sampler, 1, {Stage::vertex}},
        {0, DescriptorType::sampled_image, 1, {Stage::vertex}},
        {0, DescriptorType::sampler, 2, {Stage::vertex}},
        {0, DescriptorType::sampler, 1, {Stage::fragment}},
        {0, DescriptorType::sampler, 1, {Stage::vertex}, {BindingFlag::partially_bound}},
    };
    std::set<VkDescriptorSetLayout> handles;
    for (const Binding& binding : bindings) handles.insert(must(cache.set_layout({0, 42, {binding}})));
    EXPECT_EQ(handles.size(), bindings.size());
}

TEST_F(LayoutCacheFakes, BindingFlagsReachTheDriver) {
    SetLayout layout = uniforms_at(0);
    layout.bindings.insert(layout.bindings.begin(),
                           {7, DescriptorType::sampled_image, 1024, {Stage::fragment}, {BindingFlag::partially_bound}});
    const FakeObject& partial = object_of(must(cache.set_layout(layout)));
    EXPECT_THAT(partial.binding_flags.value(), ElementsAre(0, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT));
    EXPECT_EQ(partial.flags, 0U);

    layout.bindings[0].flags = {BindingFlag::update_after_bind};
    const FakeObject& updated = object_of(must(cache.set_layout(layout)));
    EXPECT_THAT(updated.binding_flags.value(), ElementsAre(0, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT));
    EXPECT_EQ(updated.flags, VkFlags{VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT});
}

TEST_F(LayoutCacheFakes, SetsGoByPositionWhateverTheirNumbersSay) {
    const auto forwards = must(cache.pipeline_layout({{uniforms_at(0), {}, uniforms_at(1)}}));
    const auto backwards = must(cache.pipeline_layout({{uniforms_at(1), {}, uniforms_at(0)}}));

    EXPECT_NE(forwards.handle, backwards.handle);
    EXPECT_THAT(object_of(forwards.handle).sets, testing::ElementsAreArray(forwards.sets));
    EXPECT_THAT(object_of(backwards.handle).sets, ElementsAre(forwards.sets[2], forwards.sets[1], forwards.sets[0]));
    EXPECT_TRUE(object_of(forwards.sets[1]).bindings.empty());
    EXPECT_EQ(cache.set_layout_count(), 3U);
}

TEST_F(LayoutCacheFakes, PushRangesAreInTheKeyInAnyOrder) {
    const PushConstantRange vertex{0, 64, {Stage::vertex}};
    const PushConstantRange fragment{64, 16, {Stage::fragment}};

    VkPipelineLayout both = must(cache.pipeline_layout({{}, {fragment, vertex}})).handle;

    EXPECT_EQ(must(cache.pipeline_layout({{}, {vertex, fragment}})).handle, both);
    EXPECT_NE(must(cache.pipeline_layout({{}, {vertex}})).handle, both);
    EXPECT_THAT(object_of(both).ranges, ElementsAre(FieldsAre(VK_SHADER_STAGE_VERTEX_BIT, 0, 64),
                                                    FieldsAre(VK_SHADER_STAGE_FRAGMENT_BIT, 64, 16)));
}

TEST_F(LayoutCacheFakes, IllegalLayoutsNeverReachTheDriver) {
    const Binding unbounded{2, DescriptorType::sampled_image, 0, {Stage::fragment}};
    const Binding sampler{2, DescriptorType::sampler, 1, {Stage::fragment}};
    EXPECT_THAT(refusal({{{.bindings = {unbounded}}}}), HasSubstr("set 0 binding 2 (sampled_image) has count 0"));
    EXPECT_THAT(refusal({{{.bindings = {sampler, sampler}}}}), HasSubstr("binding 2 (sampler) is listed twice"));
    EXPECT_THAT(refusal({{}, {{0, 0, {Stage::vertex}}}}), HasSubstr("needs a size and a stage"));
    EXPECT_THAT(refusal({{}, {{0, 4, {}}}}), HasSubstr("needs a size and a stage"));
    EXPECT_THAT(refusal({{}, {{2, 4, {Stage::vertex}}}}), HasSubstr("multiple of 4"));
    EXPECT_THAT(refusal({{}, {{0, 4, {Stage::vertex}}, {4, 4, {Stage::vertex}}}}), HasSubstr("in another range"));
    EXPECT_TRUE(device.objects.empty());
}

TEST_F(LayoutCacheFakes, ANullFunctionIsAnError) {
    LayoutCache unloaded(device.handle(), load_layout_functions(device.handle(), nullptr));
    EXPECT_THAT(unloaded.set_layout({}).error().diagnostic.message, HasSubstr("null Vulkan function"));
    EXPECT_THAT(unloaded.pipeline_layout({}).error().diagnostic.message, HasSubstr("null Vulkan function"));
}

TEST_F(LayoutCacheFakes, AFailedCreationIsNotCached) {
    const PipelineLayout layout{{uniforms_at(0)}};

    device.next_result = VK_ERROR_OUT_OF_HOST_MEMORY;
    EXPECT_EQ(cache.pipeline_layout(layout).error().result, VK_ERROR_OUT_OF_HOST_MEMORY);
    EXPECT_EQ(cache.set_layout_count(), 0U);
    EXPECT_TRUE(cache.set_layout(layout.sets[0]));

    device.next_result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    EXPECT_EQ(cache.pipeline_layout(layout).error().diagnostic.message,
              "vkCreatePipelineLayout failed with VkResult -2");
    EXPECT_EQ(cache.pipeline_layout_count(), 0U);
    EXPECT_NE(must(cache.pipeline_layout(layout)).handle, VK_NULL_HANDLE);
}

TEST_F(LayoutCacheFakes, DestroysEachObjectOnceWithTheCallersAllocator) {
    int heap = 0;
    {
        VkAllocationCallbacks allocator{};
        allocator.pUserData = &heap;
        LayoutCache owner(device.handle(), fake_functions, &allocator);
        allocator = {};
        must(owner.pipeline_layout({{uniforms_at(0), uniforms_at(0), uniforms_at(1)}}));
    }
    EXPECT_EQ(device.objects.size(), 3U);
    for (const FakeObject& object : device.objects) EXPECT_THAT(object.allocators, ElementsAre(&heap, &heap));
}

TEST(LayoutCacheThreads, EveryThreadGetsTheSameObjectAndEachIsCreatedOnce) {
    constexpr std::uint32_t threads = 16;
    constexpr std::uint32_t sets = 10;
    constexpr std::uint32_t pairs = sets * sets;
    FakeDevice device;
    LayoutCache cache(device.handle(), fake_functions);
    std::vector<std::vector<VkPipelineLayout>> seen(threads);
    std::latch start(threads);

    const auto work = [&](std::vector<VkPipelineLayout>& handles) {
        start.arrive_and_wait();
        for (std::uint32_t i = 0; i < 2 * pairs; ++i) {
            const auto layout = must(cache.pipeline_layout({{uniforms_at(i % sets), uniforms_at(i % pairs / sets)}}));
            EXPECT_EQ(layout.sets[0], must(cache.set_layout(uniforms_at(i % sets))));
            EXPECT_LE(cache.set_layout_count() + cache.pipeline_layout_count(), sets + pairs);
            handles.push_back(layout.handle);
        }
    };
    std::vector<std::thread> workers;
    workers.reserve(seen.size());
    for (auto& handles : seen) workers.emplace_back(work, std::ref(handles));
    for (std::thread& worker : workers) worker.join();

    EXPECT_EQ(device.objects.size(), sets + pairs);
    EXPECT_EQ(std::set(seen[0].begin(), seen[0].end()).size(), pairs);
    for (const auto& handles : seen) EXPECT_EQ(handles, seen[0]);
}

}  // namespace
}  // namespace shaderc_cook::vulkan
