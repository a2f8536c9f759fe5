// Gpu's start-up: the layer, the driver and its features.
#include <cstdlib>
#include <string_view>
#include <utility>

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <link.h>

#include "vulkan/gpu.hpp"

namespace shaderc_cook::test {
namespace {

constexpr const char* layer_name = "VK_LAYER_KHRONOS_validation";

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                          VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    if (auto& objections = *static_cast<std::optional<std::string>*>(user)) {
        if (severity != VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) return VK_FALSE;
        objections->append(data->pMessage).append("\n");
        return VK_TRUE;
    }
    // The loader also reports here, about other drivers that it could not start.
    if (data->pMessageIdName == nullptr || std::string_view(data->pMessageIdName) != "Loader Message") {
        ADD_FAILURE() << "Vulkan validation: " << data->pMessage;
    }
    return VK_FALSE;
}

/// Mesa keeps allocations in static variables, which LeakSanitizer takes for leaks once the driver is unloaded.
void keep_drivers_loaded() {
    using Paths = std::vector<std::string>;
    Paths libraries;
    const auto collect = [](dl_phdr_info* library, std::size_t /*size*/, void* paths) {
        static_cast<Paths*>(paths)->emplace_back(library->dlpi_name);
        return 0;
    };
    dl_iterate_phdr(collect, &libraries);
    for (const std::string& path : libraries) {
        if (path.contains("libvulkan_")) dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

VkPhysicalDevice find_lavapipe(VkInstance instance) {
    std::uint32_t count = 0;
    vkEnumeratePhysicalDevices(instance, &count, nullptr);
    std::vector<VkPhysicalDevice> devices(count);
    vkEnumeratePhysicalDevices(instance, &count, devices.data());
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        if (std::string_view(properties.deviceName).starts_with("llvmpipe") &&
            properties.apiVersion >= VK_API_VERSION_1_3) {
            return device;
        }
    }
    throw std::runtime_error("no lavapipe device with Vulkan 1.3: install mesa-vulkan-drivers");
}

std::set<std::string> extensions_of(VkPhysicalDevice device) {
    std::uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> extensions(count);
    vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data());
    std::set<std::string> names;
    for (const VkExtensionProperties& extension : extensions) names.insert(extension.extensionName);
    return names;
}

std::set<std::string> capabilities_of(const VkPhysicalDeviceFeatures& v10, const VkPhysicalDeviceVulkan11Features& v11,
                                      const VkPhysicalDeviceVulkan12Features& v12) {
    std::set<std::string> names{"Shader",        "Matrix",      "ImageQuery",      "DerivativeControl",
                                "SampledBuffer", "ImageBuffer", "InputAttachment", "StorageImageExtendedFormats"};
    const std::map<std::string, VkBool32> by_feature{
        {"Geometry", v10.geometryShader},
        {"Tessellation", v10.tessellationShader},
        {"Float64", v10.shaderFloat64},
        {"Int64", v10.shaderInt64},
        {"Int16", v10.shaderInt16},
        {"DrawParameters", v11.shaderDrawParameters},
        {"Float16", v12.shaderFloat16},
        {"Int8", v12.shaderInt8},
        {"PhysicalStorageBufferAddresses", v12.bufferDeviceAddress},
        {"RuntimeDescriptorArray", v12.runtimeDescriptorArray},
        {"ShaderNonUniform", v12.descriptorIndexing},
        {"SampledImageArrayNonUniformIndexing", v12.shaderSampledImageArrayNonUniformIndexing},
    };
    for (const auto& [name, is_offered] : by_feature) {
        if (is_offered == VK_TRUE) names.insert(name);
    }
    return names;
}

}  // namespace

Gpu::Gpu() {
    create_device(find_lavapipe(create_instance()));
    layouts_.emplace(device_, vulkan::load_layout_functions(device_, vkGetDeviceProcAddr));
}

std::string Gpu::objections_to(const std::function<void()>& attempt) {
    const std::size_t mark = cleanup_.size();
    objections_.emplace();
    try {
        attempt();
    } catch (const std::runtime_error&) {
        if (objections_->empty()) throw;
    }
    cleanup_.unwind_to(mark);
    return *std::exchange(objections_, std::nullopt);
}

std::uint32_t Gpu::layer_version() {
    std::uint32_t count = 0;
    vkEnumerateInstanceLayerProperties(&count, nullptr);
    std::vector<VkLayerProperties> layers(count);
    vkEnumerateInstanceLayerProperties(&count, layers.data());
    for (const VkLayerProperties& layer : layers) {
        if (std::string_view(layer.layerName) == layer_name) return layer.specVersion;
    }
    return 0;
}

VkInstance Gpu::create_instance() {
    // Otherwise the layer falls silent after ten messages of a kind.
    ::setenv("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0", 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs yet
    auto listener = typed<VkDebugUtilsMessengerCreateInfoEXT>(VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
    listener.messageSeverity =
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    listener.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
    listener.pfnUserCallback = on_message;
    listener.pUserData = &objections_;

    // The layer would otherwise remember modules in a file of the user's, and not check them again.
    const auto no_cache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
    auto validation = typed<VkValidationFeaturesEXT>(VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT);
    validation.disabledValidationFeatureCount = 1;
    validation.pDisabledValidationFeatures = &no_cache;

    auto application = typed<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_3;
    const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    auto info = typed<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pNext = &validation;
    info.pApplicationInfo = &application;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer_name;
    info.enabledExtensionCount = extensions.size();
    info.ppEnabledExtensionNames = extensions.data();

    VkInstance instance = VK_NULL_HANDLE;
    check(vkCreateInstance(&info, nullptr, &instance),
          "starting Vulkan (install mesa-vulkan-drivers and vulkan-validationlayers)");
    cleanup_.add([instance] { vkDestroyInstance(instance, nullptr); });
    keep_drivers_loaded();

    const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    check(create(instance, &listener, nullptr, &messenger), "vkCreateDebugUtilsMessengerEXT");
    cleanup_.add([=] { destroy(instance, messenger, nullptr); });
    return instance;
}

void Gpu::create_device(VkPhysicalDevice physical) {
    physical_ = physical;
    auto v13 = typed<VkPhysicalDeviceVulkan13Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    auto v12 = typed<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    auto v11 = typed<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    auto features = typed<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    features.pNext = &v11;
    v11.pNext = &v12;
    v12.pNext = &v13;

    auto mesh =
        typed<VkPhysicalDeviceMeshShaderFeaturesEXT>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT);
    auto structures = typed<VkPhysicalDeviceAccelerationStructureFeaturesKHR>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR);
    auto rays = typed<VkPhysicalDeviceRayTracingPipelineFeaturesKHR>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR);
    auto query = typed<VkPhysicalDeviceRayQueryFeaturesKHR>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR);
    const std::set<std::string> offered = extensions_of(physical);
    std::vector<const char*> extensions;
    const auto enable = [&](const char* extension, auto& its_features) {
        if (!offered.contains(extension)) return;
        extensions.push_back(extension);
        its_features.pNext = std::exchange(features.pNext, &its_features);
    };
    enable(VK_EXT_MESH_SHADER_EXTENSION_NAME, mesh);
    enable(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, structures);
    enable(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, rays);
    enable(VK_KHR_RAY_QUERY_EXTENSION_NAME, query);
    auto mutables = typed<VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT);
    enable(VK_EXT_MUTABLE_DESCRIPTOR_TYPE_EXTENSION_NAME, mutables);
    extensions.push_back(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
    vkGetPhysicalDeviceFeatures2(physical, &features);
    if (structures.accelerationStructure == VK_TRUE)
        extensions.push_back(VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME);
    capabilities_ = capabilities_of(features.features, v11, v12);
    if (mesh.meshShader == VK_TRUE) capabilities_.insert("MeshShadingEXT");
    if (rays.rayTracingPipeline == VK_TRUE) capabilities_.insert("RayTracingKHR");
    if (mutables.mutableDescriptorType == VK_TRUE) capabilities_.insert("mutable descriptors");
    if (query.rayQuery == VK_TRUE) capabilities_.insert("RayQueryKHR");

    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(physical, &properties);
    limits_ = properties.limits;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory_);

    // lavapipe's queue family 0 does everything.
    const float priority = 1;
    auto queue = typed<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    auto info = typed<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.pNext = &features;
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    check(vkCreateDevice(physical, &info, nullptr, &device_), "vkCreateDevice");
    // The layer reports every object that is still alive here, so each test also checks for leaks.
    cleanup_.add([device = device_] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device_, 0, 0, &queue_);
}

}  // namespace shaderc_cook::test
