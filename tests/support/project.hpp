// A fixture for tests that try several manifests on the same sources.
#pragma once

#include "shaderc_cook/program.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {

class Project : public testing::Test {
protected:
    /// Through a manifest with these keys, into "out".
    [[nodiscard]] Finished cook_with(std::string_view keys, const Arguments& arguments = {}) const {
        box.write("shaderc-cook.json", concat(R"({"output": "out", )", keys, '}'));
        return box.tool(arguments);
    }

    [[nodiscard]] testing::AssertionResult cooks(std::string_view keys, const Arguments& arguments = {}) const {
        return fails_with(cook_with(keys, arguments), 0, {});
    }

    [[nodiscard]] Program program(const std::string& name) const {
        return *load_program(box / concat("out/", name, program_suffix));
    }

    [[nodiscard]] Strings files_of(const std::string& program_name) const {
        Strings files;
        for (const ProgramModule& module : program(program_name).modules) files.push_back(module.file);
        return files;
    }

    Sandbox box;
};

}  // namespace shaderc_cook::test
