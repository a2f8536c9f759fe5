// Everything that a cook would produce, worked out before anything is compiled or written.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/compile.hpp"
#include "outputs/write_guard.hpp"
#include "plan/manifest.hpp"
#include "plan/request.hpp"

namespace shaderc_cook {

/// For stages and for programs, in one cook.
inline constexpr std::size_t max_permutations = 250'000;

/// Stands for an input folder or manifest in the record. What has no owner is never removed.
using Owner = std::uint64_t;
inline constexpr Owner no_owner = 0;

struct PlannedSource {
    std::string path{};
    std::string name{};  ///< From the output folder, without ".glsl".
    Owner owner = no_owner;
    std::size_t first_job = 0;
    std::size_t job_count = 0;
};

struct Job {
    std::size_t source = 0;
    std::shared_ptr<const Family> family{};
    std::size_t permutation = 0;
    std::string output{};  ///< The module's absolute path.

    /// The module, and its sidecar unless reflection is off.
    [[nodiscard]] std::vector<Destination> outputs() const;
};

struct PlannedProgram {
    std::size_t declaration = 0;  ///< Those of one declaration stand together.
    std::vector<std::size_t> jobs{};
    Permutation permutation{};  ///< Its `file` is the program's absolute path.
};

/// An index of the permutations of one source, or of one program declaration.
struct PlannedIndex {
    std::string output{};
    bool lists_programs = false;
    std::size_t first = 0;
    std::size_t count = 0;
};

struct GeneratedFile {
    std::string path{};  ///< Empty if not asked for.
    std::string_view named_by{};
    Owner owner = no_owner;
};

struct Plan {
    Manifest manifest{};  ///< Has no `document` when the inputs are files and folders.
    std::string output_root{};
    bool is_beside_sources = false;
    std::string cache_dir{};
    std::vector<Owner> owners{};  ///< Sorted.
    std::vector<std::string> source_folders{};

    std::vector<PlannedSource> sources{};
    std::vector<Job> jobs{};
    std::vector<PlannedProgram> programs{};
    std::vector<PlannedIndex> indexes{};
    GeneratedFile header{};
    GeneratedFile embed{};
    CodegenOptions codegen{};
    std::vector<Diagnostic> warnings{};

    [[nodiscard]] StageRequest request_for(const Job& job) const;
    [[nodiscard]] std::vector<std::string> all_outputs() const;

    /// Differs between two plans for one request if a source came or went, or the manifest changed.
    [[nodiscard]] Digest digest() const;
};

/// Fails for a bad command line or manifest, two inputs with one output, or a named file that must not be written.
Result<Plan> make_plan(const CookRequest& request);

/// Adds the manifest's programs and their indexes to a plan that has its jobs. Throws JsonMistake.
void plan_programs(Plan& plan);

/// The files that the request itself names as inputs, whether or not it makes a valid plan.
InputFiles named_inputs(const CookRequest& request);

bool is_manifest_path(const std::string& path);

/// The files and folders in which sources are sought, whether or not they exist or make a valid plan.
std::vector<std::string> source_roots(const CookRequest& request);

}  // namespace shaderc_cook
