#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

namespace programs {

/// While it lasts, the signals by which a user or a scheduler asks a program to end set `asked`. A
/// file that grows past its limit gives an error, as on a full disk.
class Interruption {
 public:
  static inline std::atomic<bool> asked;

  Interruption() {
    asked = false;
    std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, exit statuses would be lost
    for (auto& [signal, before] : handlers_) {
      before = std::signal(
          signal, signal == SIGXFSZ ? +[](int) {} : +[](int) { asked = true; });
      if (before == SIG_IGN) {  // as under nohup
        std::signal(signal, SIG_IGN);
      }
    }
  }

  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  ~Interruption() {
    for (const auto& [signal, before] : handlers_) {
      std::signal(signal, before);
    }
  }

 private:
  std::array<std::pair<int, void (*)(int)>, 7> handlers_{{{SIGINT, {}},
                                                          {SIGTERM, {}},
                                                          {SIGHUP, {}},
                                                          {SIGUSR1, {}},
                                                          {SIGUSR2, {}},
                                                          {SIGXCPU, {}},
                                                          {SIGXFSZ, {}}}};
};

}  // namespace programs
