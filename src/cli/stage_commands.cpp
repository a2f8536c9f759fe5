// link, reflect and verify: the commands that work on modules that are already there.
#include <deque>
#include <set>

#include "cli/commands.hpp"
#include "cook/programs.hpp"
#include "plan/naming.hpp"
#include "platform/folder_tree.hpp"
#include "platform/folders.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/document.hpp"
#include "workers/foreign_reflector.hpp"

namespace shaderc_cook {
namespace {

Result<Sidecar> verified_sidecar(const std::string& path) {
    const auto module = read_file(module_path_for(path), max_document_bytes);
    if (!module) return module.error();
    const std::string sidecar_path = sidecar_path_for(path);
    const auto json = read_file(sidecar_path, max_document_bytes);
    if (!json)
        return stamp_of(sidecar_path).kind == FileKind::missing
                   ? Diagnostic{module_path_for(path), 0, "the module has no sidecar"}
                   : json.error();
    auto sidecar = parse_sidecar(json->bytes, std::as_bytes(std::span(module->bytes)), sidecar_path);
    if (!sidecar) return sidecar.error().diagnostic;
    return std::move(*sidecar);
}

ExitStatus conclude(const std::vector<Diagnostic>& diagnostics, const std::string& summary, Console& console) {
    std::size_t errors = 0;
    for (const Diagnostic& diagnostic : diagnostics) {
        console.diagnose(diagnostic);
        if (diagnostic.severity == Severity::error) ++errors;
    }
    console.summarize(concat(summary, errors == 0 ? "" : ", " + counted(errors, "error")), errors == 0);
    return errors == 0 ? success : failure;
}

/// What stands between a module's name and the suffix in the sidecar of a further entry point.
std::string entry_infix(const std::string& entry_point, std::optional<Stage> stage) {
    return permutation_suffix(stage ? concat(entry_point, '.', *stage) : entry_point, {});
}

/// The chosen entry point gets the module's own sidecar, and each other one a sidecar with its name.
Result<std::size_t> reflect_module(const std::string& path, const ReflectCommand& command,
                                   ForeignReflector& reflector) {
    if (!command.force) {
        const auto existing = verified_sidecar(path);
        if (existing && (command.entry.empty() || existing->reflection.entry_point == command.entry))
            return std::size_t{0};
    }
    const auto sidecars = reflector.reflect(path);
    if (!sidecars) return sidecars.error();

    std::vector<std::string> names;
    for (const Sidecar& sidecar : *sidecars) names.push_back(sidecar.reflection.entry_point);
    const auto chosen = command.entry.empty() ? names.begin() : std::find(names.begin(), names.end(), command.entry);
    if (chosen == names.end())
        return Diagnostic{path, 0, concat("no such entry point; the module has: ", join(names, ", "))};
    const auto write = [&](const std::string& infix, const Sidecar& sidecar) {
        return write_guarded({concat(path, infix, sidecar_suffix), OutputKind::sidecar}, {{stamp_of(path).id}},
                             to_json(sidecar));
    };
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (&names[i] == &*chosen) continue;
        const bool is_shared = std::count(names.begin(), names.end(), names[i]) > 1;
        const std::string infix =
            entry_infix(names[i], is_shared ? std::optional((*sidecars)[i].reflection.stage) : std::nullopt);
        if (MaybeError error = write(infix, (*sidecars)[i])) return *error;
    }
    // Last, since its presence stands for the others.
    if (MaybeError error = write("", (*sidecars)[static_cast<std::size_t>(chosen - names.begin())])) return *error;
    return names.size();
}

/// Why the module, under any of its entry points, is not the one that was linked. Empty if it is.
std::string linked_module_problem(const ProgramModule& linked, const std::string& module) {
    std::string problem = concat("its stage ", module, " has no sidecar that verifies");
    for (const std::string& infix :
         {std::string(), entry_infix(linked.entry_point, {}), entry_infix(linked.entry_point, linked.stage)}) {
        const auto sidecar = verified_sidecar(concat(module, infix, sidecar_suffix));
        if (!sidecar) continue;
        if (sidecar->stable_hash == linked.stable_hash) return {};
        const Stage stage = sidecar->reflection.stage;
        problem = stage == linked.stage ? concat("stale: the interface of ", module, " changed since it was linked")
                                        : concat("stale: ", module, " was linked as a ", linked.stage,
                                                 " stage, and is now a ", stage, " stage");
    }
    return problem;
}

MaybeError verify_program(const std::string& path) {
    const auto program = load_program(path);
    if (!program) return program.error().diagnostic;
    for (const ProgramModule& module : program->modules) {
        const std::string problem = linked_module_problem(module, absolute_path(module.file, folder_of(path)));
        if (!problem.empty()) return Diagnostic{path, 0, problem};
    }
    return std::nullopt;
}

MaybeError verify_file(const std::string& path) {
    if (path.ends_with(permutations_suffix)) {
        const auto index = load_permutations(path);
        if (!index) return index.error().diagnostic;
        for (const Permutation& permutation : index->permutations()) {
            const std::string file = absolute_path(permutation.file, folder_of(path));
            if (stamp_of(file).kind != FileKind::regular)
                return Diagnostic{path, 0, concat("it lists ", file, ", which is missing")};
        }
        return std::nullopt;
    }
    if (path.ends_with(".json") && !path.ends_with(sidecar_suffix)) return verify_program(path);
    const auto sidecar = verified_sidecar(path);
    return sidecar ? MaybeError{} : sidecar.error();
}

}  // namespace

ExitStatus run(const LinkCommand& command, Console& console) {
    const Destination output{command.output, OutputKind::program, "-o"};
    InputFiles read;
    for (const std::string& path : command.stages) {
        read.ids.insert(read.ids.end(), {stamp_of(module_path_for(path)).id, stamp_of(sidecar_path_for(path)).id});
    }
    if (const auto path = writable_path(output, read); !path) {
        console.diagnose(path.error());
        return bad_usage;
    }
    std::vector<Diagnostic> errors;
    std::deque<Sidecar> sidecars;
    std::vector<LinkInput> inputs;
    LinkOptions options;
    for (const std::string& path : command.stages) {
        auto sidecar = verified_sidecar(path);
        if (!sidecar) {
            errors.push_back(sidecar.error());
            continue;
        }
        // A module records its SPIR-V version, but not its target.
        const SpirvVersion spirv =
            enum_from_name<SpirvVersion>("spv" + sidecar->usage.spirv_version).value_or(SpirvVersion::v1_6);
        options.wider_outputs |= command.target_env ? needs_vulkan_1_3(*command.target_env, SpirvVersion::v1_0)
                                                    : needs_vulkan_1_3(TargetEnv::vulkan_1_0, spirv);
        const Sidecar& kept = sidecars.emplace_back(std::move(*sidecar));
        inputs.push_back(
            {&kept.reflection, relative_path(module_path_for(path), folder_of(command.output)), path, &kept.usage});
    }
    if (!errors.empty()) return conclude(errors, "not linked", console);
    const auto [program, diagnostics] = link_under_policy(inputs, options, command.warnings);
    if (!program) return conclude(diagnostics, "not linked", console);
    if (const MaybeError error = write_guarded(output, read, to_json(*program)))
        return conclude({*error}, "not linked", console);
    for (const Diagnostic& warning : diagnostics) console.diagnose(warning);
    for (const Diagnostic& warning : capacity_warnings(*program, command.output, command.warnings))
        console.diagnose(warning);
    return conclude({}, concat("linked ", counted(inputs.size(), "stage"), " into ", command.output), console);
}

ExitStatus run(const ReflectCommand& command, Console& console) {
    ForeignReflector reflector;
    std::vector<Diagnostic> errors;
    std::size_t written = 0;
    std::size_t kept = 0;
    for (const std::string& path : command.modules) {
        const Result<std::size_t> result = reflect_module(path, command, reflector);
        if (!result) {
            errors.push_back(result.error());
        } else {
            written += *result;
            kept += *result == 0 ? 1U : 0U;
        }
    }
    return conclude(errors,
                    concat(counted(written, "sidecar"), " written",
                           kept == 0 ? "" : concat(", ", kept, " kept (--force replaces)")),
                    console);
}

ExitStatus run(const VerifyCommand& command, Console& console) {
    std::vector<Diagnostic> errors;
    std::set<std::string> unique;  // A module and its sidecar count once.
    for (const std::string& path : command.paths) {
        if (stamp_of(path).kind != FileKind::folder) {
            unique.insert(sidecar_path_for(path));
            continue;
        }
        const auto tree = walk_folder(path, [](std::string_view name) { return kind_of_name(name).has_value(); });
        if (!tree || tree->files.empty()) {
            errors.push_back(tree ? Diagnostic{path, 0, "there is nothing to verify in this folder"} : tree.error());
            continue;
        }
        for (const std::string& file : tree->files) unique.insert(sidecar_path_for(file));
    }
    const std::vector<std::string> files(unique.begin(), unique.end());
    std::vector<MaybeError> results(files.size());
    parallel_for(files.size(), usable_cores(), [&](std::size_t i) { results[i] = verify_file(files[i]); });
    for (const MaybeError& error : results) {
        if (error) errors.push_back(*error);
    }
    return conclude(errors, concat(std::count(results.begin(), results.end(), std::nullopt), " verified"), console);
}

}  // namespace shaderc_cook
