#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "text/messages.hpp"

/// A file that lasts as long as this object.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& content) {
    static int count = 0;
    path_ =
        std::filesystem::temp_directory_path() / programs::text("bquad-", getpid(), "-", ++count);
    std::ofstream(path_, std::ios::binary) << content;
  }

  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::filesystem::remove(path_); }

  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] std::string content() const {
    std::ostringstream text;
    text << std::ifstream(path_).rdbuf();
    return text.str();
  }

 private:
  std::string path_;
};
