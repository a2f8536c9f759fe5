#include "runtime/input_file.hpp"

#include <cerrno>

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

#ifdef _WIN32
std::FILE* open_uninherited(const std::filesystem::path& path) { return ::_wfopen(path.c_str(), L"rbN"); }
bool seek_in(std::FILE* file, std::int64_t offset, int origin) { return ::_fseeki64(file, offset, origin) == 0; }
std::int64_t position_in(std::FILE* file) { return ::_ftelli64(file); }
#else
std::FILE* open_uninherited(const std::filesystem::path& path) { return std::fopen(path.c_str(), "rbe"); }
bool seek_in(std::FILE* file, std::int64_t offset, int origin) { return ::fseeko(file, offset, origin) == 0; }
std::int64_t position_in(std::FILE* file) { return ::ftello(file); }
#endif

Diagnostic last_read_error() { return fault("cannot read: ", std::generic_category().message(errno)); }

}  // namespace

Result<InputFile> InputFile::open(const std::filesystem::path& path) {
    if (std::error_code error; !std::filesystem::is_regular_file(path, error))
        return fault("cannot read: ", error ? error.message() : "not a regular file");
    InputFile input;
    input.file_.reset(open_uninherited(path));
    if (!input.file_) return last_read_error();
    std::setvbuf(input.file_.get(), nullptr, _IONBF, 0);
    const std::int64_t size = seek_in(input.file_.get(), 0, SEEK_END) ? position_in(input.file_.get()) : -1;
    if (size < 0) return last_read_error();
    input.size_ = static_cast<std::uint64_t>(size);
    return input;
}

Result<void> InputFile::read(std::uint64_t offset, std::span<char> bytes) {
    if (!seek_in(file_.get(), static_cast<std::int64_t>(offset), SEEK_SET)) return last_read_error();
    if (std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return {};
    return std::feof(file_.get()) != 0 ? fault("cannot read: it has become shorter") : last_read_error();
}

}  // namespace shaderc_cook
