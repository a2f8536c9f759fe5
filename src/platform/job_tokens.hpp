// Each system's way to a jobserver's tokens, for jobserver.cpp.
#pragma once

#include <string>

namespace shaderc_cook {

inline constexpr std::size_t most_job_tokens = 512;

/// `address` is the value of `--jobserver-auth`.
bool open_job_tokens(const std::string& address);

/// Without waiting. Tokens may differ, so each is known by a `place` below `most_job_tokens`.
bool take_job_token(std::size_t place);
void return_job_token(std::size_t place);

}  // namespace shaderc_cook
