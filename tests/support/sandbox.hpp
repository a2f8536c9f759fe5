// A temporary folder in which tests run the real binary and other programs.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/path_strings.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook::test {

using Arguments = std::vector<std::string>;

inline const std::string tool_path = SHADERC_COOK_TOOL;

/// Paths are strings here, as in the tool: UTF-8, with forward slashes.
struct Folder {
    std::string path;

    std::string operator/(std::string_view name) const { return join_path(path, name); }
};

inline const Folder source_root{SHADERC_COOK_SOURCE_DIR};

struct Finished {
    int status = -1;  ///< 128 plus the signal, if one ended it.
    std::string out{};
    std::string err{};
};

/// For EXPECT_EQ(run.status, 0) << run;
std::ostream& operator<<(std::ostream& stream, const Finished& finished);

/// On Windows, a path could read a plain string in the system's code page.
inline std::filesystem::path from_utf8(std::string_view path) { return std::u8string(path.begin(), path.end()); }

std::string read_whole(const std::string& path);

/// A running program, in its own process group where the system has those. The destructor kills it.
class Process {
public:
    /// `variables`, each "NAME=value", are added to the environment.
    Process(const Arguments& command, const std::string& folder, const Arguments& variables = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] int id() const;
    /// All that it has printed so far.
    [[nodiscard]] std::string out() const;
    [[nodiscard]] std::string err() const;
    Finished wait();

    /// Windows ends the process, whatever the signal.
    void signal(int number);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Whether a process that this one started is still alive, a zombie not being one.
bool has_workers_left(const Process& parent);

class Sandbox {
public:
    /// The folder's name has a space in it, so that every test covers that.
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    [[nodiscard]] const std::string& root() const { return root_; }
    [[nodiscard]] std::string operator/(std::string_view name) const { return join_path(root_, name); }

    /// Creates parent folders.
    void write(std::string_view name, std::string_view bytes) const;
    [[nodiscard]] std::string read(std::string_view name) const { return read_whole(*this / name); }
    [[nodiscard]] bool exists(std::string_view name) const { return std::filesystem::exists(from_utf8(*this / name)); }

    /// These two wait while a running tool has the file open, which on Windows is in the way.
    void remove(std::string_view name) const;
    void rename(std::string_view from, std::string_view to) const;

    /// Replaces the first `from` in a file. Throws if there is none.
    void replace(std::string_view name, std::string_view from, std::string_view to) const;

    /// Every file below `folder` with its bytes, leaving out the default cache.
    [[nodiscard]] std::map<std::string, std::string> snapshot(std::string_view folder) const;

    /// As `snapshot`, with each file's inode and modification time instead: equal if nothing was rewritten.
    [[nodiscard]] std::map<std::string, std::string> stamps(std::string_view folder) const;

    [[nodiscard]] Finished run(const Arguments& command, const Arguments& variables = {}) const {
        return Process(command, root_, variables).wait();
    }
    /// Runs shaderc-cook.
    [[nodiscard]] Finished tool(Arguments arguments) const;
    /// Runs shaderc-cook, and throws with its output unless it succeeds.
    Finished cook(const Arguments& arguments) const;  // NOLINT(modernize-use-nodiscard)

    /// Cooks one source to `name`.spv and loads the result. Throws if either fails.
    [[nodiscard]] CookedStage cook_stage(const std::string& name, std::string_view source,
                                         Arguments options = {}) const;

private:
    std::string root_;
};

}  // namespace shaderc_cook::test
