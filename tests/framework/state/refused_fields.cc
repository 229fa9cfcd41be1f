// This must not compile: test.cmake checks what the compiler says.
#include <unordered_map>

#include <tactus/scene/services.hpp>
#include <tactus/state/declare.hpp>

class Refused : public tactus::detail::Stateful {
    int* pointer = nullptr;
    std::unordered_map<int, int> unordered;
    TACTUS_STATE(Refused, tactus::detail::Stateful, pointer, unordered)
};

inline int Draw(const tactus::ServiceRegistry& services) { return services.Instance<int>(); }
