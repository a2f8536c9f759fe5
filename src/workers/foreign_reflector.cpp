#include "workers/foreign_reflector.hpp"

#include "cache/binary.hpp"
#include "compiler/reflect/reflect.hpp"
#include "plan/request.hpp"
#include "runtime/document.hpp"

namespace shaderc_cook {
namespace {

struct ForeignReply {
    std::vector<std::string> sidecars{};
    std::string error{};
};

}  // namespace

template <>
inline constexpr auto fields<ForeignReply> = field_list(field("sidecars", &ForeignReply::sidecars),
                                                        field("error", &ForeignReply::error));

namespace {

std::string reflect_in_worker(std::string_view module, const WorkerProcess::Notify& /*unused*/) {
    const auto sidecars = reflect_foreign(module);
    if (!sidecars) return encoded(ForeignReply{.error = sidecars.error().message});
    ForeignReply reply;
    for (const Sidecar& sidecar : *sidecars) reply.sidecars.push_back(to_json(sidecar));
    return encoded(reply);
}

}  // namespace

Result<std::vector<Sidecar>> ForeignReflector::reflect(const std::string& path) {
    const auto module = read_file(path, max_document_bytes);
    if (!module) return module.error();
    if (!worker_) {
        auto started = WorkerProcess::start(reflect_in_worker);
        if (!started) return started.error();
        worker_ = std::move(*started);
    }
    worker_->send(module->bytes);
    const auto give_up = [&](const std::string& cause) {
        worker_.reset();
        return Diagnostic{path, 0, "SPIRV-Cross cannot read the module: it " + cause};
    };
    const Limits limits;
    constexpr std::chrono::milliseconds tick{20};
    const std::array<const WorkerProcess*, 1> workers{&*worker_};
    for (auto waited = tick; !WorkerProcess::wait_for_any(workers, tick)[0]; waited += tick) {
        if (waited > limits.time || worker_->memory_in_use() > limits.memory_mib << 20)
            return give_up("ran out of time or memory");
    }
    const auto answer = worker_->receive();
    if (!answer) return give_up(worker_->cause_of_death());
    const ForeignReply reply = decode<ForeignReply>(answer->bytes).value();
    if (reply.sidecars.empty())
        return Diagnostic{path, 0, reply.error.empty() ? "the module has no entry point" : reply.error};
    std::vector<Sidecar> sidecars;
    for (const std::string& json : reply.sidecars) {
        auto sidecar = parse_sidecar(json, path);
        if (!sidecar) return sidecar.error().diagnostic;
        sidecars.push_back(std::move(*sidecar));
    }
    return sidecars;
}

}  // namespace shaderc_cook
