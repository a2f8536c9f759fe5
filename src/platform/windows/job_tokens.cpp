#include "platform/job_tokens.hpp"

#include <uv.h>

namespace shaderc_cook {
namespace {

HANDLE token_semaphore = nullptr;

}  // namespace

bool open_job_tokens(const std::string& address) {
    token_semaphore = ::OpenSemaphoreA(SYNCHRONIZE | SEMAPHORE_MODIFY_STATE, FALSE, address.c_str());
    return token_semaphore != nullptr;
}

bool take_job_token(std::size_t /*place*/) { return ::WaitForSingleObject(token_semaphore, 0) == WAIT_OBJECT_0; }

void return_job_token(std::size_t /*place*/) { ::ReleaseSemaphore(token_semaphore, 1, nullptr); }

}  // namespace shaderc_cook
