#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/scene/services.hpp>

namespace tactus {

void* ServiceRegistry::Require(void* service, const std::type_info& type) {
    if (service != nullptr) return service;
    throw Error(
        fmt::format("there is no service {} yet; add it with Game::AddService, Instance or Replace, and if "
                    "Render needs it, resolve it in Awake first",
                    boost::core::demangle(type.name())));
}

}  // namespace tactus
