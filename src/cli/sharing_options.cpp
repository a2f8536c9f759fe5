#include "cli/sharing_options.hpp"

#include <charconv>

#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

std::string required(const std::string& name, Result<std::string> value) {
    if (!value) throw CLI::ValidationError(name, value.error().message);
    return std::move(*value);
}

Shard shard_from(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, '/');
    const auto number = [](std::string_view digits) {
        std::uint32_t value = 0;
        const char* end = digits.data() + digits.size();
        return std::from_chars(digits.data(), end, value).ptr == end ? value : 0;
    };
    const Shard shard{number(parts[0]), parts.size() == 2 ? number(parts[1]) : 0};
    if (shard.index < 1 || shard.index > shard.count)
        throw CLI::ValidationError("--shard K/N", concat('"', text, "\" is not two numbers, with K from 1 to N"));
    return shard;
}

}  // namespace

void add_sharing_options(OptionParser& parser, CookRequest& request) {
    parser.group("Sharing between machines");
    request.remote.url = environment_variable("SHADERC_COOK_REMOTE_CACHE");
    CLI::Option* url =
        parser.value("--remote-cache", "URL", "Fetch stages from this server; default $SHADERC_COOK_REMOTE_CACHE",
                     [&](const std::string& text) { request.remote.url = text; });
    CLI::Option* write = parser.flag("--remote-cache-write", request.remote.may_write, "Upload what is compiled, too");
    parser.value("--shard", "K/N", "Cook share K of N, and link nothing",
                 [&](const std::string& text) { request.shard = shard_from(text); });
    CLI::Option* no_cache = parser.flag("--no-cache", request.has_no_cache, "Write outputs and nothing else");
    no_cache->excludes(url, write)->excludes("--cache-dir", "--watch");
    parser.path("--save-results", "FILE", request.save_results, "Write the stages to FILE, in place of outputs")
        ->needs(no_cache)
        ->excludes("--check", "--depfile", "--stamp", "--header", "--embed", "--pack");
    parser.value("--load-results", "FILE", "Take stages from such a file", [&](const std::string& file) {
        request.load_results.push_back(parser.absolute("--load-results", file));
    });
}

void complete_sharing_options(CookRequest& request) {
    if (!request.save_results.empty() && !request.shard) request.shard = Shard{};
    RemoteSettings& remote = request.remote;
    remote.url = request.has_no_cache
                     ? ""
                     : required("--remote-cache or SHADERC_COOK_REMOTE_CACHE", checked_remote_url(remote.url));
    if (remote.url.empty()) {
        if (remote.may_write)
            throw CLI::ValidationError("--remote-cache-write", "give --remote-cache, or set SHADERC_COOK_REMOTE_CACHE");
        return;
    }
    remote.token =
        required("SHADERC_COOK_REMOTE_TOKEN", checked_remote_token(environment_variable("SHADERC_COOK_REMOTE_TOKEN")));
    if (const std::string file = environment_variable("SHADERC_COOK_REMOTE_CA"); !file.empty())
        remote.authorities = absolute_path(file, current_folder());
}

}  // namespace shaderc_cook
