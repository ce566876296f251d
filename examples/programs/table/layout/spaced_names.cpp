#include "table/layout/spaced_names.hpp"

#include <string_view>

#include "table/fields.hpp"

namespace programs {
namespace {

bool is_blank_at(std::string_view text, std::size_t at) {
  return text[at] == ' ' || text[at] == '\t';
}

bool starts_word(std::string_view text, std::size_t at) {
  return at < text.size() && !is_blank_at(text, at) && (at == 0 || is_blank_at(text, at - 1));
}

/// `starts_name` is given the place of each word but the first, and the depth of brackets there.
template <class Rule>
std::vector<std::string> cut_where(std::string_view line, Rule starts_name) {
  std::vector<std::string> names;
  std::size_t start = line.find_first_not_of(" \t");
  int depth = 0;
  for (std::size_t at = start; at < line.size(); ++at) {
    if (at > start && starts_word(line, at) && starts_name(at, depth)) {
      names.emplace_back(trimmed(line.substr(start, at - start)));
      start = at;
    }
    depth +=
        (line[at] == '(' || line[at] == '[' ? 1 : 0) - (line[at] == ')' || line[at] == ']' ? 1 : 0);
  }
  if (start < line.size()) {
    names.emplace_back(trimmed(line.substr(start)));
  }
  return names;
}

}  // namespace

std::vector<std::vector<std::string>> spaced_names(const std::string& line,
                                                   const std::string& row) {
  return {
      cut_where(line, [](std::size_t, int) { return true; }),
      cut_where(line, [&](std::size_t at,
                          int) { return line[at - 1] == '\t' || is_blank_at(line, at - 2); }),
      cut_where(line, [&](std::size_t at,
                          int depth) { return depth == 0 && line[at] != '(' && line[at] != '['; }),
      cut_where(line, [&](std::size_t at, int) { return starts_word(row, at); })};
}

}  // namespace programs
