// Times shaderc-cook beside glslc and spirv-cross. See docs/performance.md.
#include <iostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <unistd.h>

#include "chart.hpp"
#include "platform/machine.hpp"
#include "rows.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook::benchmark {
namespace {

struct BenchmarkOptions {
    std::string folder;
    std::string save_as;
    std::string tool = SHADERC_COOK_TOOL;
    std::vector<std::string> peer_roots;
    unsigned stages = 350;
    unsigned rounds = 3;
    unsigned watch_edits = 0;
};

constexpr auto rows_on_the_plain_tree =
    name_list("clean", "define", "axes", "no-change", "library", "compiler", "commands", "edit", "worker", "cmake");

class Session {
public:
    Session(BenchmarkOptions options, BenchmarkResult result)
        : options_(std::move(options)),
          result_(std::move(result)),
          programs_{std::filesystem::absolute(options_.tool), {Peers{}}, result_.workload.jobs} {
        for (const std::string& root : options_.peer_roots)
            programs_.peers.push_back({std::filesystem::canonical(root)});
    }

    BenchmarkResult run() {
        const Workload& workload = result_.workload;
        result_.toolchain = programs_.versions(scratch_);
        const bool is_generated = options_.folder.empty();
        const Tree plain = is_generated ? small_stages(workload.seed, options_.stages) : read_tree(options_.folder);
        if (std::ranges::any_of(rows_on_the_plain_tree, [&](std::string_view row) { return wants(row); }))
            time_plain_tree(builds_of("plain", plain, {}));
        if (wants("optimized")) {
            const Tree heavy = is_generated ? heavy_stages(workload.seed, std::max(options_.stages / 10, 1U)) : plain;
            add(optimized_rows(builds_of("optimized", heavy, {"-O"}), options_.rounds));
        }
        if (is_generated && wants("engine")) {
            Tree tree = engine_stages(workload.seed, std::max(options_.stages / 35, 1U));
            tree.erase("shaderc-cook.json");  // So that it can be cooked without its permutations too.
            const TreeBuilds builds = builds_of("engine", tree, {});
            add(engine_rows(builds, options_.rounds));
            if (wants("axes")) add(ignored_axes_rows(builds, options_.rounds));
        }
        if (is_generated && wants("large"))
            add(no_change_rows(builds_of("large", small_stages(workload.seed, 5000), {}), options_.rounds));
        if (wants("remote")) {
            const Tree many = is_generated ? small_stages(workload.seed, options_.stages * 100 / 7) : plain;
            add(remote_rows(builds_of("remote", many, {}), options_.rounds));
        }
        for (const std::size_t count : {5'000U, 50'000U}) {
            if (!is_generated || !wants("permutations")) break;
            const std::string name = concat(count, "-permutations");
            add(permutation_rows(scratch_ / name, noted(name, permuted_stage(workload.seed, count / 500)), count,
                                 programs_));
        }
        std::filesystem::remove_all(scratch_);  // After a failure it stays, for its logs.
        return result_;
    }

private:
    void time_plain_tree(const TreeBuilds& builds) {
        if (wants("clean")) add(clean_rows(builds, options_.rounds, wants("ninja")));
        if (wants("define")) add(new_define_rows(builds, options_.rounds));
        if (wants("axes")) add(ignored_axes_rows(builds, options_.rounds));
        if (wants("no-change")) add(no_change_rows(builds, options_.rounds));
        if (wants("library")) add(library_rows(builds, options_.rounds));
        if (wants("compiler")) add(compiler_rows(builds, options_.rounds));
        if (wants("commands")) add(command_rows(builds, options_.rounds));
        if (wants("edit")) add(edit_rows(builds, options_.rounds, options_.watch_edits));
        if (wants("worker")) add(bazel_worker_rows(builds, options_.rounds));
        if (wants("cmake")) add(cmake_rows(builds, options_.rounds));
    }

    [[nodiscard]] bool wants(std::string_view row) const { return std::ranges::contains(result_.workload.rows, row); }

    Tree noted(const std::string& name, Tree tree) {
        StableHasher hasher;
        for (const auto& [path, bytes] : tree) hasher.add(path, bytes);
        result_.workload.trees.push_back({name, static_cast<std::uint32_t>(tree.size()), hasher.hash()});
        return tree;
    }

    TreeBuilds builds_of(const std::string& name, const Tree& tree, CommandLine arguments) {
        arguments.insert(arguments.end(), result_.workload.arguments.begin(), result_.workload.arguments.end());
        return {scratch_ / name, noted(name, tree), std::move(arguments), programs_};
    }

    void add(const Rows& rows) {
        std::cout << table_of(rows) << std::flush;
        result_.measurements.insert(result_.measurements.end(), rows.begin(), rows.end());
    }

    BenchmarkOptions options_;
    BenchmarkResult result_;
    Programs programs_;
    const std::filesystem::path scratch_ = std::filesystem::canonical(std::filesystem::temp_directory_path()) /
                                           concat("shaderc-cook-benchmark-", getpid());
};

int run_benchmark(int argc, char** argv) {
    std::vector<std::string> all_rows{"ninja", "optimized", "engine", "large", "remote", "permutations"};
    all_rows.insert(all_rows.begin(), rows_on_the_plain_tree.begin(), rows_on_the_plain_tree.end());
    BenchmarkOptions options;
    BenchmarkResult result{.name = "benchmark", .workload = {.jobs = usable_cores(), .rows = all_rows}};
    std::vector<std::string> to_compare;
    std::string to_draw;
    CLI::App app("Times shaderc-cook beside glslc and spirv-cross, on seeded trees or a folder of shaders.");
    app.add_option("FOLDER", options.folder, "Shaders to time; default: generated ones")->check(CLI::ExistingDirectory);
    app.add_option("--arg", result.workload.arguments, "An option for both compilers, as in --arg=-DFOG or --arg=-Ilib")
        ->allow_extra_args(false);
    app.add_option("--tool", options.tool, "The shaderc-cook to time; default: the one built with this")
        ->check(CLI::ExistingFile);
    app.add_option("--peers", options.peer_roots, "The root folder of another Debian, whose peers race too")
        ->check(CLI::ExistingDirectory)
        ->allow_extra_args(false);
    app.add_option("--rows", result.workload.rows, "What to time; default: all")
        ->delimiter(',')
        ->check(CLI::IsMember(all_rows));
    app.add_option("--seed", result.workload.seed, "For the generated trees");
    app.add_option("--stages", options.stages, "In the generated tree; the -O tree and the engine have fewer")
        ->check(CLI::PositiveNumber);
    app.add_option("-j", result.workload.jobs, "Cores for every contender")->check(CLI::PositiveNumber);
    app.add_option("--rounds", options.rounds, "Timed rounds; quick rows get ten times as many");
    app.add_option("--watch-edits", options.watch_edits, "Further edits under --watch, to follow its memory");
    app.add_option("--name", result.name, "Stored in the result, and the title of its chart");
    app.add_option("--save", options.save_as, "Write the result as JSON");
    app.add_option("--compare", to_compare, "Compare two saved results instead")->expected(2);
    app.add_option("--chart", to_draw, "Print a saved result as an SVG chart instead");
    CLI11_PARSE(app, argc, argv);
    if (!to_draw.empty()) {
        std::cout << chart_of(load_result(to_draw));
        return 0;
    }
    if (!to_compare.empty()) {
        std::cout << compare(to_compare[0], to_compare[1]);
        return 0;
    }
    result = Session(options, std::move(result)).run();
    std::cout << "workloadHash " << to_hex(stable_hash(result.workload)) << '\n';
    if (!options.save_as.empty()) save(std::move(result), options.save_as);
    return 0;
}

}  // namespace
}  // namespace shaderc_cook::benchmark

int main(int argc, char** argv) {
    try {
        return shaderc_cook::benchmark::run_benchmark(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
