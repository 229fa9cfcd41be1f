#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/edition.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/lines.hpp>
#include <tactus/core/text.hpp>

namespace tactus {

void detail::ForEachLine(std::string_view text, const std::string& source,
                         const std::function<bool(const TextLine&)>& visit) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    const auto endsLine = [](char letter) { return letter == '\r' || letter == '\n'; };
    for (std::size_t number = 1; !text.empty(); ++number) {
        if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
        const std::string_view line{text.begin(), std::ranges::find_if(text, endsLine)};
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
        if (line.size() > detail::limits::lineBytes) {
            throw InputError(
                source, number,
                fmt::format("the line is longer than {} MiB", detail::limits::lineBytes / detail::limits::mebibyte));
        }
        if (!detail::IsUtf8(line) || line.find('\0') != std::string_view::npos) {
            throw InputError(source, number, "this is not UTF-8 text; save the file as UTF-8");
        }
        if (!line.empty() && !visit({number, line})) return;
    }
}

std::vector<TextLine> SplitLines(std::string_view text, const std::string& source) {
    std::vector<TextLine> lines;
    detail::ForEachLine(text, source, [&](const TextLine& line) {
        if (!detail::Trim(line.text).empty()) lines.push_back(line);
        return true;
    });
    return lines;
}

std::vector<TextLine> SplitRows(std::string_view text, const std::string& source) {
    std::vector<TextLine> rows;
    detail::ForEachLine(text, source, [&](const TextLine& line) {
        if (detail::rules::RowsKeepTheirSpaces()) {
            rows.push_back(line);
        } else if (!detail::Trim(line.text).empty()) {
            rows.push_back({line.number, line.text.substr(0, line.text.find_last_not_of(" \t") + 1)});
        }
        return true;
    });
    return rows;
}

}  // namespace tactus
