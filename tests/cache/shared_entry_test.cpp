// What a server that can make right checksums still cannot get past us.
#include "cache/shared_entry.hpp"

#include "cache/remote_settings.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

TEST(SharedEntry, IsRefusedUnlessItsPartsAgree) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.write("b.comp", compute("2"));
    box.cook({"."});
    const Digest key = digest_of_bytes("key");
    const SharedEntry sound{{.files = {box.read("a.comp.spv"), box.read("a.comp.spv.reflection.json")}}};
    const auto survives = [&](const std::function<void(CompiledStage&)>& change) {
        SharedEntry entry = sound;
        change(entry.stage);
        return unpack_shared_entry(key, pack_shared_entry(key, entry).value(), {}).has_value();
    };
    EXPECT_TRUE(survives([](CompiledStage&) {}));
    EXPECT_FALSE(survives([&](CompiledStage& stage) { stage.files[0] = box.read("b.comp.spv"); }));
    EXPECT_FALSE(survives([](CompiledStage& stage) { stage.files.pop_back(); }));
    EXPECT_FALSE(survives([](CompiledStage& stage) { stage.files[1] = "{}"; }));
    EXPECT_FALSE(
        survives([](CompiledStage& stage) { stage.diagnostics.push_back({0, {.message = "fail the cook"}}); }));
    EXPECT_FALSE(
        survives([](CompiledStage& stage) { stage.diagnostics.push_back({9, {.severity = Severity::warning}}); }));
    EXPECT_FALSE(unpack_shared_entry(digest_of_bytes("other"), pack_shared_entry(key, sound).value(), {}));

    SharedEntry crowded = sound;
    crowded.stage.probes.resize(200'000);
    EXPECT_FALSE(pack_shared_entry(key, crowded));
}

TEST(RemoteSettings, SendATokenInTheClearOnlyToThisMachine) {
    const auto may_send = [](const char* url) { return RemoteSettings{*checked_remote_url(url)}.may_send_token(); };
    for (const char* url : {"HTTPS://cache.example/", "http://LocalHost:80/a", "http://127.0.0.2", "http://[::1]:8080"})
        EXPECT_TRUE(may_send(url)) << url;
    for (const char* url : {"http://cache.example/localhost", "http://localhost.example", "http://127.0.0.1.example",
                            "http://127.0.0.256", "http://127.0.0.08", "http://[::2]", "http://128.0.0.1"})
        EXPECT_FALSE(may_send(url)) << url;
    for (const char* url : {"cache.example", "http", "ftp://a", "http://", "http://[::1", "http://localhost:1@a",
                            "http://a/b?c", "http://a b"})
        EXPECT_FALSE(checked_remote_url(url)) << url;
}

TEST(MemoryStore, ForgetsWhatWasUsedLongestAgo) {
    MemoryStore store(1000);
    for (int i = 0; i < 50; ++i) {
        store.write(digest_of(i), std::string(100, 'x'));
        EXPECT_TRUE(store.read(digest_of(0)));
    }
    EXPECT_FALSE(store.read(digest_of(1)));
    EXPECT_TRUE(store.read(digest_of(49)));
}

}  // namespace
}  // namespace shaderc_cook::test
