#include <fstream>
#include <iomanip>
#include <sstream>

#include <unistd.h>

#include "rows.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/pack.hpp"

namespace shaderc_cook::benchmark {
namespace {

namespace fs = std::filesystem;

void expect_files(const fs::path& folder, std::size_t count) {
    const auto is_file = [](const fs::directory_entry& entry) { return entry.is_regular_file(); };
    if (static_cast<std::size_t>(std::count_if(fs::recursive_directory_iterator(folder), {}, is_file)) != count)
        throw std::runtime_error(concat(folder.native(), " does not have ", count, " files"));
}

/// Cooks the manifest from nothing. It has `stages` sources with 64 permutations each.
Contender cook_of(const std::string& name, const TreeBuilds& builds, const std::string& manifest, std::size_t stages) {
    const fs::path folder = builds.scratch() / "permuted";
    const CommandLine cook = with({builds.programs().ours, manifest, "-o", folder / "out", "--cache-dir",
                                   folder / "cache", concat("-j", builds.programs().jobs)},
                                  builds.arguments());
    const auto prepare = [=] {
        fs::remove_all(folder);
        sync();
    };
    return {name, prepare, [=, &builds] { run_all({cook}, builds.sources()); },
            [=] { expect_files(folder / "out", stages * (2 * 64 + 1)); }};
}

/// One `glslc -c` over all stages for each combination of the axes.
Contender batched_permutations(const TreeBuilds& builds, const Peers& peers) {
    const std::string name = peers.named("batched");
    const fs::path folder = builds.scratch() / name;
    std::vector<CommandLine> compiles;
    std::vector<CommandLine> reflects;
    for (unsigned bits = 0; bits < 64; ++bits) {
        CommandLine defines;
        for (std::size_t axis = 0; axis < engine_axes.size(); ++axis)
            defines.push_back(concat("-D", engine_axes.at(axis), '=', bits >> axis & 1));
        compiles.push_back(with({"env", concat("--chdir=", bits)}, builds.batched_compiles(peers, 1, defines)[0]));
        for (const std::string& stage : builds.stages())
            reflects.push_back(
                reflect_command(peers, folder / concat(bits) / builds.module_of(name, stage).filename()));
    }
    const auto prepare = [=] {
        fs::remove_all(folder);
        for (unsigned bits = 0; bits < 64; ++bits) fs::create_directories(folder / concat(bits));
        sync();
    };
    const auto run = [=, jobs = builds.programs().jobs] {
        run_all(compiles, folder, jobs);
        run_all(reflects, folder, jobs);
    };
    return {name, prepare, run, [=] { expect_files(folder, 2 * reflects.size()); }};
}

std::string manifest_for(const std::string& sources, std::span<const std::string_view> axes) {
    return concat(R"({"sources": [")", sources, R"("], "matrix": {")", join(axes, R"(": [0, 1], ")"), "\": [0, 1]}}\n");
}

}  // namespace

Rows ignored_axes_rows(const TreeBuilds& builds, unsigned rounds) {
    const auto size_of = [&](const std::string& stage) { return fs::file_size(builds.module_of("ours", stage)); };
    const std::string& largest = *std::ranges::max_element(builds.stages(), {}, size_of);
    const fs::path ignoring = builds.sources() / largest;
    const fs::path using_them = ignoring.parent_path() / ("with_axes_" + ignoring.filename().native());
    constexpr auto axes = name_list("AXIS_A", "AXIS_B", "AXIS_C", "AXIS_D", "AXIS_E", "AXIS_F");
    fs::copy(ignoring, using_them);
    std::ofstream(using_them, std::ios::app)
        << "\nlayout(constant_id = 901) const int CHOSEN = (((((" << join(axes, ") * 2 + ") << ";\n";
    write_file(builds.scratch() / "ignored.json", manifest_for(ignoring.lexically_relative(builds.scratch()), axes));
    write_file(builds.scratch() / "used.json", manifest_for(using_them.lexically_relative(builds.scratch()), axes));
    Rows rows = race(
        concat("64 permutations, axes ignored, ", size_of(largest) >> 10, " KiB"),
        {cook_of("shaderc-cook", builds, "../ignored.json", 1), cook_of("the axes used", builds, "../used.json", 1)},
        2 * rounds);
    fs::remove(using_them);
    return rows;
}

Rows engine_rows(const TreeBuilds& builds, unsigned rounds) {
    write_file(builds.scratch() / "engine.json", manifest_for("src", engine_axes));
    const auto peer = [&](const Peers& peers) { return batched_permutations(builds, peers); };
    return race(concat("clean cook, ", builds.stages().size(), " stages x 64 permutations"),
                builds.against(cook_of("shaderc-cook", builds, "../engine.json", builds.stages().size()), peer),
                rounds);
}

Rows permutation_rows(const fs::path& scratch, const Tree& tree, std::size_t count, const Programs& programs) {
    write_tree(tree, scratch / "src");
    const CommandLine cook{programs.ours, "-o", "../ours", "--cache-dir", "../cache", concat("-j", programs.jobs)};
    const auto cook_with = [&](const CommandLine& extra) {
        return Contender{"shaderc-cook", {}, [=] { run_all({with(cook, extra)}, scratch / "src"); }, {}};
    };
    double share = 0;
    Rows rows = race(concat("clean cook, ", count, " permutations"),
                     {{"shaderc-cook", sync, [&] { share = main_thread_share_of(cook, scratch / "src"); },
                       [&] { expect_files(scratch / "ours", 2 * count + 1); }}},
                     0);
    std::ostringstream percent;
    percent << std::fixed << std::setprecision(1) << 100 * share;
    rows[0].note = concat("the coordinating thread took ", percent.str(), "% of the processor time");
    move_to_end(rows, race(concat("nothing changed, ", count, " permutations"), {cook_with({})}, 3));
    move_to_end(rows, race(concat("write the pack of ", count, " cooked permutations"),
                           {cook_with({"--pack", "../ours.pack"})}, 0));

    const std::vector<PackedName> names = Pack::open(scratch / "ours.pack")->contents()->stages;
    std::size_t next = 0;
    const auto open_and_get = [&] {
        const PackedName& name = names[(next += 7919) % names.size()];
        if (!Pack::open(scratch / "ours.pack")->stage(name.name, name.permutation.defines))
            throw std::runtime_error("a permutation is not in the pack");
    };
    move_to_end(rows, race(concat("open that pack and get one of ", count),
                           {{"shaderc_cook::runtime", {}, open_and_get, {}}}, 200));
    return rows;
}

}  // namespace shaderc_cook::benchmark
