#include <tactus/cli/failure.hpp>
#include <tactus/replay/records.hpp>
#include <tactus/scene/simulation_error.hpp>

namespace tactus::detail {

Status StatusOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(CauseOf(exception));
    } catch (const DamagedRecording&) {
        return Status::Damaged;
    } catch (const InputError&) {
        return Status::BadInput;
    } catch (...) {
        return Status::Failed;
    }
}

}  // namespace tactus::detail
