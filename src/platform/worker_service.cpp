// The worker's end of its pipe, which is its standard input.
#include <cstdlib>
#include <new>

#include "platform/worker_process.hpp"
#include "platform/worker_system.hpp"

namespace shaderc_cook {
namespace {

class Service {
public:
    explicit Service(const RequestHandler& handler) : handler_(handler) {}

    /// False once the tool has gone.
    bool answer_next() {
        MessageHeader header;
        if (!read({reinterpret_cast<char*>(&header), sizeof header})) return false;
        if (header.kind == MessageKind::copy_order) return !warm_copy::fork_self(pipe_, header.sender) || reply({});
        std::string request(header.size, '\0');
        if (!read(request)) return false;
        return reply(handler_(request, [&](std::string_view note) {
            std::ignore = pipe_.write_all(framed({note.size(), 0, MessageKind::note, uv_os_getpid()}, note));
        }));
    }

private:
    [[nodiscard]] bool read(std::span<char> buffer) const {
        const auto count = pipe_.read_fully(buffer);
        return count && *count == buffer.size();
    }

    [[nodiscard]] bool reply(std::string_view bytes) const {
        const std::uint64_t peak = own_peak_resident_bytes();
        const MessageHeader header{bytes.size(), peak > inherited_peak_ ? peak : 0, MessageKind::plain, uv_os_getpid()};
        return static_cast<bool>(pipe_.write_all(framed(header, bytes)));
    }

    const RequestHandler& handler_;
    Descriptor pipe_{0};
    const std::uint64_t inherited_peak_ = own_peak_resident_bytes();  ///< Linux starts a process at its parent's.
};

}  // namespace

void serve_requests(const RequestHandler& handler) {
    std::set_new_handler([] { std::_Exit(out_of_memory); });
    run_as_worker([&] {
        Service service(handler);
        while (service.answer_next()) {
        }
    });
}

}  // namespace shaderc_cook
