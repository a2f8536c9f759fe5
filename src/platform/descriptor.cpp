#include "platform/descriptor.hpp"

#include <array>
#include <chrono>

#include "platform/file_call.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

uv_buf_t buffer_for(std::span<const char> bytes) {
    constexpr std::size_t most_at_once = std::size_t{1} << 30;
    return uv_buf_init(const_cast<char*>(bytes.data()), static_cast<unsigned>(std::min(bytes.size(), most_at_once)));
}

}  // namespace

Diagnostic SystemError::while_trying(std::string_view action, const std::string& file) const {
    std::array<char, 128> cause{};
    uv_strerror_r(code, cause.data(), cause.size());
    if (cause[0] >= 'a' && cause[0] <= 'z') cause[0] = static_cast<char>(cause[0] - 'a' + 'A');
    return {file, 0,
            concat("cannot ", action, ": ", cause.data(),
                   is_in_use_error(*this) ? "; another program may have it open" : "")};
}

SystemResult<Descriptor> Descriptor::open(const std::string& path, int flags) {
    const int number = FileCall(uv_fs_open, native_path(path).c_str(), flags, 0666).status();
    if (number < 0) return SystemError{number};
    return Descriptor(number);
}

SystemResult<std::size_t> Descriptor::read_fully(std::span<char> buffer) const {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
        const uv_buf_t rest = buffer_for(buffer.subspan(filled));
        const int count = FileCall(uv_fs_read, number_, &rest, 1U, -1).status();
        if (count == 0 || count == UV_EOF) break;
        if (count < 0 && count != UV_EINTR) return SystemError{count};
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
}

SystemResult<void> Descriptor::write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const uv_buf_t rest = buffer_for(bytes);
        const int count = FileCall(uv_fs_write, number_, &rest, 1U, -1).status();
        if (count < 0) return SystemError{count};
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return {};
}

SystemResult<void> Descriptor::close() {
    if (number_ < 0) return {};
    return FileCall(uv_fs_close, release()).outcome();
}

SystemResult<void> patiently(const std::function<SystemResult<void>()>& attempt) {
    constexpr std::chrono::milliseconds last_pause{512};
    for (std::chrono::milliseconds pause{1};; pause *= 2) {
        const SystemResult<void> outcome = attempt();
        if (outcome || !is_in_use_error(outcome.error()) || pause > last_pause) return outcome;
        std::this_thread::sleep_for(pause);
    }
}

SystemResult<void> write_with(int flags, const std::string& path, std::string_view bytes) {
    auto file = Descriptor::open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | flags);
    if (!file) return file.error();
    if (const auto written = file->write_all(bytes); !written) return written;
    return file->close();
}

}  // namespace shaderc_cook
