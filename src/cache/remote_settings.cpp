#include "cache/remote_settings.hpp"

#include <algorithm>

#include "runtime/diagnostics.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

bool is_visible_ascii(char c) { return c > ' ' && c < 0x7F; }

std::string_view host_of(std::string_view url) {
    url.remove_prefix(url.find("://") + 3);
    return url.substr(0, url.starts_with('[') ? url.find(']') + 1 : url.find_first_of(":/"));
}

}  // namespace

bool RemoteSettings::is_on_this_machine() const {
    const std::string host = lower_case(host_of(url));
    const auto is_byte = [](std::string_view part) {
        return !part.empty() && part.size() <= 3 && std::ranges::all_of(part, is_digit) &&
               std::stoi(std::string(part)) < 256 && (part[0] != '0' || part == "0");
    };
    const std::vector<std::string_view> parts = split(host, '.');
    return host == "localhost" || host == "[::1]" ||
           (parts.size() == 4 && parts[0] == "127" && std::ranges::all_of(parts, is_byte));
}

Result<std::string> checked_remote_url(std::string_view text) {
    std::string url(trimmed(text));
    if (url.empty()) return url;
    const std::string scheme = lower_case(url.substr(0, url.find("://")));
    if (scheme.size() == url.size() || (scheme != "http" && scheme != "https"))
        return fault("the URL must start with https:// or http://");
    if (url.contains('@')) return fault("the URL cannot hold a user or password; set SHADERC_COOK_REMOTE_TOKEN");
    if (host_of(url).empty() || url.find_first_of("?#\\") != std::string::npos ||
        !std::ranges::all_of(url, is_visible_ascii))
        return fault("the URL must be a host, and perhaps a port and a path, in ASCII and with no spaces");
    url.replace(0, scheme.size(), scheme);
    return url.erase(url.find_last_not_of('/') + 1);
}

Result<std::string> checked_remote_token(std::string_view text) {
    text = trimmed(text);
    if (!std::ranges::all_of(text, is_visible_ascii))
        return fault("the token must be ASCII, with no spaces or line breaks");
    return std::string(text);
}

}  // namespace shaderc_cook
