#include <tactus/core/text.hpp>
#include <tactus/replay/columns.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {

Tracer::Tracer(SceneManager& manager, Sink sink, std::vector<std::string> fields, std::chrono::nanoseconds interval)
    : manager(manager), sink(std::move(sink)), fields(std::move(fields)), interval(interval) {
    std::string header = "time_s";
    const auto addColumn = [&](const std::string& path) {
        if (columns.emplace(path, columns.size() + 1).second) header += ',' + CsvCell(path);
    };
    const Value start = state.Read(manager, this->fields);
    for (const auto& [path, value] : ChooseScalars(start, this->fields)) addColumn(path);
    for (const std::string& chosen : this->fields) {
        for (const std::string& path : ExpandPath(start, chosen)) {
            if (FindField(start, path) == nullptr) addColumn(path);
        }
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
    for (const auto& [path, value] : ChooseScalars(state.Read(manager, fields), fields)) {
        if (const auto column = columns.find(path); column != columns.end()) {
            cells[column->second] = CsvCell(value);
        } else if (leftOut.empty()) {
            leftOut = path;
        }
    }
    sink(Join(cells, ",") + '\n');
}

}  // namespace tactus::detail
