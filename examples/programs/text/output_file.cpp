#include "text/output_file.hpp"

#include <filesystem>
#include <fstream>
#include <random>

#include "text/messages.hpp"

namespace programs {
namespace {

std::string partial_name(const std::string& path) {
  return text(path, ".", std::random_device()(), ".partial");
}

}  // namespace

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

void require_same_kind(const std::string& option, const std::string& path, const std::string& start,
                       const std::string& kind) {
  if (!std::filesystem::exists(path) || std::filesystem::is_empty(path)) {
    return;
  }
  std::string found(start.size(), '\0');
  std::ifstream(path, std::ios::binary).read(found.data(), std::ssize(found));
  require(found == start, option, " would overwrite ", path, ", which is not ", kind,
          " such as it writes; give another name, or remove that file first");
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
