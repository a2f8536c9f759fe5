#include "outputs/write_guard.hpp"

#include "compiler/options.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// What a file of this name would be taken for, if not for `kind`. Empty if nothing.
std::string_view other_meaning_of(std::string_view path, OutputKind kind) {
    if (stage_of_file(file_name_of(path)) || without_glsl_extension(path) != path) return "a shader source";
    if (file_name_of(path) == default_manifest_name) return "a manifest";
    if (lower_case(file_name_of(path)).ends_with("makefile")) return "a Makefile";
    const auto named_like = kind_of_name(path);
    if (kind == OutputKind::listing && named_like == OutputKind::module) return "";  // glslc's name for any -mfmt.
    return named_like && *named_like != kind ? traits_of(*named_like).noun : "";
}

Result<bool> is_recognised(const std::string& path, OutputKind kind) {
    bool recognised = false;
    const auto read = read_in_pieces(path, [&](std::string_view head) {
        recognised = traits_of(kind).recognises(head);
        return false;
    });
    if (!read) return read.error();
    return recognised;
}

}  // namespace

Result<std::string> writable_path(const Destination& destination, const InputFiles& inputs) {
    return writable_path(destination, inputs, look_at(destination.path));
}

Result<std::string> writable_path(const Destination& destination, const InputFiles& inputs, const Look& look) {
    const auto& [path, kind, named_by] = destination;
    const OutputTraits& traits = traits_of(kind);
    if (traits.may_be_stream && is_stream(path)) return path;
    std::string target = look.is_link ? final_target(path) : path;
    const auto refusal = [&](const std::string& what, std::string_view advice) {
        return Diagnostic{
            destination.path, 0,
            concat(destination.named_by.empty() ? "the cook" : destination.named_by, " would overwrite ", what,
                   target == destination.path ? "" : ", through a link to " + target, "; ", advice)};
    };
    const std::string_view rename = named_by.empty() ? "move it away" : "choose another name";

    const FileStamp& stamp = look.stamp;
    if (stamp.kind == FileKind::inaccessible) return Diagnostic{path, 0, "cannot write: its folder cannot be searched"};
    if (stamp.kind == FileKind::folder || stamp.kind == FileKind::special)
        return Diagnostic{path, 0, "cannot write: not a regular file"};
    const bool exists = stamp.kind == FileKind::regular;
    if (exists && std::ranges::contains(inputs.ids, stamp.id)) return refusal("one of the inputs", rename);
    for (const std::string_view name : {std::string_view(path), std::string_view(target)}) {
        if (const std::string_view meaning = other_meaning_of(name, kind); !meaning.empty())
            return refusal(concat("a file that has the name of ", meaning), rename);
    }
    if (!exists) return target;

    const bool is_name_enough = named_by.empty() && kind_of_name(target) == kind;
    if (inputs.is_complete && (stamp.size == 0 || is_name_enough)) return target;
    const auto recognised = is_recognised(target, kind);
    if (!recognised) return recognised.error();
    if (*recognised) return target;
    return refusal(concat("a file that is not ", traits.noun), concat(rename, ", or delete it if it is not needed"));
}

Result<void> write_guarded(const Destination& destination, const InputFiles& inputs, std::string_view bytes) {
    const auto path = writable_path(destination, inputs);
    return path ? update_file(*path, bytes) : path.error();
}

}  // namespace shaderc_cook
