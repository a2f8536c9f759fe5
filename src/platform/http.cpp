#include "platform/http.hpp"

#include <unordered_map>

#include "platform/curl_library.hpp"
#include "platform/system.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {

struct HttpClient::State {
    struct Transfer {
        State* owner = nullptr;
        Request request{};
        std::string body{};
    };

    const CurlLibrary& curl;
    const HttpSettings settings;
    CURLM* const multi = curl.multi_init();
    curl_slist* headers = nullptr;
    std::unordered_map<CURL*, Transfer> transfers;
    std::uint64_t bytes_on_their_way = 0;

    State(const CurlLibrary& library, HttpSettings given) : curl(library), settings(std::move(given)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        end_all();
        curl.multi_cleanup(multi);
        curl.slist_free_all(headers);
    }

    Transfer end(CURL* handle) {
        curl.multi_remove_handle(multi, handle);
        curl.easy_cleanup(handle);
        Transfer transfer = std::move(transfers.extract(handle).mapped());
        bytes_on_their_way -= transfer.body.size();
        return transfer;
    }

    void end_all() {
        while (!transfers.empty()) end(transfers.begin()->first);
    }

    static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* receiver) {
        Transfer& transfer = *static_cast<Transfer*>(receiver);
        State& state = *transfer.owner;
        const std::uint64_t most = state.settings.most_body_bytes;
        if (transfer.body.size() + count > most || state.bytes_on_their_way + count > 4 * most) return 0;
        transfer.body.append(bytes, count);
        state.bytes_on_their_way += count;
        return count;
    }

    void configure(CURL* handle, Transfer& transfer) const {
        const auto set = [&](CURLoption option, auto value) { curl.easy_setopt(handle, option, value); };
        const auto& [url, upload, handler] = transfer.request;
        set(CURLOPT_URL, url.c_str());
        set(CURLOPT_HTTPHEADER, headers);
        set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
        set(CURLOPT_WRITEFUNCTION, &receive);
        set(CURLOPT_WRITEDATA, &transfer);
        set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(settings.most_body_bytes));
        set(CURLOPT_NOSIGNAL, 1L);
        // Giving up must not wait for a name server.
        set(CURLOPT_QUICK_EXIT, 1L);
        // A studio's own authority seldom publishes a list of revoked certificates.
        set(CURLOPT_SSL_OPTIONS, long{CURLSSLOPT_REVOKE_BEST_EFFORT});
        // With a folder of certificates besides the file, each connection would read the whole file anew.
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
        if (!settings.authorities.empty() || !system_checks_certificates())
            set(CURLOPT_CAINFO, settings.authorities.c_str());
        if (!settings.may_use_proxy) set(CURLOPT_NOPROXY, "*");
        if (upload) {
            set(CURLOPT_CUSTOMREQUEST, "PUT");
            set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(upload->size()));
            set(CURLOPT_POSTFIELDS, upload->data());
        } else {
            set(CURLOPT_FOLLOWLOCATION, 1L);
            set(CURLOPT_MAXREDIRS, 3L);
            set(CURLOPT_REDIR_PROTOCOLS_STR, url.starts_with("https:") ? "https" : "http,https");
        }
    }

    Result<HttpAnswer> outcome_of(CURL* handle, CURLcode code) const {
        if (code == CURLE_WRITE_ERROR || code == CURLE_FILESIZE_EXCEEDED)
            return fault("an answer is past the limit of ", settings.most_body_bytes >> 20, " MiB");
        if (code == CURLE_SSL_CACERT_BADFILE)
            return fault("there is no certificate to trust; name a PEM file in SHADERC_COOK_REMOTE_CA");
        if (code != CURLE_OK) return fault(curl.easy_strerror(code));
        HttpAnswer answer;
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &answer.status);
        return answer;
    }
};

Result<HttpClient> HttpClient::open(HttpSettings settings) {
    const Result<CurlLibrary>& curl = curl_library();
    if (!curl) return curl.error();
    const auto state = std::make_shared<State>(*curl, std::move(settings));
    if (state->multi == nullptr) return fault("libcurl cannot start");
    curl->multi_setopt(state->multi, CURLMOPT_MAXCONNECTS, static_cast<long>(state->settings.connections));
    std::vector<std::string> headers{"Expect:", "Content-Type: application/octet-stream", "User-Agent: shaderc-cook"};
    if (!state->settings.token.empty()) headers.push_back("Authorization: Bearer " + state->settings.token);
    for (const std::string& header : headers) state->headers = curl->slist_append(state->headers, header.c_str());
    return HttpClient(state);
}

void HttpClient::start(Request request) {
    CURL* handle = state_->curl.easy_init();
    if (handle == nullptr) throw std::bad_alloc();
    state_->configure(handle, state_->transfers[handle] = {state_.get(), std::move(request)});
    state_->curl.multi_add_handle(state_->multi, handle);
}

std::size_t HttpClient::in_flight() const { return state_->transfers.size(); }

std::vector<std::function<void()>> HttpClient::advance(std::chrono::milliseconds timeout) {
    const CurlLibrary& curl = state_->curl;
    int count = 0;
    curl.multi_poll(state_->multi, nullptr, 0, static_cast<int>(timeout.count()), nullptr);
    curl.multi_perform(state_->multi, &count);
    std::vector<std::function<void()>> calls;
    while (const CURLMsg* message = curl.multi_info_read(state_->multi, &count)) {
        Result<HttpAnswer> answer = state_->outcome_of(message->easy_handle, message->data.result);
        State::Transfer transfer = state_->end(message->easy_handle);
        if (answer) answer->body = std::move(transfer.body);
        calls.emplace_back([handle = std::move(transfer.request.handle), answer = std::move(answer)]() mutable {
            handle(std::move(answer));
        });
    }
    return calls;
}

void HttpClient::wake() const { state_->curl.multi_wakeup(state_->multi); }

void HttpClient::abandon() { state_->end_all(); }

}  // namespace shaderc_cook
