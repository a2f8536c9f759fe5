// Many GETs and PUTs at once, on one thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

struct HttpSettings {
    std::string token{};        ///< Sent as a bearer token, but not after a redirect to another host or port.
    std::string authorities{};  ///< A file of certificates to trust in place of the system's.
    bool may_use_proxy = true;
    unsigned connections = 1;
    std::uint64_t most_body_bytes = 0;  ///< For one answer. All that are on their way may have four times as many.
};

struct HttpAnswer {
    long status = 0;
    std::string body{};
};

class HttpClient {
public:
    /// An error's message holds nothing that the server sent.
    using Handler = std::function<void(Result<HttpAnswer>)>;

    struct Request {
        std::string url{};
        std::optional<std::string> upload{};  ///< Makes it a PUT, which follows no redirect.
        Handler handle{};
    };

    static Result<HttpClient> open(HttpSettings settings);

    void start(Request request);
    [[nodiscard]] std::size_t in_flight() const;

    /// Moves the requests on, after waiting up to `timeout` for that to be possible. Returns the calls to the handlers
    /// of those that have ended.
    [[nodiscard]] std::vector<std::function<void()>> advance(std::chrono::milliseconds timeout);

    /// Ends that wait. It alone may be called from another thread.
    void wake() const;

    /// Drops the requests on their way, without a call to their handlers.
    void abandon();

private:
    struct State;
    explicit HttpClient(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

}  // namespace shaderc_cook
