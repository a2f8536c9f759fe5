#include "plan/inputs.hpp"

#include "compiler/options.hpp"
#include "platform/disk_names.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// "a.inc", but not "out", ".out" or "v1.2".
bool has_extension(std::string_view path) {
    const std::string_view name = file_name_of(path);
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos && dot > 0 && is_identifier(name.substr(dot + 1));
}

/// Empty unless the name says HLSL or Slang.
std::string advice_for_other_language(std::string_view name) {
    const bool is_hlsl = ends_with_any_case(name, ".hlsl");
    if (!is_hlsl && !ends_with_any_case(name, ".slang")) return {};
    return concat(is_hlsl ? "HLSL" : "Slang", " is not compiled here: ", foreign_route);
}

Result<std::vector<Input>> command_line_inputs(const CookRequest& request) {
    std::vector<Input> inputs;
    DiskNames names;  // A source's name goes into its outputs, however it was typed.
    for (const std::string& path : request.inputs) {
        const FileKind kind = stamp_of(path).kind;
        if (kind == FileKind::missing) return Diagnostic{path, 0, "no such file or folder"};
        if (is_manifest_path(path)) return Diagnostic{path, 0, "a manifest must be the only input"};
        if (const std::string advice = advice_for_other_language(path); kind != FileKind::folder && !advice.empty())
            return Diagnostic{path, 0, advice};
        const bool is_owned = kind == FileKind::folder || !request.owner.empty();
        inputs.push_back({kind == FileKind::regular ? names.as_on_disk(path) : path,
                          kind == FileKind::folder,
                          {},
                          is_owned ? owner_for(request, path) : no_owner});
    }
    return inputs;
}

Result<std::vector<Input>> manifest_inputs(const Manifest& manifest, Owner owner) {
    std::vector<Input> inputs;
    const std::string_view folder = folder_of(manifest.path);
    for (const auto& [text, place] : manifest.sources) {
        Input input{absolute_path(text, folder), false, {}, owner, place};
        if (has_wildcard(text) && stamp_of(input.path).kind == FileKind::missing) {
            const std::string_view fixed = fixed_part_of(text);
            auto pattern = Glob::parse("./" + text.substr(fixed.size()));
            if (!pattern) return manifest.error_at(place, pattern.error().message);
            input.path = absolute_path(fixed, folder);
            input.pattern = std::move(*pattern);
            input.takes_modules = lower_case(file_name_of(text)).find("spv") != std::string::npos;
        }
        const FileKind kind = stamp_of(input.path).kind;
        if (kind == FileKind::missing) return manifest.error_at(place, "no such file or folder: " + input.path);
        input.is_folder = kind == FileKind::folder;
        if (const std::string advice = advice_for_other_language(text);
            (input.pattern || !input.is_folder) && !advice.empty())
            return manifest.error_at(place, advice);
        inputs.push_back(std::move(input));
    }
    return inputs;
}

/// The deepest folder that holds every input, unless that is the root of the file system.
std::string top_of(const std::vector<Input>& inputs) {
    const std::string_view first = inputs[0].is_folder ? std::string_view(inputs[0].path) : folder_of(inputs[0].path);
    std::string_view top = first;
    for (const Input& input : inputs) {
        while (!is_root(top) && !is_within(input.path, top)) top = folder_of(top);
    }
    return std::string(is_root(top) ? first : top);
}

}  // namespace

bool is_manifest_path(const std::string& path) {
    return (ends_with_any_case(path, ".json") || ends_with_any_case(path, ".jsonc")) &&
           stamp_of(path).kind != FileKind::folder;
}

Owner owner_for(const CookRequest& request, const std::string& input) {
    return digest_of(request.owner, request.owner.empty() ? input : std::string()).low | 1;
}

Result<Manifest> manifest_of(const CookRequest& request) {
    if (request.inputs.size() == 1 && is_manifest_path(request.inputs[0])) return load_manifest(request.inputs[0]);
    return Manifest{};
}

Result<std::vector<Input>> inputs_of(const CookRequest& request, const Manifest& manifest) {
    return manifest.is_given() ? manifest_inputs(manifest, owner_for(request, manifest.path))
                               : command_line_inputs(request);
}

Result<Placement> place_outputs(const CookRequest& request, const Manifest& manifest,
                                const std::vector<Input>& inputs) {
    const std::string& output = request.output.empty() ? manifest.output : request.output;
    if (output.empty()) return Placement{inputs.empty() ? std::string(folder_of(manifest.path)) : top_of(inputs), true};
    const FileKind kind = stamp_of(output).kind;
    if (kind == FileKind::folder) return Placement{output};
    const bool may_be_file = !manifest.is_given() && !request.is_output_a_folder;
    const bool has_one_source = inputs.size() == 1 && !inputs[0].is_folder;
    if (may_be_file && kind_of_name(output) == OutputKind::module) {
        if (has_one_source) return Placement{std::string(folder_of(output)), false, output};
        return Diagnostic{output, 0, "an output that ends in .spv takes exactly one source file"};
    }
    if (may_be_file && has_one_source && has_extension(output))
        return Diagnostic{output, 0, "this looks like a file: end it in .spv for the module, or in / for a folder"};
    if (kind == FileKind::regular || kind == FileKind::special)
        return Diagnostic{output, 0, "the output is neither a folder nor the name of a module, which ends in .spv"};
    return Placement{output};
}

InputFiles named_inputs(const CookRequest& request) {
    InputFiles inputs;
    for (const auto* paths : {&request.inputs, &request.argument_files, &request.load_results}) {
        for (const std::string& path : *paths) inputs.ids.push_back(stamp_of(path).id);
    }
    return inputs;
}

std::vector<std::string> source_roots(const CookRequest& request) {
    const auto manifest = manifest_of(request);
    if (!manifest) return {};
    if (!manifest->is_given()) return request.inputs;
    std::vector<std::string> roots;
    for (const Placed<std::string>& source : manifest->sources)
        roots.push_back(absolute_path(fixed_part_of(source.value), folder_of(manifest->path)));
    return roots;
}

}  // namespace shaderc_cook
