#include "cli/bazel_worker.hpp"

#include <iostream>
#include <unordered_set>

#include <nlohmann/json.hpp>

#include "cli/argument_files.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

class BazelWorker {
public:
    ExitStatus carry_out(std::vector<std::string> arguments, std::vector<std::string> inputs, std::string& transcript) {
        // Bazel sends the lines of the file that a new process would be given.
        if (!arguments.empty() && arguments[0] == literal_lines) arguments.erase(arguments.begin());
        auto invocation = parse_arguments(std::move(arguments), &transcript);
        if (!invocation) return invocation.error();
        Console console(invocation->style);
        auto* cook = std::get_if<CookCommand>(&invocation->command);
        if (cook == nullptr)
            return std::visit([&](const auto& command) { return run(command, console); }, invocation->command);
        CookRequest& request = cook->request;
        if (request.watch) {
            console.diagnose({.message = "a persistent worker cannot --watch"});
            return bad_usage;
        }
        cook->declared_inputs = std::move(inputs);
        request.workers = workers_;
        if (!equipment_ || request.limits != limits_) {
            limits_ = request.limits;
            equipment_.emplace(Equipment{{workers_, limits_}, true, memory_});
        }
        const ExitStatus status = cook_once(*cook, *equipment_, console);
        equipment_->workers.warm_up({});
        return status;
    }

private:
    const unsigned workers_ = affordable_workers(usable_cores());
    const std::shared_ptr<MemoryStore> memory_ = std::make_shared<MemoryStore>(std::size_t{1} << 30);
    Limits limits_;
    std::optional<Equipment> equipment_;
};

}  // namespace

std::vector<Diagnostic> undeclared_inputs(const std::vector<std::string>& read,
                                          const std::vector<std::string>& declared) {
    const std::unordered_set<std::string_view> paths(declared.begin(), declared.end());
    std::vector<FileId> ids;  // For a file that was reached by another path.
    std::vector<Diagnostic> errors;
    for (const std::string& file : read) {
        if (paths.contains(file)) continue;
        while (ids.size() < declared.size()) ids.push_back(stamp_of(declared[ids.size()]).id);
        const FileId id = stamp_of(file).id;
        if (std::ranges::contains(ids, id)) continue;
        ids.push_back(id);  // So that it is named once.
        errors.push_back({file, 0,
                          "the cook read this file, but the Bazel rule does not list it; add it to srcs or hdrs, or "
                          "keep the manifest from finding it"});
    }
    return errors;
}

ExitStatus serve_bazel() {
    BazelWorker worker;
    while (!(std::cin >> std::ws).eof()) {
        nlohmann::json request;
        std::vector<std::string> arguments;
        std::vector<std::string> inputs;
        nlohmann::json response;
        try {
            std::cin >> request;
            arguments = request.value("arguments", arguments);
            for (const nlohmann::json& input : request["inputs"])
                inputs.push_back(absolute_path(input.at("path").get<std::string>(), current_folder()));
            response["requestId"] = request.value("requestId", 0);
            if (request.value("cancel", false)) continue;  // It has its answer already.
        } catch (const nlohmann::json::exception& error) {
            Console({}).diagnose({.message = concat("standard input does not hold a work request: ", error.what())});
            return bad_usage;
        }
        std::string transcript;
        response["exitCode"] = static_cast<int>(worker.carry_out(std::move(arguments), std::move(inputs), transcript));
        response["output"] = transcript;
        if (!Console({}).print(response.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + '\n'))
            return failure;
    }
    return success;
}

}  // namespace shaderc_cook
