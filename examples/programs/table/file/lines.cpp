#include "table/file/lines.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/messages.hpp"

namespace programs {
namespace {

std::size_t line_length(std::string_view text) {
  return std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }) -
         text.begin();
}

std::string_view take_line_of(std::size_t length, std::string_view& text) {
  std::string_view line = text.substr(0, length);
  text.remove_prefix(std::min(length + 1, text.size()));
  // Files that were joined have one each.
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  line.remove_prefix(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  return line;
}

}  // namespace

std::string_view take_line(std::string_view& text) { return take_line_of(line_length(text), text); }

std::optional<std::string_view> Lines::next() {
  if (std::exchange(after_return_, false) && (!unread_.empty() || refill()) &&
      unread_.front() == '\n') {
    unread_.remove_prefix(1);
  }
  std::size_t length = line_length(unread_);
  while (length == unread_.size() && length <= longest_line && refill()) {
    length = line_length(unread_);
  }
  if (unread_.empty()) {
    return std::nullopt;
  }
  ++number_;
  if (length > longest_line) {
    fail(file_.name(), ", line ", number_, ": it is longer than the limit of ", longest_line,
         " bytes");
  }
  was_ended_ = length < unread_.size();
  after_return_ = was_ended_ && unread_[length] == '\r';
  return take_line_of(length, unread_);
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
