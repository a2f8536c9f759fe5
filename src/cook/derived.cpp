#include "cook/derived.hpp"

#include <set>

#include "codegen/embed.hpp"
#include "codegen/header.hpp"
#include "compiler/toolchain.hpp"
#include "cook/programs.hpp"
#include "platform/paths.hpp"
#include "runtime/text.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

struct Made {
    std::vector<std::string> contents{};
    std::uint64_t stable_hash = 0;
    std::uint64_t layout_hash = 0;
    std::vector<Diagnostic> warnings{};
};

using Errors = std::vector<Diagnostic>;

MaybeError check_names_in(const Permutation& permutation, const std::string& index) {
    std::string problem = json_name_problem(permutation.file);
    for (const Define& define : permutation.defines) {
        if (problem.empty()) problem = json_name_problem(define.value);
    }
    return problem.empty() ? MaybeError{} : Diagnostic{index, 0, problem};
}

class DerivedCook {
public:
    DerivedCook(const Workspace& workspace, const StageResults& stages, CookResult& result)
        : plan_(workspace.plan),
          ledger_(workspace.ledger),
          is_forced_(workspace.request.force),
          stages_(stages.products),
          inputs_(stages.input_ids),
          result_(result),
          owner_(plan_.owners.empty() ? no_owner : plan_.owners.front()) {}

    void run() {
        if (!plan_.programs.empty()) cook_programs();
        for (const PlannedIndex& index : plan_.indexes) cook_index(index);
        if (!plan_.header.path.empty()) cook_header();
        if (!plan_.embed.path.empty()) cook_embed();
    }

private:
    /// Skips the target if it is fresh, and otherwise publishes what `make` returns.
    template <class Make>
    const Product* settle(const Target& target, Outcome& outcome, Make make) {
        outcome.output = target.files[0].path;
        const Product* previous = ledger_.previous(target.files[0].path);
        outcome.reason = is_forced_ ? "--force" : ledger_.why_stale(target, previous);
        if (outcome.reason.empty()) {
            outcome.stable_hash = previous->stable_hash;
            return ledger_.keep(target, *previous);
        }
        outcome.status = Status::failed;
        const Result<Made, Errors> made = make();
        outcome.diagnostics = made ? made->warnings : made.error();
        if (!made) return nullptr;
        const std::vector<std::string_view> contents(made->contents.begin(), made->contents.end());
        const auto published = ledger_.publish(
            target, contents, {.stable_hash = made->stable_hash, .layout_hash = made->layout_hash}, inputs_);
        if (!published) {
            outcome.diagnostics.push_back(published.error());
            return nullptr;
        }
        const bool is_changed =
            std::find(published->is_changed.begin(), published->is_changed.end(), true) != published->is_changed.end();
        outcome.status = is_changed ? Status::cooked : Status::skipped;
        outcome.stable_hash = made->stable_hash;
        outcome.interface_changed =
            is_changed && (previous == nullptr ? made->stable_hash != 0 : previous->stable_hash != made->stable_hash);
        outcome.layout_changed =
            is_changed && (previous == nullptr ? made->layout_hash != 0 : previous->layout_hash != made->layout_hash);
        if (!is_changed) outcome.reason.clear();
        return published->product;
    }

    template <class... Parts>
    static std::string recipe_of(const Parts&... parts) {
        return encoded(digest_of(tool_version(), parts...));
    }

    /// Covers each stage's name, and what `fact_of` says of it.
    template <class FactOf>
    Digest digest_of_stages(FactOf fact_of) const {
        Digest digest;
        for (std::size_t job = 0; job < plan_.jobs.size(); ++job) {
            digest =
                digest_of(digest, plan_.jobs[job].output, stages_[job] == nullptr ? Digest{} : digest_of(fact_of(job)));
        }
        return digest;
    }

    [[nodiscard]] bool has_failed_stage() const {
        return std::find(stages_.begin(), stages_.end(), nullptr) != stages_.end();
    }
    [[nodiscard]] std::string name_of_output(const std::string& path) const {
        return relative_path(path, plan_.output_root);
    }

    /// Permutations mostly share their interfaces, so each distinct one is loaded once. Its `spirv_hash` may be
    /// another's.
    Result<const Sidecar*> sidecar_of(std::size_t job) {
        if (stages_[job] == nullptr) return nullptr;
        const Product& product = *stages_[job];
        const std::pair key(product.stable_hash, product.usage_hash);
        if (const auto known = sidecars_.find(key); known != sidecars_.end()) return &known->second;
        const auto json = ledger_.read_output(product, 1);
        if (!json) return json.error();
        auto sidecar = parse_sidecar(*json, plan_.jobs[job].output);
        if (!sidecar) return sidecar.error().diagnostic;
        return &(sidecars_[key] = std::move(*sidecar));
    }

    Result<Made, Errors> make_program(const PlannedProgram& planned) {
        if (!linker_) linker_.emplace(plan_, [this](std::size_t job) { return sidecar_of(job); });
        LinkReport report = linker_->link(planned);
        if (!report.program) return std::move(report.diagnostics);
        const Program& program = *report.program;
        return Made{
            {to_json(program)}, program.stable_hash, program.pipeline_layout_hash, std::move(report.diagnostics)};
    }

    void cook_programs() {
        // Through shared sets any interface can affect any program, so they have one recipe. Linking is cheap.
        const std::string recipe = recipe_of(
            plan_.manifest.digest, digest_of_stages([&](std::size_t job) {
                const CompileOptions& options = plan_.jobs[job].family->options;
                return digest_of(stages_[job]->stable_hash, stages_[job]->usage_hash, options.target_env,
                                 options.target_spv, options.warnings, plan_.sources[plan_.jobs[job].source].path);
            }));
        for (const PlannedProgram& planned : plan_.programs) {
            Outcome& outcome =
                result_.programs.emplace_back(Outcome{plan_.manifest.programs[planned.declaration].name});
            programs_.push_back(
                settle({{{planned.permutation.file, OutputKind::program, "\"programs\""}}, owner_, recipe}, outcome,
                       [&] { return make_program(planned); }));
        }
    }

    void cook_index(const PlannedIndex& index) {
        const auto permutation_at = [&](std::size_t i) {
            const auto of_job = [](const Job& job) {
                return Permutation{job.output, job.family->variant, job.family->choices(job.permutation)};
            };
            Permutation permutation = index.lists_programs ? plan_.programs[i].permutation : of_job(plan_.jobs[i]);
            permutation.file = relative_path(permutation.file, folder_of(index.output));
            return permutation;
        };
        const auto made =
            std::span(index.lists_programs ? std::as_const(programs_) : stages_).subspan(index.first, index.count);
        Digest listed;
        for (std::size_t i = index.first; i < index.first + index.count; ++i)
            listed = digest_of(listed, permutation_at(i));
        settle(
            {{{index.output, OutputKind::index, "the manifest"}}, owner_, recipe_of(listed)},
            result_.generated.emplace_back(), [&]() -> Result<Made, Errors> {
                if (std::find(made.begin(), made.end(), nullptr) != made.end()) return Errors{};
                std::vector<Permutation> permutations;
                for (std::size_t i = index.first; i < index.first + index.count; ++i) {
                    if (MaybeError error = check_names_in(permutations.emplace_back(permutation_at(i)), index.output))
                        return Errors{*error};
                }
                return Made{{to_json(PermutationIndex(std::move(permutations)))}};
            });
    }

    void cook_header() {
        std::vector<HeaderProgram> programs;
        for (std::size_t i = 0; i < programs_.size(); ++i) {
            if (programs_[i] == nullptr) continue;
            programs.push_back({name_of_output(plan_.programs[i].permutation.file), programs_[i]->stable_hash,
                                programs_[i]->layout_hash});
        }
        const Digest interfaces = digest_of_stages([&](std::size_t job) { return stages_[job]->stable_hash; });
        const Target target{{{plan_.header.path, OutputKind::cpp, plan_.header.named_by}},
                            plan_.header.owner,
                            recipe_of(plan_.codegen, interfaces, programs)};
        settle(target, result_.generated.emplace_back(), [&]() -> Result<Made, Errors> {
            if (has_failed_stage() || programs.size() != programs_.size()) return Errors{};
            std::vector<HeaderStage> stages;
            for (std::size_t job = 0; job < plan_.jobs.size(); ++job) {
                if (!plan_.jobs[job].family->options.reflect) continue;
                const auto sidecar = sidecar_of(job);
                if (!sidecar) return Errors{sidecar.error()};
                stages.push_back(
                    {name_of_output(plan_.jobs[job].output), stages_[job]->stable_hash, &(*sidecar)->reflection});
            }
            return Made{{generate_header(stages, programs, plan_.codegen)}};
        });
    }

    void cook_embed() {
        const Digest modules = digest_of_stages([&](std::size_t job) {
            const Job& planned = plan_.jobs[job];
            return digest_of(stages_[job]->outputs.front().digest, stages_[job]->outputs.back().digest,
                             plan_.sources[planned.source].name, planned.family->variant,
                             planned.family->choices(planned.permutation));
        });
        const Target target{{{plan_.embed.path, OutputKind::cpp, plan_.embed.named_by},
                             {embed_header_path(plan_.embed.path), OutputKind::cpp, plan_.embed.named_by}},
                            plan_.embed.owner,
                            recipe_of(plan_.codegen, modules)};
        settle(target, result_.generated.emplace_back(), [&]() -> Result<Made, Errors> {
            if (has_failed_stage()) return Errors{};
            EmbedWriter writer(plan_.codegen);
            for (std::size_t index = 0; index < plan_.jobs.size(); ++index) {
                const Job& job = plan_.jobs[index];
                const auto module = ledger_.read_output(*stages_[index], 0);
                const auto sidecar =
                    job.family->options.reflect ? ledger_.read_output(*stages_[index], 1) : std::string();
                if (!module || !sidecar) return Errors{module ? sidecar.error() : module.error()};
                writer.add(plan_.sources[job.source].name,
                           {name_of_output(job.output), job.family->variant, job.family->choices(job.permutation)},
                           *module, *sidecar);
            }
            return Made{{writer.source(), writer.declarations()}};
        });
    }

    const Plan& plan_;
    Ledger& ledger_;
    const bool is_forced_;
    const std::vector<const Product*>& stages_;
    const InputFiles& inputs_;
    CookResult& result_;
    const Owner owner_;
    std::vector<const Product*> programs_;
    std::map<std::pair<std::uint64_t, std::uint64_t>, Sidecar> sidecars_;
    std::optional<ProgramLinker> linker_;
};

}  // namespace

void cook_derived(const Workspace& workspace, const StageResults& stages, CookResult& result) {
    DerivedCook(workspace, stages, result).run();
}

}  // namespace shaderc_cook
