#include "platform/jobserver.hpp"

#include "platform/job_tokens.hpp"
#include "platform/machine.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

bool is_joined = false;
std::size_t tokens_held = 0;

}  // namespace

void join_jobserver() {
    constexpr std::string_view option = "--jobserver-auth=";
    const std::string flags = environment_variable("MAKEFLAGS");
    std::string_view address;
    for (const std::string_view word : split(flags, ' ')) {
        if (word == "--") break;  // Variables follow.
        if (word.starts_with(option)) address = word.substr(option.size());
    }
    is_joined = !address.empty() && open_job_tokens(std::string(address));
}

bool claim_job_slots(std::size_t jobs) {
    for (; is_joined && 1 + tokens_held < jobs; ++tokens_held) {
        if (tokens_held == most_job_tokens || !take_job_token(tokens_held)) return false;
    }
    return true;
}

void keep_job_slots(std::size_t jobs) {
    while (tokens_held != 0 && 1 + tokens_held > jobs) return_job_token(--tokens_held);
}

}  // namespace shaderc_cook
