// What tools/build-release profiles: it writes generated shaders into a folder, and compiles those and further ones.
// The tool cannot serve, since it kills its workers, and their counts die with them.
#include <iostream>
#include <stdexcept>

#include "../benchmark/generator.hpp"
#include "plan/plan.hpp"
#include "platform/folders.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "workers/disk_sources.hpp"

namespace shaderc_cook {
namespace {

/// The benchmark's seeds have 32 bits, so it can never time these trees.
constexpr std::uint64_t training_seed = std::uint64_t{1} << 32;

template <class T>
void require(const Result<T>& result) {
    if (!result) throw std::runtime_error(to_string(result.error()));
}

std::string written(const benchmark::Tree& tree, const std::string& folder) {
    for (const auto& [name, bytes] : tree) require(update_file(join_path(folder, name), bytes));
    return folder;
}

/// Compiles one in every `step` of the jobs that a cook of this folder or manifest has.
void compile(const std::string& input, Optimization optimization, std::size_t step = 1) {
    const auto plan = make_plan({.inputs = {input}});
    require(plan);
    DiskSources disk;
    const SourceReader reader{[&](const std::string& path) { return disk.load(path).source; },
                              [&](const std::vector<std::string>& tried) { return disk.why_missing(tried); }};
    for (std::size_t job = 0; job < plan->jobs.size(); job += step) {
        StageRequest request = plan->request_for(plan->jobs[job]);
        request.options.optimize = optimization;
        if (compile_stage(request, reader).module.empty())
            throw std::runtime_error(request.source + " does not compile");
    }
}

void train(const std::string& folder, std::span<const std::string> further_inputs) {
    using namespace benchmark;
    const std::string small = written(small_stages(training_seed, 400), join_path(folder, "small"));
    const std::string heavy = written(heavy_stages(training_seed, 10), join_path(folder, "heavy"));
    const std::string engine =
        join_path(written(engine_stages(training_seed, 8), join_path(folder, "engine")), default_manifest_name);
    compile(small, Optimization::none);
    compile(small, Optimization::performance, 11);
    compile(heavy, Optimization::none);
    compile(heavy, Optimization::performance);
    compile(engine, Optimization::none, 7);
    compile(engine, Optimization::performance, 37);
    for (const std::string& input : further_inputs) {
        for (int round = 0; round < 8; ++round) compile(input, Optimization::none);
        compile(input, Optimization::performance);
        compile(input, Optimization::size);
    }
}

}  // namespace
}  // namespace shaderc_cook

int main(int argc, char** argv) {
    using namespace shaderc_cook;
    try {
        std::vector<std::string> paths = command_line(argc, argv);
        if (paths.empty()) throw std::runtime_error("usage: shaderc-cook-training FOLDER [INPUT...]");
        for (std::string& path : paths) path = absolute_path(path, current_folder());
        train(paths[0], std::span(paths).subspan(1));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
