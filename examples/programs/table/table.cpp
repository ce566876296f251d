#include "table/table.hpp"

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <functional>

#include "table/runs_format.hpp"

namespace programs {
namespace {

/// Whether a quoted field is still open at the end of the line.
bool ends_inside_quotes(std::string_view line) {
  const std::size_t first = line.find('"');
  return first != std::string_view::npos && std::count(line.begin(), line.end(), '"') % 2 == 1 &&
         comment_sign_length(line) == 0 &&
         (first == 0 || std::string_view(",;\t|").find(line[first - 1]) != std::string_view::npos);
}

/// A name without what a shell, a list of columns or a comment sign may change.
std::string loosely(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ',' || c == '%' || c == '!'; }, ' ');
  return lower_case(single_spaced(name));
}

}  // namespace

Table::Table(const std::string& path, const FormatHints& hints)
    : lines_(path), missing_(hints.missing) {
  constexpr std::size_t lines_to_look_at = 200;
  std::vector<NumberedLine> first_lines;
  std::size_t bytes = 0;
  bool has_rows = false;  // a Geo-EAS file may first have a line for each of many names
  for (std::size_t useful = 0;
       (useful < lines_to_look_at || (!has_rows && useful < most_columns + lines_to_look_at)) &&
       bytes < 8 * longest_line;) {
    const std::optional<std::string_view> line = next_record();
    if (!line) {
      break;
    }
    // Of a run of comments and blank lines, only the last comment can be a header.
    const bool ignorable = is_ignorable(*line);
    if (ignorable && comment_sign_length(*line) == 0) {
      continue;
    }
    if (ignorable && !first_lines.empty() && is_ignorable(first_lines.back().text)) {
      first_lines.pop_back();
    }
    first_lines.push_back({current_.number, std::string(*line)});
    useful += ignorable ? 0 : 1;
    has_rows = has_rows ||
               (useful > 2 && !ignorable && trimmed(*line).find_first_of("0123456789+-.") == 0);
    bytes += ignorable ? 0 : line->size();
  }
  // bquad-run's own table needs no guessing, which a line that was torn could mislead.
  const std::vector<std::string_view>& header =
      splitter_(first_lines.empty() ? std::string_view() : first_lines.front().text);
  const std::vector<std::string> header_names(header.begin(), header.end());
  is_runs_table_ = is_runs_header(header_names);
  try {
    layout_ = is_runs_table_ ? Layout{.names = header_names,
                                      .has_header = true,
                                      .first_row = first_lines.front().number + 1}
                             : detect_layout(first_lines, hints);
  } catch (const std::invalid_argument& error) {
    fail(file_name(), ": ", error.what());
  }
  looked_at_.assign(first_lines.begin(), first_lines.end());
  splitter_ = Splitter(layout_.separator);
  for (std::size_t field = 0;
       field < layout_.names.size() - (is_runs_table_ ? bookkeeping_columns.size() : 0); ++field) {
    if (!layout_.names[field].empty()) {
      names_.push_back(layout_.names[field]);
      fields_.push_back(field);
    }
  }
  guess_codings();
}

void Table::guess_codings() {
  std::vector<std::vector<std::string>> columns(fields_.size());
  for (const NumberedLine& line : looked_at_) {
    if (line.number >= layout_.first_row && !is_ignorable(line.text)) {
      const std::vector<std::string_view>& fields = splitter_(line.text);
      for (std::size_t column = 0; column < columns.size() && fields_[column] < fields.size();
           ++column) {
        columns[column].emplace_back(fields[fields_[column]]);
      }
    }
  }
  for (const std::vector<std::string>& fields : columns) {
    codings_.push_back(Coding::of_fields(fields));
    has_values_.push_back(!fields.empty());
  }
}

std::vector<Coding> Table::codings(const std::vector<Index>& columns) const {
  std::vector<Coding> chosen;
  for (const Index column : columns) {
    chosen.push_back(codings_[column]);
  }
  return chosen;
}

std::optional<Index> Table::find(const std::string& name) const {
  const auto only =
      [&](const std::function<bool(const std::string&)>& matches) -> std::optional<Index> {
    const auto count = std::count_if(names_.begin(), names_.end(), matches);
    require(count < 2, file_name(), " has ", count, " columns named ", in_quotes(name),
            "; give the position of one, counting from 1");
    return count == 1 ? std::optional<Index>(std::find_if(names_.begin(), names_.end(), matches) -
                                             names_.begin())
                      : std::nullopt;
  };
  const std::string wanted = loosely(name);
  std::optional<Index> found = only([&](const std::string& other) { return other == name; });
  found =
      found ? found
            : only([&](const std::string& other) { return lower_case(other) == lower_case(name); });
  if (const double position = parse_number(name).value_or(0);
      !found && position >= 1 && position <= static_cast<double>(names_.size()) &&
      position == std::floor(position)) {
    return static_cast<Index>(position) - 1;
  }
  found = found ? found : only([&](const std::string& other) { return loosely(other) == wanted; });
  return found ? found : only([&](const std::string& other) {
    return loosely(other).starts_with(wanted + " ");
  });
}

Index Table::column(const std::string& name) const {
  const std::optional<Index> found = find(name);
  require(found.has_value(), file_name(), " has no column ", in_quotes(name), "; its columns are ",
          joined(names_), has_header() ? "" : ", since it has no header");
  return found.value_or(0);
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

std::string Table::place(std::size_t line, Index column) const {
  return text(file_name(), ", line ", line, ", column ", fields_[column] + 1, " (", names_[column],
              "): ");
}

double Table::value_of(std::string_view field, Index column, bool may_lack) {
  Coding& coding = codings_[column];
  std::optional<double> value;
  try {
    value = coding.read(field, layout_.decimal_comma);
  } catch (const std::invalid_argument& error) {
    if (!missing_.names(field, std::nullopt)) {
      fail(place(current_.number, column), error.what());
    }
  }
  const bool is_named =
      !missing_.values.empty() && missing_.names(field, parse_number(field, layout_.decimal_comma));
  const bool mixed_marks = layout_.decimal_comma && value &&
                           coding.kind() == Coding::Kind::number &&
                           field.find('.') != std::string_view::npos;
  if (value && std::isfinite(*value) && !mixed_marks && !is_named) [[likely]] {
    return *value;
  }
  if (column == log_likelihoods_ && value == -failed_value && !is_named) {
    return zero_likelihood;
  }
  if ((may_lack || missing_.skips()) && (field.empty() || is_named || marks_failure(field))) {
    return field.empty() ? empty_value : failed_value;
  }
  fail(place(current_.number, column), complaint_about(field, column, value));
}

std::string Table::complaint_about(std::string_view field, Index column,
                                   std::optional<double> number) const {
  const Coding& coding = codings_[column];
  const std::string or_skip = missing_.has_flags ? "; to leave out such rows, give " : "";
  if (field.empty()) {
    return "the value is missing" + (missing_.has_flags ? or_skip + "--skip-missing" : "");
  }
  const std::string start = in_quotes(field) + (number ? " is not finite" : " is not a number");
  if (marks_failure(field)) {
    return start + (missing_.has_flags ? or_skip + "--skip-missing" : "");
  }
  if (number) {
    return std::isfinite(*number)
               ? in_quotes(field) +
                     " has a point, but the file uses decimal commas; save it with one decimal "
                     "mark and no thousands separators"
               : start + (missing_.has_flags ? or_skip + "--missing with that text" : "");
  }
  if (coding.kind() == Coding::Kind::category) {
    return "the measure lacks the category " + in_quotes(field) + "; it has " +
           joined(coding.categories()) + ". Add it, with a weight of 0 if it does not occur";
  }
  if (coding.kind() != Coding::Kind::number) {
    return in_quotes(field) + " is not like the column's other " + coding.description();
  }
  return start + "; mend it, or if the column is a label, give --ignore" +
         (missing_.has_flags ? ". If it means that there is no value, give it to --missing" : "");
}

void Table::read_row(const std::vector<std::string_view>& fields, const std::vector<Index>& columns,
                     const std::vector<Index>& may_lack, std::vector<double>& values) {
  const auto lacks = [&](Index column) {
    return std::find(may_lack.begin(), may_lack.end(), column) != may_lack.end();
  };
  std::size_t used = fields.size();
  while (used > 0 && fields[used - 1].empty()) {
    --used;
  }
  // A row may stop before its last fields, if they are empty and may be.
  bool is_whole =
      is_runs_table_ ? fields.size() == layout_.names.size() : used <= fields_.back() + 1;
  for (Index column = std::ssize(fields_) - 1; column >= 0 && fields_[column] >= fields.size();
       --column) {
    is_whole =
        is_whole && (lacks(column) || (missing_.skips() && column + 1 == std::ssize(fields_) &&
                                       layout_.separator != ' '));
  }
  if (!is_whole) [[unlikely]] {
    fail(file_name(), ", line ", current_.number, ": it has ", fields.size(),
         " fields, but the table has ", layout_.names.size());
  }
  for (const Index column : columns) {
    values.push_back(value_of(fields_[column] < fields.size() ? fields[fields_[column]] : "",
                              column, lacks(column)));
  }
}

bool Table::is_summary(const std::vector<std::string_view>& fields, std::span<const double> row) {
  if (has_summary_label(fields)) {
    const bool lacks_values =
        std::any_of(row.begin(), row.end(), [](double value) { return std::isnan(value); });
    const bool follows_one =
        !summary_lines_.empty() && summary_lines_.back() + 1 == current_.number;
    if (follows_one || ((lacks_values || sums_.have_means_in(row)) && ends_rows())) {
      return true;
    }
    return sums_.are_in(row);
  }
  return sums_.are_in(row) && ends_rows();
}

bool Table::ends_rows() {
  const std::size_t line = current_.number;
  const std::optional<std::string_view> next = next_row();
  if (next) {
    looked_at_.push_front({current_.number, std::string(*next)});
  }
  current_.number = line;
  return !next || has_summary_label(splitter_(looked_at_.front().text));
}

void Table::refuse_fill_values(const Matrix& values, const std::vector<Index>& columns) const {
  for (Index i = 0; i < values.cols() && !missing_.takes_fill_values() && !is_runs_table_; ++i) {
    if (const auto row =
            codings_[columns[i]].kind() == Coding::Kind::number && columns[i] != log_likelihoods_
                ? fill_value_row(values.col(i))
                : std::nullopt) {
      const std::string value = exact_text(values(*row, i));
      fail(place(lines_read_[*row], columns[i]), value,
           " often stands for no value; to leave out such rows, give --missing ", value,
           ", or if it is real, --missing none");
    }
  }
}

Matrix Table::read(const std::vector<Index>& columns, Index most_rows,
                   const std::vector<Index>& may_lack) {
  std::vector<double> values;
  lines_read_.clear();
  for (std::optional<std::string_view> line;
       std::ssize(lines_read_) < most_rows && (line = next_row());) {
    const std::vector<std::string_view>& fields = splitter_(*line);
    if (is_runs_table_ && fields.size() < layout_.names.size() && ends_rows()) {
      break;  // the last line was torn
    }
    const std::size_t start = values.size();
    bool summarises = true;
    try {
      read_row(fields, columns, may_lack, values);
      summarises = !is_runs_table_ && is_summary(fields, std::span(values).subspan(start));
    } catch (const std::invalid_argument&) {
      if (values.size() == start + columns.size() || !has_summary_label(fields) || !ends_rows()) {
        throw;
      }
    }
    if (summarises) {
      values.resize(start);
      summary_lines_.push_back(current_.number);
    } else {
      sums_.add(std::span(values).subspan(start));
      lines_read_.push_back(current_.number);
    }
  }
  Matrix block =
      Matrix::Map(values.data(), std::ssize(columns), std::ssize(lines_read_)).transpose();
  refuse_fill_values(block, columns);
  return block;
}

Matrix Table::read_all(const std::vector<Index>& columns, Index most_values,
                       const std::vector<Index>& may_lack) {
  const Index most_rows = most_values / std::max<Index>(std::ssize(columns), 1);
  Matrix values = read(columns, most_rows + 1, may_lack);
  require(values.rows() <= most_rows, file_name(), " has more than the limit of ", most_rows,
          " rows");
  return values;
}

std::vector<bquad::Warning> Table::warnings() const {
  if (summary_lines_.empty()) {
    return {};
  }
  const bool several = summary_lines_.size() > 1;
  return {{"summary_row",
           text(several ? text(summary_lines_.size(), " lines from line ") : "Line ",
                summary_lines_.front(), " of ", file_name(), several ? " hold" : " holds",
                " totals or averages of the other rows, and ", several ? "were" : "was",
                " left out.")}};
}

bquad::Warning skipped_rows_warning(const Table& table, Index count) {
  return {"skipped_rows", text(count, count == 1 ? " row of " : " rows of ", table.file_name(),
                               " lacked a value, and ", count == 1 ? "was" : "were", " left out.")};
}

void Table::rewind() {
  lines_.rewind();
  looked_at_.clear();
  summary_lines_.clear();
  sums_ = {};
}

}  // namespace programs
