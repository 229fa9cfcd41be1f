#include <bench/stage.hpp>
#include <fmt/format.h>

#include <tactus/scene/alarm.hpp>

namespace bench {
namespace {

/// Asks to be called again in 100 ms each time that it is called, by an Alarm or by After.
template <bool byAlarm>
struct Caller : tactus::GameObject {
    explicit Caller(tactus::Clock clock) : clock(clock), alarm(*this, [this] { Ask(100ms); }, clock) {
        SetActive(false);
    }
    void Ask(tactus::Duration delay) {
        if (byAlarm) {
            alarm.After(delay);
        } else {
            After(delay, [this] { Ask(100ms); }, clock);
        }
    }

    tactus::Clock clock;
    tactus::Alarm<> alarm;
    TACTUS_STATE(Caller, GameObject, alarm)
};

template <bool byAlarm>
struct Callers : Stage<Empty> {
    explicit Callers(int count) {
        for (int index = 0; index < count; ++index)
            callers.push_back(Scene().template Spawn<Caller<byAlarm>>(clock).Get());
    }
    Work Steps() {
        return [this](std::int64_t times) { manager.Advance(1ms * times); };
    }
    /// A hundredth of them are then called in each step.
    void Stagger() {
        for (std::size_t index = 0; index < callers.size(); ++index)
            callers[index]->Ask(1ms * (1 + index * 100 / callers.size()));
    }

    tactus::Clock clock = manager.Time().AddClock("", tactus::Hz(1000));
    std::vector<Caller<byAlarm>*> callers;
};

struct Prize : tactus::GameObject {
    TACTUS_STATE(Prize, GameObject)
};

Work Searches(Stage<Empty>& stage, int others) {
    for (int prize = 0; prize < 100; ++prize) {
        stage.Scene().Spawn<Prize>();
        for (int other = 0; other < others / 100; ++other) stage.Scene().Spawn<Mover>();
    }
    return [&stage](std::int64_t times) {
        for (; times > 0; --times) {
            if (stage.Scene().FindAll<Prize>().size() != 100) throw std::logic_error("FindAll has missed some");
        }
    };
}

void Alarms(Table& table) {
    constexpr int count = 100'000;
    Callers<true> many{count}, one{1};
    const std::size_t before = HeapBytes();
    for (Caller<true>* caller : many.callers) caller->Ask(100'000h);
    const double bytes = static_cast<double>(HeapBytes() - before) / count + sizeof(tactus::Alarm<>);
    one.callers[0]->Ask(100'000h);
    table.Compare("a step with 100,000 waiting alarms, against one", AtMost(1.1), many.Steps(), one.Steps());
    table.Add(
        {"bytes of a waiting Alarm<>, with the scheduler's", fmt::format("{:.0f} B", bytes), "", bytes, AtMost(360)});

    Callers<true> crowded{1}, sparse{1};
    const auto asking = [](Callers<true>& callers, int waiting) {
        for (int call = 0; call < waiting; ++call) callers.callers[0]->Ask(1h + 1s * call);
        return [&alarm = callers.callers[0]->alarm](std::int64_t times) {
            for (; times > 0; --times) benchmark::DoNotOptimize(alarm.Remaining());
        };
    };
    table.Compare("Remaining of 50,000 calls, against 5,000", AtMost(2), asking(crowded, 50'000), asking(sparse, 5000));

    Callers<true> alarms{count};
    Callers<false> callbacks{count};
    alarms.Stagger();
    callbacks.Stagger();
    table.Compare("firing 1,000 alarms, against After", AtMost(1), alarms.Steps(), callbacks.Steps());
}

void Finding(Table& table) {
    Stage<Empty> crowded, sparse;
    table.Compare("FindAll of 100 among 100,000, against among 1,000", AtMost(3), Searches(crowded, 100'000),
                  Searches(sparse, 1000));
}

const Group alarmsGroup("alarms", Alarms);
const Group findingGroup("finding", Finding);

}  // namespace
}  // namespace bench
