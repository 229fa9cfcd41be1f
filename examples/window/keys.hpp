#pragma once

#include <map>
#include <optional>

#include <SDL.h>

#include "coins.hpp"

namespace coins {

/// By its place on the keyboard, whatever the layout.
inline Key KeyOf(SDL_Scancode place) {
    static const std::map<SDL_Scancode, Key> others{{SDL_SCANCODE_SPACE, Key::Space},
                                                    {SDL_SCANCODE_RETURN, Key::Enter},
                                                    {SDL_SCANCODE_ESCAPE, Key::Escape},
                                                    {SDL_SCANCODE_UP, Key::Up},
                                                    {SDL_SCANCODE_DOWN, Key::Down},
                                                    {SDL_SCANCODE_LEFT, Key::Left},
                                                    {SDL_SCANCODE_RIGHT, Key::Right},
                                                    {SDL_SCANCODE_HOME, Key::Home},
                                                    {SDL_SCANCODE_END, Key::End},
                                                    {SDL_SCANCODE_COMMA, Key::Comma},
                                                    {SDL_SCANCODE_PERIOD, Key::Period},
                                                    {SDL_SCANCODE_MINUS, Key::Minus},
                                                    {SDL_SCANCODE_EQUALS, Key::Equal},
                                                    {SDL_SCANCODE_TAB, Key::Tab},
                                                    {SDL_SCANCODE_BACKSPACE, Key::Backspace},
                                                    {SDL_SCANCODE_PAGEUP, Key::PageUp},
                                                    {SDL_SCANCODE_PAGEDOWN, Key::PageDown},
                                                    {SDL_SCANCODE_0, Key::Digit0}};
    const auto after = [&](Key key, SDL_Scancode first) {
        return static_cast<Key>(static_cast<int>(key) + place - first);
    };
    if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) return after(Key::A, SDL_SCANCODE_A);
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_9) return after(Key::Digit1, SDL_SCANCODE_1);
    if (place >= SDL_SCANCODE_F1 && place <= SDL_SCANCODE_F12) return after(Key::F1, SDL_SCANCODE_F1);
    return others.contains(place) ? others.at(place) : Key::None;
}

/// SDL gives the mouse in points, so the density of pixels plays no part.
inline Point CellAt(int x, int y) {
    return {std::clamp(x / cell.width, 0, screen.width - 1), std::clamp(y / cell.height, 0, screen.height - 1)};
}

/// What the keyboard or the mouse has done, if it is one of those.
inline std::optional<Event> EventOf(const SDL_Event& event) {
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        const Key key = KeyOf(event.key.keysym.scancode);
        if (key == Key::None) return std::nullopt;
        if (event.type == SDL_KEYUP) return Event::Release(key);
        return event.key.repeat != 0 ? Event::Repeat(key) : Event::Press(key);
    }
    if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        if (event.button.button > SDL_BUTTON_RIGHT) return std::nullopt;
        const Key key = std::array{Key::MouseLeft, Key::MouseMiddle, Key::MouseRight}.at(event.button.button - 1U);
        const auto [x, y] = CellAt(event.button.x, event.button.y);
        return event.type == SDL_MOUSEBUTTONUP ? Event::MouseRelease(key, x, y) : Event::MousePress(key, x, y);
    }
    if (event.type == SDL_MOUSEMOTION) {
        const Point now = CellAt(event.motion.x, event.motion.y);
        const Point before = CellAt(event.motion.x - event.motion.xrel, event.motion.y - event.motion.yrel);
        if (now != before) return Event::MouseMove(now.x, now.y);
    }
    if (event.type == SDL_MOUSEWHEEL) {
        Point mouse;
        SDL_GetMouseState(&mouse.x, &mouse.y);
        mouse = CellAt(mouse.x, mouse.y);
        return Event::Wheel(-event.wheel.y, mouse.x, mouse.y);
    }
    if (event.type == SDL_TEXTINPUT) return Event::Text(event.text.text);
    return std::nullopt;
}

}  // namespace coins
