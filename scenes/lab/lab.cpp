#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>
#include <scenes/lab/exhibits.hpp>

namespace scenes::lab {

using namespace tactus;

namespace {

constexpr int three = 3;
constexpr std::array clocks{Clock::Gameplay, Clock::UI, Clock::Background};
constexpr std::array clockNames{"Gameplay", "UI", "Background"};
constexpr std::array pauseSources{"inventory", "cutscene", "lost focus"};
constexpr std::array formNames{"In", "Out", "InOut"};

/// Where everything lies on a screen of some size.
struct Layout {
    explicit Layout(Size screen) {
        constexpr int tableHeight = 5;
        const Rect body = FrameBody(screen);
        const int side = std::max(20, body.width / 5);
        const int main = body.width - side;
        const int lower = (body.height - tableHeight) * 5 / 12;
        const int upper = body.height - tableHeight - lower;
        gallery = {0, body.y, main, upper};
        spinner = {main, body.y, side, upper / 2};
        pulse = {main, body.y + upper / 2, side, upper - upper / 2};
        balls = {0, body.y + upper, main, lower};
        pauses = {main, body.y + upper, side, lower};
        table = {0, body.y + upper + lower, body.width, tableHeight};
    }

    [[nodiscard]] Rect SliderOf(int row) const { return {15, table.y + 1 + row, table.width - 59, 1}; }
    [[nodiscard]] Rect SwitchOf(int row) const { return {pauses.x + 2, pauses.y + 1 + row, pauses.width - 4, 1}; }

    Rect gallery, spinner, pulse, balls, pauses, table;
};

/// The controls step on a clock of the scene's own, so that they work whatever is done to the other three.
class Lab : public GameScene {
    static constexpr auto dropTime = 4s;

    void Start() override {
        SetClock(Time().AddClock("controls", Hz(60)));
        for (Slider& slider : sliders) slider = {.value = 1, .low = 0, .high = 4, .step = 0.05};
        SetScales();
    }

    void Stop() override {
        for (const Clock clock : clocks) Time().SetTimeScale(clock, 1);
    }

    void OnStep(Clock clock) override {
        if (clock != Clock::Gameplay) return;
        fixedBall.Step(Time().DeltaTime(clock));
        stray = Stray(fixedBall, variableBall);
        if (drop.Advance(Time().DeltaTime(clock) * 1s) > 0) fixedBall = variableBall = {};
    }

    void FixedUpdate() override {
        // Here Gameplay's delta is this clock's step times Gameplay's scale: what most engines call scaled time.
        variableBall.Step(Time().DeltaTime(Clock::Gameplay));
        Input().UsesKeys(
            {Key::Up, Key::Down, Key::Left, Key::Right, Key::Digit1, Key::Digit2, Key::Digit3, Key::E, Key::R});
        const Layout layout{Input().ScreenSize()};
        for (const Event& event : Input().Events()) {
            HandleSliders(event, layout);
            if (event.kind == Event::Kind::Press) HandlePress(event, layout);
        }
        PauseOnEscape();
    }

    void HandleSliders(const Event& event, const Layout& layout) {
        for (int row = 0; Slider & slider : sliders) {
            if (slider.Handle(event, layout.SliderOf(row), row == focus)) {
                focus = row;
                SetScales();
            }
            ++row;
        }
    }

    void HandlePress(const Event& event, const Layout& layout) {
        if (event.key == Key::Down || event.key == Key::Tab) focus = (focus + 1) % three;
        if (event.key == Key::Up) focus = (focus + three - 1) % three;
        if (event.key == Key::E) form = (form + 1) % three;
        if (event.key == Key::R) {
            for (Slider& slider : sliders) slider.value = 1;
            SetScales();
            holds = {};
        }
        constexpr std::array keys{Key::Digit1, Key::Digit2, Key::Digit3};
        for (std::size_t source = 0; source < holds.size(); ++source) {
            const bool clicked =
                event.key == Key::MouseLeft && layout.SwitchOf(static_cast<int>(source)).Contains(event.position);
            if (!clicked && event.key != keys[source]) continue;
            holds[source] = holds[source] ? PauseHold{} : Time().Hold(Clock::Gameplay, pauseSources[source]);
        }
    }

    void SetScales() {
        for (std::size_t row = 0; row < clocks.size(); ++row) Time().SetTimeScale(clocks[row], sliders[row].value);
    }

    /// Of whole steps, so that a slow clock is seen to step.
    [[nodiscard]] double SteppedTime(Clock clock) const {
        return static_cast<double>(Time().Ticks(clock)) * Time().StepSize(clock);
    }

    void Render(Canvas& canvas) const override {
        DrawFrame(
            canvas, "Time lab", "A scale changes how often a clock steps, not the step",
            {{"↑↓", "clock"}, {"←→", "scale"}, {"1 2 3", "hold"}, {"e", "easing"}, {"r", "reset"}, {"esc", "pause"}});
        const Layout layout{{canvas.Width(), canvas.Height()}};

        const std::string title = fmt::format("Gameplay: {} easings", formNames.at(static_cast<std::size_t>(form)));
        Canvas gallery = DrawPanel(canvas, layout.gallery, title);
        DrawGallery(gallery, form, sweep.At(SteppedTime(Clock::Gameplay) * 1s));
        Canvas spinner = DrawPanel(canvas, layout.spinner, "UI");
        DrawSpinner(spinner, SteppedTime(Clock::UI) / 2);
        Canvas pulse = DrawPanel(canvas, layout.pulse, "Background");
        DrawPulse(pulse, beat.At(SteppedTime(Clock::Background) * 1s));

        DrawBalls(canvas, layout.balls);
        DrawPauses(canvas, layout);
        DrawClocks(canvas, layout);
    }

    void DrawBalls(Canvas& canvas, Rect area) const {
        Canvas plot = DrawPanel(canvas, area, "Gameplay: two balls");
        DrawBall(plot, variableBall, dropTime / 1s, palette::orange);
        DrawBall(plot, fixedBall, dropTime / 1s, palette::cyan);
        const int y = area.y + area.height - 1;
        int x = canvas.Text(area.x + 2, y, " ● fixed step ", palette::cyan);
        x = canvas.Text(x, y, " ● variable step ", palette::orange);
        canvas.Text(x, y, fmt::format(" strays {} cm ", stray), stray > 0 ? Bold(palette::red) : palette::muted);
    }

    void DrawPauses(Canvas& canvas, const Layout& layout) const {
        Canvas panel = DrawPanel(canvas, layout.pauses, "Hold Gameplay");
        int held = 0;
        for (std::size_t source = 0; source < holds.size(); ++source) {
            const bool on{holds[source]};
            const int x = panel.Text(0, static_cast<int>(source), fmt::format("{} ", source + 1), Bold(palette::cyan));
            panel.Text(x, static_cast<int>(source), fmt::format("[{}] {}", on ? 'x' : ' ', pauseSources[source]),
                       on ? palette::gold : palette::text);
            held += on ? 1 : 0;
        }
        panel.Text(0, three + 1, held > 0 ? fmt::format("paused, {} deep", held) : "running",
                   held > 0 ? palette::red : palette::green);
    }

    void DrawClocks(Canvas& canvas, const Layout& layout) const {
        DrawPanel(canvas, layout.table, "Clocks");
        const Rect track = layout.SliderOf(0);
        const int x = track.x + track.width + 1;
        canvas.Text(x - 1, layout.table.y, " scale       time     delta      ticks  Hz ", palette::muted);
        for (int row = 0; row < three; ++row) {
            const auto index = static_cast<std::size_t>(row);
            const Clock clock = clocks[index];
            const int y = track.y + row;
            canvas.Text(2, y, fmt::format("{} {}", row == focus ? "▸" : " ", clockNames[index]),
                        row == focus ? Bold(palette::gold) : palette::text);
            sliders[index].Draw(canvas, layout.SliderOf(row),
                                {palette::text, row == focus ? palette::gold : palette::muted, palette::faint});
            canvas.Text(
                x, y,
                fmt::format("{:.2f}× {:8.2f} s {:6.1f} ms {:10} {:3.0f}", sliders[index].value, Time().Time(clock),
                            1000 * Time().FixedDeltaTime(clock), Time().Ticks(clock), 1 / Time().StepSize(clock)),
                Time().IsPaused(clock) ? palette::red : palette::text);
        }
    }

    const Motion<double> sweep = Motion<double>{0}.To(1, 2s).Wait(0.5s).Repeat();
    const Motion<double> beat = Motion<double>{0}.To(1, 0.8s, Ease::InOutSine).Yoyo().Repeat();

    std::array<Slider, three> sliders;
    std::array<PauseHold, three> holds;
    int focus = 0;
    int form = 1;
    Timer drop = Timer::Every(dropTime);
    Ball fixedBall, variableBall;
    int stray = 0;
    TACTUS_STATE(Lab, GameScene, sliders, holds, focus, form, drop, fixedBall, variableBall, stray)
};

}  // namespace
}  // namespace scenes::lab

void scenes::AddLab(tactus::Game& game) {
    game.AddScene<lab::Lab>("lab");
    game.DescribeScene("lab", "Scale and pause three clocks, and watch what each one moves", "Time lab");
}
