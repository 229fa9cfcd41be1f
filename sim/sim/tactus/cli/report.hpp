#pragma once

#include <tactus/cli/command.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/tracer.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// The scene, the time, the ticks, the hash and the scene's fields.
void ReportState(Invocation& invocation, const SceneManager& manager, const std::vector<std::string>& paths = {});
/// --all, which ReportState heeds.
Option AllOption();

Option ViewerOption();
/// The player that --as names, or else player 1.
int ReadViewer(const Arguments& arguments);

Option ScreenOption();
/// If --screen was given: the viewer's screen, at the size that the simulation was last told of.
void ReportScreen(Invocation& invocation, const SceneManager& manager, int viewer);

Status StatusOf(const Verdict& verdict);
Value ToValue(const Verdict& verdict);
Value ToValue(const std::vector<FieldDifference>& fields, const std::string& left, const std::string& right);

/// True for a time such as 0:07.52. That is how a viewer shows the end of a frame, rounded up, so it means that frame.
bool IsClockReading(const Arguments& arguments, const std::string& option);

/// Seeks to the instant that the option gives, and says why if that was slow. Throws InputError if there is none such.
void SeekTo(Invocation& invocation, Player& player, const std::string& option);

/// Warns of scenes that declare no state, since a replay checks nothing of them.
void WarnOfUndeclaredState(Invocation& invocation, const SceneManager& manager);

/// The shell command that starts a scene as a recording did, and feeds it a script.
std::string CommandToRunAgain(const Invocation& invocation, const RecordingHeader& header,
                              std::chrono::nanoseconds length, Rate fps, const std::string& script);

/// One word for a POSIX shell, safe on a terminal too.
std::string ShellWord(const std::string& text);

}  // namespace tactus::detail
