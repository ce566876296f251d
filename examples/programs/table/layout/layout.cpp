#include "table/layout/layout.hpp"

#include <algorithm>
#include <map>

#include "table/delimited.hpp"
#include "table/fields.hpp"
#include "table/layout/first_row.hpp"
#include "table/layout/geo_eas.hpp"
#include "table/layout/header.hpp"
#include "table/layout/separator.hpp"
#include "table/names.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

/// The records that the layout is judged by. With `labels`, they include those that could start
/// with a label such as #7, but not the comments at the top of a file that has other lines.
std::vector<const Record*> witnesses(const std::deque<Record>& head, const FormatHints& hints,
                                     bool labels) {
  constexpr std::size_t most_labelled = 200;
  constexpr std::size_t header_lines = 3;
  std::vector<const Record*> chosen;
  std::size_t labelled = 0;
  for (const Record& record : head) {
    const std::size_t sign = comment_sign_length(record.text);
    if (is_rule(record.text) || record.number + header_lines < hints.first_row) {
      continue;
    }
    if (sign == 0 && labelled > 0 && labelled == chosen.size()) {
      chosen.clear();
      labelled = 0;
    }
    const bool may_be_label = labels && hints.signs_comment != true && labelled < most_labelled &&
                              record.text.find_first_not_of(" \t", sign) == sign;
    if (sign == 0 || may_be_label) {
      chosen.push_back(&record);
      labelled += sign > 0 ? 1 : 0;
    }
  }
  return chosen;
}

/// The first line that has the commonest count of fields and of values; the end if none has a
/// value.
std::size_t first_typical_row(const std::vector<SplitLine>& lines, const FormatHints& hints) {
  const auto shape = [](const SplitLine& line) {
    return std::pair(line.fields.size(), line.values());
  };
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> counts;
  const auto may_be_row = [&](const SplitLine& line) {
    return line.values() > 0 && line.number >= hints.first_row;
  };
  for (const SplitLine& line : lines) {
    counts[shape(line)] += may_be_row(line) ? 1 : 0;
  }
  const auto rank = [&](const SplitLine& line) {
    return std::tuple(may_be_row(line), counts[shape(line)], line.count(Cell::word) == 0);
  };
  const auto typical =
      std::max_element(lines.begin(), lines.end(),
                       [&](const SplitLine& a, const SplitLine& b) { return rank(a) < rank(b); });
  if (typical == lines.end() || may_be_row(*typical)) {
    return typical - lines.begin();
  }
  // A table of categories alone starts under the names that are expected.
  const auto header = std::find_if(lines.begin(), lines.end(), [&](const SplitLine& line) {
    return count_named(hints.names, line.fields) > 0;
  });
  return header == lines.end() ? lines.size() : header + 1 - lines.begin();
}

/// The lines that may be rows or a header. Those with a comment sign are among them only if no
/// other could be a row.
std::vector<SplitLine> candidate_lines(const std::deque<Record>& head, const FormatHints& hints,
                                       char separator) {
  const auto split_all = [&](bool labels) {
    std::vector<SplitLine> lines;
    for (const Record* record : witnesses(head, hints, labels)) {
      SplitLine line(record->text, separator, record->number);
      if (comment_sign_length(record->text) == 0 || line.values() > 0) {
        lines.push_back(std::move(line));
      }
    }
    return lines;
  };
  std::vector<SplitLine> plain = split_all(false);
  if (witnesses(head, hints, true).size() == witnesses(head, hints, false).size()) {
    return plain;
  }
  std::vector<SplitLine> all = split_all(true);
  const std::size_t typical = first_typical_row(all, hints);
  const bool has_plain_rows =
      typical == all.size() || std::any_of(plain.begin(), plain.end(), [&](const SplitLine& line) {
        return line.values() > 0 && line.fields.size() == all[typical].fields.size();
      });
  return has_plain_rows ? std::move(plain) : std::move(all);
}

/// One name above values that hold the separator, as 0,5 and 2024-03-01 12:00 do.
bool is_one_column(const std::vector<const Record*>& records, const FormatHints& hints,
                   char separator) {
  if (records.size() < 2 || hints.has_header == false || (separator != ',' && separator != ' ')) {
    return false;
  }
  const std::string name(trimmed(records[0]->text));
  const bool is_name = cell_of(name) == Cell::word &&
                       SplitLine(name, separator).fields.size() == 1 &&
                       (name.find(' ') == std::string::npos || hints.decimal_comma ||
                        count_named(hints.names, {name}) > 0);
  return is_name &&
         std::all_of(records.begin() + 1, records.end(),
                     [&](const Record* record) {
                       return cell_of(trimmed(record->text)) ==
                              (separator == ',' ? Cell::number : Cell::date);
                     }) &&
         std::any_of(records.begin() + 1, records.end(), [&](const Record* record) {
           return SplitLine(record->text, separator).fields.size() > 1;
         });
}

std::vector<Cell> usual_cells(std::span<const SplitLine> rows) {
  std::vector<Cell> usual;
  for (std::size_t field = 0; field < rows[0].fields.size(); ++field) {
    std::map<Cell, std::size_t> counts;
    for (const SplitLine& row : rows) {
      const bool counts_in =
          field < row.cells.size() && (row.values() > 0 || rows[0].values() == 0);
      ++counts[counts_in ? row.cells[field] : Cell::empty];
    }
    const std::size_t values = counts[Cell::number] + counts[Cell::date];
    if (values > 0 && values >= counts[Cell::word]) {
      usual.push_back(counts[Cell::date] > counts[Cell::number] ? Cell::date : Cell::number);
    } else {
      usual.push_back(counts[Cell::empty] == rows.size() ? Cell::empty : Cell::word);
    }
  }
  return usual;
}

Layout header_alone(const std::vector<SplitLine>& lines, char separator) {
  if (lines.empty()) {
    return {};
  }
  const SplitLine& last = lines.back();
  require(lines.size() < 2, "no line holds plain numbers; line ", last.number, " has ",
          in_quotes(joined(last.fields)));
  require(last.fields.size() <= most_columns, "line ", last.number, " has more than the limit of ",
          most_columns, " columns");
  return {.separator = separator,
          .names = last.fields,
          .cells = std::vector(last.fields.size(), Cell::number),
          .names_line = last.number,
          .first_row = last.number + 1};
}

/// Gives a name to each field that has none but is in use, unless it labels the rows.
void name_the_rest(Layout& layout, std::span<const SplitLine> rows) {
  layout.names.resize(layout.cells.size());
  for (std::size_t field = 0; field < layout.names.size(); ++field) {
    std::string& name = layout.names[field];
    const bool is_used = std::any_of(rows.begin(), rows.end(), [&](const SplitLine& row) {
      return field < row.fields.size() && !row.fields[field].empty();
    });
    if (field == 0 && layout.names_line > 0 && (name.empty() || name == "Unnamed: 0")) {
      name.clear();
    } else if (name.empty() && is_used) {
      name = "column" + std::to_string(field + 1);
    }
  }
}

}  // namespace

std::size_t Layout::clashes(const SplitLine& line) const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(cells.size(), line.cells.size()); ++i) {
    const bool is_text =
        line.cells[i] == Cell::word || (line.cells[i] == Cell::date && cells[i] != Cell::date);
    count += is_value(cells[i]) && is_text ? 1 : 0;
  }
  return count;
}

bool Layout::fits(std::string_view line) const {
  const bool needs_value = std::any_of(cells.begin(), cells.end(), is_value);
  const std::size_t least_fields =
      cells.rend() - std::find_if(cells.rbegin(), cells.rend(), is_value);
  const auto has_fields = [&](std::string_view text) {
    const SplitLine split(text, separator);
    return split.fields.size() >= least_fields && split.used() <= cells.size() &&
           clashes(split) == 0 && (split.values() > 0 || !needs_value);
  };
  const std::size_t sign = comment_sign_length(line);
  const bool is_filled_cell =
      sign > 1 && line.find_first_not_of("# \t") >= sign && line[sign - 1] == '#';
  return has_fields(line.substr(sign)) ||
         (sign > 0 && (starts_with_label() || is_filled_cell) && has_fields(line));
}

Layout detect_layout(const std::deque<Record>& head, const FormatHints& hints) {
  if (std::optional<Layout> geo_eas = hints.first_row == 0 ? geo_eas_layout(head) : std::nullopt) {
    return *std::move(geo_eas);
  }
  const std::vector<const Record*> judged = witnesses(head, hints, true);
  const char separator = likeliest_separator(judged);
  Layout layout{.separator = is_one_column(judged, hints, separator) ? ';' : separator};
  const std::vector<SplitLine> lines = candidate_lines(head, hints, layout.separator);
  const std::size_t typical = first_typical_row(lines, hints);
  if (typical == lines.size()) {
    require(hints.first_row == 0, "--first-row is ", hints.first_row,
            ", but no line from there on holds numbers");
    return header_alone(lines, layout.separator);
  }
  require(lines[typical].fields.size() <= most_columns, "line ", lines[typical].number,
          " has more than the limit of ", most_columns, " columns");
  layout.cells = usual_cells(std::span(lines).subspan(typical));
  std::span<const SplitLine> rows =
      std::span(lines).subspan(first_row(lines, typical, layout, hints));
  read_header(head, rows, hints, layout);
  name_the_rest(layout, rows);
  return layout;
}

}  // namespace programs
