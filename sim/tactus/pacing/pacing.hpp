#pragma once

// Pacing and RunResult are part of tactus::session, which has no Asio.
#include <tactus/frames/pacing.hpp>
