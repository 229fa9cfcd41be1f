
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {

std::optional<SceneManager> StartSceneWith(const SceneManager& manager, FieldPath& path, bool mayComeLater) {
    if (path.Explain(manager, mayComeLater).empty()) return std::nullopt;
    for (const std::string& key : manager.GetGame().SceneKeys()) {
        if (key == manager.GetCurrentSceneKey()) continue;
        SceneManager other{manager.GetGame(), SimulationOf(manager).settings.All()};
        try {
            other.LoadScene(key);
        } catch (const SimulationError&) {  // NOLINT(bugprone-empty-catch): a scene that failed still has its fields.
        }
        if (path.Explain(other, mayComeLater).empty()) return other;
    }
    return std::nullopt;
}

bool HasNonFinite(std::string_view cell) {
    if (!cell.starts_with('[') && !cell.starts_with('{')) return cell == "nan" || cell == "inf" || cell == "-inf";
    bool inText = false;
    for (std::size_t at = 1; at + 3 < cell.size(); ++at) {
        if (inText && cell[at] == '\\') {
            ++at;
        } else if (cell[at] == '"') {
            inText = !inText;
        } else if (const std::string_view word = cell.substr(at, 3); !inText && (word == "nan" || word == "inf")) {
            const auto isOneOf = [](std::string_view marks, char mark) {
                return marks.find(mark) != std::string_view::npos;
            };
            if (isOneOf("[ -", cell[at - 1]) && isOneOf(",]}", cell[at + 3])) return true;
        }
    }
    return false;
}

std::string CsvCell(const Value& scalar) {
    if (std::holds_alternative<std::monostate>(scalar.scalar)) return {};
    const auto* given = std::get_if<std::string>(&scalar.scalar);
    if (given == nullptr) return ToText(scalar);
    std::string text = Printable(*given);
    if (Trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
    if (text.find_first_of(",;\"") == std::string::npos) return text;
    return '"' + boost::algorithm::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string FormatHash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

Tracer::Tracer(SceneManager& manager, Sink sink, const std::vector<std::string>& paths,
               std::chrono::nanoseconds interval)
    : manager(manager), sink(std::move(sink)), fields(paths.begin(), paths.end()), interval(interval) {
    std::string header = "time_s";
    const auto addColumn = [&](const std::string& path, const Value& /*scalar*/) {
        if (columns.emplace(path, columns.size() + 1).second) header += ',' + CsvCell(path);
    };
    if (fields.empty()) fields.emplace_back();
    for (FieldPath& field : fields) {
        if (const auto slice = FindSlice(field.Text()); slice && !NamesMany(slice->after)) {
            const Value blank = field.Blank(manager);
            const bool isPadded =
                blank.shape != Value::Shape::Scalar || !std::holds_alternative<std::monostate>(blank.scalar);
            for (std::size_t slot = 0; isPadded && slot < std::min(slice->count, limits::traceSlots); ++slot)
                ForEachScalar(blank, slice->PathTo(slice->first + slot), addColumn);
        }
        field.ForEachScalar(manager, addColumn);
    }
    for (FieldPath& field : std::span{fields}.first(paths.size())) {
        const std::optional<SceneManager> other = StartSceneWith(manager, field, true);
        const SceneManager& example = other ? *other : manager;
        field.ForEach(example, [&](const std::string& path, const Value* value) {
            ForEachScalar(value != nullptr ? *value : Value{}, path, addColumn);
        });
        if (!field.Read(example) && !NamesMany(field.Text())) addColumn(field.Text(), {});
    }
    this->sink(header + '\n');
    OnSample();
    manager.Attach(*this);
}

void Tracer::OnFrame(const FrameResult& /*frame*/) {
    if (interval == 0ns) WriteRow();
}

void Tracer::OnSample() {
    WriteRow();
    if (interval > 0ns) nextSample = manager.Now() - manager.Now() % interval + interval;
}

void Tracer::WriteRow() {
    std::vector<std::string> cells(columns.size() + 1);
    cells[0] = FormatSeconds(manager.Now());
    const auto fill = [&](const std::string& path, const Value& value) {
        if (const auto column = columns.find(path); column != columns.end()) {
            cells[column->second] = CsvCell(value);
        } else if (leftOut.empty()) {
            leftOut = path;
        }
    };
    for (FieldPath& field : fields) field.ForEachScalar(manager, fill);
    sink(Join(cells, ",") + '\n');
}

}  // namespace tactus::detail
