// Which server to use, as the command line and the environment say. A manifest has no say in it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

struct RemoteSettings {
    std::string url{};  ///< From `checked_remote_url`. Empty for none.
    std::string token{};
    std::string authorities{};  ///< As in HttpSettings.
    bool may_write = false;
    std::size_t least_stages = 1;  ///< Fewer than this are compiled without asking.

    [[nodiscard]] bool is_on_this_machine() const;
    [[nodiscard]] bool is_encrypted() const { return url.starts_with("https:"); }
    [[nodiscard]] bool may_send_token() const { return is_encrypted() || is_on_this_machine(); }
};

/// It takes only a plain form, so that no two parsers can differ on the host. Neither of these errors repeats the text,
/// which may hold a secret.
Result<std::string> checked_remote_url(std::string_view text);
Result<std::string> checked_remote_token(std::string_view text);

}  // namespace shaderc_cook
