#include "cook/reflect_modules.hpp"

#include "cache/packing.hpp"
#include "outputs/name_parts.hpp"
#include "outputs/verify.hpp"
#include "outputs/write_guard.hpp"
#include "platform/machine.hpp"
#include "workers/pool.hpp"

namespace shaderc_cook {
namespace {

/// The chosen entry point gets the module's own sidecar, and each other one a sidecar with its name.
Result<std::size_t> write_sidecars(const std::string& path, const Result<std::string>& packed,
                                   const std::string& entry) {
    if (!packed) return Diagnostic{path, 0, "SPIRV-Cross cannot read the module: it " + packed.error().message};
    const auto [sidecars, error] = unpack<ReflectReply>(*packed).value();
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

}  // namespace

Reflected reflect_modules(const ReflectRequest& request) {
    std::vector<Result<std::size_t>> results(request.modules.size(), std::size_t{0});
    WorkerPool::Batch batch;
    for (std::size_t i = 0; i < request.modules.size(); ++i) {
        const auto existing = request.force ? LoadError{} : verified_sidecar(request.modules[i]);
        if (!existing || (!request.entry.empty() && existing->reflection.entry_point != request.entry))
            batch.tasks.push_back({i});
    }
    Reflected reflected{.kept = results.size() - batch.tasks.size()};
    batch.order_for = [&](std::size_t i) { return ReflectOrder{request.modules[i]}; };
    batch.finish = [&](std::size_t i, const Result<std::string>& packed) {
        results[i] = write_sidecars(request.modules[i], packed, request.entry);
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
