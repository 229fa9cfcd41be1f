#include <algorithm>

#include <boost/test/unit_test.hpp>
#include <session/replay/recording_rig.hpp>
#include <support/refusal.hpp>

#include <tactus/replay/format.hpp>

namespace tactus::test {
namespace {

/// Five frames, a block each, with an event among them.
struct DamageRig : RecordingRig {
    DamageRig() {
        Record({.flushEvery = 0s});
        manager.FeedAt(50ms, Event::Text("hello"));
        for (int frame = 0; frame < 5; ++frame) {
            RunFrames(1);
            frameEnds.push_back(bytes.size());
        }
        recorder->Finish();
    }

    void CheckGoodBefore(const std::string& damaged, std::size_t byte) const {
        BOOST_TEST_INFO_SCOPE("byte " << byte);
        if (byte < blockEnds[1]) {
            CHECK_REFUSED(Replay(damaged), "recording");
            return;
        }
        const Verdict verdict = Replay(damaged);
        const auto whole = std::ranges::upper_bound(frameEnds, byte) - frameEnds.begin();
        BOOST_TEST((verdict.kind == Verdict::Kind::Damaged));
        BOOST_TEST(verdict.frame == static_cast<std::uint64_t>(whole));
        BOOST_TEST(verdict.ToText().find("good up to frame " + std::to_string(whole)) != std::string::npos);
    }

    std::vector<std::size_t> frameEnds;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(Damage, DamageRig)

BOOST_AUTO_TEST_CASE(ARecordingCutAnywhereReplaysItsWholeBlocks) {
    BOOST_TEST(Replay(bytes).ToText() == "the same in 5 frames, to 0.1s");
    for (std::size_t length = 0; length < bytes.size(); ++length) CheckGoodBefore(bytes.substr(0, length), length);
}

BOOST_AUTO_TEST_CASE(AnyChangedByteIsNoticed) {
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        std::string damaged = bytes;
        damaged[byte] = static_cast<char>(damaged[byte] ^ (1 << (byte % 8)));
        CheckGoodBefore(damaged, byte);
    }
}

BOOST_AUTO_TEST_CASE(ABlockLostRepeatedOrAddedIsNoticed) {
    CheckGoodBefore(bytes.substr(0, frameEnds[0]) + bytes.substr(frameEnds[1]), frameEnds[0]);
    CheckGoodBefore(bytes.substr(0, frameEnds[1]) + bytes.substr(frameEnds[0]), frameEnds[1]);
    CheckGoodBefore(bytes + '\n', bytes.size());
}

BOOST_AUTO_TEST_CASE(SizesThatCannotBeTrueAreRefusedAsTheyAreRead) {
    using namespace std::string_literals;
    const std::string prelude = bytes.substr(0, blockEnds[0]);
    CHECK_REFUSED(Replay(prelude + "\x01\xff\xff\xff\xff" + std::string(1003, '\0')), "claims to have 4294967295");

    const auto withHeader = [&](const std::string& payload) {
        return prelude + detail::MakeBlock({detail::BlockKind::Header, payload}, 0);
    };
    // RFC 8878: the magic number, and blocks that each repeat one byte 128 Ki times.
    const std::string magic = "\x28\xb5\x2f\xfd";
    std::string runs;
    for (int block = 0; block < 250; ++block) runs += "\x02\x00\x10x"s;
    const auto declaring = [&](std::uint64_t size) { return magic + "\xc0\x58" + detail::ToBytes(size) + runs; };
    CHECK_REFUSED(Replay(withHeader(magic + "\x00\x58"s + runs)), "declares no size");
    CHECK_REFUSED(Replay(withHeader(declaring(std::uint64_t{1} << 40))), "the limit of 256 MiB");
    CHECK_REFUSED(Replay(withHeader(declaring(200'000'000))), "past what it can hold");
    CHECK_REFUSED(Replay(withHeader(declaring(100))), "does not expand to the size");
    CHECK_REFUSED(Replay(withHeader(detail::Compress("\xff\xff\xff\xff"))), "ends too soon");
}

BOOST_AUTO_TEST_CASE(OtherFilesEachHaveTheirOwnMessage) {
    CHECK_BAD_INPUT(Replay(detail::MakePrelude(7) + bytes.substr(blockEnds[0])),
                    "format version 7, and this program reads up to version 3");
    CHECK_BAD_INPUT(Replay("0.5s tap space\n"), "not a tactus recording");
    CHECK_REFUSED(Replay(""), "the file is empty");
    const auto openIn = [&](const Game& other) {
        std::istringstream stream{bytes};
        return Player{other, stream}.Run();
    };
    CHECK_BAD_INPUT(openIn(Game{"chess"}), "the game \"probes\", and this program is \"chess\"");
    CHECK_BAD_INPUT(openIn(Game{"probes"}), "unknown scene \"a\"");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
