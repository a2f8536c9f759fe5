#include "cook/derived.hpp"

#include "codegen/embed.hpp"
#include "compiler/toolchain.hpp"
#include "cook/inventory.hpp"
#include "cook/programs.hpp"
#include "cook/stage_messages.hpp"
#include "outputs/freshness.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/text.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

struct Made {
    std::vector<std::string> contents{};
    StageHashes hashes{};
    std::vector<Diagnostic> warnings{};
};

using Errors = std::vector<Diagnostic>;

Result<void> check_names_in(const Permutation& permutation) {
    for (const Define& define : permutation.defines) {
        if (auto checked = check_json_name(define.value); !checked) return checked;
    }
    return check_json_name(permutation.file);
}

class DerivedCook {
public:
    DerivedCook(const Plan& plan, const StageResults& stages, OutputFolder& folder, bool is_forced)
        : plan_(plan),
          folder_(folder),
          is_forced_(is_forced),
          stages_(stages.products),
          contents_(*stages.contents),
          stage_outcomes_(stages.outcomes),
          inputs_(stages.input_ids),
          owner_(plan_.owners.empty() ? no_owner : plan_.owners.front()),
          inventory_(plan, stages, programs_) {}

    DerivedResults run() {
        DerivedResults results;
        if (!plan_.programs.empty()) results.programs = cook_programs();
        for (const PlannedIndex& index : plan_.indexes) results.generated.push_back(cook_index(index));
        if (!plan_.header.path.empty()) results.generated.push_back(cook_header());
        if (plan_.needs_catalog()) {
            const std::string recipe =
                recipe_for_all([](const Product& stage) { return digest_of(stage.hashes, stage.outputs[0].digest); });
            if (!plan_.embed.path.empty()) results.generated.push_back(cook_embed(recipe));
            if (!plan_.pack.path.empty()) results.generated.push_back(cook_pack(recipe));
        }
        results.findings = std::move(findings_);
        return results;
    }

private:
    struct Updated {
        Outcome outcome;
        const Product* product = nullptr;  ///< Null if it failed.
    };

    /// Skips the target if it is fresh, and otherwise publishes what `make` returns.
    Updated update(const Target& target, const std::function<Result<Made, Errors>()>& make) {
        Outcome outcome{.output = target.files[0].path};
        const Product* previous = folder_.history.previous(outcome.output);
        const auto reason =
            is_forced_ ? "--force" : why_stale(previous, target.recipe, folder_.history.files(), folder_.planned);
        if (!reason) {
            outcome.set_hashes(previous->hashes);
            return {outcome, folder_.history.keep(*previous, target.owner)};
        }
        outcome.reason = *reason;
        outcome.status = Status::failed;
        const Result<Made, Errors> made = make();
        outcome.diagnostics = made ? made->warnings : made.error();
        if (!made) return {outcome};
        auto published = publish(folder_, target, made->contents, {.hashes = made->hashes}, inputs_);
        if (!published) {
            outcome.diagnostics.push_back(published.error());
            return {outcome};
        }
        const bool is_changed = published->is_changed();
        const StageHashes before = previous == nullptr ? StageHashes{} : previous->hashes;
        outcome.status = is_changed ? Status::cooked : Status::skipped;
        outcome.set_hashes(made->hashes);
        outcome.interface_changed = is_changed && before.stable != made->hashes.stable;
        outcome.layout_changed = is_changed && before.layout != made->hashes.layout;
        if (!is_changed) outcome.reason.clear();
        move_to_end(findings_, std::move(published->findings));
        return {outcome, published->product};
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

    [[nodiscard]] bool has_failure() const {
        return std::ranges::contains(stages_, nullptr) || std::ranges::contains(programs_, nullptr);
    }

    Result<const Sidecar*> sidecar_of(std::size_t job) {
        if (stages_[job] == nullptr) return nullptr;
        return contents_.sidecar_of(*stages_[job]);
    }

    Result<Made, Errors> make_program(const PlannedProgram& planned) {
        if (!linker_) linker_.emplace(plan_, [this](std::size_t job) { return sidecar_of(job); });
        LinkReport report = linker_->link(planned);
        if (!report.program) return std::move(report.diagnostics);
        const Program& program = *report.program;
        if (!plan_.header.path.empty() || plan_.needs_catalog()) inventory_.keep(program);
        return Made{
            {to_json(program)}, {program.stable_hash, program.pipeline_layout_hash}, std::move(report.diagnostics)};
    }

    std::vector<Outcome> cook_programs() {
        // Through shared sets any interface can affect any program, so they have one recipe. Linking is cheap.
        const std::string recipe = recipe_of(
            plan_.manifest.digest, plan_.has_defines_from_command_line, digest_of_stages([&](std::size_t job) {
                const CompileOptions& options = plan_.jobs[job].family->options;
                return digest_of(stages_[job]->hashes.stable, stages_[job]->hashes.usage, options.target_env,
                                 options.warnings, plan_.sources[plan_.jobs[job].source].path);
            }));
        std::vector<Outcome> outcomes;
        for (const PlannedProgram& planned : plan_.programs) {
            const Target target{{{planned.permutation.file, OutputKind::program, "\"programs\""}}, owner_, recipe};
            Updated program = update(target, [&] { return make_program(planned); });
            program.outcome.source = plan_.named_programs[planned.named].name;
            if (!program.outcome.diagnostics.empty())
                program.outcome.choices = choices_of(planned.jobs, planned.permutation.variant, plan_);
            StableHasher code;
            for (const std::size_t job : planned.jobs) {
                program.outcome.code_changed |= stage_outcomes_[job].code_changed;
                code.add(stage_outcomes_[job].spirv_hash);
            }
            if (program.product != nullptr) program.outcome.spirv_hash = code.hash();
            outcomes.push_back(std::move(program.outcome));
            programs_.push_back(program.product);
        }
        return outcomes;
    }

    Outcome cook_index(const PlannedIndex& index) {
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
        const auto make = [&]() -> Result<Made, Errors> {
            if (std::ranges::contains(made, nullptr)) return Errors{};
            std::vector<Permutation> permutations;
            for (std::size_t i = index.first; i < index.first + index.count; ++i) {
                if (const auto checked = check_names_in(permutations.emplace_back(permutation_at(i))); !checked)
                    return Errors{{index.output, 0, checked.error().message}};
            }
            return Made{{to_json(PermutationIndex(std::move(permutations)))}};
        };
        return update({{{index.output, OutputKind::index, "the manifest"}}, owner_, recipe_of(listed)}, make).outcome;
    }

    /// Names and permutations follow from the manifest, the sources and the outputs' paths.
    template <class FactOf>
    [[nodiscard]] std::string recipe_for_all(FactOf fact_of) const {
        Digest programs;
        for (std::size_t i = 0; i < programs_.size(); ++i)
            programs = digest_of(programs, plan_.programs[i].permutation.file,
                                 programs_[i] == nullptr ? Digest{} : programs_[i]->outputs[0].digest);
        return recipe_of(plan_.codegen, plan_.manifest.digest, programs, digest_of_stages([&](std::size_t job) {
                             return digest_of(plan_.sources[plan_.jobs[job].source].name,
                                              plan_.jobs[job].family->variant, fact_of(*stages_[job]));
                         }));
    }

    Outcome cook_header() {
        const Target target{{{plan_.header.path, OutputKind::cpp, plan_.header.named_by}},
                            plan_.header.owner,
                            recipe_for_all([](const Product& stage) { return stage.hashes.stable; })};
        const auto make = [&]() -> Result<Made, Errors> {
            if (has_failure()) return Errors{};
            const auto stages = inventory_.header_stages();
            const auto programs = stages ? inventory_.header_programs() : stages.error();
            if (!programs) return Errors{programs.error()};
            return Made{{generate_header(*stages, *programs, plan_.codegen)}};
        };
        return update(target, make).outcome;
    }

    struct Packed {
        Catalog catalog;
        PackImage image;
    };

    /// Made once, for the pack and the embedded source.
    const Result<Packed, Errors>& packed(const std::string& for_file) {
        if (packed_) return *packed_;
        if (has_failure()) return packed_.emplace(Errors{});
        auto catalog = inventory_.catalog();
        if (!catalog) return packed_.emplace(Errors{catalog.error()});
        auto image = write_pack(*catalog);
        if (!image) return packed_.emplace(Errors{{for_file, 0, image.error().message}});
        return packed_.emplace(Packed{std::move(*catalog), std::move(*image)});
    }

    Outcome cook_embed(const std::string& recipe) {
        const GeneratedFile& file = plan_.embed;
        const Target target{{{file.path, OutputKind::cpp, file.named_by},
                             {embed_header_path(file.path), OutputKind::cpp, file.named_by}},
                            file.owner,
                            recipe};
        const auto make = [&]() -> Result<Made, Errors> {
            const auto& all = packed(file.path);
            if (!all) return all.error();
            auto [source, header] = generate_embedding(all->catalog, all->image, file.path, plan_.codegen);
            Made made;
            made.contents.push_back(std::move(source));
            made.contents.push_back(std::move(header));
            return made;
        };
        return update(target, make).outcome;
    }

    Outcome cook_pack(const std::string& recipe) {
        const GeneratedFile& file = plan_.pack;
        const auto make = [&]() -> Result<Made, Errors> {
            const auto& all = packed(file.path);
            if (!all) return all.error();
            const std::vector<CatalogStage>& stages = all->catalog.stages;
            const auto twin = std::adjacent_find(stages.begin(), stages.end(),
                                                 [](const auto& a, const auto& b) { return a.key == b.key; });
            if (twin != stages.end())
                return Errors{{file.path, 0,
                               concat(twin->file, " and ", twin[1].file, " would both be found as ",
                                      key_text(twin->key), "; rename one of their sources")}};
            Made made;
            made.contents.push_back(std::move((**packed_).image.bytes));  // Nothing comes after the pack.
            return made;
        };
        return update({{{file.path, OutputKind::pack, file.named_by}}, file.owner, recipe}, make).outcome;
    }

    const Plan& plan_;
    OutputFolder& folder_;
    const bool is_forced_;
    const std::vector<const Product*>& stages_;
    StageContents& contents_;
    const std::vector<Outcome>& stage_outcomes_;
    const InputFiles& inputs_;
    const Owner owner_;
    std::vector<const Product*> programs_;
    std::vector<Finding> findings_;
    std::optional<ProgramLinker> linker_;
    Inventory inventory_;
    std::optional<Result<Packed, Errors>> packed_;
};

}  // namespace

DerivedResults cook_derived(const Plan& plan, const StageResults& stages, OutputFolder& folder, bool is_forced) {
    return DerivedCook(plan, stages, folder, is_forced).run();
}

}  // namespace shaderc_cook
