#include "libshaderc.hpp"

#include <deque>
#include <filesystem>

#include <shaderc/shaderc.h>

#include "compiler/options.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook::benchmark {
namespace {

struct Includes {
    struct Answer {
        std::string path;
        std::string text;
        shaderc_include_result result{};
    };

    const CompileOptions& options;
    const ReadHeader& read_header;
    std::deque<Answer> answers{};
};

shaderc_include_result* resolve(void* context, const char* name, int type, const char* includer,
                                std::size_t /*depth*/) {
    Includes& includes = *static_cast<Includes*>(context);
    std::vector<std::string> folders = includes.options.include_dirs;
    if (type == shaderc_include_type_relative) folders.emplace(folders.begin(), folder_of(includer));
    Includes::Answer& answer = includes.answers.emplace_back();
    for (const std::string& folder : folders) {
        const std::string path = std::filesystem::path(join_path(folder, name)).lexically_normal();
        if (auto text = includes.read_header(path)) {
            answer = {path, std::move(*text)};
            break;
        }
    }
    answer.result = {answer.path.data(), answer.path.size(), answer.text.data(), answer.text.size(), nullptr};
    return &answer.result;
}

shaderc_shader_kind kind_of(Stage stage) {
    constexpr std::array kinds{shaderc_vertex_shader,       shaderc_tess_control_shader, shaderc_tess_evaluation_shader,
                               shaderc_geometry_shader,     shaderc_fragment_shader,     shaderc_compute_shader,
                               shaderc_task_shader,         shaderc_mesh_shader,         shaderc_raygen_shader,
                               shaderc_intersection_shader, shaderc_anyhit_shader,       shaderc_closesthit_shader,
                               shaderc_miss_shader,         shaderc_callable_shader};
    return kinds.at(static_cast<std::size_t>(stage));
}

}  // namespace

Words compile_with_libshaderc(const std::string& path, const std::string& text, const CompileOptions& options,
                              const ReadHeader& read_header) {
    static shaderc_compiler* const compiler = shaderc_compiler_initialize();
    Includes includes{options, read_header};
    shaderc_compile_options* const settings = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(settings, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    shaderc_compile_options_set_include_callbacks(
        settings, resolve, [](void* /*context*/, shaderc_include_result* /*result*/) {}, &includes);
    for (const auto& [name, value] : options.defines)
        shaderc_compile_options_add_macro_definition(settings, name.data(), name.size(), value.data(), value.size());
    shaderc_compilation_result* const result = shaderc_compile_into_spv(
        compiler, text.data(), text.size(), kind_of(stage_of_file(path).value()), path.c_str(), "main", settings);
    if (shaderc_result_get_length(result) == 0) throw std::runtime_error(shaderc_result_get_error_message(result));
    Words module = words_of({shaderc_result_get_bytes(result), shaderc_result_get_length(result)});
    shaderc_result_release(result);
    shaderc_compile_options_release(settings);
    return module;
}

}  // namespace shaderc_cook::benchmark
