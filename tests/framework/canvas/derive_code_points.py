"""Prints framework/tactus/canvas/code_point_table.hpp: derive_code_points.py FOLDER

FOLDER is the Unicode Character Database of version 15.0, such as /usr/share/unicode of Debian 12's unicode-data.
"""

import sys
from pathlib import Path

CODE_POINTS = 0x110000
# In the order of BreakClass.
CLASSES = ["Other", "Control", "Extend", "ZWJ", "Regional_Indicator", "Prepend", "SpacingMark", "L", "V", "T", "LV", "LVT",
           "Extended_Pictographic"]
UNASSIGNED = 0xF
SOFT_HYPHEN = 0xAD
HEAD = """#pragma once

#include <array>
#include <cstdint>

// Made by tests/framework/canvas/derive_code_points.py from the Unicode Character Database 15.0.

namespace tactus::detail {

/// Runs of code points that are alike. In hexadecimal, an entry is its run's first code point, a digit for the
/// BreakClass, and a digit for the columns. All Hangul syllables are given as LV.
// clang-format off
inline constexpr auto codePointRuns = std::to_array<std::uint32_t>({"""
TAIL = """});
// clang-format on

}  // namespace tactus::detail"""


def read_property(path: Path) -> dict[int, set[str]]:
    values: dict[int, set[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if fields := line.partition("#")[0].strip():
            codes, value = (field.strip() for field in fields.split(";"))
            first, _, last = codes.partition("..")
            for code in range(int(first, 16), int(last or first, 16) + 1):
                values.setdefault(code, set()).add(value)
    return values


def columns_of(code: int, category: set[str], breaks: set[str], width: set[str]) -> int:
    """As terminals count: the jamo that complete a syllable take no room, and spacing marks do."""
    if code == SOFT_HYPHEN or "Mc" in category:
        return 1
    if category & {"Mn", "Me", "Cf", "Cc", "Cs", "Zl", "Zp"} or breaks & {"V", "T"}:
        return 0
    return 2 if width & {"W", "F"} else 1


def main() -> None:
    folder = Path(sys.argv[1])
    if "-15.0.0.txt" not in (folder / "EastAsianWidth.txt").read_text(encoding="utf-8")[:80]:
        sys.exit(f"{folder} is not of Unicode 15.0")
    categories = read_property(folder / "extracted/DerivedGeneralCategory.txt")
    breaks = read_property(folder / "auxiliary/GraphemeBreakProperty.txt")
    emoji = read_property(folder / "emoji/emoji-data.txt")
    widths = read_property(folder / "EastAsianWidth.txt")

    runs: list[int] = []
    for code in range(CODE_POINTS):
        names = breaks.get(code, set()) | emoji.get(code, set())
        names = {"Control"} if names & {"CR", "LF"} else {"LV"} if "LVT" in names else names
        kind = next((index for index, name in enumerate(CLASSES) if name in names), 0)
        traits = kind << 4 | columns_of(code, categories[code], names, widths.get(code, set()))
        if "Cn" in categories[code]:
            traits = UNASSIGNED << 4 | 1
        if not runs or runs[-1] & 0xFF != traits:
            runs.append(code << 8 | traits)

    print(HEAD)
    for start in range(0, len(runs), 9):
        print("   ", *(f"0x{run:08X}," for run in runs[start : start + 9]))
    print(TAIL)


if __name__ == "__main__":
    main()
