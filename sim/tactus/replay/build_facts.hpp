#pragma once

#include <map>
#include <string>

namespace tactus::detail {

using BuildFacts = std::map<std::string, std::string>;

/// Stands among the facts of a recording that RecorderOptions::isLive was set for.
inline const BuildFacts::value_type liveFact{"input", "live"};

/// How this program was built, for a recording's header.
BuildFacts ThisBuild();

}  // namespace tactus::detail
