#include "compiler/glsl/resource_limits.hpp"

#include <mutex>

#include "compiler/options.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {

Result<void> check_limit(const ResourceLimit& limit) {
    const std::string defaults = GetDefaultTBuiltInResourceString();
    std::vector<std::string_view> names = split(defaults, '\n');
    std::erase(names, "");
    for (std::string_view& name : names) name = name.substr(0, name.find(' '));
    if (std::ranges::contains(names, limit.name)) return {};
    return fault('"', limit.name, "\" is not a resource limit; the nearest is ", nearest(limit.name, names));
}

TBuiltInResource resources_with(std::span<const ResourceLimit> limits) {
    TBuiltInResource resources = *GetDefaultResources();
    if (limits.empty()) return resources;
    std::string text;
    for (const ResourceLimit& limit : limits) append(text, limit.name, ' ', limit.value, '\n');
    static std::mutex decoding;  // glslang 12 uses strtok.
    const std::lock_guard lock(decoding);
    DecodeResourceLimits(&resources, text.data());
    return resources;
}

}  // namespace shaderc_cook
