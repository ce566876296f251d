#include "runner/simulators/pattern.hpp"

#include <algorithm>
#include <cctype>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

/// Whether at most one letter was added, dropped, changed or swapped with the next.
bool is_one_slip_apart(std::string_view a, std::string_view b) {
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) {
    a.remove_prefix(1);
  }
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) {
    a.remove_suffix(1);
  }
  return (a.size() < 2 && b.size() < 2) ||
         (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

/// Whether the text is the name, or a mistake for it, such as "Load", " load", "lod" or "load:.3f".
bool resembles(std::string_view inside, const std::string& name) {
  if (inside == name || (inside.starts_with(name + ":") && inside.size() > name.size() + 1 &&
                         inside.find_first_of(" ,\"'", name.size()) == std::string_view::npos)) {
    return true;
  }
  const std::string word = lower_case(trimmed(inside));
  const auto is_in_names = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return word == lower_case(name) ||
         (!word.empty() && std::isalpha(static_cast<unsigned char>(word[0])) != 0 &&
          std::ranges::all_of(word, is_in_names) && is_one_slip_apart(word, lower_case(name)));
}

}  // namespace

Pattern::Pattern(std::string_view written, const std::vector<std::string>& inputs,
                 const std::string& source) {
  std::size_t copied = 0;
  for (std::size_t open = 0, close = 0;
       (open = written.find('{', close)) != std::string_view::npos &&
       (close = written.find_first_of("{}\n", open + 1)) != std::string_view::npos;) {
    const std::string_view inside = written.substr(open + 1, close - open - 1);
    const auto meant = std::ranges::find_if(
        inputs, [&](const std::string& name) { return resembles(inside, name); });
    if (written[close] != '}' || meant == inputs.end()) {
      continue;
    }
    const std::string_view before = written.substr(copied, open - copied);
    const auto input = std::ranges::find(inputs, inside);
    if (before.ends_with('{') && written.substr(close).starts_with("}}")) {
      (texts_.back() += before) += inside;
      copied = close + 1;
    } else if (input != inputs.end()) {
      texts_.back() += before;
      inputs_.push_back(input - inputs.begin());
      texts_.emplace_back();
      copied = close + 1;
    } else if (!before.ends_with('$')) {  // which is a shell's variable
      const auto line = std::count(written.begin(), written.begin() + open, '\n') + 1;
      fail(source, written.find('\n') != std::string_view::npos ? text(", line ", line, ",") : "",
           " has ", in_quotes(text('{', inside, '}')), ", which names no input but is like {",
           *meant, "}. To keep it as it is, write {{ and }} around it");
    }
  }
  texts_.back() += written.substr(copied);
}

std::string Pattern::filled(const std::vector<std::string>& values) const {
  std::string whole = texts_[0];
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    whole += values[inputs_[i]] + texts_[i + 1];
  }
  return whole;
}

}  // namespace programs
