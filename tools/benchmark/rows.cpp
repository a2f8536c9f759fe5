#include "rows.hpp"

#include <fstream>
#include <thread>

#include <unistd.h>

#include "compiler/options.hpp"
#include "editor.hpp"
#include "platform/file_events.hpp"
#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/link.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook::benchmark {
namespace fs = std::filesystem;
using namespace std::chrono_literals;
namespace {

/// Quick rows are noisy and cheap, so they get this many times the rounds.
constexpr unsigned quick = 10;

Contender again(Contender contender, std::function<void()> prepare = {}) {
    contender.prepare = std::move(prepare);
    return contender;
}

auto batched_in(const TreeBuilds& builds) {
    return [&builds](const Peers& peers) { return builds.batched(peers); };
}

Contender command(const TreeBuilds& builds, const CommandLine& line, std::function<void()> prepare = {}) {
    return {"shaderc-cook", std::move(prepare), [&builds, line] { run_all({line}, builds.sources()); }, {}};
}

Rows watch_rows(const TreeBuilds& builds, Editor& editor, unsigned rounds, unsigned more_edits) {
    auto events = FileEvents::open();
    if (!events || !events->watch({std::string(folder_of(editor.module()))}))
        throw std::runtime_error("cannot watch files");
    const std::string sidecar = concat(editor.module(), sidecar_suffix);
    const auto save_and_wait = [&] {
        editor.save();
        for (bool is_written = false; !is_written;) {
            const std::vector<FileEvent> seen = events->wait(20s);
            if (seen.empty()) throw std::runtime_error("--watch did not answer a save");
            is_written = std::ranges::any_of(seen, [&](const FileEvent& event) { return event.path == sidecar; });
        }
    };
    const Background watcher(builds.cook_command({"--watch"}), builds.sources());
    std::this_thread::sleep_for(1s);
    const auto settle = [] { std::this_thread::sleep_for(60ms); };
    const auto pair = [&](const Peers& peers) { return again(builds.pair_for(editor.stage(), peers), settle); };
    Rows rows = race(row_name("one edit under --watch", builds),
                     builds.against({"shaderc-cook", settle, save_and_wait, [&] { editor.check(); }}, pair), rounds);
    if (more_edits == 0) return rows;
    std::vector<std::uint64_t> mebibytes{descendants_memory() >> 20};
    for (unsigned edit = 1; edit <= more_edits; ++edit) {
        save_and_wait();
        if (edit % std::max(more_edits / 5, 1U) == 0) mebibytes.push_back(descendants_memory() >> 20);
    }
    rows[0].note = concat("MiB over ", more_edits, " more edits: ", join(mebibytes, ", "));
    return rows;
}

/// The first two neighbouring stages that make a program.
std::optional<CommandLine> link_command(const TreeBuilds& builds) {
    for (std::size_t i = 1; i < builds.stages().size(); ++i) {
        const std::string first = builds.scratch() / "ours" / (builds.stages()[i - 1] + ".spv");
        const std::string second = builds.scratch() / "ours" / (builds.stages()[i] + ".spv");
        const auto a = load_stage(first);
        const auto b = load_stage(second);
        if (!a || !b) continue;
        const std::array stages{LinkInput{&a->sidecar.reflection, first}, LinkInput{&b->sidecar.reflection, second}};
        if (link(stages))
            return CommandLine{builds.programs().ours, "link", first, second, "-o", "../linked.program.json"};
    }
    return std::nullopt;
}

/// Ninja on a CMake project whose outputs and cache are where the command line's are.
Contender cmake_build(const TreeBuilds& builds) {
    std::string options;
    const CommandLine cook = builds.cook_command();
    for (const std::string& argument : std::span(cook).subspan(6)) append(options, " [==[", argument, "]==]");
    write_tree({{"CMakeLists.txt",
                 concat("cmake_minimum_required(VERSION 4.4)\nproject(timed NONE)\ninclude([==[" SHADERC_COOK_SOURCE_DIR
                        "/tools/cmake/ShadercCook.cmake]==])\nshaderc_cook(shaders SOURCES src OUTPUT_DIR "
                        "${CMAKE_SOURCE_DIR}/ours "
                        "CACHE_DIR ${CMAKE_SOURCE_DIR}/ours/.shaderc-cook OPTIONS",
                        options, ")\n")}},
               builds.scratch());
    run_all({{"cmake", "-GNinja", "-S..", "-B../cmake", concat("-DSHADERC_COOK_EXECUTABLE=", builds.programs().ours)}},
            builds.sources());
    return command(builds, {"ninja", "-C", "../cmake"});
}

}  // namespace

std::string row_name(std::string_view what, const TreeBuilds& builds) {
    return concat(what, ", ", counted(builds.stages().size(), "stage"));
}

Rows clean_rows(const TreeBuilds& builds, unsigned rounds, bool with_ninja) {
    Rows rows = race(row_name("clean cook", builds), builds.against(builds.ours(), batched_in(builds)), rounds);
    if (builds.left_out() != 0) rows[0].note = "left out for not compiling: " + counted(builds.left_out(), "stage");

    const fs::path checkout = builds.scratch() / "another/place";
    CommandLine cook = builds.cook_command();
    for (std::string& argument : cook) {
        if (argument.starts_with("-I" + builds.sources().native()))
            argument.replace(2, builds.scratch().native().size(), checkout);
    }
    const auto restore = [&] {
        fs::remove_all(checkout);
        fs::create_directories(checkout / "ours");
        fs::copy(builds.sources(), checkout / "src", fs::copy_options::recursive);
        fs::copy(builds.scratch() / "ours/.shaderc-cook", checkout / "ours/.shaderc-cook", fs::copy_options::recursive);
        sync();
    };
    const auto check = [&] {
        if (read_tree(checkout / "ours") != read_tree(builds.scratch() / "ours"))
            throw std::runtime_error("the checkouts' sidecars differ");
    };
    const std::string row = row_name("fresh checkout, cache restored", builds);
    move_to_end(rows,
                race(row, {{"shaderc-cook", restore, [&] { run_all({cook}, checkout / "src"); }, check}}, 3 * rounds));
    // Having no cache, Ninja starts from nothing. That is slow enough for one round to do.
    for (const Peers& peers : with_ninja ? builds.programs().peers : std::vector<Peers>{})
        move_to_end(rows, race(row, {builds.ninja(peers)}, 0));
    return rows;
}

Rows optimized_rows(const TreeBuilds& builds, unsigned rounds) {
    Rows rows = race(row_name("clean cook with -O", builds), builds.against(builds.ours(), batched_in(builds)), rounds);
    for (Measurement& row : rows)
        row.note = concat(builds.code_size(&row == rows.data() ? "ours" : row.contender), " bytes of code");
    // Every file, so that every stage is affected whatever it includes.
    const auto edit = [&, edits = 0]() mutable {
        ++edits;
        for (const auto& entry : fs::recursive_directory_iterator(builds.sources())) {
            if (entry.is_regular_file())
                std::ofstream(entry.path(), std::ios::app) << concat("\n#define UNUSED_", edits, " 1\n");
        }
    };
    move_to_end(rows, race(row_name("-O, an edit that changes no code", builds),
                           builds.against(again(builds.ours(), edit), batched_in(builds)), rounds));
    return rows;
}

Rows new_define_rows(const TreeBuilds& builds, unsigned rounds) {
    unsigned count = 0;
    const auto cook = [&] { run_all({builds.cook_command({concat("-DNOT_MENTIONED_", ++count)})}, builds.sources()); };
    Contender clean = builds.ours();
    clean.name = "our clean cook";
    return race(row_name("a new define", builds), {{"shaderc-cook", sync, cook, {}}, clean}, 2 * rounds);
}

Rows no_change_rows(const TreeBuilds& builds, unsigned rounds) {
    const auto ninja = [&](const Peers& peers) { return builds.idle_ninja(peers); };
    return race(row_name("nothing changed", builds), builds.against(again(builds.ours()), ninja), quick * rounds);
}

Rows edit_rows(const TreeBuilds& builds, unsigned rounds, unsigned more_edits) {
    Editor editor(builds);
    Contender ours = again(builds.ours(), [&] { editor.save(); });
    ours.check = [&] { editor.check(); };
    const auto pair = [&](const Peers& peers) { return builds.pair_for(editor.stage(), peers); };
    Rows rows = race(row_name("one edit, new process", builds), builds.against(ours, pair), quick * rounds);
    move_to_end(rows, watch_rows(builds, editor, quick * rounds, more_edits));
    return rows;
}

Rows cmake_rows(const TreeBuilds& builds, unsigned rounds) {
    const Contender build = cmake_build(builds);
    Contender clean = builds.ours();
    clean.run = build.run;
    Rows rows = race(row_name("CMake and Ninja, clean", builds), builds.against(clean, batched_in(builds)), rounds);
    const auto idle = [&](const Peers& peers) { return builds.idle_ninja(peers); };
    move_to_end(rows,
                race(row_name("CMake and Ninja, no change", builds), builds.against(build, idle), quick * rounds));
    Editor editor(builds);
    const Contender edit{build.name, [&] { editor.save(); }, build.run, [&] { editor.check(); }};
    const auto pair = [&](const Peers& peers) { return builds.pair_for(editor.stage(), peers); };
    move_to_end(rows, race(row_name("CMake and Ninja, one edit", builds), builds.against(edit, pair), 3 * rounds));
    return rows;
}

Rows command_rows(const TreeBuilds& builds, unsigned rounds) {
    Rows rows;
    const auto time = [&](std::string_view what, const Contender& contender, unsigned times) {
        move_to_end(rows, race(row_name(what, builds), {contender}, times));
    };
    if (const auto line = link_command(builds))
        move_to_end(rows, race("link, 2 stages", {command(builds, *line)}, quick * rounds));
    time("verify", command(builds, {builds.programs().ours, "verify", "../ours"}), quick * rounds);
    time("--check", command(builds, builds.cook_command({"--check"})), quick * rounds);
    time("--check, no cache", command(builds, builds.cook_command({"--check", "--cache-dir=../no-cache"})), rounds);
    const auto remove_generated = [&] { fs::remove_all(builds.scratch() / "generated"); };
    time("--header", command(builds, builds.cook_command({"--header=../generated/shaders.hpp"}), remove_generated),
         rounds);
    time("--embed", command(builds, builds.cook_command({"--embed=../generated/shaders.cpp"}), remove_generated),
         rounds);
    return rows;
}

}  // namespace shaderc_cook::benchmark
