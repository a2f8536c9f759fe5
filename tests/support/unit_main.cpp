// The unit tests' program, which is also the worker that WorkerProcess starts for them.
#include <cstdlib>

#include <gmock/gmock.h>

#include "platform/machine.hpp"
#include "platform/worker_process.hpp"

int main(int argc, char** argv) {
    using namespace shaderc_cook;
    prepare_process();
    if (argc == 2 && std::string_view(argv[1]) == "--remember") {
        // Replies with all that it has been sent so far.
        serve_requests([heard = std::string()](std::string_view request, const Notify& notify) mutable {
            if (request == "exit") std::_Exit(9);
            if (request == "note") notify("noted");
            return heard += request;
        });
    }
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
