#include "platform/jobserver.hpp"

#include "platform/job_tokens.hpp"
#include "platform/machine.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

bool is_joined = false;
std::size_t tokens_held = 0;

/// Make puts a backslash before a space that belongs to a word.
std::vector<std::string> words_in_flags(std::string_view flags) {
    std::vector<std::string> words;
    for (const std::string_view piece : split(flags, ' ')) {
        if (words.empty() || !words.back().ends_with('\\')) {
            words.emplace_back(piece);
        } else {
            words.back().back() = ' ';
            words.back() += piece;
        }
    }
    return words;
}

}  // namespace

void join_jobserver() {
    constexpr std::string_view option = "--jobserver-auth=";
    std::string address;
    for (const std::string& word : words_in_flags(environment_variable("MAKEFLAGS"))) {
        if (word == "--") break;  // Variables follow.
        if (word.starts_with(option)) address = word.substr(option.size());
    }
    is_joined = !address.empty() && open_job_tokens(address);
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
