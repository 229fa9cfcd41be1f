#include <cerrno>
#include <random>

#include <fmt/format.h>

#include <tactus/files/native_path.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/files/replacement_file.hpp>

namespace tactus::detail {

ReplacementFile::ReplacementFile(const std::string& path, Readers readers) : path(path) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status status = fs::status(NativePath(path), error);
    if (exists(status) && !is_regular_file(status)) {
        file.emplace(path);
        return;
    }
    if (exists(status)) old.emplace(path);
    target = fs::weakly_canonical(fs::absolute(NativePath(path), error), error);
    if (error) RefuseFile("write", path, error.value());
    draft = target.parent_path() / fmt::format(".tactus-draft-{:08x}", std::random_device{}());
    file.emplace(draft.string(), readers, path);
    if (exists(status)) fs::permissions(draft, status.permissions(), error);
}

ReplacementFile::~ReplacementFile() {
    if (file && file->IsParents()) return;
    file.reset();
    std::error_code ignored;
    if (!draft.empty()) std::filesystem::remove(draft, ignored);
}

void ReplacementFile::Commit() {
    if (file->HasFailed()) RefuseFile("write", path, EIO);
    file->Sync();
    if (draft.empty() || file->IsParents()) return;
    // Windows renames no file that is open.
    file.reset();
    old.reset();
    std::error_code error;
    std::filesystem::rename(draft, target, error);
    if (error) RefuseFile("write", path, error.value());
    SyncFolder(target.parent_path());
}

void ReplaceFile(const std::string& path, std::string_view bytes, Readers readers) {
    ReplacementFile file{path, readers};
    file.Write(bytes);
    file.Commit();
}

}  // namespace tactus::detail
