#pragma once

// FrameSource is part of tactus::session, which has no Asio.
#include <tactus/frames/frame_source.hpp>
