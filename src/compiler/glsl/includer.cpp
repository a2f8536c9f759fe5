#include "compiler/glsl/includer.hpp"

#include "compiler/glsl/info_log.hpp"
#include "compiler/glsl/line_directives.hpp"
#include "compiler/glsl/shield.hpp"
#include "runtime/path_strings.hpp"
#include "runtime/strings.hpp"
#include "runtime/text.hpp"

namespace shaderc_cook {
namespace {

using IncludeResult = glslang::TShader::Includer::IncludeResult;

/// ".." stays, because only the file system knows where it leads after a link.
std::string header_path(std::string_view folder, std::string_view spelled) {
    const std::string name = with_forward_slashes(spelled);
    std::string path(is_absolute(name) ? root_of(name) : folder);
    for (const std::string_view step : split(std::string_view(name).substr(root_of(name).size()), '/')) {
        if (!step.empty() && step != ".") path = join_path(path, step);
    }
    return path;
}

/// glslang's messages start with the token at fault, in quotes. After `#line`, only that tells the right line.
bool holds_quoted_token(std::string_view line, std::string_view message) {
    if (!message.starts_with('\'')) return false;
    const std::string_view token = message.substr(1, message.find('\'', 1) - 1);
    return !token.empty() && line.contains(token);
}

/// Every stretch of lines that glslang may know by each name.
using Stretches = std::multimap<std::string_view, std::pair<const ProbedFiles::File*, Renumbering>>;

/// The file, unless `#line` gave a name of its own, and the line's text, if that is certain.
std::pair<const ProbedFiles::File*, std::string> culprit_of(const Diagnostic& diagnostic, const Stretches& stretches,
                                                            bool is_renumbered) {
    const bool is_number = diagnostic.file.find_first_not_of("0123456789") == std::string::npos;
    const ProbedFiles::File* blamed = nullptr;
    std::set<std::pair<const ProbedFiles::File*, std::string>> suspects;
    const auto [first, last] = stretches.equal_range(diagnostic.file);
    for (auto named = first; named != last; ++named) {
        const auto& [file, stretch] = named->second;
        if (named->first == file->name || (is_number && blamed == nullptr)) blamed = file;
        if (!stretch.first_number || diagnostic.line < *stretch.first_number) continue;
        const std::string line =
            unshield(excerpt_of(file->source->text, diagnostic.line - *stretch.first_number + stretch.first_line));
        if (!is_renumbered || holds_quoted_token(line, diagnostic.message)) suspects.emplace(file, line);
    }
    if (suspects.size() != 1) return {blamed, ""};
    return {is_number ? suspects.begin()->first : blamed, suspects.begin()->second};
}

IncludeResult* nothing_to_include() { return new IncludeResult("skipped", "", 0, nullptr); }

}  // namespace

ProbedFiles::ProbedFiles(const StageRequest& request, const SourceReader& reader) : request_(request), reader_(reader) {
    const StageRequest anywhere = portable(request);
    for (std::uint32_t root = 0; root <= request.options.include_dirs.size() + request.options.pre_include.size();
         ++root)
        root_names_.emplace_back(folder_of_root(root, anywhere));
    probe(0, std::string(file_name_of(request.source)));
}

const ProbedFiles::File& ProbedFiles::probe(std::uint32_t root, std::string path) {
    const auto [entry, is_new] = files_.try_emplace({root, path});
    File& file = entry->second;
    if (is_new) {
        file.name = shield_name(join_path(root_names_[root], path));
        file.probe = {root, std::move(path)};
        file.source = reader_.read(path_of(file.probe, request_));
        in_order_.push_back(&file);
    }
    return file;
}

const ProbedFiles::File& ProbedFiles::probe_header(std::uint32_t root, std::string_view folder, std::string_view name) {
    return probe(root, header_path(folder, unshield(std::string(name))));
}

const ProbedFiles::File& ProbedFiles::probe_pre_include(std::size_t index) {
    const CompileOptions& options = request_.options;
    return probe(static_cast<std::uint32_t>(options.include_dirs.size() + 1 + index),
                 std::string(file_name_of(options.pre_include[index])));
}

std::vector<Probe> ProbedFiles::probes() const {
    std::vector<Probe> probes;
    probes.reserve(in_order_.size());
    for (const File* file : in_order_) probes.push_back(file->probe);
    return probes;
}

bool ProbedFiles::any_mentions(std::string_view word) const {
    return std::ranges::any_of(in_order_, [&](const File* file) { return file->source->text.contains(word); });
}

std::vector<StageDiagnostic> ProbedFiles::locate(std::vector<Diagnostic> diagnostics) const {
    if (diagnostics.empty()) return {};
    Stretches stretches;
    for (const File* file : in_order_) {
        for (const Renumbering& stretch : renumberings_in(file->source->text))
            stretches.emplace(stretch.name.empty() ? file->name : stretch.name, std::pair(file, stretch));
    }
    const bool is_renumbered = stretches.size() > in_order_.size();
    std::vector<StageDiagnostic> located;
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.file.empty()) diagnostic.file = stage_file().name;
        auto [file, excerpt] = culprit_of(diagnostic, stretches, is_renumbered);
        if (file == nullptr && diagnostic.file == "0") file = &stage_file();
        diagnostic.file = file != nullptr ? file->probe.path : unshield(diagnostic.file);
        diagnostic.excerpt = std::move(excerpt);
        located.push_back({file != nullptr ? std::optional(file->probe.root) : std::nullopt, std::move(diagnostic)});
    }
    return located;
}

IncludeResult* Includer::includeLocal(const char* name, const char* /*includer*/, std::size_t /*depth*/) {
    if (open_files_.size() == 1 && pre_includes_ < files_.request().options.pre_include.size()) return pre_include();
    const Probe& includer = open_files_.back()->probe;
    return try_file(includer.root, folder_of(includer.path), name);
}

IncludeResult* Includer::includeSystem(const char* name, const char* /*includer*/, std::size_t /*depth*/) {
    for (std::uint32_t root = 1; root <= files_.request().options.include_dirs.size(); ++root) {
        if (IncludeResult* result = try_file(root, "", name)) return result;
    }
    if (!failure_) failure_ = Diagnostic{.message = not_found(unshield(name))};
    // One error is enough, and a header that includes itself twice would otherwise fail 2^depth times.
    return std::exchange(is_failure_logged_, true) ? nothing_to_include() : nullptr;
}

void Includer::releaseInclude(IncludeResult* result) {
    if (result != nullptr && result->userData != nullptr) {
        note_pragma_once();
        open_files_.pop_back();
    }
    delete result;
}

IncludeResult* Includer::try_file(std::uint32_t root, std::string_view folder, const char* name) {
    if (failure_) return nullptr;
    const ProbedFiles::File& file = files_.probe_header(root, folder, name);
    if (file.source->exists) return enter(file);
    misses_.push_back(&file);
    return nullptr;
}

IncludeResult* Includer::pre_include() {
    const ProbedFiles::File& file = files_.probe_pre_include(pre_includes_++);
    if (file.source->exists) return enter(file);
    misses_ = {&file};
    if (!failure_) failure_ = Diagnostic{.message = not_found(file.probe.path)};
    return nullptr;
}

IncludeResult* Includer::enter(const ProbedFiles::File& file) {
    misses_.clear();
    note_pragma_once();
    if (once_files_.contains(file.source->identity)) return nothing_to_include();
    if (file.source->error) {
        failure_ = file.source->error;
        failure_->file = file.name;
    } else if (++includes_ > max_includes) {
        failure_ = Diagnostic{.message = concat("more than ", max_includes, " #include directives in one stage")};
    } else if (open_files_.size() > max_depth) {
        std::string chain;
        std::set<SourceIdentity> seen;
        for (const ProbedFiles::File* open : open_files_) {
            append(chain, open->probe.path, " -> ");
            if (!seen.insert(open->source->identity).second) break;
        }
        failure_ = Diagnostic{.message = concat("#include is nested more than ", max_depth, " deep: ", chain,
                                                "...; a header in this chain may need #pragma once")};
    }
    if (failure_) return nullptr;
    open_files_.push_back(&file);
    return new IncludeResult(file.name, file.source->text.data(), file.source->text.size(), this);
}

/// glslang answers a `#pragma once` that is in force, and no other, with a warning. Reading the log whenever the open
/// file changes finds the file that said it, with no second preprocessor and no change to the text.
void Includer::note_pragma_once() {
    const std::string_view news = shader_.getInfoLog() + log_read_;
    log_read_ += news.size();
    if (news.contains(pragma_once_warning)) once_files_.insert(open_files_.back()->source->identity);
}

std::string Includer::not_found(const std::string& name) const {
    std::vector<std::string> tried;
    tried.reserve(misses_.size());
    for (const ProbedFiles::File* miss : misses_) tried.push_back(path_of(miss->probe, files_.request()));
    return concat(
        "cannot include \"", name, "\": ",
        tried.empty() ? "<...> searches only the -I folders, and none was given" : files_.reader().why_missing(tried));
}

}  // namespace shaderc_cook
