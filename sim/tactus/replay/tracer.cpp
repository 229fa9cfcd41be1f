#include <tactus/core/text.hpp>
#include <tactus/replay/columns.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {

Tracer::Tracer(SceneManager& manager, Sink sink, const std::vector<std::string>& paths,
               std::chrono::nanoseconds interval)
    : manager(manager), sink(std::move(sink)), fields(paths.begin(), paths.end()), interval(interval) {
    std::string header = "time_s";
    const auto addColumn = [&](const std::string& path, const Value& /*scalar*/) {
        if (columns.emplace(path, columns.size() + 1).second) header += ',' + CsvCell(path);
    };
    if (fields.empty()) fields.emplace_back();
    for (FieldPath& field : fields) field.ForEachScalar(manager, addColumn);
    for (FieldPath& field : std::span{fields}.first(paths.size())) {
        const std::optional<SceneManager> other = StartSceneWith(manager, field, true);
        const SceneManager& example = other ? *other : manager;
        field.ForEach(example, [&](const std::string& path, const Value* value) {
            ForEachScalar(value != nullptr ? *value : Value{}, path, addColumn);
        });
        if (!field.Read(example) && field.Text().find("[*]") == std::string::npos) addColumn(field.Text(), {});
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
