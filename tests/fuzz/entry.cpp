#include <cstdint>

#include "parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    shaderc_cook::test::exercise_parsers({reinterpret_cast<const char*>(data), size});
    return 0;
}
