#include <cstdlib>
#include <fstream>
#include <thread>

#include <sys/stat.h>

#include "editor.hpp"
#include "rows.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook::benchmark {
namespace {

/// A cook from nothing, whose report must hold `expected` and no warning.
Contender cook_with_server(const TreeBuilds& builds, std::string name, const CommandLine& options,
                           std::string expected) {
    Contender contender = builds.ours();
    contender.name = std::move(name);
    contender.run = [&builds, command = builds.cook_command(with(options, {"--report=../report.json"}))] {
        run_all({command}, builds.sources());
    };
    contender.check = [&builds, expected = std::move(expected), check_outputs = contender.check] {
        check_outputs();
        const std::string report = read_file(builds.scratch() / "report.json")->bytes;
        if (!report.contains(expected) || report.contains("the remote cache"))
            throw std::runtime_error("the server was not used as meant; see " + (builds.scratch() / "log").native());
    };
    return contender;
}

}  // namespace

Rows remote_rows(const TreeBuilds& builds, unsigned rounds) {
    const std::filesystem::path folder = builds.scratch() / "server";
    const Background server({SHADERC_COOK_SOURCE_DIR "/tools/cache-server", folder}, builds.sources());
    for (int tries = 0; !exists(folder / "nginx.pid"); ++tries) {
        if (tries == 1000) throw std::runtime_error("nginx did not start; see " + (builds.scratch() / "log").native());
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    const std::string option =
        concat("--remote-cache=http://127.0.0.1:", read_file(folder / "http-port")->bytes, "/far/open/");
    run_all({builds.cook_command({option + "full", "--remote-cache-write", "--force"})}, builds.sources());

    const std::string secure_option =
        concat("--remote-cache=https://localhost:", read_file(folder / "https-port")->bytes, "/far/open/");
    setenv("SHADERC_COOK_REMOTE_CA", (folder / "cache.crt").c_str(), 1);  // NOLINT(concurrency-mt-unsafe)

    const std::string all_hits = "\"cooked\": 0,";
    const std::string no_hits = "\"remote\": 0,";
    Contender uploading =
        cook_with_server(builds, "all misses, uploaded", {option + "new", "--remote-cache-write"}, no_hits);
    uploading.prepare = [&, empty_outputs = uploading.prepare] {
        remove_all(folder / "store/open/new");
        empty_outputs();
    };
    return race(row_name("all remote hits at 20 ms", builds),
                {cook_with_server(builds, "shaderc-cook", {option + "full"}, all_hits),
                 cook_with_server(builds, "over HTTPS", {secure_option + "full"}, all_hits),
                 cook_with_server(builds, "no server", {}, no_hits),
                 cook_with_server(builds, "all misses", {option + "empty"}, no_hits), uploading},
                rounds);
}

Rows bazel_worker_rows(const TreeBuilds& builds, unsigned rounds) {
    const CommandLine arguments = with({".", "-o", "../ours", "--no-cache"}, builds.arguments());
    for (const char* pipe : {"requests", "responses"}) mkfifo((builds.scratch() / pipe).c_str(), 0600);
    const Background worker(
        {"sh", "-c", R"(exec "$0" --persistent_worker <../requests >../responses)", builds.programs().ours},
        builds.sources());
    std::ofstream requests(builds.scratch() / "requests");
    std::ifstream responses(builds.scratch() / "responses");
    const auto ask_worker = [&] {
        requests << R"({"arguments": [")" << join(arguments, R"(", ")") << "\"]}\n" << std::flush;
        std::string response;
        if (!std::getline(responses, response) || !response.starts_with(R"({"exitCode":0,)"))
            throw std::runtime_error("the worker failed: " + response);
    };
    const CommandLine command = with({builds.programs().ours, concat("-j", builds.programs().jobs)}, arguments);

    Editor editor(builds);
    const auto edit = [&, remove_outputs = builds.ours().prepare] {  // Bazel removes them too.
        remove_outputs();
        editor.save();
    };
    const auto check = [&] { editor.check(); };
    return race(row_name("one edit in Bazel's worker", builds),
                {{"shaderc-cook", edit, ask_worker, check},
                 {"a new process", edit, [&] { run_all({command}, builds.sources()); }, check}},
                3 * rounds);
}

}  // namespace shaderc_cook::benchmark
