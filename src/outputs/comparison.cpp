#include "outputs/comparison.hpp"

#include <map>
#include <set>

#include "outputs/output_kinds.hpp"
#include "outputs/verify.hpp"
#include "platform/files.hpp"
#include "platform/folder_tree.hpp"
#include "platform/paths.hpp"
#include "runtime/document.hpp"
#include "shaderc_cook/diff.hpp"
#include "shaderc_cook/pack.hpp"

namespace shaderc_cook {
namespace {

bool names_module(const std::string& path) { return kind_of_name(path) == OutputKind::module; }

Result<Comparison> compare_documents(const SidecarOrProgram& before, const SidecarOrProgram& after,
                                     const std::string& after_path) {
    if (before.index() != after.index())
        return Diagnostic{after_path, 0, "a sidecar cannot be compared with a program file"};
    const auto* old_stage = std::get_if<Sidecar>(&before);
    const auto* new_stage = std::get_if<Sidecar>(&after);
    const InterfaceDiff difference = old_stage != nullptr ? diff(old_stage->reflection, new_stage->reflection)
                                                          : diff(std::get<Program>(before), std::get<Program>(after));
    Comparison comparison{difference.changes, !difference.changes.empty()};
    if (comparison.differs) {
        comparison.lines.push_back(verdict(difference));
    } else if (old_stage != nullptr && old_stage->spirv_hash != new_stage->spirv_hash) {
        comparison.lines.push_back("only the code changed; " + verdict(difference));
    }
    return comparison;
}

/// A stage or program in a folder or pack.
struct Entry {
    std::optional<SidecarOrProgram> document{};
    std::optional<std::uint64_t> code{};  ///< The hash of its module. A folder may hold only sidecars.

    [[nodiscard]] bool has_other_module() const {
        const auto* sidecar = document ? std::get_if<Sidecar>(&*document) : nullptr;
        return sidecar != nullptr && code && sidecar->spirv_hash != *code;
    }
};

/// By the module's or program's file, with the infix of a further entry point. Each is loaded when it is needed.
using Entries = std::map<std::string, std::function<Result<Entry>()>>;

Result<Entry> entry_in_file(const std::string& path) {
    if (names_module(path)) {
        const auto module = read_file(path);
        if (!module) return module.error();
        return Entry{{}, hash_of_bytes(module->bytes)};
    }
    auto document = load_sidecar_or_program(path);
    if (!document) return document.error();
    const std::string module = path.ends_with(sidecar_suffix) ? module_path_for(path) : "";
    auto entry = names_module(module) && stamp_of(module).kind == FileKind::regular ? entry_in_file(module) : Entry{};
    if (entry) entry->document = std::move(*document);
    return entry;
}

Result<Entries> entries_in_folder(const std::string& root) {
    const auto tree = walk_folder(root, [](std::string_view name) {
        return kind_of_name(name).value_or(OutputKind::index) != OutputKind::index;
    });
    if (!tree) return tree.error();
    Entries entries;
    for (const std::string& path : tree->files) {
        std::string name = relative_path(path, root);
        if (name.ends_with(sidecar_suffix)) name.resize(name.size() - sidecar_suffix.size());
        // A sidecar comes after its module, and takes its place.
        entries[name] = [path] { return entry_in_file(path); };
    }
    return entries;
}

Result<Entry> entry_for(const Loaded<StoredStage>& stage) {
    if (!stage) return stage.error().diagnostic;
    if (stage->sidecar) return Entry{*stage->sidecar, stage->sidecar->spirv_hash};
    return Entry{{}, hash_of_bytes({reinterpret_cast<const char*>(stage->code.data()), stage->code.size_bytes()})};
}

Result<Entry> entry_for(const Loaded<StoredProgram>& stored) {
    if (!stored) return stored.error().diagnostic;
    return Entry{stored->program};
}

Result<Entries> entries_in_pack(const std::string& path) {
    const auto opened = Pack::open(path_from_text(path));
    const auto contents = opened ? opened->contents() : opened.error();
    if (!contents) return contents.error().diagnostic;
    Entries entries;
    for (const PackedName& stage : contents->stages) {
        entries[stage.permutation.file + stage.sidecar_infix] = [pack = *opened, stage] {
            return entry_for(pack.stage(stage.name, stage.permutation.defines, stage.permutation.variant));
        };
    }
    for (const PackedName& program : contents->programs)
        entries[program.permutation.file] = [pack = *opened, file = program.permutation.file] {
            return entry_for(pack.program(file));
        };
    return entries;
}

Result<Comparison> compare_entries(const std::string& name, const Entries& old_entries, const Entries& new_entries) {
    if (!old_entries.contains(name) || !new_entries.contains(name))
        return Comparison{{new_entries.contains(name) ? "added" : "removed"}, true};
    const auto before = old_entries.at(name)();
    const auto after = before ? new_entries.at(name)() : before.error();
    if (!after) return after.error();
    if (before->has_other_module() || after->has_other_module())
        return Comparison{
            {concat("the ", after->has_other_module() ? "new" : "old", " module does not belong to its sidecar")},
            true};
    if (before->document && after->document) {
        auto comparison = compare_documents(*before->document, *after->document, name);
        if (comparison && before->code && !after->code) comparison->lines.emplace_back("its module is gone");
        return comparison;
    }
    if (before->document || after->document)
        return Comparison{{after->document ? "a sidecar was added" : "its sidecar was removed"}, true};
    if (before->code == after->code) return Comparison{};
    return Comparison{{"the code changed, and there is no sidecar to say whether the interface did"}, true};
}

Result<Comparison> compare_collections(const std::string& before_path, const std::string& after_path) {
    const auto entries_in = [](const std::string& path) {
        return stamp_of(path).kind == FileKind::regular ? entries_in_pack(path) : entries_in_folder(path);
    };
    const auto before = entries_in(before_path);
    const auto after = before ? entries_in(after_path) : before.error();
    if (!after) return after.error();
    std::set<std::string> names;
    for (const Entries* side : {&*before, &*after}) {
        for (const auto& entry : *side) names.insert(entry.first);
    }
    if (names.empty()) return Diagnostic{after_path, 0, "neither folder holds a module or program file"};
    Comparison all;
    for (const std::string& name : names) {
        const auto one = compare_entries(name, *before, *after);
        if (!one) return one.error();
        all.differs = all.differs || one->differs;
        if (!one->lines.empty()) all.lines.push_back(name + ':');
        for (const std::string& line : one->lines) all.lines.push_back("    " + line);
    }
    return all;
}

}  // namespace

Result<SidecarOrProgram> load_sidecar_or_program(const std::string& path) {
    const std::string file = names_module(path) ? sidecar_path_for(path) : path;
    const auto json = read_output(file);
    const auto document = json ? open_document(*json, file) : json.error();
    if (!document) return document.error().diagnostic;
    const auto either = [](auto loaded) -> Result<SidecarOrProgram> {
        if (!loaded) return loaded.error().diagnostic;
        return SidecarOrProgram(std::move(*loaded));
    };
    return document->root().find("setLayouts") != nullptr ? either(parse_program(*json, file))
                                                          : either(parse_sidecar(*json, file));
}

Result<SidecarOrProgram> load_from_pack(const std::string& path, const std::string& name) {
    const auto pack = Pack::open(path_from_text(path));
    if (!pack) return pack.error().diagnostic;
    auto program = pack->program(name);
    if (program) return SidecarOrProgram(std::move(program->program));
    auto sidecar = program.error().fault == LoadFault::not_found ? pack->sidecar(name) : program.error();
    if (sidecar) return SidecarOrProgram(std::move(*sidecar));
    if (sidecar.error().fault != LoadFault::not_found) return sidecar.error().diagnostic;
    return Diagnostic{path, 0,
                      concat("it holds no sidecar or program file ", name, "; inspect it with no name for a list")};
}

Result<Comparison> compare_outputs(const std::string& before, const std::string& after) {
    if (stamp_of(before).kind == FileKind::folder || names_pack(before)) return compare_collections(before, after);
    const auto old_document = load_sidecar_or_program(before);
    const auto new_document = old_document ? load_sidecar_or_program(after) : old_document.error();
    if (!new_document) return new_document.error();
    return compare_documents(*old_document, *new_document, after);
}

}  // namespace shaderc_cook
