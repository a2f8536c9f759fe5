// Hot reload: which programs have changed on disk, and how deeply. See docs/hot-reload.md.
//
//     shaderc_cook::Reloader reloader("game.pack");
//     reloader.track(lit);
//
//     const shaderc_cook::ReloadNews news = reloader.poll();  // Once a frame.
//     for (const shaderc_cook::Reload& reload : news.reloads) {
//         if (reload.cpp_changed) continue;
//         rebuild_pipeline(reload.stored);
//         reloader.track(reload.stored);
//     }
#pragma once

#include <chrono>

#include "shaderc_cook/store.hpp"

namespace shaderc_cook {

/// A program as it is now. The flags compare it with the one that you last gave to `track`.
struct Reload {
    StoredProgram stored{};
    bool code_changed = false;       ///< Make the pipeline again.
    bool interface_changed = false;  ///< Also look up again whatever you took from its reflection.
    bool layout_changed = false;     ///< Also make its layouts and descriptor sets again.
    /// Code that uses the generated header no longer suits it: `cpp_hash` differs, or a name has moved to another
    /// binding, location or constant.
    bool cpp_changed = false;
};

struct ReloadNews {
    std::vector<Reload> reloads{};
    std::vector<Diagnostic>
        problems{};  ///< Each is told once. The program stays as it is until it can be loaded again.
};

/// Watches a pack or an output folder from a thread of its own, and loads what has changed there. It does not matter
/// which cook wrote it. Any thread may call any function.
class Reloader {
public:
    explicit Reloader(std::filesystem::path pack_or_folder,
                      std::chrono::milliseconds interval = std::chrono::milliseconds(25));
    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;
    ~Reloader();

    /// Says which version of a program you are using: first when you load it, and again when you accept a reload. If
    /// you refuse one, later ones are still compared with what you have. Programs are told apart by their `file`.
    void track(const StoredProgram& in_use);

    void forget(const std::string& file);

    /// What is new since the last call. It reads no file, and never waits for one to be read.
    [[nodiscard]] ReloadNews poll();

private:
    class Watcher;
    std::unique_ptr<Watcher> watcher_;
};

}  // namespace shaderc_cook
