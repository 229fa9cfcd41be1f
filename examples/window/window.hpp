#pragma once

#include <numbers>

#include <SDL.h>
#include <SDL_test_font.h>

#include <tactus/session/front_end.hpp>

#include "keys.hpp"
#include "pads.hpp"

namespace coins {

class Window : public FrontEnd {
public:
    void Open(FrontEndHooks given) override {
        hooks = std::move(given);
        // Ctrl-C stays with tactus, which ends the recording in good order.
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        SDL_SetMainReady();
        if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) != 0 ||
            SDL_CreateWindowAndRenderer(screen.width * cell.width, screen.height * cell.height,
                                        SDL_WINDOW_ALLOW_HIGHDPI, &window, &renderer) != 0)
            throw Error(std::string{"cannot open a window: "} + SDL_GetError());
        SDL_SetWindowTitle(window, "Coins");

        // With no sound card, the game is silent.
        SDL_AudioSpec sound{};
        sound.freq = samplesInSecond, sound.format = AUDIO_F32SYS, sound.channels = 1, sound.samples = 512;
        if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) speaker = SDL_OpenAudioDevice(nullptr, 0, &sound, nullptr, 0);
        SDL_PauseAudioDevice(speaker, 0);
        hooks.send(Event::Resize(screen.width, screen.height));
    }

    void Poll() override {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (const std::optional<Event> input = EventOf(event)) hooks.send(*input);
            if (event.type == SDL_CONTROLLERDEVICEADDED) pads.Plug(event.cdevice.which);
            if (event.type == SDL_QUIT) hooks.leave();
            if (event.type != SDL_WINDOWEVENT) continue;
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_GAINED) hooks.send(Event::Focus());
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) hooks.send(Event::Blur()), pads.ForgetFirst();
        }
        pads.Poll();
    }

    /// A guest hears its own coin at once, and not again when the server confirms it.
    void Hear(const SceneOutput& output) override {
        if (output.name != "beep" || !output.IsNew()) return;
        const double turn = 2 * std::numbers::pi * std::stod(output.value) / samplesInSecond;
        std::vector<float> samples;
        for (int left = samplesInSecond / 8; left > 0; --left)
            samples.push_back(static_cast<float>(Sin(turn * left) * 2 * left / samplesInSecond));
        SDL_QueueAudio(speaker, samples.data(), static_cast<Uint32>(samples.size() * sizeof(float)));
    }

    void Show(SessionView& view) override {
        int pixels = 0;
        SDL_GetRendererOutputSize(renderer, &pixels, nullptr);
        density = static_cast<double>(pixels) / (screen.width * cell.width);
        Fill(Color{0x0e1220}, {0, 0}, {screen.width * cell.width, screen.height * cell.height});

        const double alpha = view.Manager().Time().Alpha(Clock::Gameplay);
        view.Manager().VisitInDrawOrder([&](const GameNode& node) {
            if (const auto* field = dynamic_cast<const Field*>(&node)) DrawDisc(Color{0xffc857}, field->coin, 10);
            if (const auto* runner = dynamic_cast<const Runner*>(&node)) DrawRunner(*runner, alpha);
        });
        Canvas overlay{screen.width, screen.height};
        view.DrawOverlay(overlay);
        for (int y = 0; y < screen.height; ++y) {
            for (int x = 0; x < screen.width; ++x) DrawCell(overlay.At(x, y), {x * cell.width, y * cell.height});
        }
        SDL_RenderPresent(renderer);
    }

    void Close() noexcept override {
        SDLTest_CleanupTextDrawing();
        SDL_DestroyRenderer(renderer);
        SDL_Quit();
    }

private:
    static constexpr int samplesInSecond = 48'000;

    void Fill(Color color, const Vector2d& corner, const Vector2d& size) {
        const Eigen::Vector2f at = (corner * density).cast<float>(), across = (size * density).cast<float>();
        const SDL_FRect area{at.x(), at.y(), across.x(), across.y()};
        SDL_SetRenderDrawColor(renderer, color.red, color.green, color.blue, SDL_ALPHA_OPAQUE);
        SDL_RenderFillRectF(renderer, &area);
    }

    void DrawDisc(Color color, const Vector2d& centre, double radius) {
        for (int row = 0; row < 2 * radius * density; ++row) {
            const double y = (row + 0.5) / density - radius, x = std::sqrt(std::max(radius * radius - y * y, 0.0));
            Fill(color, centre + Vector2d{-x, y}, {2 * x, 1 / density});
        }
    }

    void DrawRunner(const Runner& runner, double alpha) {
        constexpr std::array colors{Color{0x62d6e8}, Color{0xf7607a}, Color{0x8fdc7a}, Color{0xbb94f7}};
        const Color color = colors.at(static_cast<std::size_t>(runner.player - 1));
        DrawDisc(color, Lerp(runner.before, runner.position, alpha), 18);
        Fill(color, {10, 10 * runner.player}, {10 * runner.score, 6});
    }

    /// SDL's font is small, so a character outside ASCII is drawn as one that is like it.
    void DrawCell(const Cell& shown, const Vector2d& corner) {
        Color ink = shown.style.foreground, ground = shown.style.background;
        if (ground.isDefault) return;
        if (Has(shown.style.attributes, Attributes::Reverse)) std::swap(ink, ground);
        Fill(ground, corner, {cell.width, cell.height});
        static const std::map<std::string_view, char> likes{{"─", '-'}, {"━", '='}, {"│", '|'}, {"×", 'x'},
                                                            {"←", '<'}, {"→", '>'}, {"↑", '^'}, {"↓", 'v'}};
        const std::string_view text = shown.Text();
        const char letter = text.size() == 1 ? text[0] : likes.contains(text) ? likes.at(text) : '*';
        SDL_SetRenderDrawColor(renderer, ink.red, ink.green, ink.blue, SDL_ALPHA_OPAQUE);
        SDL_RenderSetScale(renderer, static_cast<float>(density), static_cast<float>(2 * density));
        SDLTest_DrawCharacter(renderer, static_cast<int>(corner.x()) + 1, static_cast<int>(corner.y()) / 2 + 1,
                              static_cast<Uint32>(letter));
        SDL_RenderSetScale(renderer, 1, 1);
    }

    FrontEndHooks hooks;
    Pads pads{[this](const Event& event) { hooks.send(event); }};
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    SDL_AudioDeviceID speaker = 0;
    /// Pixels in a point.
    double density = 1;
};

}  // namespace coins
