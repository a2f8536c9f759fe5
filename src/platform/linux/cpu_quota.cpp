#include "platform/linux/cpu_quota.hpp"

#include <array>
#include <charconv>

#include <fcntl.h>
#include <unistd.h>

#include "platform/descriptor.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// The kernel's own files report no size, so `read_file` takes them for empty.
std::string read_kernel_file(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 8192> text;
    const ssize_t size = file ? ::read(file.number(), text.data(), text.size()) : 0;
    return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// 0 for "max" and "-1", which both stand for no quota.
std::uint64_t leading_number(std::string_view text) {
    std::uint64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::optional<unsigned> quota_of(const std::string& group, bool is_version_2) {
    const std::string text = read_kernel_file(join_path(group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
    const std::uint64_t quota = leading_number(text);
    if (quota == 0) return std::nullopt;
    const std::uint64_t period = leading_number(is_version_2 ? text.substr(text.find(' ') + 1)
                                                             : read_kernel_file(join_path(group, "cpu.cfs_period_us")));
    if (period == 0) return std::nullopt;
    return static_cast<unsigned>((quota + period - 1) / period);
}

}  // namespace

std::optional<unsigned> cores_in_quota(const std::string& membership, const std::string& mounts) {
    std::optional<unsigned> tightest;
    const std::string lines = read_kernel_file(membership);
    for (const std::string_view line : split(lines, '\n')) {
        const std::vector<std::string_view> columns = split(line, ':');  // "number:controllers:group"
        if (columns.size() < 3) continue;
        const bool is_version_2 = columns[1].empty();
        if (!is_version_2 && concat(',', columns[1], ',').find(",cpu,") == std::string::npos) continue;
        // A container may have its own group mounted at the top, where the walk ends.
        const std::string top = join_path(mounts, columns[1]);
        std::string group = concat(top, line.substr(columns[0].size() + columns[1].size() + 2));
        if (group.ends_with('/')) group.pop_back();
        for (; is_within(group, top); group = std::string(folder_of(group))) {
            const auto quota = quota_of(group, is_version_2);
            if (quota && (!tightest || *quota < *tightest)) tightest = quota;
        }
    }
    return tightest;
}

}  // namespace shaderc_cook
