#include <random>
#include <set>

#include "linux/cache_server.hpp"

namespace shaderc_cook::test {
namespace {

constexpr std::string_view faulty_locations = R"(
    location /stuck/ { echo_sleep 600; }
    location /broken/ { return 500; }
    location /portal/ { return 200 "<html>Please log in</html>"; }
    location /huge/ { try_files /huge.bin =500; }
    location /endless/ { echo_duplicate 3000000 "0123456789abcdef"; }
    location /full/ { if ($request_method = PUT) { return 507; } return 404; }
    location /deaf/ { if ($request_method = GET) { return 404; } echo_sleep 600; }
    location /small/ { client_max_body_size 8k; dav_methods PUT; create_full_put_path on; }
    location /circle/ { return 302 $request_uri; }
    location /elsewhere/ { return 302 file:///dev/zero; }
    location ~ ^/moved(?<rest>/.*) { return 307 http://localhost:$server_port/open$rest; }
)";

class RemoteCacheTest : public testing::Test {
protected:
    RemoteCacheTest() {
        box.write("src/a.comp", compute("N + BASE", "#include <base.glsl>"));
        box.write("lib/base.glsl", "#define BASE 1\n");
        permute(6);
    }

    void permute(int count) const {
        Strings values;
        for (int value = 0; value < count; ++value) values.push_back(concat(value));
        box.write("shaderc-cook.json", concat(R"({"sources": ["src"], "includeDirs": ["lib"], "header": "out/a.hpp",
            "programs": {"p": ["src/a.comp"]}, "matrix": {"N": [)",
                                              join(values, ", "), "]}}"));
    }

    [[nodiscard]] static Arguments command_for(const std::string& url, const Arguments& options) {
        Arguments command{tool_path, "-o", "out", "--remote-cache", url};
        command.insert(command.end(), options.begin(), options.end());
        return command;
    }

    /// As on a machine that has never cooked.
    [[nodiscard]] Finished cook_anew(const std::string& url, const Arguments& options = {},
                                     const Arguments& variables = {read_token}) const {
        box.remove("out");
        return box.run(command_for(url, options), variables);
    }

    void fill(const std::string& url) const {
        ASSERT_TRUE(is_quiet(cook_anew(url, {"--remote-cache-write"}, {write_token}), " cooked"));
    }

    /// Whether "out" is what a cook with no cache gives.
    [[nodiscard]] bool equals_clean_cook() const {
        const auto found = box.snapshot("out");
        box.remove("out");
        box.cook({"-o", "out", "--no-cache"});
        return found == box.snapshot("out");
    }

    static testing::AssertionResult is_quiet(const Finished& run, const std::string& summary) {
        if (run.err.contains("warning")) return testing::AssertionFailure() << run;
        return fails_with(run, 0, {summary});
    }

    static testing::AssertionResult warns_once(const Finished& run, const std::string& cause) {
        if (run.err.find("warning") != run.err.rfind("warning")) return testing::AssertionFailure() << run;
        return fails_with(run, 0, {"warning: the remote cache", cause});
    }

    Sandbox box;
    CacheServer server{faulty_locations};
};

TEST_F(RemoteCacheTest, FourShardsLeaveAFifthCookNothingToCompile) {
    const auto copy_of_sample = [&](const std::string& folder) {
        for (const auto& [name, bytes] : box.snapshot(source_root / "shaders"))
            box.write(concat(folder, "/shaders/", name), bytes);
        return concat(folder, "/shaders/shaderc-cook.json");
    };
    const std::string url = "SHADERC_COOK_REMOTE_CACHE=" + server.url();
    for (int shard = 1; shard <= 4; ++shard) {
        const Arguments command{tool_path, copy_of_sample(concat(shard)), "--remote-cache-write",
                                concat("--shard=", shard, "/4")};
        ASSERT_TRUE(is_quiet(box.run(command, {url, write_token}), " cooked"));
    }
    const JsonNode report =
        parse_json(box.run({tool_path, copy_of_sample("fifth"), "--report=-"}, {url, read_token}).out);
    const JsonNode& summary = at(report, "summary");
    EXPECT_EQ(at(summary, "cooked").text, "0");
    EXPECT_EQ(at(summary, "parses").text, "0");
    EXPECT_EQ(at(summary, "remote").text, concat(at(report, "stages").children.size()));
    EXPECT_NE(at(report, "stages").children.at(0).find("remote"), nullptr);
    box.cook({copy_of_sample("clean")});
    EXPECT_EQ(box.snapshot("fifth/build"), box.snapshot("clean/build"));
}

TEST_F(RemoteCacheTest, OnlyReadsUnlessToldToWrite) {
    EXPECT_TRUE(is_quiet(cook_anew(server.url(), {}, {write_token}), "6 cooked"));
    EXPECT_THAT(server.log(), AllOf(testing::ContainsRegex("GET /ac/[0-9a-f]{64} 404"), Not(HasSubstr("PUT"))));
    EXPECT_TRUE(warns_once(cook_anew(server.url(), {"--remote-cache-write"}), "403"));
    EXPECT_THAT(names_in(server.files, "store"), IsEmpty());
}

TEST_F(RemoteCacheTest, AsksOnlyForWhatThisMachineLacks) {
    fill(server.url());
    EXPECT_TRUE(is_quiet(cook_anew(server.url(), {"-DUNUSED"}), "6 cached (6 remote)"));
    server.kill();  // Any request would now give a warning.
    EXPECT_TRUE(is_quiet(box.run(command_for(server.url(), {"-DUNUSED"})), "6 skipped"));
    for (const std::string& module : names_in(box, "out", ".spv")) box.remove("out/" + module);
    EXPECT_TRUE(is_quiet(box.run(command_for(server.url(), {})), "6 cached (vulkan"));
    EXPECT_TRUE(is_quiet(box.run({tool_path, "-o", "out", "--no-cache"}, {"SHADERC_COOK_REMOTE_CACHE=" + server.url()}),
                         "6 cooked"));
}

TEST_F(RemoteCacheTest, NeverGivesAStaleStage) {
    std::minstd_rand random(setting("SEED", 1));
    permute(2);
    const Strings sources{"#include <base.glsl>", "#include \"base.glsl\"", "#include /* hidden */ \"base.glsl\"",
                          "#if N\n#include \"base.glsl\"\n#else\n#include <other.glsl>\n#endif",
                          "#include \"../lib/other.glsl\""};
    const Strings headers{"#define BASE 1\n", "#define BASE 2\n",
                          "#ifdef FAST\n#define BASE 3\n#else\n#define BASE 4\n#endif\n"};
    box.write("lib/other.glsl", "#include \"base.glsl\"\n");
    for (unsigned step = 0; step < setting("STEPS", 16); ++step) {
        const std::string& header = headers[random() % headers.size()];
        switch (random() % 4) {
            case 0:
                box.write("src/a.comp", compute("N + BASE", sources[random() % sources.size()]));
                break;
            case 1:
                box.write("lib/base.glsl", header);
                break;
            case 2:
                box.write("src/base.glsl", header);
                break;
            default:
                box.remove("src/base.glsl");
        }
        ASSERT_TRUE(is_quiet(cook_anew(server.url(), {"--remote-cache-write", "-DFAST"}, {write_token}), "")) << step;
        ASSERT_TRUE(is_quiet(cook_anew(server.url(), {"--remote-cache-write"}, {write_token}), "")) << step;
        ASSERT_TRUE(equals_clean_cook()) << step;
    }
    EXPECT_THAT(server.log(), HasSubstr(" 200 "));
}

TEST_F(RemoteCacheTest, AFaultyServerCostsOneWarning) {
    permute(20);
    server.files.write("store/huge.bin", "");
    std::filesystem::resize_file(server.files / "store/huge.bin", std::uintmax_t{1} << 30);
    box.cook({"-o", "out"});
    const auto expected = box.snapshot("out");
    for (const auto& [path, cause] : Statuses{{"/stuck", "too slow"},
                                              {"/broken", "status 500"},
                                              {"/portal", "damaged"},
                                              {"/huge", "past the limit"},
                                              {"/endless", "was left out"},
                                              {"/full", "status 507"},
                                              {"/deaf", "too slow"},
                                              {"/circle", "redirects"},
                                              {"/elsewhere", "was left out"}}) {
        EXPECT_TRUE(warns_once(cook_anew(server.url(path), {"--remote-cache-write", "-Werror"}), cause)) << path;
        EXPECT_EQ(box.snapshot("out"), expected) << path;
    }
}

TEST_F(RemoteCacheTest, OneRefusedUploadDoesNotStopTheOthers) {
    permute(60);
    box.write("src/b.comp",
              compute("table[result]", concat("const int table[] = {", join(Strings(3000, "1"), ","), "};")));
    EXPECT_TRUE(warns_once(cook_anew(server.url("/small"), {"--remote-cache-write"}), "status 413; it lacks 1 stage,"));
    EXPECT_THAT(cook_anew(server.url("/small")).err, HasSubstr("(60 remote)"));
}

TEST_F(RemoteCacheTest, ADamagedOrMisplacedEntryIsCompiledAndMended) {
    fill(server.url());
    const Strings entries = names_in(server.files, "store");
    ASSERT_EQ(entries.size(), 6U);
    const std::string first = server.files.read("store/" + entries[0]);
    server.files.write("store/" + entries[1], first);
    server.files.write("store/" + entries[2], first.substr(0, 100));
    server.files.write("store/" + entries[3], "");
    server.files.replace("store/" + entries[4], "result", "resulT");
    const Finished mending = cook_anew(server.url(), {"--remote-cache-write"}, {write_token});
    EXPECT_TRUE(warns_once(mending, "damaged"));
    EXPECT_THAT(mending.err, HasSubstr("4 cooked, 2 cached (2 remote)"));
    EXPECT_TRUE(equals_clean_cook());
    EXPECT_TRUE(is_quiet(cook_anew(server.url()), "(6 remote)"));
}

TEST_F(RemoteCacheTest, SurvivesAServerThatIsKilledDuringTheCook) {
    permute(400);
    fill(server.url());
    box.remove("out");
    // With few descriptors there are few connections, so the downloads take many round trips.
    Process cook({"prlimit", "--nofile=48", tool_path, "-o", "out", "-j2", "--remote-cache", server.url("/far")},
                 box.root(), {read_token});
    ASSERT_TRUE(eventually([&] { return server.log().contains(" 200 "); }));
    server.kill();
    const Finished finished = cook.wait();
    EXPECT_TRUE(warns_once(finished, "was left out"));
    EXPECT_THAT(finished.err, AllOf(HasSubstr(" cooked, "), HasSubstr(" remote)")));
    EXPECT_TRUE(equals_clean_cook());
}

TEST_F(RemoteCacheTest, ChecksCertificates) {
    const std::string authority = "SHADERC_COOK_REMOTE_CA=" + server.files / "cache.crt";
    EXPECT_TRUE(warns_once(cook_anew(server.secure_url()), "certificate"));
    EXPECT_TRUE(warns_once(cook_anew(server.secure_url("127.0.0.1"), {}, {read_token, authority}), "certificate"));
    EXPECT_TRUE(warns_once(cook_anew(server.secure_url(), {}, {"SHADERC_COOK_REMOTE_CA=no.pem"}), "no.pem"));
    EXPECT_THAT(server.log(), Not(HasSubstr("TOKEN")));
    EXPECT_TRUE(
        is_quiet(cook_anew(server.secure_url(), {"--remote-cache-write"}, {write_token, authority}), "6 cooked"));
    EXPECT_TRUE(is_quiet(cook_anew(server.secure_url(), {}, {read_token, authority}), "(6 remote)"));
}

TEST_F(RemoteCacheTest, MakesFewHandshakesForFewStages) {
    permute(100);
    const std::string authority = "SHADERC_COOK_REMOTE_CA=" + server.files / "cache.crt";
    EXPECT_TRUE(is_quiet(cook_anew(server.secure_url() + "/far", {}, {read_token, authority}), "100 cooked"));
    const std::string log = server.log();
    std::set<std::string_view> connections;
    for (const std::string_view line : split(trimmed(log), '\n')) connections.insert(split(line, ' ').back());
    EXPECT_THAT(connections.size(), AllOf(testing::Gt(10U), testing::Lt(25U)));
}

TEST_F(RemoteCacheTest, KeepsTheTokenToItself) {
    fill(server.url("/open"));
    const Arguments secret{"SHADERC_COOK_REMOTE_TOKEN=s3cret"};
    EXPECT_TRUE(is_quiet(cook_anew(server.url("/moved"), {}, secret), "(6 remote)"));
    // This is the loopback too, but is not spelled so.
    EXPECT_TRUE(warns_once(cook_anew(server.url("/open", "127.1"), {}, secret), "was not sent the token"));
    EXPECT_THAT(server.log(), AllOf(HasSubstr("307 Bearer s3cret"), Not(HasSubstr("200 Bearer"))));

    const Finished refused = cook_anew(server.url(), {"--report=-", "--explain"}, secret);
    EXPECT_TRUE(warns_once(refused, "403"));
    const Finished in_url = cook_anew("https://me:s3cret@localhost");
    EXPECT_TRUE(fails_with(in_url, 2, {"SHADERC_COOK_REMOTE_TOKEN"}));
    const Finished two_lines = cook_anew(server.url(), {}, {"SHADERC_COOK_REMOTE_TOKEN=s3cret\nHost: x"});
    EXPECT_EQ(two_lines.status, 2);
    const Finished help = cook_anew(server.url(), {"--help"}, secret);
    for (const Finished* run : {&refused, &in_url, &two_lines, &help})
        EXPECT_THAT(run->out + run->err, Not(HasSubstr("s3cret")));
}

TEST_F(RemoteCacheTest, AManifestCannotNameAServer) {
    box.replace("shaderc-cook.json", "{", concat(R"({"remoteCache": ")", server.url(), "\", "));
    EXPECT_TRUE(fails_with(box.run({tool_path}, {read_token}), 2, {"remoteCache"}));
    EXPECT_EQ(server.log(), "");
}

}  // namespace
}  // namespace shaderc_cook::test
