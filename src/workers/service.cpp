// What runs inside a worker process.
#include <chrono>
#include <cstdlib>

#include "compiler/reflect/reflect.hpp"
#include "compiler/toolchain.hpp"
#include "platform/paths.hpp"
#include "platform/worker_process.hpp"
#include "runtime/binary.hpp"
#include "runtime/document.hpp"
#include "runtime/path_strings.hpp"
#include "workers/disk_sources.hpp"
#include "workers/protocol.hpp"

namespace shaderc_cook {
namespace {

/// `stage` has its module already.
void add_sidecar(CompiledStage& stage, const Sidecar* sidecar) {
    if (sidecar != nullptr) stage.files.push_back(to_json(*sidecar));
    stage.describe(sidecar);
}

CompiledStage ready_to_write(StageOutput output, const Digest& contents) {
    CompiledStage stage{
        .probes = std::move(output.probes), .contents = contents, .diagnostics = std::move(output.diagnostics)};
    if (output.text) stage.files.push_back(std::move(*output.text));
    if (output.module.empty()) return stage;
    stage.files.emplace_back(bytes_of(output.module));
    add_sidecar(stage, output.sidecar ? &*output.sidecar : nullptr);
    return stage;
}

/// One entry point of another compiler's module. `state` is what the file held.
CompiledStage adopted(const StageRequest& request, FileState& state) {
    CompiledStage stage{.probes = {{0, std::string(file_name_of(request.source))}}};
    auto module = read_file(request.source, max_source_bytes);
    const auto sidecars = module && request.options.reflect ? reflect_foreign(module->bytes) : std::vector<Sidecar>{};
    const auto failed = [&](const std::string& message) {
        stage.diagnostics.push_back({0, {stage.probes[0].path, 0, message}});
        return stage;
    };
    if (!module || !sidecars) return failed((module ? sidecars.error() : module.error()).message);
    const auto sidecar = std::find_if(sidecars->begin(), sidecars->end(), [&](const Sidecar& one) {
        return one.reflection.entry_point == request.entry_point && one.reflection.stage == request.options.stage;
    });
    if (!request.options.stage || (request.options.reflect && sidecar == sidecars->end()))
        return failed("this is not a SPIR-V module with an entry point for Vulkan");
    state = {digest_of_bytes(module->bytes), module->stamp.id};
    stage.contents = digest_of_files({state});
    stage.files.push_back(std::move(module->bytes));
    add_sidecar(stage, request.options.reflect ? &*sidecar : nullptr);
    return stage;
}

/// What another stage made of the same module, or else the duty to make it.
struct SharedModule {
    std::optional<CompiledStage> result{};
    std::optional<Digest> key_to_fill{};
    Descriptor hold{};  ///< The other workers wait for this one until then.
};

void take_module(CompiledStage&& from, CompiledStage& to) {
    to.files = std::move(from.files);
    to.packed_sidecar = std::move(from.packed_sidecar);
    to.hashes = from.hashes;
}

class Orders {
public:
    std::string operator()(std::string_view bytes, const Notify& notify) {
        const WorkerRequest request = from_binary<WorkerRequest>(bytes).value();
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
        return to_binary(sidecars ? ReflectReply{*sidecars, "the module has no entry point"}
                                  : ReflectReply{{}, sidecars.error().message});
    }

    /// Adds to `states` what each file held.
    SourceReader reader_for(std::vector<FileState>& states, const Notify& notify) {
        const auto read = [&](const std::string& path) {
            const bool is_header = !states.empty();
            if (is_header && !sources_.has_read(path)) notify(path);
            const DiskSource file = sources_.load(path);
            states.push_back(file.state);
            return is_header ? file.source : file.as_stage();
        };
        return {read, [this](const std::vector<std::string>& tried) { return sources_.why_missing(tried); }};
    }

    std::string carry_out(const PreprocessOrder& order, const Notify& notify) {
        std::vector<FileState> states;
        const auto name_of_path = [&](const std::string& path) {
            return shown_from(order.base_folder, clean_path(path));
        };
        return to_binary(
            CompileReply{ready_to_write(preprocess_stage(order.stage, reader_for(states, notify), name_of_path), {})});
    }

    std::optional<CompiledStage> result_of_sibling(const CompileOrder& order, const Notify& notify,
                                                   CacheWrites& writes) {
        if (!order.has_siblings || !order.may_read_cache || order.stage.entry_point) return std::nullopt;
        const auto state_of = [&](const std::string& path) {
            if (path != order.stage.source && !sources_.has_read(path)) notify(path);
            return sources_.load(path).state;
        };
        return cache_->find(order.stage, state_of, writes);
    }

    std::string carry_out(const CompileOrder& order, const Notify& notify) {
        if (!cache_)
            cache_ = std::make_shared<const StageCache>(Cache(order.cache_dir, order.may_write_cache, memory_));
        const auto start = std::chrono::steady_clock::now();
        CompileReply reply;
        if (auto stage = result_of_sibling(order, notify, reply.cache_writes)) {
            reply.stage = std::move(*stage);
            return to_binary(reply);
        }
        std::vector<FileState> states;
        SharedModule shared;
        if (order.stage.entry_point) {
            reply.stage = adopted(order.stage, states.emplace_back());
        } else {
            const auto is_known = [&](const Words& module, std::string_view pointer_steps) {
                shared = look_for_equal(order, module, pointer_steps, notify);
                return shared.result.has_value();
            };
            StageOutput output = compile_stage(order.stage, reader_for(states, notify), is_known);
            reply.work = {1, output.module.empty() ? 0U : 1U};
            reply.stage = ready_to_write(std::move(output), digest_of_files(states));
            if (shared.result) take_module(std::move(*shared.result), reply.stage);
        }
        if (!reply.stage.files.empty() && order.may_write_cache)
            reply.cache_writes.add(cache_->store(order.stage, states, reply.stage, shared.key_to_fill));
        reply.seconds = std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count();
        return to_binary(reply);
    }

    /// Finding an equal module costs a cache entry, which pays among permutations and before the optimizer.
    [[nodiscard]] SharedModule look_for_equal(const CompileOrder& order, const Words& module,
                                              std::string_view pointer_steps, const Notify& notify) const {
        if (!order.has_siblings && order.stage.options.optimize == Optimization::none) return {};
        const Digest key = cache_->module_key(module, pointer_steps, order.stage.options);
        if (!order.may_read_cache) return {.key_to_fill = key};
        Descriptor hold = cache_->bytes().hold(
            key, order.cook_id, [&](bool is_waiting) { notify(is_waiting ? note_of_waiting : note_of_going_on); });
        if (auto result = cache_->find_by_module(key)) return {std::move(result)};
        return {std::nullopt, key, std::move(hold)};
    }

    std::uint64_t batch_ = 0;
    DiskSources sources_;
    std::shared_ptr<const StageCache> cache_;
    std::shared_ptr<MemoryStore> memory_ = std::make_shared<MemoryStore>(std::size_t{32} << 20);
};

}  // namespace

std::vector<std::string> worker_arguments() { return {"--worker-for", std::string(tool_version())}; }

void serve_if_worker(const std::vector<std::string>& arguments) {
    // Another build's arguments fall through, and are refused as unknown.
    if (arguments == worker_arguments()) serve_requests(Orders{});
}

}  // namespace shaderc_cook
