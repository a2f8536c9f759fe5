// libcurl's functions. Loading Debian's, with the thirty libraries behind it, would double the time of a run with
// nothing to do. So on Linux it is loaded when first wanted, unless it was built into the tool.
#pragma once

#include <curl/curl.h>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

// Each name is needed as a member, a symbol and a string.
// clang-format off
#define SHADERC_COOK_FOR_EACH_CURL_FUNCTION(X)                                                               \
    X(easy_cleanup) X(easy_getinfo) X(easy_init) X(easy_setopt) X(easy_strerror) X(global_init)              \
    X(multi_add_handle) X(multi_cleanup) X(multi_info_read) X(multi_init) X(multi_perform) X(multi_poll)     \
    X(multi_remove_handle) X(multi_setopt) X(multi_wakeup) X(slist_append) X(slist_free_all)
// clang-format on

struct CurlLibrary {
#define SHADERC_COOK_DECLARE(name) decltype(&::curl_##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    SHADERC_COOK_FOR_EACH_CURL_FUNCTION(SHADERC_COOK_DECLARE)
#undef SHADERC_COOK_DECLARE
};

/// Ready for use. It stays until the process ends.
const Result<CurlLibrary>& curl_library();

}  // namespace shaderc_cook
