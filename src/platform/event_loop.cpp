#include "platform/event_loop.hpp"

namespace shaderc_cook {

uv_loop_t* event_loop() { return uv_default_loop(); }

void run_event_loop(std::optional<std::chrono::milliseconds> timeout) {
    uv_loop_t* loop = event_loop();
    if (loop == nullptr) return;
    static uv_timer_t alarm;
    [[maybe_unused]] static const int is_ready = uv_timer_init(loop, &alarm);
    uv_update_time(loop);
    // Stopping the loop keeps it from sleeping on if the alarm is due before it starts to.
    if (timeout)
        uv_timer_start(
            &alarm, [](uv_timer_t* timer) { uv_stop(timer->loop); }, static_cast<std::uint64_t>(timeout->count()), 0);
    uv_run(loop, UV_RUN_ONCE);
    uv_timer_stop(&alarm);
}

void close_handle(uv_handle_t* handle) {
    if (handle->loop == nullptr) return;
    handle->data = handle;
    uv_close(handle, [](uv_handle_t* closed) { closed->data = nullptr; });
    while (handle->data != nullptr) run_event_loop(std::nullopt);
}

}  // namespace shaderc_cook
