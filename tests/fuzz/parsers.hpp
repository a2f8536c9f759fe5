#pragma once

#include <string_view>

namespace shaderc_cook::test {

/// Feeds the bytes to every parser that this project wrote, and what they accept to the code behind them.
/// Throws std::logic_error if a round trip does not hold.
void exercise_parsers(std::string_view bytes);

}  // namespace shaderc_cook::test
