#pragma once

#include <set>

#include <SDL.h>

#include "coins.hpp"

namespace coins {

/// From SDL's two axes to a point of the unit disc. The dead zone is round, so the direction is kept.
inline Vector2d StickOf(Sint16 x, Sint16 y, double deadZone = 0.2) {
    const Vector2d stick = Vector2d{x, y} / SDL_JOYSTICK_AXIS_MAX;
    const double length = stick.norm();
    if (length <= deadZone) return {0, 0};
    return stick / length * std::min((length - deadZone) / (1 - deadZone), 1.0);
}

/// Gamepads as players. A pad takes the lowest number that is free, and keeps it until it is unplugged.
class Pads {
public:
    explicit Pads(std::function<void(const Event&)> send) : send(std::move(send)) {}

    void Plug(int device) {
        if (SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(device)) != nullptr) return;
        const auto seat = std::ranges::find(seats, nullptr, &Seat::pad);
        if (seat != seats.end()) seat->pad = SDL_GameControllerOpen(device);
    }

    /// Sends what has changed. A pad that is gone reads as at rest, so whatever it held is let go once.
    void Poll() {
        for (int player = 1; Seat & seat : seats) {
            if (seat.pad != nullptr && SDL_GameControllerGetAttached(seat.pad) == SDL_FALSE)
                SDL_GameControllerClose(std::exchange(seat.pad, nullptr));
            Read(seat, player++);
        }
    }

    /// Call after a Blur, which has let go of all that player 1 held.
    void ForgetFirst() { seats[0] = {seats[0].pad}; }

private:
    struct Seat {
        SDL_GameController* pad = nullptr;
        std::set<Key> held{};
        Vector2d stick{0, 0};
    };

    static constexpr std::array<std::pair<SDL_GameControllerButton, Key>, 6> buttons{{
        {SDL_CONTROLLER_BUTTON_A, Key::Space},
        {SDL_CONTROLLER_BUTTON_START, Key::Escape},
        {SDL_CONTROLLER_BUTTON_DPAD_UP, Key::Up},
        {SDL_CONTROLLER_BUTTON_DPAD_DOWN, Key::Down},
        {SDL_CONTROLLER_BUTTON_DPAD_LEFT, Key::Left},
        {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, Key::Right},
    }};

    void Read(Seat& seat, int player) {
        for (const auto& [button, key] : buttons) {
            const bool isDown = seat.pad != nullptr && SDL_GameControllerGetButton(seat.pad, button) != 0;
            if (isDown && seat.held.insert(key).second) send(Event::Press(key).From(player));
            if (!isDown && seat.held.erase(key) > 0) send(Event::Release(key).From(player));
        }
        const auto axis = [&](SDL_GameControllerAxis which) {
            return seat.pad != nullptr ? SDL_GameControllerGetAxis(seat.pad, which) : Sint16{0};
        };
        const Vector2d stick = StickOf(axis(SDL_CONTROLLER_AXIS_LEFTX), axis(SDL_CONTROLLER_AXIS_LEFTY));
        if (stick.x() != seat.stick.x()) send(Event::Control("x", stick.x()).From(player));
        if (stick.y() != seat.stick.y()) send(Event::Control("y", stick.y()).From(player));
        seat.stick = stick;
    }

    std::function<void(const Event&)> send;
    std::array<Seat, mostPlayers> seats;
};

}  // namespace coins
