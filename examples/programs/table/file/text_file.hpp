#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "table/hints.hpp"

namespace programs {

bool is_utf8(std::string_view text);

/// What to add to a message about this text; empty if it is UTF-8.
std::string encoding_advice(std::string_view text, const FormatHints& hints);

/// A file, or standard input for "-", as UTF-8. Unless the hints name an encoding, its bytes are
/// given as they are.
class TextFile {
 public:
  TextFile(const std::string& path, FormatHints hints);

  /// Returns the count of bytes, which is 0 only at the end. Throws if the file starts as a
  /// well-known form that is not text.
  std::size_t read(std::span<char> out);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool can_rewind() const { return size_ > 0; }
  /// The share of the file read so far; 0 if its size is not known.
  [[nodiscard]] double fraction() const;
  void rewind();

 private:
  std::size_t read_bytes(std::span<char> out);

  std::string name_;
  FormatHints hints_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::shared_ptr<void> converter_;
  std::string unconverted_;
  std::size_t size_ = 0;
  std::size_t consumed_ = 0;
};

}  // namespace programs
