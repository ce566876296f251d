#include "table/file/lines.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/messages.hpp"

namespace programs {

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
    fail(file_.name(), ", line ", number_, ": it is longer than the limit of ", longest_line,
         " bytes");
  }
  std::string_view line = unread_.substr(0, length);
  was_ended_ = length < unread_.size();
  after_return_ = was_ended_ && unread_[length] == '\r';
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  // Files that were joined have one each.
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  line.remove_prefix(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  return line;
}

bool Lines::refill() {
  constexpr std::size_t least_room = 1U << 18U;
  const std::size_t kept = unread_.size();
  if (kept > 0) {
    std::memmove(buffer_.data(), unread_.data(), kept);
  }
  buffer_.resize(std::max(buffer_.size(), kept + least_room));
  const std::size_t added = file_.read(std::span(buffer_).subspan(kept));
  unread_ = {buffer_.data(), kept + added};
  return added > 0;
}

void Lines::rewind() {
  file_.rewind();
  unread_ = {};
  number_ = 0;
  after_return_ = false;
}

}  // namespace programs
