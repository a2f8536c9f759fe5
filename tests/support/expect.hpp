// What most tests of the tool need besides a sandbox: small shaders, the report, and matchers.
#pragma once

#include <chrono>
#include <cstdlib>
#include <thread>

#include <gmock/gmock.h>

#include "runtime/json_tree.hpp"
#include "support/sandbox.hpp"

namespace shaderc_cook::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Strings = std::vector<std::string>;
using Statuses = std::map<std::string, std::string>;

/// A compute stage whose code depends on `value`. `prologue` starts on line 2.
inline std::string compute(std::string_view value, std::string_view prologue = "") {
    return concat("#version 450\n", prologue,
                  "\nlayout(binding = 0) buffer Result { int result; };\nvoid main() { result = ", value, "; }\n");
}

inline std::string stage_with(std::string_view declarations, std::string_view body = "") {
    return concat("#version 460\n", declarations, "\nvoid main() { ", body, " }\n");
}

/// A compute stage that gives one module for N up to 4, and another above.
inline std::string slow_to_optimize() {
    std::string functions = "int f0(int x) { return x * (N > 4 ? 3 : 5); }\n";
    for (int i = 1; i < 8; ++i)
        append(functions, "int f", i, "(int x) { return x > ", i, " ? f", i - 1, "(x) : f", i - 1, "(x + 1) ^ x; }\n");
    return compute("f7(int(gl_LocalInvocationIndex))", functions);
}

/// Macros of which the last, M50, expands to nothing, but only after 2^50 steps.
inline std::string endless_macros() {
    std::string macros = "#define M0\n";
    for (int i = 1; i <= 50; ++i) append(macros, "#define M", i, " M", i - 1, " M", i - 1, '\n');
    return macros;
}

inline JsonNode parse_json(std::string_view text) {
    const auto document = JsonDocument::parse(text, "report");
    if (!document) throw std::runtime_error(to_string(document.error()));
    return document->root();
}

inline const JsonNode& at(const JsonNode& object, std::string_view key) {
    const JsonNode* found = object.find(key);
    if (found == nullptr) throw std::runtime_error(concat("no key ", key));
    return *found;
}

inline JsonNode report_of(const Sandbox& box, Arguments arguments) {
    arguments.emplace_back("--report=-");
    return parse_json(box.tool(arguments).out);
}

/// Each stage's status, by its output's file name.
inline Statuses statuses_in(const JsonNode& report) {
    Statuses statuses;
    for (const JsonNode& stage : at(report, "stages").children) {
        statuses[std::string(file_name_of(at(stage, "output").text))] = at(stage, "status").text;
    }
    return statuses;
}

inline Statuses statuses(const Sandbox& box, const Arguments& arguments) {
    return statuses_in(report_of(box, arguments));
}

inline Strings names_in(const Sandbox& box, std::string_view folder, std::string_view suffix = "") {
    Strings names;
    for (const auto& [name, bytes] : box.snapshot(folder)) {
        if (name.ends_with(suffix)) names.push_back(name);
    }
    return names;
}

inline testing::AssertionResult fails_with(const Finished& run, int status, const Strings& phrases) {
    if (run.status != status) return testing::AssertionFailure() << "expected status " << status << ", got " << run;
    for (const std::string& phrase : phrases) {
        if (!run.err.contains(phrase)) return testing::AssertionFailure() << "no \"" << phrase << "\" in " << run;
    }
    return testing::AssertionSuccess();
}

/// Wine makes no links, and Windows only in developer mode.
inline bool can_make_links() {
    const Sandbox box;
    std::error_code error;
    std::filesystem::create_symlink("a", box / "b", error);
    return !error && std::filesystem::is_symlink(box / "b");
}

/// Lets files grow old enough for their stamps to be trusted, which is when a stale result could slip through.
inline void let_stamps_settle() { std::this_thread::sleep_for(std::chrono::milliseconds(60)); }

/// False if the condition is still unmet after a wait that no healthy run comes near.
template <class Condition>
bool eventually(Condition holds) {
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!holds()) {
        if (std::chrono::steady_clock::now() > give_up) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
}

/// Property tests take their seed and length from SHADERC_COOK_TEST_SEED and the like, for long runs.
inline unsigned setting(const std::string& name, unsigned fallback) {
    const char* value = std::getenv(("SHADERC_COOK_TEST_" + name).c_str());  // NOLINT(concurrency-mt-unsafe)
    return value == nullptr ? fallback : static_cast<unsigned>(std::stoul(value));
}

}  // namespace shaderc_cook::test
