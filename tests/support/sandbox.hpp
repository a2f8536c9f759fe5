// A temporary folder in which tests run the real binary and other programs.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook::test {

using Arguments = std::vector<std::string>;

inline const std::string tool_path = SHADERC_COOK_TOOL;
inline const std::filesystem::path source_root = SHADERC_COOK_SOURCE_DIR;

struct Finished {
    int status = -1;  ///< 128 plus the signal, if one ended it.
    std::string out{};
    std::string err{};
};

/// For EXPECT_EQ(run.status, 0) << run;
std::ostream& operator<<(std::ostream& stream, const Finished& finished);

std::string read_whole(const std::filesystem::path& path);

/// A running program in its own process group. The destructor kills the group.
class Process {
public:
    Process(const Arguments& command, const std::filesystem::path& folder);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] int id() const { return id_; }
    /// All that it has printed so far.
    [[nodiscard]] std::string out() const;
    [[nodiscard]] std::string err() const;
    Finished wait();

private:
    int out_;
    int err_;
    int id_;
    bool has_ended_ = false;
};

class Sandbox {
public:
    /// The folder's name has a space in it, so that every test covers that.
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    [[nodiscard]] const std::filesystem::path& root() const { return root_; }
    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return root_ / name; }

    /// As the tool spells paths.
    [[nodiscard]] std::string path_of(std::string_view name) const { return (root_ / name).generic_string(); }

    /// Creates parent folders.
    void write(std::string_view name, std::string_view bytes) const;
    [[nodiscard]] std::string read(std::string_view name) const { return read_whole(root_ / name); }
    [[nodiscard]] bool exists(std::string_view name) const { return std::filesystem::exists(root_ / name); }
    void remove(std::string_view name) const { std::filesystem::remove_all(root_ / name); }

    /// Replaces the first `from` in a file. Throws if there is none.
    void replace(std::string_view name, std::string_view from, std::string_view to) const;

    /// Every file below `folder` with its bytes, leaving out the default cache.
    [[nodiscard]] std::map<std::string, std::string> snapshot(std::string_view folder) const;

    /// As `snapshot`, with each file's inode and modification time instead: equal if nothing was rewritten.
    [[nodiscard]] std::map<std::string, std::string> stamps(std::string_view folder) const;

    [[nodiscard]] Finished run(const Arguments& command) const { return Process(command, root_).wait(); }
    /// Runs shaderc-cook.
    [[nodiscard]] Finished tool(Arguments arguments) const;
    /// Runs shaderc-cook, and throws with its output unless it succeeds.
    Finished cook(const Arguments& arguments) const;  // NOLINT(modernize-use-nodiscard)

    /// Cooks one source to `name`.spv and loads the result. Throws if either fails.
    [[nodiscard]] CookedStage cook_stage(const std::string& name, std::string_view source,
                                         Arguments options = {}) const;

private:
    std::filesystem::path root_;
};

}  // namespace shaderc_cook::test
