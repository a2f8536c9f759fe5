// What the tool asks of a worker, and what it gets back. Both ends are one build, so the form is free to change.
#pragma once

#include <variant>

#include "cache/stage_cache.hpp"

namespace shaderc_cook {

/// Build glslang's tables for a `#version`. The reply is empty.
struct WarmUpOrder {
    std::string version{};
};

template <>
inline constexpr auto fields<WarmUpOrder> = field_list(field("version", &WarmUpOrder::version));

/// Notes that are no paths. The time between them is spent waiting for another worker, and is not the stage's own.
inline constexpr std::string_view note_of_waiting = "waiting";
inline constexpr std::string_view note_of_going_on = "going on";

/// Compile a stage, and put it in the cache. A note names each header before it is read.
struct CompileOrder {
    std::string cache_dir{};  ///< If empty, the worker keeps what it can in memory.
    bool may_read_cache = true;
    bool may_write_cache = true;
    StageRequest stage{};
    bool has_siblings = false;  ///< Another permutation may have given the same result since the tool last looked.
    std::uint32_t cook_id = 0;  ///< As for `Cache::hold`.
};

template <>
inline constexpr auto fields<CompileOrder> =
    field_list(field("cacheDir", &CompileOrder::cache_dir), field("mayReadCache", &CompileOrder::may_read_cache),
               field("mayWriteCache", &CompileOrder::may_write_cache), field("stage", &CompileOrder::stage),
               field("hasSiblings", &CompileOrder::has_siblings), field("cookId", &CompileOrder::cook_id));

/// What the compilers did, which is less than it seems where stages have work in common.
struct WorkDone {
    std::uint32_t parses = 0;
    std::uint32_t modules = 0;  ///< Optimized, validated and reflected, as far as the options ask for those.

    void add(const WorkDone& more) { *this = {parses + more.parses, modules + more.modules}; }
};

template <>
inline constexpr auto fields<WorkDone> =
    field_list(field("parses", &WorkDone::parses), field("modules", &WorkDone::modules));

struct CompileReply {
    CompiledStage stage{};
    CacheWrites cache_writes{};
    WorkDone work{};
    float seconds = 0;
};

template <>
inline constexpr auto fields<CompileReply> =
    field_list(field("stage", &CompileReply::stage), field("cacheWrites", &CompileReply::cache_writes),
               field("work", &CompileReply::work), field("seconds", &CompileReply::seconds));

/// The reply is a CompileReply whose one file is the text. Nothing is cached.
struct PreprocessOrder {
    std::string base_folder{};  ///< As for `shown_from`.
    StageRequest stage{};
};

template <>
inline constexpr auto fields<PreprocessOrder> =
    field_list(field("baseFolder", &PreprocessOrder::base_folder), field("stage", &PreprocessOrder::stage));

/// Reflect another compiler's module, which may be damaged enough to crash SPIRV-Cross.
struct ReflectOrder {
    std::string module{};  ///< Its path.
};

template <>
inline constexpr auto fields<ReflectOrder> = field_list(field("module", &ReflectOrder::module));

struct ReflectReply {
    std::vector<Sidecar> sidecars{};  ///< One for each entry point.
    std::string error{};              ///< Why there are none.
};

template <>
inline constexpr auto fields<ReflectReply> =
    field_list(field("sidecars", &ReflectReply::sidecars), field("error", &ReflectReply::error));

using Order = std::variant<WarmUpOrder, CompileOrder, PreprocessOrder, ReflectOrder>;

struct WorkerRequest {
    std::uint64_t batch = 0;  ///< Files are read once for each.
    Order order{};
};

template <>
inline constexpr auto fields<WorkerRequest> =
    field_list(field("batch", &WorkerRequest::batch), field("order", &WorkerRequest::order));

/// The command line that makes the tool a worker.
std::vector<std::string> worker_arguments();

/// Becomes a worker, and never returns, if these arguments ask for one.
void serve_if_worker(const std::vector<std::string>& arguments);

}  // namespace shaderc_cook
