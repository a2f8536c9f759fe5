// libuv's loop, for the one thread that waits on workers and file events.
#pragma once

#include <chrono>
#include <optional>

#include <uv.h>

namespace shaderc_cook {

/// Made on first use, so a cook that compiles nothing pays nothing. Null if the system has no descriptors for it.
uv_loop_t* event_loop();

/// Runs the callbacks that are due. Sleeps until there is one, or for `timeout`.
void run_event_loop(std::optional<std::chrono::milliseconds> timeout);

/// Closes a handle, and returns once its memory may be freed. Does nothing for one that is still all zero.
void close_handle(uv_handle_t* handle);

template <class Handle>
uv_handle_t* as_handle(Handle& handle) {
    return reinterpret_cast<uv_handle_t*>(&handle);
}

}  // namespace shaderc_cook
