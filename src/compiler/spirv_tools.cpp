#include "compiler/spirv_tools.hpp"

#include <map>
#include <mutex>

#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>
#include <spirv.hpp>

#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// The target's environment, raised to the first that takes the chosen SPIR-V version.
spv_target_env environment_for(const CompileOptions& options) {
    const SpirvVersion spirv = options.spirv_version();
    const TargetEnv target = options.target_env;
    spv_target_env newest = SPV_ENV_VULKAN_1_3;
    if (target == TargetEnv::vulkan_1_4 && spvParseTargetEnv("vulkan1.4", &newest)) return newest;
    if (needs_vulkan_1_3(target, spirv)) return SPV_ENV_VULKAN_1_3;
    if (target == TargetEnv::vulkan_1_2 || spirv == SpirvVersion::v1_5) return SPV_ENV_VULKAN_1_2;
    if (spirv == SpirvVersion::v1_4) return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
    return target == TargetEnv::vulkan_1_1 || spirv > SpirvVersion::v1_0 ? SPV_ENV_VULKAN_1_1 : SPV_ENV_VULKAN_1_0;
}

/// Keeps the first error, on one line.
spvtools::MessageConsumer first_error_into(std::string& error) {
    return [&error](spv_message_level_t level, const char* /*source*/, const spv_position_t& /*at*/, const char* text) {
        if (level > SPV_MSG_ERROR || !error.empty()) return;
        for (const std::string_view line : split(std::string_view(text).substr(0, 600), '\n')) {
            if (!trimmed(line).empty()) append(error, error.empty() ? "" : " | ", trimmed(line));
        }
    };
}

/// Maintenance 8 and 9 make these legal. An older validator knows neither switch.
template <class Options>
void allow_recent_features(Options& options) {
    if constexpr (requires { options.SetAllowOffsetTextureOperand(true); }) options.SetAllowOffsetTextureOperand(true);
    if constexpr (requires { options.SetAllowVulkan32BitBitwise(true); }) options.SetAllowVulkan32BitBitwise(true);
}

}  // namespace

void validate(const Words& module, const CompileOptions& target) {
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    allow_recent_features(options);
    options.SetFriendlyNames(false);  // They serve only the message, and cost a pass over the module.
    spvtools::SpirvTools tools(environment_for(target));
    if (tools.Validate(module.data(), module.size(), options)) return;
    std::string error;
    tools.SetMessageConsumer(first_error_into(error));
    options.SetFriendlyNames(true);
    tools.Validate(module.data(), module.size(), options);
    throw ModuleError(concat("the module is not valid SPIR-V (--no-validate skips this check): ", error));
}

Words optimize(const Words& module, const CompileOptions& options) {
    spvtools::Optimizer optimizer(environment_for(options));
    std::string error;
    optimizer.SetMessageConsumer(first_error_into(error));
    if (options.debug == DebugInfo::none) optimizer.RegisterPass(spvtools::CreateStripDebugInfoPass());
    if (options.optimize == Optimization::size) {
        optimizer.RegisterSizePasses();
    } else {
        optimizer.RegisterPerformancePasses();
    }
    spvtools::OptimizerOptions settings;
    settings.set_run_validator(false);  // The module that ships is the one to validate.
    settings.set_preserve_bindings(options.preserve_bindings);
    Words optimized;
    if (optimizer.Run(module.data(), module.size(), &optimized, settings)) return optimized;
    validate(module, options);
    throw ModuleError(concat("the optimizer failed: ", error));
}

std::string disassemble(const Words& module) {
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    std::string error;
    tools.SetMessageConsumer(first_error_into(error));
    std::string text;
    if (tools.Disassemble(module, &text, SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES))
        return text;
    throw ModuleError("cannot disassemble the module: " + error);
}

std::string capability_name(std::uint32_t capability) {
    // Never destroyed, since a program may compile while it exits.
    static auto& looking = *new std::mutex;
    static auto& names = *new std::map<std::uint32_t, std::string>;
    const std::lock_guard lock(looking);
    std::string& name = names[capability];
    if (name.empty()) {
        const Words module{spv::MagicNumber, 0x10000, 0, 1, 0, 2U << 16 | spv::OpCapability, capability};
        std::string line;
        const bool is_known =
            spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(module, &line, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
        name = is_known ? std::string(trimmed(line.substr(line.find(' ')))) : concat(capability);
    }
    return name;
}

}  // namespace shaderc_cook
