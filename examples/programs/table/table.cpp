#include "table/table.hpp"

#include <algorithm>
#include <bquad/core/errors.hpp>

#include "table/names.hpp"
#include "table/runs_format.hpp"

namespace programs {
namespace {

bool is_among(const std::vector<Index>& columns, Index column) {
  return std::find(columns.begin(), columns.end(), column) != columns.end();
}

}  // namespace

Table::Table(const std::string& path, const FormatHints& hints) : rows_(path, hints) {
  const Layout& layout = rows_.layout();
  const std::vector<std::vector<std::string>> leading = rows_.leading_fields();
  for (std::size_t field = 0;
       field < layout.names.size() - (is_runs_table() ? bookkeeping_columns.size() : 0); ++field) {
    if (!layout.names[field].empty()) {
      names_.push_back(layout.names[field]);
      fields_.push_back(field);
      columns_.emplace_back(leading[field], Notation(rows_.hints(), layout.separator));
    }
  }
  for (Column& column : columns_) {
    for (Column& neighbour : columns_) {
      column.notation().observe(neighbour.notation());
    }
  }
}

std::vector<Coding> Table::codings(const std::vector<Index>& columns) const {
  std::vector<Coding> chosen;
  for (const Index column : columns) {
    chosen.push_back(coding(column));
  }
  return chosen;
}

void Table::set_coding(Index column, Coding coding) {
  if (fields_[column] == 0) {
    rows_.expect_first(coding);
  }
  columns_[column].set_coding(std::move(coding));
}

std::optional<Index> Table::find(const std::string& name) const {
  const std::vector<std::size_t> found = names_meant_by(name, names_);
  require(found.size() < 2, file_name(), " has ", found.size(), " columns named ", in_quotes(name),
          "; give the position of one, counting from 1");
  return found.empty() ? std::nullopt : std::optional<Index>(found[0]);
}

Index Table::column(const std::string& name) const {
  const std::optional<Index> found = find(name);
  if (!found) {
    fail(file_name(), " has no column ", in_quotes(name), "; its columns are ", joined(names_),
         has_header() ? "" : ", since it has no header", advice_on_names());
  }
  return *found;
}

std::string Table::advice_on_names() const {
  return encoding_advice(joined(names_), rows_.hints());
}

std::string Table::place(std::size_t line, Index column) const {
  return text(file_name(), ", line ", line, ", column ", fields_[column] + 1, " (", names_[column],
              "): ");
}

double Table::value_of(std::string_view field, Index column, bool may_lack) {
  const MissingRules& missing = rows_.hints().missing;
  const bool has_marks = !missing.values.empty();
  bool is_named = has_marks && missing.names(field, std::nullopt);
  std::optional<double> value;
  try {
    value = is_named ? std::nullopt : columns_[column].read(field);
  } catch (const std::invalid_argument& error) {
    fail(place(rows_.line(), column), error.what());
  }
  if (has_marks && !is_named) {
    const bool is_number = coding(column).kind() == Coding::Kind::number;
    is_named = missing.names(field, is_number ? value : parse_number(field, true));
  }
  if (value && std::isfinite(*value) && !is_named) [[likely]] {
    return *value;
  }
  if (column == log_likelihoods_ && value == -failed_value && !is_named) {
    return zero_likelihood;
  }
  if ((may_lack || missing.skips()) && (field.empty() || is_named || marks_failure(field))) {
    return field.empty() ? empty_value : failed_value;
  }
  fail(place(rows_.line(), column), complaint_about(field, column, value.has_value()));
}

std::string Table::complaint_about(std::string_view field, Index column, bool is_number) const {
  const bool has_flags = rows_.hints().missing.has_flags;
  const auto or_skip = [&](const std::string& flag) {
    return has_flags ? "; to leave out such rows, give " + flag : "";
  };
  if (field.empty()) {
    return "the value is missing" + or_skip("--skip-missing");
  }
  if (is_number || marks_failure(field)) {
    return in_quotes(field) + (is_number ? " is not finite" : " is not a number") +
           or_skip(marks_failure(field) ? "--skip-missing" : "--missing with that text");
  }
  const bool may_mark_gap = has_flags && columns_[column].has_values() &&
                            field.find_first_of("0123456789") == std::string_view::npos;
  return columns_[column].complaint_about(field) +
         (may_mark_gap ? ". If it means that there is no value, give it to --missing" : "") +
         encoding_advice(field, rows_.hints());
}

void Table::require_whole(const RowFields& fields, const std::vector<Index>& may_lack) const {
  const Layout& layout = rows_.layout();
  std::size_t used = fields.size();
  while (used > 0 && fields[used - 1].empty()) {
    --used;
  }
  // A row may stop before its last fields, if they are empty and may be.
  // One that was added to a table of runs by hand needs no bookkeeping.
  bool is_whole = is_runs_table()
                      ? fields.size() == layout.names.size() || fields.size() == fields_.size()
                      : used <= fields_.back() + 1;
  for (Index column = std::ssize(fields_) - 1; column >= 0 && fields_[column] >= fields.size();
       --column) {
    is_whole = is_whole && (is_among(may_lack, column) ||
                            (rows_.hints().missing.skips() && column + 1 == std::ssize(fields_) &&
                             layout.separator != ' '));
  }
  if (is_whole) [[likely]] {
    return;
  }
  const bool is_text = std::none_of(fields.begin(), fields.end(), [](std::string_view field) {
    return cell_of(field) == Cell::number;
  });
  fail(file_name(), ", line ", rows_.line(), ": it has ", fields.size(),
       " fields, but the table has ", layout.names.size(),
       is_text || cell_of(fields[0]) == Cell::word
           ? ". Start a note with #, and keep each table in a file of its own"
           : "");
}

bool Table::has_summary_label(const RowFields& fields) const {
  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (is_summary_label(fields[field])) {
      const Index column = std::find(fields_.begin(), fields_.end(), field) - fields_.begin();
      if (column == std::ssize(fields_) || coding(column).kind() != Coding::Kind::category ||
          !coding(column).category_code(fields[field])) {
        return true;
      }
    }
  }
  return false;
}

Fate Table::read_row(const RowFields& fields, const Request& request, std::vector<double>& values) {
  const FormatHints& hints = rows_.hints();
  const auto is_labelled = [&](const RowFields& row) { return has_summary_label(row); };
  const bool labelled = !hints.keeps_totals && is_labelled(fields);
  bool is_summary = labelled && totals_.trusts_labels() && rows_.ends_with(is_labelled);
  if (is_summary && !hints.is_secondary) {
    return Fate::total;
  }
  const std::size_t start = values.size();
  require_whole(fields, request.may_lack);
  for (const Index column : request.columns) {
    values.push_back(value_of(fields_[column] < fields.size() ? fields[fields_[column]] : "",
                              column, is_among(request.may_lack, column)));
  }
  const std::span<const double> row = std::span(values).subspan(start);
  is_summary = is_summary || (!hints.keeps_totals && totals_.are_in(row, labelled) &&
                              (labelled || rows_.ends_with(is_labelled)));
  if (is_summary) {
    totals_.add_summary();
  } else {
    totals_.add_row(row, labelled);
  }
  if (is_summary && !hints.is_secondary) {
    values.resize(start);
    return Fate::total;
  }
  lines_read_.push_back(rows_.line());
  return is_summary ? Fate::row_like_total : Fate::row;
}

void Table::refuse_fill_values(const Matrix& values, const std::vector<Index>& columns) const {
  for (Index i = 0; i < values.cols() && !rows_.hints().missing.takes_fill_values(); ++i) {
    const bool is_planned_input = is_runs_table() && is_among(inputs_, columns[i]);
    if (const auto row = coding(columns[i]).kind() == Coding::Kind::number &&
                                 columns[i] != log_likelihoods_ && !is_planned_input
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
  const std::function<Fate(const RowFields&)> append = [&](const RowFields& fields) {
    return read_row(fields, {columns, may_lack}, values);
  };
  lines_read_.clear();
  while (std::ssize(lines_read_) < most_rows && rows_.take(append)) {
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
  return ledger().warnings(file_name(), rows_.hints());
}

bquad::Warning skipped_rows_warning(const Table& table, Index count) {
  return {"skipped_rows", text(count, count == 1 ? " row of " : " rows of ", table.file_name(),
                               " lacked a value, and ", count == 1 ? "was" : "were", " left out.")};
}

void Table::rewind() {
  rows_.rewind();
  totals_ = {};
}

}  // namespace programs
