// A real nginx on this machine, as tools/cache-server starts it.
#pragma once

#include <csignal>

#include "support/expect.hpp"

namespace shaderc_cook::test {

inline const std::string read_token = "SHADERC_COOK_REMOTE_TOKEN=READ-TOKEN";
inline const std::string write_token = "SHADERC_COOK_REMOTE_TOKEN=WRITE-TOKEN";

class CacheServer {
public:
    explicit CacheServer(std::string_view more_locations = "") {
        files.write("more.conf", more_locations);
        process_.emplace(Arguments{source_root / "tools/cache-server", "."}, files.root());
        if (!eventually([&] { return files.exists("nginx.pid") || !process_->err().empty(); }) ||
            !files.exists("nginx.pid"))
            throw std::runtime_error("nginx did not start: " + process_->err());
    }

    [[nodiscard]] std::string url(std::string_view path = "", std::string_view host = "127.0.0.1") const {
        return concat("http://", host, ':', files.read("http-port"), path);
    }

    [[nodiscard]] std::string secure_url(std::string_view host = "localhost") const {
        return concat("https://", host, ':', files.read("https-port"));
    }

    /// A line for each request that has ended: its method, path, status, authorization and connection.
    [[nodiscard]] std::string log() const { return files.read("access.log"); }

    void kill() { process_.reset(); }

    Sandbox files;

private:
    std::optional<Process> process_;
};

}  // namespace shaderc_cook::test
