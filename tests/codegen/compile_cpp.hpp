#pragma once

#include "support/expect.hpp"

namespace shaderc_cook::test {

inline Finished compile_cpp(const Sandbox& box, const std::string& compiler, const Arguments& arguments) {
    Arguments command{compiler, "-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Werror"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return box.run(command);
}

}  // namespace shaderc_cook::test
