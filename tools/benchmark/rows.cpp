#include "rows.hpp"

#include <csignal>
#include <fstream>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "compiler/options.hpp"
#include "platform/file_events.hpp"
#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/link.hpp"
#include "shaderc_cook/pack.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook::benchmark {
namespace fs = std::filesystem;
using namespace std::chrono_literals;
namespace {

/// Quick rows are noisy and cheap, so they get this many times the rounds.
constexpr unsigned quick = 10;

std::string row_name(std::string_view what, const TreeBuilds& builds) {
    return concat(what, ", ", counted(builds.stages().size(), "stage"));
}

void add(Rows& rows, const Rows& more) { rows.insert(rows.end(), more.begin(), more.end()); }

Contender again(Contender contender, std::function<void()> prepare = {}) {
    contender.prepare = std::move(prepare);
    return contender;
}

Contender command(const TreeBuilds& builds, const CommandLine& line, std::function<void()> prepare = {}) {
    return {"shaderc-cook", std::move(prepare), [&builds, line] { run_all({line}, builds.sources()); }, {}};
}

/// Saves one stage with a new constant each time, which changes both of its outputs.
class Editor {
public:
    explicit Editor(const TreeBuilds& builds)
        : stage_(builds.stages()[builds.stages().size() / 2]),
          path_(builds.sources() / stage_),
          module_(builds.scratch() / "ours" / (stage_ + ".spv")),
          original_(read_file(path_)->bytes) {}

    [[nodiscard]] const std::string& stage() const { return stage_; }
    [[nodiscard]] const std::string& module() const { return module_; }

    void save() {
        write_file(path_, concat(original_, "\nlayout(constant_id = 900) const int EDIT = ", ++edits_, ";\n"));
    }

    void check() const {
        const auto cooked = load_stage(module_);
        if (!cooked || cooked->sidecar.reflection.spec_constants.empty() ||
            cooked->sidecar.reflection.spec_constants.back().default_value !=
                ConstantValue(static_cast<double>(edits_))) {
            throw std::runtime_error("the edit did not reach " + module_);
        }
    }

private:
    std::string stage_;
    std::string path_;
    std::string module_;
    std::string original_;
    unsigned edits_ = 0;
};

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
            is_written =
                std::any_of(seen.begin(), seen.end(), [&](const FileEvent& event) { return event.path == sidecar; });
        }
    };
    const auto stop = [](const int* id) {
        kill(*id, SIGTERM);
        waitpid(*id, nullptr, 0);
    };
    const int id = start(builds.cook_command({"--watch"}), builds.sources());
    const std::unique_ptr<const int, decltype(stop)> watcher(&id, stop);
    std::this_thread::sleep_for(1s);
    const auto settle = [] { std::this_thread::sleep_for(60ms); };
    Contender pair = builds.pair_for(editor.stage());
    pair.prepare = settle;
    Rows rows = race(row_name("one edit under --watch", builds),
                     {{"shaderc-cook", settle, save_and_wait, [&] { editor.check(); }}, pair}, rounds);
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
        if (a && b &&
            link(std::array{LinkInput{&a->sidecar.reflection, first}, LinkInput{&b->sidecar.reflection, second}})) {
            return CommandLine{SHADERC_COOK_TOOL, "link", first, second, "-o", "../linked.program.json"};
        }
    }
    return std::nullopt;
}

Contender cmake_build(const TreeBuilds& builds) {
    std::string options;
    const CommandLine cook = builds.cook_command();
    for (const std::string& argument : std::span(cook).subspan(6)) append(options, " [==[", argument, "]==]");
    write_tree(
        {{"CMakeLists.txt",
          concat("cmake_minimum_required(VERSION 3.25)\nproject(timed NONE)\ninclude([==[" SHADERC_COOK_SOURCE_DIR
                 "/tools/cmake/ShadercCook.cmake]==])\nshaderc_cook(shaders SOURCES src OPTIONS",
                 options, ")\n")}},
        builds.scratch());
    run_all({{"cmake", "-GNinja", "-S..", "-B../cmake", concat("-DSHADERC_COOK_EXECUTABLE=", SHADERC_COOK_TOOL)}},
            builds.sources());
    return command(builds, {"cmake", "--build", "../cmake"});
}

}  // namespace

Rows clean_rows(const TreeBuilds& builds, unsigned rounds, bool with_ninja) {
    std::vector<Contender> contenders{builds.ours(), builds.batched()};
    if (with_ninja) contenders.push_back(builds.ninja());
    Rows rows = race(row_name("clean cook", builds), contenders, rounds);
    if (builds.left_out() != 0)
        rows[0].note = counted(builds.left_out(), "stage") + " did not compile and were left out";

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
    const Measurement slowest_peer = rows.back();
    add(rows, race(row_name("fresh checkout, cache restored", builds),
                   {{"shaderc-cook", restore, [&] { run_all({cook}, checkout / "src"); }, check}}, 3 * rounds));
    rows.push_back(slowest_peer);  // Having no cache, it starts from nothing in a fresh checkout.
    rows.back().row = rows[rows.size() - 2].row;
    return rows;
}

Rows optimized_rows(const TreeBuilds& builds, unsigned rounds) {
    Rows rows = race(row_name("clean cook with -O", builds), {builds.ours(), builds.batched()}, rounds);
    rows[0].note = concat(builds.code_size("ours"), " bytes of code");
    rows[1].note = concat(builds.code_size("batched"), " bytes of code");
    // Every file, so that every stage is affected whatever it includes.
    const auto edit = [&, edits = 0]() mutable {
        ++edits;
        for (const auto& entry : fs::recursive_directory_iterator(builds.sources())) {
            if (entry.is_regular_file())
                std::ofstream(entry.path(), std::ios::app) << concat("\n#define UNUSED_", edits, " 1\n");
        }
    };
    add(rows, race(row_name("-O, an edit that changes no code", builds), {again(builds.ours(), edit), builds.batched()},
                   rounds));
    return rows;
}

Rows no_change_rows(const TreeBuilds& builds, unsigned rounds) {
    const Contender ninja = builds.ninja();
    if (!fs::exists(builds.scratch() / "ninja")) ninja.prepare();
    ninja.run();
    return race(row_name("nothing changed", builds), {again(builds.ours()), again(ninja)}, quick * rounds);
}

Rows edit_rows(const TreeBuilds& builds, unsigned rounds, unsigned more_edits) {
    Editor editor(builds);
    Contender ours = again(builds.ours(), [&] { editor.save(); });
    ours.check = [&] { editor.check(); };
    Rows rows =
        race(row_name("one edit, new process", builds), {ours, builds.pair_for(editor.stage())}, quick * rounds);
    add(rows, watch_rows(builds, editor, quick * rounds, more_edits));
    return rows;
}

Rows command_rows(const TreeBuilds& builds, unsigned rounds) {
    Rows rows;
    const auto time = [&](std::string_view what, const Contender& contender, unsigned times) {
        add(rows, race(row_name(what, builds), {contender}, times));
    };
    if (const auto line = link_command(builds))
        add(rows, race("link, 2 stages", {command(builds, *line)}, quick * rounds));
    time("verify", command(builds, {SHADERC_COOK_TOOL, "verify", "../ours"}), quick * rounds);
    time("--check", command(builds, builds.cook_command({"--check"})), quick * rounds);
    time("--check, no cache", command(builds, builds.cook_command({"--check", "--cache-dir=../no-cache"})), rounds);
    time("cmake --build, no change", cmake_build(builds), quick * rounds);
    const auto remove_generated = [&] { fs::remove_all(builds.scratch() / "generated"); };
    time("--header", command(builds, builds.cook_command({"--header=../generated/shaders.hpp"}), remove_generated),
         rounds);
    time("--embed", command(builds, builds.cook_command({"--embed=../generated/shaders.cpp"}), remove_generated),
         rounds);
    return rows;
}

Rows permutation_rows(const fs::path& scratch, const Tree& tree, std::size_t count, unsigned jobs) {
    write_tree(tree, scratch / "src");
    const auto cook = [&] {
        run_all({{SHADERC_COOK_TOOL, "-o", "../ours", "--cache-dir", "../cache", concat("-j", jobs)}}, scratch / "src");
    };
    const auto check = [&] {
        const auto files = std::distance(fs::directory_iterator(scratch / "ours/uber"), {});
        if (static_cast<std::size_t>(files) != 2 * count + 1) throw std::runtime_error("some permutations are missing");
    };
    Rows rows = race(concat("clean cook, ", count, " permutations"), {{"shaderc-cook", sync, cook, check}}, 0);
    add(rows, race(concat("nothing changed, ", count, " permutations"), {{"shaderc-cook", {}, cook, {}}}, 3));

    const auto write_pack = [&] {
        run_all({{SHADERC_COOK_TOOL, "-o", "../ours", "--cache-dir", "../cache", "--pack", "../ours.pack"}},
                scratch / "src");
    };
    add(rows,
        race(concat("write the pack of ", count, " cooked permutations"), {{"shaderc-cook", {}, write_pack, {}}}, 0));
    const std::vector<PackedName> names = Pack::open(scratch / "ours.pack")->contents()->stages;
    std::size_t next = 0;
    const auto open_and_get = [&] {
        const PackedName& name = names[(next += 7919) % names.size()];
        if (!Pack::open(scratch / "ours.pack")->stage(name.name, name.permutation.defines))
            throw std::runtime_error("a permutation is not in the pack");
    };
    add(rows,
        race(concat("open that pack and get one of ", count), {{"shaderc_cook::runtime", {}, open_and_get, {}}}, 200));
    return rows;
}

}  // namespace shaderc_cook::benchmark
