#include "text/terminal.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <utility>

#include "text/advice.hpp"
#include "text/messages.hpp"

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

std::string partial_name(const std::string& path) {
  return text(path, ".", std::random_device()(), ".partial");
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
    std::cerr << "warning (" << warning.code << "): " << in_flags(warning.message) << '\n';
  }
}

bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  return fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

void require_writable(const std::string& path) {
  namespace fs = std::filesystem;
  require(!fs::exists(path) || fs::is_regular_file(path), "cannot write ", path,
          ": it is not a regular file");
  const std::string trial = partial_name(path);
  const bool opened = std::ofstream(trial).is_open();
  require(opened && fs::remove(trial), "cannot write ", path,
          ": its folder is missing or read-only");
}

void replace_file(const std::string& path, const std::string& content) {
  const std::string partial = partial_name(path);
  std::ofstream file(partial, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    std::filesystem::remove(partial);
    fail<std::runtime_error>("cannot write ", path);
  }
  std::filesystem::rename(partial, path);
}

}  // namespace programs
