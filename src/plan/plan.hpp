// Everything that a cook would produce, worked out before anything is compiled or written.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/compile.hpp"
#include "outputs/planned_paths.hpp"
#include "outputs/write_guard.hpp"
#include "plan/inputs.hpp"
#include "plan/rules.hpp"

namespace shaderc_cook {

struct PlannedSource {
    std::string path{};
    std::string name{};  ///< From the output folder, without ".glsl" or ".spv".
    Owner owner = no_owner;
    std::size_t first_job = 0;
    std::size_t job_count = 0;
    std::shared_ptr<const Families> families{};
};

struct Job {
    std::size_t source = 0;
    const Family* family = nullptr;
    std::size_t permutation = 0;
    std::string output{};       ///< The module's absolute path.
    bool writes_module = true;  ///< False for a foreign module that stays where it is, and for its later entry points.

    /// The module if it writes that, and the sidecar unless reflection is off.
    [[nodiscard]] std::vector<Destination> outputs() const;
};

/// A program's part in one entry of "sharedSets".
struct SetShare {
    std::size_t entry = 0;
    std::size_t layout = 0;  ///< An entry too: equal for those that a program joins into one layout.
    std::uint32_t set = 0;
};

/// A program before its permutations. A declaration that has "each" makes many.
struct NamedProgram {
    std::string name{};
    std::size_t declaration = 0;
    std::vector<std::vector<std::uint32_t>> groups{};  ///< Positions among its stages.
    std::vector<SetShare> shares{};
    std::size_t circle = 0;  ///< Equal for programs that share sets, directly or through others.
    bool has_permutations = false;
};

struct PlannedProgram {
    std::size_t named = 0;  ///< The permutations of one stand together.
    std::vector<std::size_t> jobs{};
    Permutation permutation{};  ///< Its `file` is the program's absolute path.
};

/// An index of the permutations of one source, or of one named program.
struct PlannedIndex {
    std::string output{};
    bool lists_programs = false;
    std::size_t first = 0;
    std::size_t count = 0;
    std::string maker{};  ///< That source's path, or that program's name.
};

struct GeneratedFile {
    std::string path{};  ///< Empty if not asked for.
    std::string_view named_by{};
    Owner owner = no_owner;
};

struct Plan {
    Manifest manifest{};
    std::string output_root{};
    bool is_beside_sources = false;
    std::string cache_dir{};      ///< Empty under --no-cache.
    std::vector<Owner> owners{};  ///< Sorted.
    std::vector<std::string> source_folders{};

    std::vector<PlannedSource> sources{};
    std::vector<Job> jobs{};
    std::vector<NamedProgram> named_programs{};
    std::vector<PlannedProgram> programs{};
    std::vector<PlannedIndex> indexes{};
    GeneratedFile header{};
    GeneratedFile embed{};
    GeneratedFile pack{};
    CodegenOptions codegen{};
    std::vector<Diagnostic> warnings{};
    bool has_defines_from_command_line = false;  ///< They may leave out what the manifest rightly speaks of.
    bool seeks_modules = false;                  ///< A new .spv file may be a new source.

    [[nodiscard]] bool needs_catalog() const { return !embed.path.empty() || !pack.path.empty(); }
    [[nodiscard]] StageRequest request_for(const Job& job) const;
    [[nodiscard]] std::vector<std::string> all_outputs() const;

    /// The result refers to this plan.
    [[nodiscard]] OutputPlan output_plan(bool is_folder_shared) const;

    /// Differs between two plans for one request if a source came or went, or the manifest changed.
    [[nodiscard]] Digest digest() const;
};

/// Fails for a bad command line or manifest, two inputs with one output, or a named file that must not be written.
/// `on_placed` is called before the sources are sought, with a plan that has only its folders and owners.
Result<Plan> make_plan(const CookRequest& request, const std::function<void(const Plan&)>& on_placed = {});

}  // namespace shaderc_cook
