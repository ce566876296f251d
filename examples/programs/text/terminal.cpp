#include "text/terminal.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cmath>
#include <cstdio>
#include <iostream>
#include <utility>

#include "text/advice.hpp"
#include "text/messages.hpp"
#include "text/printable.hpp"

namespace programs {
namespace {

bool errors_go_to_a_terminal() {
#ifdef _WIN32
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

/// Nothing until there is enough to judge by.
std::string time_left(double elapsed, double fraction) {
  if (elapsed < 1 || fraction < 0.02) {
    return "";
  }
  const double seconds = elapsed * (1 - fraction) / fraction;
  return seconds < 90 ? text(", about ", std::ceil(seconds), " s left")
                      : text(", about ", std::round(seconds / 60), " min left");
}

}  // namespace

ProgressLine::~ProgressLine() {
  if (shown_) {
    std::cerr << "\r\033[K";
  }
}

bquad::Progress ProgressLine::callback() {
  if (!errors_go_to_a_terminal()) {
    return {};
  }
  return [this](std::string_view stage, double fraction) {
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(fraction_, fraction) > fraction) {
      start_ = now;
    }
    if (now >= next_) {
      std::cerr << "\r\033[K" << stage << "... " << static_cast<int>(100 * fraction) << '%'
                << time_left(std::chrono::duration<double>(now - start_).count(), fraction)
                << std::flush;
      next_ = now + std::chrono::milliseconds(200);
      shown_ = true;
    }
    return true;
  };
}

void print_warnings(const std::vector<bquad::Warning>& warnings) {
  for (const bquad::Warning& warning : warnings) {
    std::cerr << "warning (" << warning.code << "): " << printable(in_flags(warning)) << '\n';
  }
}

}  // namespace programs
