#include "support/sandbox.hpp"

#include <fstream>
#include <functional>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <uv.h>

#include "platform/files.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook::test {
namespace fs = std::filesystem;
namespace {

template <class Describe>
std::map<std::string, std::string> describe_files(const fs::path& folder, Describe describe) {
    std::map<std::string, std::string> files;
    if (!fs::exists(folder)) return files;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
        if (entry->path().filename() == ".shaderc-cook") entry.disable_recursion_pending();
        if (entry->is_regular_file())
            files[entry->path().lexically_relative(folder).generic_string()] = describe(entry->path().generic_string());
    }
    return files;
}

void keep_trying(const std::function<void()>& attempt) {
    for (int tries = paths_have_drives ? 500 : 0; tries > 0; --tries) {
        try {
            return attempt();
        } catch (const fs::filesystem_error&) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }
    attempt();
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
    return stream << "exit status " << finished.status << '\n' << finished.out << finished.err;
}

std::string read_whole(const std::string& path) {
    const std::ifstream file(from_utf8(path), std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

Sandbox::Sandbox() {
    const std::string pattern =
        join_path(resolve_links(fs::temp_directory_path().generic_string()), "shaderc-cook test-XXXXXX");
    uv_fs_t request{};
    const int error = uv_fs_mkdtemp(nullptr, &request, pattern.c_str(), nullptr);
    if (error == 0) root_ = request.path;
    uv_fs_req_cleanup(&request);
    if (error != 0) throw std::runtime_error(pattern + ": " + uv_strerror(error));
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

void Sandbox::write(std::string_view name, std::string_view bytes) const {
    fs::create_directories(from_utf8(folder_of(*this / name)));
    std::ofstream file(from_utf8(*this / name), std::ios::binary);
    if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + std::string(name));
}

void Sandbox::remove(std::string_view name) const {
    keep_trying([&] { fs::remove_all(from_utf8(*this / name)); });
}

void Sandbox::rename(std::string_view from, std::string_view to) const {
    keep_trying([&] { fs::rename(from_utf8(*this / from), from_utf8(*this / to)); });
}

void Sandbox::replace(std::string_view name, std::string_view from, std::string_view to) const {
    std::string text = read(name);
    write(name, text.replace(text.find(from), from.size(), to));
}

std::map<std::string, std::string> Sandbox::snapshot(std::string_view folder) const {
    return describe_files(from_utf8(*this / folder), read_whole);
}

std::map<std::string, std::string> Sandbox::stamps(std::string_view folder) const {
    return describe_files(from_utf8(*this / folder), [](const std::string& path) {
        const FileStamp stamp = stamp_of(path);
        return std::to_string(stamp.id.inode) + '@' + std::to_string(stamp.modified);
    });
}

Finished Sandbox::tool(Arguments arguments) const {
    arguments.insert(arguments.begin(), tool_path);
    return run(arguments);
}

Finished Sandbox::cook(const Arguments& arguments) const {
    Finished finished = tool(arguments);
    if (finished.status != 0) throw std::runtime_error("shaderc-cook failed:\n" + finished.out + finished.err);
    return finished;
}

CookedStage Sandbox::cook_stage(const std::string& name, std::string_view source, Arguments options) const {
    write(name, source);
    options.push_back(name);
    cook(options);
    auto stage = load_stage(from_utf8(*this / (name + ".spv")));
    if (!stage) throw std::runtime_error(to_string(stage.error().diagnostic));
    return std::move(*stage);
}

}  // namespace shaderc_cook::test
