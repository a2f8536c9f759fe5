// A scratch copy of a shader tree, and the three ways to build it.
#pragma once

#include "generator.hpp"
#include "timing.hpp"

namespace shaderc_cook::benchmark {

Tree read_tree(const std::filesystem::path& folder);
void write_file(const std::filesystem::path& path, std::string_view bytes);
void write_tree(const Tree& tree, const std::filesystem::path& folder);

class TreeBuilds {
public:
    /// Stages get unique file names, which `glslc -c` needs. Those that do not compile are left out, and counted.
    /// `arguments` are glslc's, with paths from the tree's top.
    TreeBuilds(std::filesystem::path scratch, const Tree& tree, CommandLine arguments, unsigned jobs);

    [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }
    [[nodiscard]] std::filesystem::path sources() const { return scratch_ / "src"; }
    [[nodiscard]] const std::vector<std::string>& stages() const { return stages_; }
    [[nodiscard]] const CommandLine& arguments() const { return arguments_; }
    [[nodiscard]] std::size_t left_out() const { return left_out_; }

    /// To run in `sources()`. Outputs go to `scratch()`/ours.
    [[nodiscard]] CommandLine cook_command(const CommandLine& extra = {}) const;

    /// Each starts from nothing, and checks that every output is there afterwards.
    [[nodiscard]] Contender ours() const;
    [[nodiscard]] Contender batched() const;
    [[nodiscard]] Contender ninja() const;

    /// One glslc and one spirv-cross.
    [[nodiscard]] Contender pair_for(const std::string& stage) const;

    /// Of the modules that "ours", "batched" or "ninja" last built.
    [[nodiscard]] std::uintmax_t code_size(const std::string& builder) const;

private:
    [[nodiscard]] std::filesystem::path module_of(const std::string& builder, const std::string& stage) const;
    [[nodiscard]] CommandLine glslc() const;
    [[nodiscard]] Contender from_nothing(const std::string& name, const std::string& builder,
                                         std::function<void()> run) const;
    void write_ninja_file() const;

    std::filesystem::path scratch_;
    CommandLine arguments_;
    unsigned jobs_;
    std::vector<std::string> stages_;
    std::size_t left_out_ = 0;
};

}  // namespace shaderc_cook::benchmark
