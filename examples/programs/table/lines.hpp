#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/messages.hpp"

namespace programs {

inline constexpr std::size_t longest_line = std::size_t{1} << 20U;

/// The lines of a file, or of standard input for "-", whatever ends them.
class Lines {
 public:
  explicit Lines(const std::string& path);

  /// Valid until the next call; nothing at the end.
  std::optional<std::string_view> next();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Of the line that `next` last gave, counting from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] bool can_rewind() const { return size_ > 0; }
  /// The share of the file read so far; 0 if its size is not known.
  [[nodiscard]] double fraction() const;
  void rewind();

 private:
  bool refill();

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::size_t size_ = 0;
  std::vector<char> buffer_ = std::vector<char>(2 * longest_line);
  std::string_view unread_;
  std::size_t consumed_ = 0;
  std::size_t number_ = 0;
  bool after_return_ = false;
};

}  // namespace programs
