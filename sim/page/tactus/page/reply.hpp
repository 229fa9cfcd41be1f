#pragma once

#include <chrono>
#include <functional>
#include <string>

#include <tactus/canvas/canvas.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// What the browser page gets for a request. sim/page/browser/protocol.ts gives the shape of each.
struct PageReply {
    Value facts = Value::Object();
    /// A picture, or the points of a curve.
    std::string bytes{};
};

/// Any steady reading of the wall time.
using PageClock = std::function<std::chrono::nanoseconds()>;

/// The time budget of one request; the remaining work waits for the next request.
inline constexpr std::chrono::milliseconds pageSlice{12};

/// A blank canvas for a player's screen, or for as much of it as a page can show.
Canvas CanvasFor(Size screen);

/// Eight bytes for each cell, row by row: the text's red, green and blue, the attributes, the background's three, and
/// the width. Then the text of each cell, and a newline. Default, dim and reversed colours are worked out.
PageReply PictureOf(const Canvas& canvas);

}  // namespace tactus::detail
