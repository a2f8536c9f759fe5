// What a cook did, for the command line to print. Paths are absolute.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "compiler/options.hpp"
#include "outputs/findings.hpp"
#include "outputs/write_guard.hpp"
#include "workers/protocol.hpp"

namespace shaderc_cook {

enum class Status : std::uint8_t { cooked, cached, skipped, failed };

template <>
inline constexpr auto enum_names<Status> = name_list("cooked", "cached", "skipped", "failed");

/// Which permutation an output is.
struct Choices {
    std::string variant{};
    std::vector<Define> defines{};
    std::vector<std::string> undefined{};  ///< The other axes.
};

template <>
inline constexpr auto fields<Choices> =
    field_list(field("variant", &Choices::variant).sparse(), field("defines", &Choices::defines).sparse(),
               field("undefined", &Choices::undefined).sparse());

/// Of one stage, program or generated file. This is also its entry in the report.
struct Outcome {
    std::string source{};  ///< A stage's source file, or a program's name.
    std::string output{};
    Status status = Status::skipped;
    bool is_remote = false;  ///< Cached, and on the server.
    bool code_changed = false;
    bool interface_changed = false;
    bool layout_changed = false;
    std::uint64_t stable_hash = 0;
    std::uint64_t spirv_hash = 0;  ///< A program's is a hash of its stages'.
    std::uint64_t layout_hash = 0;
    std::string reason{};  ///< Why it was not skipped.
    std::vector<Diagnostic> diagnostics{};
    Choices choices{};  ///< Filled in only beside diagnostics.

    void set_hashes(const StageHashes& hashes) {
        stable_hash = hashes.stable;
        spirv_hash = hashes.spirv;
        layout_hash = hashes.layout;
    }

    [[nodiscard]] bool has_changes() const { return code_changed || interface_changed || layout_changed; }
};

template <>
inline constexpr auto fields<Outcome> =
    field_list(field("source", &Outcome::source), field("output", &Outcome::output), field("status", &Outcome::status),
               field("remote", &Outcome::is_remote).sparse(), field("codeChanged", &Outcome::code_changed),
               field("interfaceChanged", &Outcome::interface_changed), field("layoutChanged", &Outcome::layout_changed),
               field("stableHash", &Outcome::stable_hash).sparse(), field("spirvHash", &Outcome::spirv_hash).sparse(),
               field("layoutHash", &Outcome::layout_hash).sparse(), field("reason", &Outcome::reason),
               field("diagnostics", &Outcome::diagnostics), field("permutation", &Outcome::choices).sparse());

std::uint32_t count_of(const std::vector<Outcome>& outcomes, Status status);

/// What the outputs were made from, for a depfile or a watcher.
struct Dependencies {
    std::vector<std::string> files{};
    std::vector<std::string> missing_files{};  ///< Tried as includes: one that appears changes the result.
    std::vector<std::string> folders{};        ///< Listed for sources.
    InputFiles inputs{};                       ///< `files`, for the guard.
    bool seeks_modules = false;                ///< As in Plan.
};

struct CookResult {
    bool is_refused = false;  ///< For a bad command line or manifest; nothing was done.
    std::vector<Outcome> stages{};
    std::vector<Outcome> programs{};
    std::vector<Outcome> generated{};  ///< Indexes, C++ and the pack.
    std::vector<std::string> removed{};
    std::vector<Finding> findings{};        ///< Under --check.
    std::vector<Diagnostic> diagnostics{};  ///< Those that belong to no one output.
    std::vector<TargetEnv> targets{};
    WorkDone work{};
    std::optional<Diagnostic> remote_warning{};  ///< It is among `diagnostics` too.
    Dependencies dependencies{};
    std::chrono::duration<double> duration{};

    [[nodiscard]] bool succeeded() const;
};

}  // namespace shaderc_cook
