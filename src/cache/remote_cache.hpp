// Bytes by key, on an HTTP server. Whatever the server does costs one warning and little time.
//
// There is no time-out for a request. There is one store of patience, which runs down while the cook has nothing to do
// but wait, and fills up again by the time that each hit saves. When it is empty, the cook goes on without the server.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <map>
#include <mutex>

#include "cache/digest.hpp"
#include "cache/remote_settings.hpp"
#include "platform/http.hpp"

namespace shaderc_cook {

class RemoteCache {
public:
    using Seconds = std::chrono::duration<double>;

    /// Called once, on any thread. It is given nothing for a miss and after any trouble.
    using OnAnswer = std::function<void(std::optional<std::string> entry)>;

    RemoteCache(RemoteSettings settings, unsigned connections);
    RemoteCache(const RemoteCache&) = delete;
    RemoteCache& operator=(const RemoteCache&) = delete;
    ~RemoteCache();

    /// None of these waits, and any thread may call them.
    void get(const Digest& key, OnAnswer on_answer);
    void put(const Digest& key, std::string entry);
    void note_time_saved(Seconds saved);
    void note_bad_entry();
    void set_is_waited_for(bool is_waited_for) { is_waited_for_ = is_waited_for; }

    /// Waits for the uploads. Gives the first trouble, if there was any.
    std::optional<Diagnostic> finish();

private:
    static constexpr Seconds full_patience{1.8};

    [[nodiscard]] std::string url_of(const Digest& key) const;
    void serve();
    bool start_requests();
    void take_download(std::size_t number, Result<HttpAnswer> answer);
    void take_upload(const Result<HttpAnswer>& answer);

    /// These two need `mutex_` held.
    void note_trouble(const std::string& what);
    void give_up(const std::string& why);

    const RemoteSettings settings_;
    const unsigned connections_;
    std::optional<HttpClient> client_;
    std::atomic<bool> is_waited_for_ = false;

    std::mutex mutex_;  ///< Guards the rest.
    std::deque<HttpClient::Request> waiting_;
    std::map<std::size_t, OnAnswer> unanswered_;
    std::size_t gets_ = 0;
    struct {
        std::size_t offered = 0;
        std::size_t taken = 0;
        std::size_t refused = 0;
    } uploads_;
    std::uint64_t bytes_to_upload_ = 0;
    unsigned bad_entries_ = 0;
    Seconds patience_ = full_patience;
    bool may_upload_;
    bool has_given_up_ = false;
    bool is_closing_ = false;
    std::string trouble_;
    std::future<void> thread_;
};

}  // namespace shaderc_cook
