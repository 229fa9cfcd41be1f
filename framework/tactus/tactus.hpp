#pragma once

// All that a scene needs.

#include <tactus/canvas/canvas.hpp>
#include <tactus/canvas/pixels.hpp>
#include <tactus/canvas/widgets.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/core/edition.hpp>
#include <tactus/core/table.hpp>
#include <tactus/input/input_reader.hpp>
#include <tactus/math/easing.hpp>
#include <tactus/math/eigen.hpp>
#include <tactus/math/functions.hpp>
#include <tactus/math/rng.hpp>
#include <tactus/math/sort.hpp>
#include <tactus/math/spatial_grid.hpp>
#include <tactus/math/vectors.hpp>
#include <tactus/scene/alarm.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/scene.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/scene/sequence.hpp>
#include <tactus/scene/state_machine.hpp>
#include <tactus/state/containers.hpp>
#include <tactus/state/eigen.hpp>
#include <tactus/tasks/motion.hpp>
#include <tactus/tasks/tween.hpp>
#include <tactus/time/time_service.hpp>
