// What runs inside a worker process.
#include <cstdlib>

#include "cache/packing.hpp"
#include "compiler/reflect/reflect.hpp"
#include "compiler/toolchain.hpp"
#include "platform/worker_process.hpp"
#include "runtime/document.hpp"
#include "shaderc_cook/layout.hpp"
#include "workers/disk_sources.hpp"
#include "workers/protocol.hpp"

namespace shaderc_cook {
namespace {

CompiledStage ready_to_write(StageOutput output, const Digest& contents) {
    CompiledStage stage{
        .probes = std::move(output.probes), .contents = contents, .diagnostics = std::move(output.diagnostics)};
    if (!output.module.empty()) stage.files.emplace_back(bytes_of(output.module));
    if (const auto& sidecar = output.sidecar) {
        stage.files.push_back(to_json(*sidecar));
        stage.packed_sidecar = pack(*sidecar);
        stage.hashes = {sidecar->stable_hash, layout_hash(sidecar->reflection), sidecar->usage.hash};
    }
    return stage;
}

class Orders {
public:
    std::string operator()(std::string_view bytes, const Notify& notify) {
        const WorkerRequest request = unpack<WorkerRequest>(bytes).value();
        if (std::exchange(batch_, request.batch) != request.batch) {
            sources_ = {};
            cache_.reset();
        }
        return std::visit([&](const auto& order) { return this->carry_out(order, notify); }, request.order);
    }

private:
    static std::string carry_out(const WarmUpOrder& order, const Notify& /*notify*/) {
        warm_up_compiler(order.version);
        return {};
    }

    static std::string carry_out(const ReflectOrder& order, const Notify& /*notify*/) {
        const auto module = read_file(order.module, max_document_bytes);
        const auto sidecars = module ? reflect_foreign(module->bytes) : module.error();
        return pack(sidecars ? ReflectReply{*sidecars, "the module has no entry point"}
                             : ReflectReply{{}, sidecars.error().message});
    }

    std::string carry_out(const CompileOrder& order, const Notify& notify) {
        if (!cache_) cache_.emplace(Cache(order.cache_dir, order.may_write_cache));
        CompileReply reply;
        std::vector<FileState> states;
        const auto read = [&](const std::string& path) {
            const bool is_header = !states.empty();
            if (is_header && !sources_.has_read(path)) notify(path);
            const DiskSource file = sources_.load(path);
            states.push_back(file.state);
            return is_header ? file.source : file.as_stage();
        };
        const auto why_missing = [&](const std::vector<std::string>& tried) { return sources_.why_missing(tried); };
        const auto optimize_once = [&](const Words& module, const std::function<Words()>& optimize) {
            const Digest key = cache_->optimizer_key(module, order.stage.options);
            if (const auto known = order.may_read_cache ? cache_->bytes().read(key) : std::nullopt)
                return words_of(*known);
            Words optimized = optimize();
            reply.cache_writes.add(cache_->bytes().write(key, std::string(bytes_of(optimized))));
            return optimized;
        };
        StageOutput output = compile_stage(order.stage, {read, why_missing}, optimize_once);
        reply.stage = ready_to_write(std::move(output), digest_of_files(states));
        if (!reply.stage.files.empty())
            reply.cache_writes.add(cache_->store(order.stage, states.front().digest, reply.stage));
        return pack(reply);
    }

    std::uint64_t batch_ = 0;
    DiskSources sources_;
    std::optional<StageCache> cache_;
};

}  // namespace

std::vector<std::string> worker_arguments() { return {"--worker-for", std::string(tool_version())}; }

void serve_if_worker(const std::vector<std::string>& arguments) {
    // Another build's arguments fall through, and are refused as unknown.
    if (arguments == worker_arguments()) serve_requests(Orders{});
}

}  // namespace shaderc_cook
