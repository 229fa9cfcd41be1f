#pragma once

#include <cstdio>
#include <filesystem>
#include <thread>

#include <boost/algorithm/string/replace.hpp>
#include <boost/test/unit_test.hpp>

#include <tactus/core/duration.hpp>

namespace tactus::test {

/// A shell in a real terminal of 80 × 24, with a tmux server and a folder of its own.
class Tmux {
public:
    Tmux() {
        std::string pattern = std::filesystem::temp_directory_path() / "tactus-XXXXXX";
        BOOST_TEST_REQUIRE(mkdtemp(pattern.data()) != nullptr);
        folder = pattern;
        // A sanitizer would turn a crash into an exit status of its own.
        Ask("new-session -d -x 80 -y 24 -c " + Quoted(folder) + " env PS1='ready> ' HISTFILE= " +
            Quoted("XDG_STATE_HOME=" + pattern) + " ASAN_OPTIONS=handle_segv=0 bash --norc --noediting");
        Await("ready>");
        Enter("ulimit -c 0; PATH=" + Quoted(PROGRAM_FOLDER) + ":$PATH; stty -g >modes; clear; echo set$?");
        Await("set0");
    }
    Tmux(const Tmux&) = delete;
    Tmux& operator=(const Tmux&) = delete;
    ~Tmux() {
        Ask("kill-server");
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    /// Runs a tmux command, and gives what it prints.
    std::string Ask(const std::string& command) const {
        const std::string line = "LC_ALL=C.UTF-8 tmux -u -f /dev/null -S " + Quoted(folder / "socket") + ' ' + command;
        std::FILE* pipe = popen(line.c_str(), "r");
        std::string output;
        for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
        pclose(pipe);
        return output;
    }

    /// By tmux's names for them.
    void Press(const std::string& keys) const { Ask("send-keys " + keys); }
    void Send(const std::string& bytes) const { Ask("send-keys -l -- " + Quoted(bytes)); }
    void Enter(const std::string& line) const { Send(line + '\r'); }
    [[nodiscard]] std::string Screen() const { return Ask("capture-pane -p -J"); }

    /// Waits for the screen to show this, or to stop showing it.
    void Await(const std::string& text, bool shown = true) const {
        const auto deadline = std::chrono::steady_clock::now() + 60s;
        const auto isSo = [&] { return (Screen().find(text) != std::string::npos) == shown; };
        bool happened = false;
        while (!(happened = isSo()) && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(30ms);
        BOOST_TEST_REQUIRE(happened, "waiting for \"" << text << "\" on:\n" << Screen());
    }

    /// Waits for the shell, which must find the terminal as it was, and that status.
    void ExpectShell(int status) const {
        Await("ready>");
        BOOST_TEST(Ask("display -p '#{alternate_on}#{mouse_any_flag}#{mouse_sgr_flag} #{cursor_flag}#{wrap_flag}'") ==
                   "000 11\n");
        Enter("echo status=$? modes=$(stty -g | cmp - modes && echo same).");
        Await("status=" + std::to_string(status) + " modes=same.");
    }

    /// Starts a program on a clear screen, and waits for it to show this.
    void Start(const std::string& command, const std::string& text) const {
        Enter("clear; " + command);
        Await(text);
    }

    std::filesystem::path folder;

private:
    static std::string Quoted(const std::string& text) {
        return '\'' + boost::algorithm::replace_all_copy(text, "'", "'\\''") + '\'';
    }
};

}  // namespace tactus::test
