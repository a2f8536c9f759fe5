#include "cook/listing.hpp"

#include <numeric>

#include "compiler/spirv_tools.hpp"
#include "cook/depfile.hpp"
#include "cook/stage_messages.hpp"
#include "plan/source_finder.hpp"
#include "platform/paths.hpp"
#include "runtime/binary.hpp"
#include "runtime/diagnostics.hpp"
#include "workers/disk_sources.hpp"
#include "workers/pool.hpp"

namespace shaderc_cook {
namespace {

bool is_text_only(const GlslcFlags& flags) { return flags.preprocesses || flags.lists_rules; }

/// Four words to a line.
std::string words_text(std::string_view module, WordFormat format) {
    std::string text = format == WordFormat::c ? "{" : "";
    const Words words = host_words(module);
    for (std::size_t i = 0; i < words.size(); ++i)
        append(text, i == 0 ? "" : ",", i != 0 && i % 4 == 0 ? "\n" : "", "0x", to_hex(words[i]).substr(8));
    return text + (format == WordFormat::c ? "}\n" : "\n");
}

/// A name is a module's, as in messages, or else a source's, as in a program.
Result<std::vector<std::size_t>> chosen_job(const CookRequest& request, const Plan& plan) {
    std::vector<std::size_t> jobs;
    const auto choose = [&](auto is_meant) {
        for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
            if (is_meant(plan.jobs[job])) jobs.push_back(job);
        }
    };
    const std::string name = request.inputs.size() == 1 ? "" : relative_path(request.inputs[1], current_folder());
    choose([&](const Job& job) {
        return name.empty() || job.output == request.inputs[1] || plan.sources[job.source].path == request.inputs[1] ||
               job.output.ends_with('/' + name);
    });
    if (jobs.empty() && !name.empty()) {
        const auto source = SourceFinder(plan).one(name);
        if (!source) return Diagnostic{plan.manifest.path, 0, source.error().message};
        choose([&](const Job& job) { return &plan.sources[job.source] == *source; });
    }
    if (jobs.size() == 1) return jobs;
    std::vector<std::string> names;
    names.reserve(jobs.size());
    for (const std::size_t job : jobs) names.push_back(relative_path(plan.jobs[job].output, plan.output_root));
    return Diagnostic{plan.manifest.path, 0,
                      jobs.empty()
                          ? "there is no such permutation"
                          : "name one module after the manifest, or narrow a source with -D: " + some_of(names)};
}

class Lister {
public:
    Lister(const CookRequest& request, const Plan& plan)
        : request_(request), flags_(request.glslc), plan_(plan), inputs_(named_inputs(request)) {}

    Listing run(const std::vector<std::size_t>& jobs) {
        std::set<std::string> names;
        for (const std::size_t job : jobs) {
            const std::string& source = plan_.sources[plan_.jobs[job].source].path;
            if (is_foreign(source))
                return refusal({source, 0, "this is a module already; spirv-dis shows one as text"});
            if (!is_text_only(flags_) && flags_.spelled_output.empty() &&
                !names.insert(folded_case(output_for(job))).second)
                return refusal({output_for(job), 0, "two sources would write this file"});
        }
        std::vector<Result<CompiledStage>> stages = compile(jobs);
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (!stages[i]) continue;
            for (const std::string& path : files_read(jobs[i], *stages[i])) inputs_.ids.push_back(stamp_of(path).id);
        }
        for (std::size_t i = 0; i < jobs.size(); ++i) listing_.result.stages.push_back(finish(jobs[i], stages[i]));
        return std::move(listing_);
    }

    static Listing refusal(Diagnostic error) { return {{.is_refused = true, .diagnostics = {std::move(error)}}}; }

private:
    [[nodiscard]] StageRequest request_for(std::size_t job) const {
        StageRequest stage = plan_.request_for(plan_.jobs[job]);
        stage.options.reflect = false;
        if (is_text_only(flags_)) stage.options.warnings = Warnings::ignore;
        return stage;
    }

    [[nodiscard]] std::vector<Result<CompiledStage>> compile(const std::vector<std::size_t>& jobs) const {
        std::vector<Result<CompiledStage>> stages(jobs.size(), CompiledStage{});
        WorkerPool::Batch batch;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const StageRequest stage = request_for(jobs[i]);
            batch.tasks.push_back({i, version_of(DiskSources().load(stage.source).source->text, stage.options)});
        }
        batch.order_for = [&](std::size_t i) -> Order {
            if (is_text_only(flags_)) return PreprocessOrder{flags_.base_folder, request_for(jobs[i])};
            return CompileOrder{{}, false, false, request_for(jobs[i])};
        };
        batch.finish = [&](std::size_t i, const Result<std::string>& packed) {
            stages[i] =
                packed ? Result<CompiledStage>(from_binary<CompileReply>(*packed).value().stage) : packed.error();
        };
        batch.take_note = [](const std::string& /*header*/) {};
        WorkerPool(request_.workers, request_.limits).run(std::move(batch));
        return stages;
    }

    [[nodiscard]] std::vector<std::string> files_read(std::size_t job, const CompiledStage& stage) const {
        const StageRequest request = request_for(job);
        std::vector<std::string> paths;
        for (const Probe& probe : stage.probes) {
            if (std::string path = path_of(probe, request); stamp_of(path).kind == FileKind::regular)
                paths.push_back(std::move(path));
        }
        if (plan_.manifest.is_given()) paths.push_back(plan_.manifest.path);
        move_to_end(paths, plan_.manifest.list_files);
        return paths;
    }

    /// The compiled stage's file, which a rule names even if it is not written.
    [[nodiscard]] std::string output_for(std::size_t job) const {
        if (!request_.output.empty() && !is_text_only(flags_)) return request_.output;
        const bool is_assembly = flags_.disassembles && !is_text_only(flags_);
        return join_path(current_folder(), concat(file_name_of(plan_.jobs[job].output), is_assembly ? "asm" : ""));
    }

    Outcome finish(std::size_t job, const Result<CompiledStage>& stage) {
        const StageRequest request = request_for(job);
        Outcome outcome{request.source, output_for(job), Status::failed};
        if (!stage) {
            outcome.diagnostics.push_back({request.source, 0, "the compiler " + stage.error().message});
            return outcome;
        }
        outcome.diagnostics = diagnostics_of(*stage, request);
        if (stage->files.empty()) return outcome;
        if (const auto written = write(job, *stage); written) {
            outcome.status = Status::cooked;
        } else {
            outcome.diagnostics.push_back(written.error());
        }
        return outcome;
    }

    Result<void> write(std::size_t job, const CompiledStage& stage) {
        const std::vector<std::string> read = files_read(job, stage);
        const std::string output = output_for(job);
        const std::string file = is_text_only(flags_) || flags_.spelled_output == "-" ? request_.output : output;
        if (flags_.lists_rules) {
            const auto rule = glslc_rule(request_, output, read);
            if (!rule) return rule.error();
            return flags_.rule_file.empty() ? deliver({file, OutputKind::depfile, "-o"}, *rule)
                                            : deliver({flags_.rule_file, OutputKind::depfile, "-MF"}, *rule);
        }
        if (auto done = deliver({file, OutputKind::listing, "-o"}, in_chosen_form(stage.files[0])); !done) return done;
        return flags_.writes_rules ? write_glslc_rule(request_, output, read, inputs_) : Result<void>{};
    }

    [[nodiscard]] std::string in_chosen_form(const std::string& bytes) const {
        if (flags_.preprocesses) return bytes;
        if (flags_.disassembles) return disassemble(host_words(bytes));
        const WordFormat format = flags_.format.value_or(WordFormat::bin);
        return format == WordFormat::bin ? bytes : words_text(bytes, format);
    }

    /// An empty path is standard output.
    Result<void> deliver(const Destination& destination, const std::string& bytes) {
        if (destination.path.empty()) {
            listing_.printed += bytes;
            return {};
        }
        auto written = write_guarded(destination, inputs_, bytes);
        return !written || is_stream(destination.path) ? written : touch_file(destination.path);
    }

    const CookRequest& request_;
    const GlslcFlags& flags_;
    const Plan& plan_;
    InputFiles inputs_;
    Listing listing_;
};

}  // namespace

bool wants_listing(const CookRequest& request) {
    const GlslcFlags& flags = request.glslc;
    if (is_text_only(flags) || flags.disassembles || flags.spelled_output == "-" ||
        flags.format.value_or(WordFormat::bin) != WordFormat::bin)
        return true;
    // To glslc, -o is always a file.
    return flags.is_in_use() && !request.output.empty() && !request.is_output_a_folder &&
           kind_of_name(request.output) != OutputKind::module && request.inputs.size() == 1 &&
           !is_manifest_path(request.inputs[0]) && stamp_of(request.inputs[0]).kind != FileKind::folder &&
           stamp_of(request.output).kind != FileKind::folder;
}

Listing make_listing(const CookRequest& request) {
    CookRequest planned = request;
    planned.output.clear();
    const bool has_manifest = is_manifest_path(request.inputs[0]);
    if (has_manifest && request.inputs.size() == 2) planned.inputs.pop_back();
    const auto plan = make_plan(planned);
    if (!plan) return Lister::refusal(plan.error());
    std::vector<std::size_t> all(plan->jobs.size());
    std::iota(all.begin(), all.end(), std::size_t{0});
    const auto jobs = has_manifest ? chosen_job(request, *plan) : all;
    return jobs ? Lister(request, *plan).run(*jobs) : Lister::refusal(jobs.error());
}

}  // namespace shaderc_cook
