#include <set>

#include <fmt/format.h>

#include <tactus/analysis/diff.hpp>
#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::detail {
namespace {

using Facts = std::map<std::pair<std::string, std::string>, std::string>;

Facts SettingsOf(const RecordingHeader& header) {
    Facts facts{{{"game", ""}, Excerpt(header.game)},
                {{"scene", ""}, Excerpt(header.scene)},
                {{"edition", ""}, std::to_string(static_cast<std::uint32_t>(header.edition))},
                {{"seed", ""}, std::to_string(header.settings.seed)}};
    for (const Params* params : {&header.settings.params, &header.sceneParams}) {
        for (const auto& [key, value] : *params) facts[{"parameter", Printable(key)}] = Quote(value.Text());
    }
    for (const auto& [name, file] : header.settings.assets) {
        const std::string& content = file.Content();
        facts[{"asset", Printable(name)}] = fmt::format("{} bytes with hash {:016x}", content.size(), Digest(content));
    }
    for (const auto& [clock, rate] : header.settings.rates) facts[{"rate", Printable(clock)}] = FormatRate(rate);
    return facts;
}

Facts MakerOf(const RecordingHeader& header) {
    Facts facts{{{"game version", ""}, Excerpt(header.gameVersion)}};
    for (const auto& [fact, value] : header.build) facts[{Printable(fact), ""}] = Excerpt(value);
    return facts;
}

std::vector<FieldDifference> CompareFacts(Facts left, Facts right) {
    for (const auto& [key, value] : left) right.try_emplace(key, "(absent)");
    std::vector<FieldDifference> differences;
    for (const auto& [key, value] : right) {
        const std::string& other = left.try_emplace(key, "(absent)").first->second;
        if (other != value) differences.push_back({key.first, key.second, other, value});
    }
    return differences;
}

/// One recording, with its next event, frame or keyframe in view.
class DiffSide {
public:
    DiffSide(std::istream& stream, std::string name)
        : name(std::move(name)), stream(stream), origin(stream.tellg()), reader(Open(stream, this->name)) {
        Advance();
    }

    static RecordingReader Open(std::istream& stream, const std::string& name) {
        try {
            return RecordingReader{stream};
        } catch (const InputError& error) {
            throw InputError(name + ": " + error.what());
        } catch (const DamagedRecording& error) {
            throw DamagedRecording(name + ": " + error.what());
        }
    }

    void Advance() {
        try {
            do {
                record = reader.Next();
            } while (Peek<RecordingEnd>() != nullptr);
        } catch (const DamagedRecording& error) {
            damage = fmt::format("{}: {}", name, error.what());
            record.reset();
        }
    }

    template <class Kind>
    [[nodiscard]] const Kind* Peek() const {
        return record ? std::get_if<Kind>(&*record) : nullptr;
    }
    [[nodiscard]] std::chrono::nanoseconds Now() const {
        return Peek<Event>() != nullptr ? Peek<Event>()->at : reader.Decoder().Now();
    }
    /// At one instant: the events, then the frame, then its keyframe.
    [[nodiscard]] std::pair<std::chrono::nanoseconds, std::size_t> Order() const { return {Now(), record->index()}; }

    template <class Kind>
    const Kind* SkipTo() {
        while (record && Peek<Kind>() == nullptr) Advance();
        return Peek<Kind>();
    }

    /// Nothing unless this program replays the recording faithfully to a frame that ends then. It ends the reading.
    std::optional<StateImage> ReplayTo(const Game& game, std::chrono::nanoseconds instant) {
        stream.clear();
        if (!stream.seekg(origin)) return std::nullopt;
        try {
            Player player{game, stream};
            while (player.NextEnd() && player.NextEnd() <= instant) player.Step();
            if (player.GetVerdict().kind == Verdict::Kind::Differs || player.Manager().Now() != instant) return {};
            return SimulationOf(player.Manager()).snapshots.Capture();
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    std::string name;
    std::istream& stream;
    std::istream::pos_type origin;
    RecordingReader reader;
    std::optional<Record> record;
    std::string damage;
};

class Differ {
public:
    Differ(const Game& game, std::istream& left, std::istream& right) : game(game), a(left, "A"), b(right, "B") {}

    RecordingDiff Run() {
        diff.settings = CompareFacts(SettingsOf(a.reader.Header()), SettingsOf(b.reader.Header()));
        SkipToCommonStart();
        while (diff.kind == Kind::Same && a.record && b.record) CompareNext();
        if (diff.kind == Kind::Same) CompareEnds();
        if (diff.kind == Kind::State) FindFields();
        if (!diff.settings.empty() && (diff.kind == Kind::Same || diff.kind == Kind::Damaged))
            diff.kind = Kind::Settings;
        for (const DiffSide* side : {&a, &b}) {
            if (!side->damage.empty()) diff.notes.push_back(side->damage);
        }
        for (const FieldDifference& fact : CompareFacts(MakerOf(a.reader.Header()), MakerOf(b.reader.Header()))) {
            diff.notes.push_back(DescribeDifference(fact, "in A", "in B"));
        }
        return std::move(diff);
    }

private:
    using Kind = RecordingDiff::Kind;

    void SkipToCommonStart() {
        if (!a.record || !b.record || a.Now() == b.Now()) return;
        auto [earlier, later] = a.Now() < b.Now() ? std::tie(a, b) : std::tie(b, a);
        diff.notes.push_back(fmt::format("{} starts later, at {}", later.name, FormatDuration(later.Now())));
        while (earlier.record && earlier.Order() < later.Order()) earlier.Advance();
    }

    void CompareNext() {
        DiffSide& first = a.Order() <= b.Order() ? a : b;
        const bool together = a.Order() == b.Order();
        diff.now = first.Now();
        diff.frame = a.reader.Decoder().Frames();
        if (first.Peek<Event>() != nullptr && !(together && *a.Peek<Event>() == *b.Peek<Event>())) {
            if (a.Peek<Event>() != nullptr) ++diff.frame;
            diff.kind = Kind::Input;
            diff.left = NextEventOf(a);
            diff.right = NextEventOf(b);
        } else if (together && !HaveSameState()) {
            diff.kind = Kind::State;
        } else if (together) {
            a.Advance();
            b.Advance();
        } else {
            if (first.Peek<RecordedFrame>() != nullptr && !unsharedFrame) NoteUnsharedFrame(first);
            first.Advance();
        }
    }

    void NoteUnsharedFrame(const DiffSide& side) {
        unsharedFrame = true;
        diff.notes.push_back(fmt::format("only {} has a frame at {}; states are compared where both have one",
                                         side.name, FormatDuration(side.Now())));
    }

    bool HaveSameState() {
        if (const auto* keyframe = a.Peek<Keyframe>()) {
            return keyframe->Unpack().Hash() == b.Peek<Keyframe>()->Unpack().Hash();
        }
        const auto* left = a.Peek<RecordedFrame>();
        const auto* right = b.Peek<RecordedFrame>();
        if (left == nullptr) return true;
        if (left->failure == right->failure) return left->hash == right->hash;
        if (left->failure) diff.notes.push_back("in A, " + *left->failure);
        if (right->failure) diff.notes.push_back("in B, " + *right->failure);
        return false;
    }

    static std::string NextEventOf(DiffSide& side) {
        const auto* event = side.SkipTo<Event>();
        return event != nullptr ? fmt::format("{} {}", FormatDuration(event->at), DescribeEvent(*event))
                                : "no more input";
    }

    void CompareEnds() {
        for (DiffSide* side : {&a, &b}) {
            while (side->Peek<Keyframe>() != nullptr) side->Advance();
        }
        const bool isCut = (!a.record && !a.damage.empty()) || (!b.record && !b.damage.empty());
        if (isCut) diff.kind = Kind::Damaged;
        if (isCut || (!a.record && !b.record)) return;
        diff.kind = Kind::Length;
        diff.left = EndOf(a);
        diff.right = EndOf(b);
    }

    static std::string EndOf(DiffSide& side) {
        std::string failure;
        for (; side.record; side.Advance()) {
            if (const auto* frame = side.Peek<RecordedFrame>()) failure = frame->failure.value_or("");
        }
        return fmt::format("ends at {}{}", FormatDuration(side.Now()), failure.empty() ? "" : ": " + failure);
    }

    /// At the very frame if each side has a keyframe there or can be replayed, or else at the next keyframe of either.
    void FindFields() {
        const auto keep = [](const Keyframe* next) { return next != nullptr ? std::optional{*next} : std::nullopt; };
        const std::optional<Keyframe> left = keep(a.SkipTo<Keyframe>());
        const std::optional<Keyframe> right = keep(b.SkipTo<Keyframe>());
        std::set<std::chrono::nanoseconds> instants{diff.now};
        if (left) instants.insert(left->now);
        if (right) instants.insert(right->now);
        for (const std::chrono::nanoseconds instant : instants) {
            const auto stateOf = [&](DiffSide& side, const std::optional<Keyframe>& keyframe) {
                return keyframe && keyframe->now == instant ? keyframe->Unpack() : side.ReplayTo(game, instant);
            };
            const std::optional<StateImage> leftState = stateOf(a, left);
            const std::optional<StateImage> rightState = leftState ? stateOf(b, right) : std::nullopt;
            if (!rightState) continue;
            diff.fields = Compare(*leftState, *rightState);
            diff.fieldsAt = instant;
            if (!diff.fields.empty()) return;
        }
        diff.notes.emplace_back("no keyframe shows which fields differ; record with --keyframe-every 0");
    }

    const Game& game;
    DiffSide a;
    DiffSide b;
    RecordingDiff diff;
    bool unsharedFrame = false;
};

}  // namespace

RecordingDiff Diff(const Game& game, std::istream& left, std::istream& right) {
    return Differ{game, left, right}.Run();
}

}  // namespace tactus::detail
