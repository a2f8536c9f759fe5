#include "cache/remote_cache.hpp"

#include <thread>

#include "cache/shared_entry.hpp"
#include "platform/files.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// A few may be damaged, and an upload mends them. More mean that this is no cache of ours.
constexpr unsigned most_bad_entries = 8;

/// A server may refuse one entry, as too large, and take the rest. One that refuses this many more than it took is
/// full.
constexpr std::size_t most_refusals = 8;

constexpr std::uint64_t most_bytes_to_upload = 4 * max_shared_entry_bytes;

std::string cause_in(const Result<HttpAnswer>& answer) {
    if (!answer) return answer.error().message;
    const bool is_refused = answer->status == 401 || answer->status == 403;
    return concat("HTTP status ", answer->status, is_refused ? "; see SHADERC_COOK_REMOTE_TOKEN" : "");
}

}  // namespace

RemoteCache::RemoteCache(RemoteSettings settings, unsigned connections)
    : settings_(std::move(settings)), connections_(connections), may_upload_(settings_.may_write) {
    if (!settings_.token.empty() && !settings_.may_send_token())
        note_trouble("was not sent the token, which needs https://");
    if (!settings_.authorities.empty() && stamp_of(settings_.authorities).kind == FileKind::missing) {
        give_up(concat("SHADERC_COOK_REMOTE_CA names ", settings_.authorities, ", which does not exist"));
        return;
    }
    auto client = HttpClient::open({settings_.may_send_token() ? settings_.token : "", settings_.authorities,
                                    !settings_.is_on_this_machine(), connections, max_shared_entry_bytes});
    if (!client) {
        give_up(client.error().message);
        return;
    }
    client_ = std::move(*client);
    try {
        thread_ = std::async(std::launch::async, [this] { serve(); });
    } catch (const std::system_error&) {
        give_up("the system has no thread to spare");
    }
}

RemoteCache::~RemoteCache() {
    const std::lock_guard lock(mutex_);
    unanswered_.clear();
    has_given_up_ = true;
}

/// As ccache does for Bazel's servers, which want 64 digits under /ac/.
std::string RemoteCache::url_of(const Digest& key) const { return concat(settings_.url, "/ac/", key.hex(), key.hex()); }

void RemoteCache::get(const Digest& key, OnAnswer on_answer) {
    std::unique_lock lock(mutex_);
    if (has_given_up_) {
        lock.unlock();
        return on_answer(std::nullopt);
    }
    const std::size_t number = gets_++;
    unanswered_.emplace(number, std::move(on_answer));
    waiting_.push_back(
        {url_of(key), {}, [this, number](Result<HttpAnswer> answer) { take_download(number, std::move(answer)); }});
    if (waiting_.size() == 1) client_->wake();
}

void RemoteCache::put(const Digest& key, std::string entry) {
    const std::lock_guard lock(mutex_);
    ++uploads_.offered;
    if (!may_upload_) return;
    bytes_to_upload_ += entry.size();
    if (bytes_to_upload_ > most_bytes_to_upload) {
        note_trouble("did not take all uploads: it is too slow");
        may_upload_ = false;
        return;
    }
    waiting_.push_back(
        {url_of(key), std::move(entry), [this](const Result<HttpAnswer>& answer) { take_upload(answer); }});
}

void RemoteCache::note_time_saved(Seconds saved) {
    const std::lock_guard lock(mutex_);
    patience_ = std::min(patience_ + saved, full_patience);
}

void RemoteCache::note_bad_entry() {
    const std::lock_guard lock(mutex_);
    note_trouble("sent an entry that is damaged, or is not the one asked for; that stage was compiled here");
    if (++bad_entries_ > most_bad_entries && !may_upload_) give_up({});
}

std::optional<Diagnostic> RemoteCache::finish() {
    is_waited_for_ = true;
    std::unique_lock lock(mutex_);
    is_closing_ = true;
    lock.unlock();
    if (thread_.valid()) {
        client_->wake();
        thread_.get();
    }
    if (trouble_.empty()) return std::nullopt;
    if (const std::size_t lost = uploads_.offered - uploads_.taken; lost != 0)
        append(trouble_, "; it lacks ", counted(lost, "stage"), ", which a cook with --force would upload");
    return Diagnostic{{}, 0, concat("the remote cache at ", settings_.url, ' ', trouble_), Severity::warning};
}

void RemoteCache::serve() {
    using namespace std::chrono_literals;
    while (start_requests()) {
        const auto start = std::chrono::steady_clock::now();
        const bool is_busy = client_->in_flight() != 0;
        // libcurl goes through every request each time, so with many it pays to let answers gather.
        if (client_->in_flight() > 16) std::this_thread::sleep_for(2ms);
        const std::vector<std::function<void()>> handlers = client_->advance(10ms);
        if (is_busy && is_waited_for_) {
            const std::lock_guard lock(mutex_);
            patience_ -=
                std::min<Seconds>(std::chrono::steady_clock::now() - start, 500ms);  // More means we were suspended.
            if (patience_ < 0s) give_up("it is too slow");
        }
        for (const auto& handle : handlers) handle();
    }
    client_->abandon();
    std::unique_lock lock(mutex_);
    const auto unanswered = std::exchange(unanswered_, {});
    lock.unlock();
    for (const auto& [number, on_answer] : unanswered) on_answer(std::nullopt);
}

/// False once there is nothing more to do.
bool RemoteCache::start_requests() {
    const std::lock_guard lock(mutex_);
    for (; !has_given_up_ && !waiting_.empty() && client_->in_flight() < connections_; waiting_.pop_front()) {
        if (const auto& upload = waiting_.front().upload) {
            bytes_to_upload_ -= upload->size();
            if (!may_upload_) continue;
        }
        client_->start(std::move(waiting_.front()));
    }
    return !has_given_up_ && (!is_closing_ || client_->in_flight() != 0);
}

void RemoteCache::take_download(std::size_t number, Result<HttpAnswer> answer) {
    std::unique_lock lock(mutex_);
    const auto asker = unanswered_.extract(number);
    const bool is_hit = answer && answer->status == 200;
    if (!is_hit && (!answer || answer->status != 404)) give_up(cause_in(answer));
    lock.unlock();
    if (asker) asker.mapped()(is_hit ? std::optional(std::move(answer->body)) : std::nullopt);
}

void RemoteCache::take_upload(const Result<HttpAnswer>& answer) {
    const std::lock_guard lock(mutex_);
    if (answer && answer->status / 100 == 2) {
        ++uploads_.taken;
        return;
    }
    note_trouble("did not take all uploads: " + cause_in(answer));
    if (++uploads_.refused > uploads_.taken + most_refusals) may_upload_ = false;
}

void RemoteCache::note_trouble(const std::string& what) {
    if (trouble_.empty()) trouble_ = what;
}

void RemoteCache::give_up(const std::string& why) {
    note_trouble((is_closing_ ? "did not take all uploads: " : "was left out of this cook: ") + why);
    has_given_up_ = true;
    may_upload_ = false;
}

}  // namespace shaderc_cook
