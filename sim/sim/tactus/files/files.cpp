#include <algorithm>
#include <array>
#include <cerrno>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>

#ifdef _WIN32
#include <share.h>
#else
#include <sys/file.h>
#endif

namespace tactus::detail {

void RefuseFile(const char* verb, const std::string& path, int error) {
    throw InputError(fmt::format("cannot {} {}: {}", verb, Quote(path), std::generic_category().message(error)));
}

std::ifstream OpenToRead(const std::string& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(NativePath(path), ignored)) RefuseFile("read", path, EISDIR);
    std::ifstream stream{NativePath(path), std::ios::binary};
    if (!stream) RefuseFile("read", path, errno);
    return stream;
}

std::string ReadWhole(const std::string& path) {
    std::ifstream stream = OpenToRead(path);
    std::string content;
    for (std::array<char, 65'536> chunk; stream.read(chunk.data(), chunk.size()).gcount() > 0;) {
        content.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
        if (content.size() > limits::fileBytes) {
            throw InputError(fmt::format("{} is larger than the limit of {} MiB", Quote(path),
                                         limits::fileBytes / limits::mebibyte));
        }
    }
    if (stream.bad()) RefuseFile("read", path, errno);
    return content;
}

bool IsSameFile(const std::string& left, const std::string& right) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path first = NativePath(left), second = NativePath(right);
    if (fs::exists(first, ignored))
        return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
    const auto resolved = [&](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    };
    return !resolved(first).empty() && resolved(first) == resolved(second);
}

namespace {

struct stat FactsOf(int descriptor) {
    struct stat facts{};
    fstat(descriptor, &facts);
    return facts;
}

#ifdef _WIN32
int OpenAlone(const std::string& path, Readers /*readers*/) {
    constexpr unsigned long sharingViolation = 32;
    const int descriptor = _wsopen(NativePath(path).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_BINARY | O_NOINHERIT,
                                   SH_DENYWR, S_IREAD | S_IWRITE);
    if (descriptor < 0 && _doserrno == sharingViolation) errno = EWOULDBLOCK;
    return descriptor;
}

int SyncToDisk(int descriptor) { return _commit(descriptor); }
#else
/// Gives -1 and sets errno; to EWOULDBLOCK if another writer has the file.
int OpenAlone(const std::string& path, Readers readers) {
    const int descriptor =
        open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, readers == Readers::Usual ? 0666 : 0600);
    if (descriptor < 0 || !S_ISREG(FactsOf(descriptor).st_mode)) return descriptor;
    // Some network file systems have no locks, and give another error.
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return descriptor;
    close(descriptor);
    errno = EWOULDBLOCK;
    return -1;
}

int SyncToDisk(int descriptor) { return fsync(descriptor); }
#endif

}  // namespace

OutputFile::OutputFile(const std::string& path, Readers readers, const std::string& shownAs)
    : name(shownAs.empty() ? path : shownAs), descriptor(OpenAlone(path, readers)) {
    if (descriptor >= 0) return;
    if (errno == EWOULDBLOCK)
        throw InputError(fmt::format("cannot write {}: another program is writing it", Quote(name)));
    Fail();
}

OutputFile::~OutputFile() {
    try {
        Flush();
    } catch (...) {  // NOLINT(bugprone-empty-catch): a caller that needs to know has called Flush.
    }
    close(descriptor);
}

bool OutputFile::HasContent() const {
    const struct stat facts = FactsOf(descriptor);
    return S_ISREG(facts.st_mode) && facts.st_size > 0;
}

void OutputFile::CutTo(std::uint64_t size) {
    if (!IsParents() && HasContent() && ftruncate(descriptor, static_cast<off_t>(size)) != 0) Fail();
}

void OutputFile::Write(std::string_view bytes) {
    constexpr std::size_t mostKeptBack = 8192;
    unwritten += bytes;
    if (unwritten.size() >= mostKeptBack) Flush();
}

void OutputFile::Flush() {
    constexpr std::size_t mostAtOnce = 1 << 30;
    if (IsParents()) unwritten.clear();
    for (std::string_view rest = unwritten; !rest.empty();) {
        const ssize_t written =
            write(descriptor, rest.data(), static_cast<unsigned>(std::min(rest.size(), mostAtOnce)));
        if (written < 0 && errno != EINTR) Fail();
        if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    }
    unwritten.clear();
}

void OutputFile::Sync() {
    Flush();
    if (HasContent() && SyncToDisk(descriptor) != 0) Fail();
}

void OutputFile::Fail() {
    failed = true;
    unwritten.clear();
    RefuseFile("write", name, errno);
}

void SyncFolder(const std::filesystem::path& folder) {
    // Windows cannot open a folder, and some file systems cannot sync one; neither needs it.
    const int descriptor = open(folder.string().c_str(), O_RDONLY);
    if (descriptor < 0) return;
    SyncToDisk(descriptor);
    close(descriptor);
}

bool MakeNewFile(const std::filesystem::path& path) {
#ifdef _WIN32
    const int descriptor = _wopen(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, S_IREAD | S_IWRITE);
#else
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
#endif
    if (descriptor >= 0) close(descriptor);
    return descriptor >= 0;
}

void RemoveUnlessInUse(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return;
    const int descriptor = OpenAlone(path.string(), Readers::Usual);
    if (descriptor < 0) return;
    // Windows removes no file that is open.
    close(descriptor);
    std::filesystem::remove(path, ignored);
}

std::filesystem::path FreeNameBeside(const std::filesystem::path& path, std::string_view mark) {
    std::error_code ignored;
    for (int number = 1;; ++number) {
        auto name = path.parent_path() / NativePath(fmt::format("{}.{}-{}{}", path.stem().string(), mark, number,
                                                                path.extension().string()));
        if (!exists(symlink_status(name, ignored))) return name;
    }
}

void ExpectWritable(const std::string& path) {
    std::error_code ignored;
    const bool existed = std::filesystem::exists(std::filesystem::symlink_status(NativePath(path), ignored));
    OutputFile{path}.Flush();
    if (!existed) std::filesystem::remove(NativePath(path), ignored);
}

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

void WriteWhole(const std::string& path, std::string_view bytes, Readers readers) {
    ReplacementFile file{path, readers};
    file.Write(bytes);
    file.Commit();
}

}  // namespace tactus::detail
