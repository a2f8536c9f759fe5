// libuv's file calls, made on this thread and with no event loop.
#pragma once

#include <uv.h>

#include "platform/system.hpp"

namespace shaderc_cook {

/// For example `FileCall(uv_fs_unlink, name)`. It frees what the call returned.
class FileCall {
public:
    template <class Function, class... Arguments>
    explicit FileCall(Function function, Arguments... arguments)
        : status_(function(nullptr, &request_, arguments..., nullptr)) {}
    FileCall(const FileCall&) = delete;
    FileCall& operator=(const FileCall&) = delete;
    ~FileCall() { uv_fs_req_cleanup(&request_); }

    /// An error if negative.
    [[nodiscard]] int status() const { return status_; }
    [[nodiscard]] SystemResult<void> outcome() const {
        return status_ < 0 ? SystemError{status_} : SystemResult<void>{};
    }
    uv_fs_t& request() { return request_; }

private:
    uv_fs_t request_{};
    int status_;
};

/// On Windows a running game or a virus scanner can hold a file, so `attempt` is repeated for up to a second.
SystemResult<void> patiently(const std::function<SystemResult<void>()>& attempt);

/// Creates or opens a file with these further flags, writes it and closes it.
SystemResult<void> write_with(int flags, const std::string& path, std::string_view bytes);

}  // namespace shaderc_cook
