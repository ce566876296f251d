#include "table/lines.hpp"

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

namespace programs {

Lines::Lines(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
  require(file_ != nullptr, "cannot open ", path, ": ", std::strerror(errno));
  if (path != "-" && std::filesystem::is_regular_file(path)) {
    size_ = std::filesystem::file_size(path);
  }
}

std::optional<std::string_view> Lines::next() {
  if (std::exchange(after_return_, false) && (!unread_.empty() || refill()) &&
      unread_.front() == '\n') {
    unread_.remove_prefix(1);
  }
  const auto line_length = [&] {
    return static_cast<std::size_t>(std::find_if(unread_.begin(), unread_.end(),
                                                 [](char c) { return c == '\n' || c == '\r'; }) -
                                    unread_.begin());
  };
  std::size_t length = line_length();
  while (length == unread_.size() && length <= longest_line && refill()) {
    length = line_length();
  }
  if (unread_.empty()) {
    return std::nullopt;
  }
  ++number_;
  if (length > longest_line) {
    fail(name_, ", line ", number_, ": it is longer than the limit of ", longest_line, " bytes");
  }
  std::string_view line = unread_.substr(0, length);
  after_return_ = length < unread_.size() && unread_[length] == '\r';
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  if (number_ == 1 && line.starts_with("\xEF\xBB\xBF")) {
    line.remove_prefix(3);
  }
  return line;
}

bool Lines::refill() {
  const std::size_t kept = unread_.size();
  std::memmove(buffer_.data(), kept > 0 ? unread_.data() : buffer_.data(), kept);
  const std::size_t added =
      std::fread(buffer_.data() + kept, 1, buffer_.size() - kept, file_.get());
  require(std::ferror(file_.get()) == 0, "cannot read ", name_, ": ", std::strerror(errno));
  unread_ = {buffer_.data(), kept + added};
  require(unread_.find('\0') == std::string_view::npos, name_,
          " is binary or UTF-16; save it as CSV in UTF-8");
  consumed_ += added;
  return added > 0;
}

double Lines::fraction() const {
  return size_ > 0 ? static_cast<double>(consumed_ - unread_.size()) / static_cast<double>(size_)
                   : 0;
}

void Lines::rewind() {
  require(std::fseek(file_.get(), 0, SEEK_SET) == 0, "cannot read ", name_, " again");
  unread_ = {};
  consumed_ = number_ = 0;
  after_return_ = false;
}

}  // namespace programs
