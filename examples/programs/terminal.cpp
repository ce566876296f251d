#include "terminal.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "messages.hpp"

namespace programs {

ProgressLine::~ProgressLine() {
  if (shown_) {
    std::cerr << "\r\033[K";
  }
}

bquad::Progress ProgressLine::callback() {
  if (isatty(STDERR_FILENO) == 0) {
    return {};
  }
  return [this](std::string_view stage, double fraction) {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_) {
      std::cerr << "\r\033[K" << stage << "... " << static_cast<int>(100 * fraction) << '%'
                << std::flush;
      next_ = now + std::chrono::milliseconds(200);
      shown_ = true;
    }
    return true;
  };
}

void print_warnings(const std::vector<bquad::Warning>& warnings) {
  for (const bquad::Warning& warning : warnings) {
    std::cerr << "warning (" << warning.code << "): " << warning.message << '\n';
  }
}

void require_writable(const std::string& path) {
  namespace fs = std::filesystem;
  require(!fs::exists(path) || fs::is_regular_file(path), "cannot write ", path,
          ": it is not a regular file");
  const fs::path folder = fs::absolute(path).parent_path();
  require(access(folder.c_str(), W_OK) == 0, "cannot write ", path,
          ": its folder is missing or read-only");
}

void replace_file(const std::string& path, const std::string& content) {
  const std::string partial = path + "." + std::to_string(getpid()) + ".partial";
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
