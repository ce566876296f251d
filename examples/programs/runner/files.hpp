#pragma once

// Files through their descriptors, which no simulator inherits.

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace programs {

/// The text of `errno`.
std::string last_error();

/// Closes its descriptor, which is negative if there is none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  /// `flags` are those of `open`. Throws if the file cannot be opened.
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

  /// From where it stands to the end, or so many bytes.
  [[nodiscard]] std::string read(std::size_t most = std::string::npos) const;

  /// Whether all were written; if not, `last_error` says why.
  [[nodiscard]] bool write(std::string_view bytes) const;

 private:
  int number_;
};

/// Empty if there is no such file.
std::string content_of(const std::filesystem::path& path, std::size_t most = std::string::npos);

/// The bytes are on the disk when this returns. If it throws, the file is as it was.
void append_durably(const std::filesystem::path& path, std::string_view bytes);

/// Lets the process hold the files of so many runs at once, or throws if the system will not.
void allow_files_for(std::ptrdiff_t jobs);

}  // namespace programs
