#include "cook/reflect_modules.hpp"

#include "outputs/verify.hpp"
#include "outputs/write_guard.hpp"
#include "platform/folder_tree.hpp"
#include "platform/machine.hpp"
#include "runtime/binary.hpp"
#include "runtime/name_parts.hpp"
#include "workers/pool.hpp"

namespace shaderc_cook {
namespace {

/// The chosen entry point gets the module's own sidecar, and each other one a sidecar with its name.
Result<std::size_t> write_sidecars(const std::string& path, const Result<std::string>& packed,
                                   const std::string& entry) {
    if (!packed) return Diagnostic{path, 0, "SPIRV-Cross cannot read the module: it " + packed.error().message};
    const auto [sidecars, error] = from_binary<ReflectReply>(*packed).value();
    if (sidecars.empty()) return Diagnostic{path, 0, error};
    std::vector<std::string> names;
    names.reserve(sidecars.size());
    for (const Sidecar& sidecar : sidecars) names.push_back(sidecar.reflection.entry_point);
    const auto chosen = entry.empty() ? names.begin() : std::find(names.begin(), names.end(), entry);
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
            entry_infix(names[i], is_shared ? std::optional(sidecars[i].reflection.stage) : std::nullopt);
        if (auto written = write(infix, sidecars[i]); !written) return written.error();
    }
    // Last, since its presence stands for the others.
    if (auto written = write("", sidecars[static_cast<std::size_t>(chosen - names.begin())]); !written)
        return written.error();
    return names.size();
}

/// Each once, with folders searched.
std::vector<std::string> modules_among(const std::vector<std::string>& paths, std::vector<Diagnostic>& errors) {
    std::vector<std::string> modules;
    std::set<std::string> seen;
    for (const std::string& path : paths) {
        const auto is_module = [](std::string_view name) { return kind_of_name(name) == OutputKind::module; };
        const auto tree = stamp_of(path).kind == FileKind::folder ? walk_folder(path, is_module) : FolderTree{{path}};
        if (!tree || tree->files.empty()) {
            errors.push_back(tree ? Diagnostic{path, 0, "there is no .spv file in this folder"} : tree.error());
            continue;
        }
        std::copy_if(tree->files.begin(), tree->files.end(), std::back_inserter(modules),
                     [&](const std::string& file) { return seen.insert(file).second; });
    }
    return modules;
}

}  // namespace

Reflected reflect_modules(const ReflectRequest& request) {
    Reflected reflected;
    const std::vector<std::string> modules = modules_among(request.modules, reflected.errors);
    std::vector<Result<std::size_t>> results(modules.size(), std::size_t{0});
    WorkerPool::Batch batch;
    for (std::size_t i = 0; i < modules.size(); ++i) {
        const auto existing = request.force ? LoadError{} : verified_sidecar(modules[i]);
        if (!existing || (!request.entry.empty() && existing->reflection.entry_point != request.entry))
            batch.tasks.push_back({i});
    }
    reflected.kept = results.size() - batch.tasks.size();
    batch.order_for = [&](std::size_t i) { return ReflectOrder{modules[i]}; };
    batch.finish = [&](std::size_t i, const Result<std::string>& packed) {
        results[i] = write_sidecars(modules[i], packed, request.entry);
    };
    WorkerPool(affordable_workers(usable_cores()), {}).run(std::move(batch));
    for (const Result<std::size_t>& result : results) {
        if (result) {
            reflected.written += *result;
        } else {
            reflected.errors.push_back(result.error());
        }
    }
    return reflected;
}

}  // namespace shaderc_cook
