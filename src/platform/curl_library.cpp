#include "platform/curl_library.hpp"

#include <uv.h>
#ifdef SHADERC_COOK_STATIC_GLIBC
#include <nss.h>
#endif

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

Result<CurlLibrary> load_curl() {
    CurlLibrary curl;
#ifdef SHADERC_COOK_LOADS_CURL
    uv_lib_t library{};
    bool is_loaded = uv_dlopen("libcurl.so.4", &library) == 0;
#define SHADERC_COOK_FIND(name) \
    is_loaded = is_loaded && uv_dlsym(&library, "curl_" #name, reinterpret_cast<void**>(&curl.name)) == 0;
    SHADERC_COOK_FOR_EACH_CURL_FUNCTION(SHADERC_COOK_FIND)
    if (!is_loaded) return fault("libcurl cannot be loaded: ", uv_dlerror(&library));
#else
#define SHADERC_COOK_FIND(name) curl.name = &::curl_##name;
    SHADERC_COOK_FOR_EACH_CURL_FUNCTION(SHADERC_COOK_FIND)
#endif
#ifdef SHADERC_COOK_STATIC_GLIBC
    __nss_configure_lookup("hosts", "files dns");  // Any other service would load a C library that does not fit.
#endif
    if (const CURLcode code = curl.global_init(CURL_GLOBAL_DEFAULT); code != CURLE_OK)
        return fault("libcurl cannot start: ", curl.easy_strerror(code));
    return curl;
}

}  // namespace

const Result<CurlLibrary>& curl_library() {
    static const Result<CurlLibrary> curl = load_curl();
    return curl;
}

}  // namespace shaderc_cook
