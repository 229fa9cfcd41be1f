#pragma once

// A widget is a plain value: list it in TACTUS_STATE, give it input with Handle, and Draw it in Render. For the mouse,
// give Handle the area that Draw gets, worked out from Input().ScreenSize().

#include <optional>
#include <string>
#include <vector>

#include <tactus/canvas/canvas.hpp>
#include <tactus/input/input_reader.hpp>

namespace tactus {

struct WidgetStyle {
    Style normal{};
    /// The chosen item, a caret, a slider's handle, the full part of a bar.
    Style accent{};
    /// Borders, tracks and hints.
    Style muted = Style{}.With(Attributes::Dim);
};

/// A list with one item chosen, by up, down, W, S, home, end, the wheel or the mouse. A long one is shown in pages.
struct Menu {
    /// The item that Enter, Space or a click picked. Events after that one are left alone.
    std::optional<int> Handle(const InputReader& input, Rect area = {});
    std::optional<int> Handle(const Event& event, Rect area = {});
    void Draw(Canvas& canvas, Rect area, const WidgetStyle& style = {}) const;

    /// What follows a tab is drawn at the right edge.
    std::vector<std::string> items{};
    int selected = 0;
};
BOOST_DESCRIBE_STRUCT(Menu, (), (items, selected))

/// One line to type or paste in, with left, right, home, end, backspace, delete and Ctrl-U.
struct TextField {
    /// True at Enter. Events after that one are left alone.
    bool Handle(const InputReader& input);
    bool Handle(const Event& event);
    /// Scrolls to keep the caret in view.
    void Draw(Canvas& canvas, Rect area, const WidgetStyle& style = {}, bool focused = true) const;

    /// What is typed is composed (NFC) and loses its control characters; a tab or a line break becomes a space.
    std::string text{};
    /// In user-perceived characters (grapheme clusters).
    int maxLength = 256;
    bool masked = false;
    /// The characters between the caret and the end of the text.
    int afterCaret = 0;
};
BOOST_DESCRIBE_STRUCT(TextField, (), (text, maxLength, masked, afterCaret))

/// A number in a range, set by dragging or the wheel and, while it has the focus, by left, right, home and end.
struct Slider {
    /// True if the value changed.
    bool Handle(const InputReader& input, Rect area = {}, bool focused = true);
    bool Handle(const Event& event, Rect area = {}, bool focused = true);
    void Draw(Canvas& canvas, Rect area, const WidgetStyle& style = {}) const;

    double value = 0;
    double low = 0;
    double high = 1;
    /// Input gives `low` plus a whole number of steps, or `high`. Handle throws unless step > 0 and low <= high.
    double step = 0.1;
    bool dragging = false;
};
BOOST_DESCRIBE_STRUCT(Slider, (), (value, low, high, step, dragging))

/// A question in a box in the middle of the screen, with a row of buttons.
struct Dialog {
    /// The button that Enter, Space or a click picked; Escape picks the last. Events after that one are left alone.
    std::optional<int> Handle(const InputReader& input);
    std::optional<int> Handle(const Event& event, Size screen);
    void Draw(Canvas& canvas, const WidgetStyle& style = {}) const;

    std::string title{};
    std::string text{};
    std::vector<std::string> buttons{"OK"};
    int selected = 0;
};
BOOST_DESCRIBE_STRUCT(Dialog, (), (title, text, buttons, selected))

/// Fills `fraction` of the area from the left, to an eighth of a cell.
void DrawBar(Canvas& canvas, Rect area, double fraction, Color full = {}, Color empty = {});

}  // namespace tactus
