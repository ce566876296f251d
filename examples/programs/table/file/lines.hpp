#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "table/file/text_file.hpp"

namespace programs {

inline constexpr std::size_t longest_line = std::size_t{1} << 20U;

/// Takes the first line off the text, with one character of its end. The line has no byte order
/// mark.
std::string_view take_line(std::string_view& text);

/// The lines of a file, whatever ends them.
class Lines {
 public:
  Lines(const std::string& path, const FormatHints& hints) : file_(path, hints) {}

  /// Valid until the next call; nothing at the end.
  std::optional<std::string_view> next();

  [[nodiscard]] const TextFile& file() const { return file_; }
  /// Of the line that `next` last gave, counting from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  /// Whether that line had an end. The last of a file may lack one.
  [[nodiscard]] bool was_ended() const { return was_ended_; }
  void rewind();

 private:
  bool refill();

  TextFile file_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::size_t number_ = 0;
  bool was_ended_ = false;
  bool after_return_ = false;
};

}  // namespace programs
