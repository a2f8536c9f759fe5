// The protocol alone. tools/test-bazel has Bazel speak it.
#include <fstream>

#include <sys/stat.h>

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class BazelWorker : public testing::Test {
protected:
    BazelWorker() {
        box.write("a.comp", compute("VALUE", "#include \"value.glsl\""));
        box.write("b.comp", compute("2"));
        box.write("value.glsl", "#define VALUE 1\n");
        mkfifo((box / "requests").c_str(), 0600);
        worker.emplace(Arguments{"sh", "-c", R"(exec "$0" --persistent_worker <requests)", tool_path}, box.root());
        requests.open(box / "requests");
    }

    JsonNode ask(std::string_view request) {
        const std::size_t before = worker->out().size();
        requests << request << std::flush;
        EXPECT_TRUE(eventually([&] { return worker->out().find('\n', before) != std::string::npos; }));
        return parse_json(worker->out().substr(before));
    }

    std::string output_of_cook(std::string_view more_keys = "") {
        box.remove("out");
        return at(ask(concat(R"({"arguments": [".", "-o", "out", "--no-cache"])", more_keys, '}')), "output").text;
    }

    Sandbox box;
    std::optional<Process> worker;
    std::ofstream requests;
};

TEST_F(BazelWorker, CompilesOnlyWhatWasEdited) {
    EXPECT_THAT(output_of_cook(), HasSubstr("2 cooked"));
    const auto first = box.snapshot("out");
    box.write("value.glsl", "#define VALUE 3\n");
    EXPECT_THAT(output_of_cook(), HasSubstr("1 cooked, 1 cached"));
    box.cook({".", "-o", "clean"});
    EXPECT_EQ(box.snapshot("out"), box.snapshot("clean"));
    box.write("value.glsl", "#define VALUE 1\n");
    EXPECT_THAT(output_of_cook(), HasSubstr("2 cached"));
    EXPECT_EQ(box.snapshot("out"), first);
    requests.close();
    EXPECT_EQ(worker->wait().status, 0);
}

TEST_F(BazelWorker, AnswersFailuresAndGoesOn) {
    const JsonNode usage = ask("{\n \"requestId\": 7,\n \"arguments\": [\"--no-such\"]\n}");
    EXPECT_EQ(at(usage, "requestId").text, "7");
    EXPECT_EQ(at(usage, "exitCode").text, "2");
    EXPECT_THAT(at(usage, "output").text, HasSubstr("--no-such"));
    EXPECT_THAT(at(ask(R"({"arguments": [".", "--watch"]})"), "output").text, HasSubstr("cannot --watch"));
    box.write("value.glsl", "#error \"caf\xE9\"\n");
    EXPECT_THAT(output_of_cook(), AllOf(HasSubstr("value.glsl:1: error"), HasSubstr("1 failed")));
    requests << "not JSON" << std::flush;
    EXPECT_TRUE(fails_with(worker->wait(), 2, {"work request"}));
}

TEST_F(BazelWorker, RefusesToReadWhatBazelDoesNotKnowOf) {
    const std::string stages = R"(, "inputs": [{"path": "a.comp"}, {"path": "b.comp"})";
    EXPECT_THAT(output_of_cook(stages + R"(, {"path": "value.glsl"}])"), Not(HasSubstr("error")));
    EXPECT_THAT(output_of_cook(stages + "]"), HasSubstr("value.glsl: error: the cook read this file"));
}

}  // namespace
}  // namespace shaderc_cook::test
