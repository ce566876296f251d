#include "table.hpp"

#include <algorithm>
#include <bquad/core/errors.hpp>

namespace programs {
namespace {

/// Whether a quoted field is still open at the end of the line.
bool ends_inside_quotes(std::string_view line) {
  const std::size_t first = line.find('"');
  return first != std::string_view::npos && std::count(line.begin(), line.end(), '"') % 2 == 1 &&
         !trimmed(line).starts_with('#') &&
         (first == 0 || std::string_view(",;\t|").find(line[first - 1]) != std::string_view::npos);
}

}  // namespace

Table::Table(const std::string& path, const FormatHints& hints) : lines_(path) {
  constexpr std::size_t lines_to_look_at = 200;
  std::vector<NumberedLine> first_lines;
  std::size_t bytes = 0;
  for (std::size_t useful = 0; useful < lines_to_look_at && bytes < 8 * longest_line;) {
    const std::optional<std::string_view> line = next_record();
    if (!line) {
      break;
    }
    // Of a run of comments and blank lines, only the last comment can be a header.
    const bool ignorable = is_ignorable(*line);
    if (ignorable && line->find('#') == std::string_view::npos) {
      continue;
    }
    if (ignorable && !first_lines.empty() && is_ignorable(first_lines.back().text)) {
      first_lines.pop_back();
    }
    first_lines.push_back({current_.number, std::string(*line)});
    useful += ignorable ? 0 : 1;
    bytes += ignorable ? 0 : line->size();
  }
  try {
    layout_ = detect_layout(first_lines, hints);
  } catch (const std::invalid_argument& error) {
    fail(file_name(), ": ", error.what());
  }
  looked_at_.assign(first_lines.begin(), first_lines.end());
  splitter_ = Splitter(layout_.separator);
  for (std::size_t field = 0; field < layout_.names.size(); ++field) {
    if (!layout_.names[field].empty()) {
      names_.push_back(layout_.names[field]);
      fields_.push_back(field);
    }
  }
}

Index Table::column(const std::string& name) const {
  for (const bool exactly : {true, false}) {
    const auto matches = [&](const std::string& other) {
      return exactly ? other == name : lower_case(other) == lower_case(name);
    };
    const auto count = std::count_if(names_.begin(), names_.end(), matches);
    require(count < 2, file_name(), " has ", count, " columns named ", in_quotes(name),
            "; give the position of one, counting from 1");
    if (count == 1) {
      return std::find_if(names_.begin(), names_.end(), matches) - names_.begin();
    }
  }
  const double position = parse_number(name).value_or(0);
  require(position >= 1 && position <= static_cast<double>(names_.size()) &&
              position == std::floor(position),
          file_name(), " has no column ", in_quotes(name), "; its columns are ", joined(names_),
          has_header() ? "" : ", since it has no header");
  return static_cast<Index>(position) - 1;
}

std::optional<std::string_view> Table::next_record() {
  std::optional<std::string_view> line = lines_.next();
  current_.number = lines_.number();
  if (!line || !ends_inside_quotes(*line)) {
    return line;
  }
  current_.text = *line;
  do {
    line = lines_.next();
    require(line && current_.text.size() < longest_line, file_name(), ", line ", current_.number,
            ": a quote is never closed");
    (current_.text += ' ') += line.value_or("");
  } while (!line || std::count(line->begin(), line->end(), '"') % 2 == 0);
  return current_.text;
}

std::optional<std::string_view> Table::next_row() {
  while (true) {
    std::optional<std::string_view> line;
    if (looked_at_.empty()) {
      line = next_record();
    } else {
      current_ = std::move(looked_at_.front());
      looked_at_.pop_front();
      line = current_.text;
    }
    if (!line || (current_.number >= layout_.first_row && !is_ignorable(*line))) {
      return line;
    }
  }
}

double Table::number(std::string_view field, Index column) const {
  const bool mixed_marks = layout_.decimal_comma && field.find('.') != std::string_view::npos;
  const std::optional<double> value = parse_number(field, layout_.decimal_comma);
  if (value && std::isfinite(*value) && !mixed_marks) [[likely]] {
    return *value;
  }
  std::string cause =
      in_quotes(field) + " is not a number; mend it, or if the column is a label, give --ignore";
  if (field.empty()) {
    cause = "the value is missing";
  } else if (mixed_marks) {
    cause = in_quotes(field) +
            " has a point, but the file uses decimal commas; save it with one decimal mark and no "
            "thousands separators";
  } else if (value) {
    cause = in_quotes(field) + " is not finite";
  }
  fail(file_name(), ", line ", current_.number, ", column ", fields_[column] + 1, " (",
       names_[column], "): ", cause);
}

Matrix Table::read(const std::vector<Index>& columns, Index most_rows, Index may_be_empty) {
  const std::size_t width = layout_.names.size();
  std::vector<double> values;
  Index rows = 0;
  for (std::optional<std::string_view> line; rows < most_rows && (line = next_row()); ++rows) {
    const std::vector<std::string_view>& fields = splitter_(*line);
    std::size_t used = fields.size();
    while (used > 0 && fields[used - 1].empty()) {
      --used;
    }
    const bool short_of_optional = may_be_empty >= 0 && fields.size() == fields_[may_be_empty] &&
                                   fields_[may_be_empty] == fields_.back();
    if (used > fields_.back() + 1 || (fields.size() <= fields_.back() && !short_of_optional))
        [[unlikely]] {
      fail(file_name(), ", line ", current_.number, ": it has ", fields.size(),
           " fields, but the table has ", width);
    }
    for (const Index column : columns) {
      const std::string_view field = fields_[column] < fields.size() ? fields[fields_[column]] : "";
      values.push_back(field.empty() && column == may_be_empty ? std::nan("")
                                                               : number(field, column));
    }
  }
  return Matrix::Map(values.data(), std::ssize(columns), rows).transpose();
}

Matrix Table::read_all(const std::vector<Index>& columns, Index most_values, Index may_be_empty) {
  const Index most_rows = most_values / std::max<Index>(std::ssize(columns), 1);
  Matrix values = read(columns, most_rows + 1, may_be_empty);
  require(values.rows() <= most_rows, file_name(), " has more than the limit of ", most_rows,
          " rows");
  return values;
}

void Table::rewind() {
  lines_.rewind();
  looked_at_.clear();
}

}  // namespace programs
