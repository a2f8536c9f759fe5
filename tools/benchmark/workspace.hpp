// A scratch copy of a shader tree, and the three ways to build it.
#pragma once

#include "generator.hpp"
#include "programs.hpp"

namespace shaderc_cook::benchmark {

Tree read_tree(const std::filesystem::path& folder);
void write_file(const std::filesystem::path& path, std::string_view bytes);
void write_tree(const Tree& tree, const std::filesystem::path& folder);

CommandLine reflect_command(const Peers& peers, const std::filesystem::path& module);

class TreeBuilds {
public:
    /// Stages get unique file names, which `glslc -c` needs. Those that do not compile are left out, and counted.
    /// `arguments` are glslc's, with paths from the tree's top.
    TreeBuilds(std::filesystem::path scratch, const Tree& tree, CommandLine arguments, Programs programs);

    [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }
    [[nodiscard]] std::filesystem::path sources() const { return scratch_ / "src"; }
    [[nodiscard]] const std::vector<std::string>& stages() const { return stages_; }
    [[nodiscard]] const CommandLine& arguments() const { return arguments_; }
    [[nodiscard]] const Programs& programs() const { return programs_; }
    [[nodiscard]] std::size_t left_out() const { return left_out_; }

    /// To run in `sources()`. Outputs go to `scratch()`/ours.
    [[nodiscard]] CommandLine cook_command(const CommandLine& extra = {}) const;

    /// Each starts from nothing, and checks that every output is there afterwards.
    [[nodiscard]] Contender ours() const;
    [[nodiscard]] Contender batched(const Peers& peers) const;
    [[nodiscard]] Contender ninja(const Peers& peers) const;

    /// Ninja with nothing to do. Its graph is the same, but it was built by copying, which takes seconds and not
    /// minutes.
    [[nodiscard]] Contender idle_ninja(const Peers& peers) const;

    /// One glslc and one spirv-cross.
    [[nodiscard]] Contender pair_for(const std::string& stage, const Peers& peers) const;

    /// `first`, and then what `peer` gives for each set of peers.
    [[nodiscard]] std::vector<Contender> against(Contender first,
                                                 const std::function<Contender(const Peers&)>& peer) const;

    /// Of the modules in "ours", or in a peer's folder, which has the peer's name.
    [[nodiscard]] std::uintmax_t code_size(const std::string& builder) const;
    [[nodiscard]] std::filesystem::path module_of(const std::string& builder, const std::string& stage) const;

    /// The `glslc -c` commands that compile all stages between them.
    [[nodiscard]] std::vector<CommandLine> batched_compiles(const Peers& peers, std::size_t parts,
                                                            const CommandLine& extra = {}) const;

private:
    [[nodiscard]] CommandLine glslc(const Peers& peers) const;
    [[nodiscard]] Contender from_nothing(const std::string& name, const std::string& builder,
                                         std::function<void()> run) const;
    void write_ninja_file(const std::string& builder, const std::string& compile, const std::string& reflect) const;

    std::filesystem::path scratch_;
    CommandLine arguments_;
    Programs programs_;
    std::vector<std::string> stages_;
    std::size_t left_out_ = 0;
};

}  // namespace shaderc_cook::benchmark
