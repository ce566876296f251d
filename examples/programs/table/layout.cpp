#include "table/layout.hpp"

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <map>
#include <span>

#include "table/dates.hpp"
#include "table/delimited.hpp"
#include "table/fields.hpp"
#include "table/units.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

struct SplitLine {
  std::size_t number = 0;
  std::vector<std::string> fields;
  std::size_t numbers = 0;
  std::size_t words = 0;  // fields that are neither numbers nor empty
  std::size_t dates = 0;  // among the words
  std::size_t gaps = 0;   // fields that are empty, or say that a value is missing

  [[nodiscard]] bool is_text() const { return numbers == 0 && words > 0; }
};

SplitLine split_line(const NumberedLine& line, char separator) {
  SplitLine split{line.number, {}};
  Splitter splitter(separator);
  for (const std::string_view field : splitter(line.text)) {
    split.fields.emplace_back(field);
    const bool is_number = parse_number(field, true).has_value();
    split.numbers += is_number ? 1 : 0;
    split.words += is_number || field.empty() ? 0 : 1;
    split.dates += !is_number && WrittenDate::parse(field) ? 1 : 0;
    split.gaps += field.empty() || marks_failure(field) ? 1 : 0;
    if (split.fields.size() > most_columns + 1) {
      break;
    }
  }
  return split;
}

std::vector<SplitLine> split_lines(const std::vector<NumberedLine>& lines, char separator) {
  std::vector<SplitLine> all;
  for (const NumberedLine& line : lines) {
    if (!is_ignorable(line.text)) {
      all.push_back(split_line(line, separator));
    }
  }
  return all;
}

/// The one that turns most of each line into numbers.
char likeliest_separator(const std::vector<NumberedLine>& lines) {
  char best = ',';
  double best_score = 0;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    double score = 0;
    for (const SplitLine& line : split_lines(lines, separator)) {
      const double purity =
          static_cast<double>(line.numbers + line.dates) /
          static_cast<double>(std::max(line.numbers + line.words, std::size_t{1}));
      // Between readings that are all numbers, the header's own separator decides.
      score += line.fields.size() > 1 ? purity + (separator == ' ' ? 1e-6 : 1e-4) : 0.9 * purity;
    }
    if (score > best_score) {
      best = separator;
      best_score = score;
    }
  }
  return best;
}

/// The first row that has the commonest count of fields and of numbers; the end if none has a
/// number.
std::size_t first_typical_row(const std::vector<SplitLine>& lines) {
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> counts;
  for (const SplitLine& line : lines) {
    counts[{line.fields.size(), line.numbers}] += line.numbers > 0 ? 1 : 0;
  }
  const auto rank = [&](const SplitLine& line) {
    return std::pair(counts[{line.fields.size(), line.numbers}], line.words == 0);
  };
  const auto typical =
      std::max_element(lines.begin(), lines.end(),
                       [&](const SplitLine& a, const SplitLine& b) { return rank(a) < rank(b); });
  return typical == lines.end() || typical->numbers == 0 ? lines.size() : typical - lines.begin();
}

/// Whether the fields from `first` on are 0, 1, 2, ..., as pandas names columns by default.
bool counts_from_zero(const std::vector<std::string>& fields, std::size_t first) {
  for (std::size_t i = first; i < fields.size(); ++i) {
    if (fields[i] != std::to_string(i - first)) {
      return false;
    }
  }
  return fields.size() > first;
}

/// A Geo-EAS file has a title, which may be blank, the number of columns, and a line for each name.
std::optional<Layout> geo_eas_layout(std::vector<NumberedLine> lines) {
  std::erase_if(lines, [](const NumberedLine& line) {
    return line.number > 2 && trimmed(line.text).empty();
  });
  const auto count_line = std::find_if(lines.begin(), lines.end(),
                                       [](const NumberedLine& line) { return line.number == 2; });
  const SplitLine count = count_line != lines.end() ? split_line(*count_line, ' ') : SplitLine();
  const double columns =
      count.words == 0 && count.numbers > 0 ? parse_number(count.fields[0]).value_or(0) : 0;
  const bool can_be_named =
      columns >= 2 && columns < static_cast<double>(lines.end() - count_line - 1);
  if (!can_be_named) {
    return std::nullopt;
  }
  const std::vector<NumberedLine> rows(count_line + 1 + static_cast<std::ptrdiff_t>(columns),
                                       lines.end());
  Layout layout{.separator = likeliest_separator(rows),
                .names = {},
                .has_header = true,
                .first_row = rows[0].number};
  for (auto line = count_line + 1; line->number < layout.first_row; ++line) {
    if (const SplitLine name = split_line(*line, layout.separator); name.numbers >= name.words) {
      return std::nullopt;
    }
    layout.names.push_back(single_spaced(line->text));
  }
  const SplitLine first = split_line(rows[0], layout.separator);
  return first.numbers > 0 && static_cast<double>(first.fields.size()) == columns
             ? std::optional(layout)
             : std::nullopt;
}

/// R's write.table names no column for the row labels 1, 2, 3, ...
bool has_row_labels(std::span<const SplitLine> rows) {
  return std::all_of(rows.begin(), rows.end(),
                     [](const SplitLine& row) {
                       return !row.fields.empty() &&
                              (row.fields[0].find_first_not_of("0123456789") == std::string::npos ||
                               !parse_number(row.fields[0], true));
                     }) &&
         (rows.size() < 2 || rows[0].fields[0] != rows[1].fields[0]) && rows[0].fields[0] != "0";
}

class LayoutFinder {
 public:
  LayoutFinder(const std::vector<NumberedLine>& raw, const FormatHints& hints)
      : raw_(raw), hints_(hints) {
    layout_.separator = likeliest_separator(raw);
    lines_ = split_lines(raw, layout_.separator);
  }

  Layout find() {
    std::size_t typical = first_typical_row(lines_);
    if (typical == lines_.size() && lines_.size() > 1) {  // dates or categories alone
      const auto dated = std::find_if(lines_.begin(), lines_.end(),
                                      [](const SplitLine& line) { return line.dates > 0; });
      const auto header = std::find_if(lines_.begin(), lines_.end(), [&](const SplitLine& line) {
        return expected_names(line) > 0;
      });
      typical = (header != lines_.end() ? header + 1 : dated) - lines_.begin();
    }
    if (typical == lines_.size()) {  // no rows
      layout_.names = lines_.empty() ? layout_.names : lines_.back().fields;
      layout_.has_header = true;
      layout_.first_row = lines_.empty() ? 0 : lines_.back().number + 1;
      require(lines_.size() < 2, "no line holds numbers; line ", layout_.first_row - 1, " has ",
              in_quotes(joined(layout_.names)));
      return layout_;
    }
    width_ = lines_[typical].fields.size();
    require(width_ <= most_columns, "line ", lines_[typical].number, " has more than the limit of ",
            most_columns, " columns");
    const std::size_t first = find_header(typical);
    const std::span<const SplitLine> rows = std::span(lines_).subspan(first);
    layout_.first_row = first > 0 ? lines_[first - 1].number + 1 : 0;
    name_columns(rows);
    layout_.decimal_comma = hints_.decimal_comma || uses_decimal_commas(rows);
    return layout_;
  }

 private:
  /// Returns the index of the first row.
  std::size_t find_header(std::size_t typical) {
    std::size_t first = typical;
    // A faulty row above the first typical one is still a row, to be reported and not skipped.
    while (first > 0 && is_row(first - 1)) {
      --first;
    }
    if (hints_.has_header == false) {
      return first;
    }
    std::size_t above = first;
    while (above > 1 && gives_units(lines_[above - 1], lines_[above - 2])) {
      --above;
    }
    if (above > 0 && lines_[above - 1].is_text() && take_header(lines_[above - 1], first)) {
      return first;
    }
    const std::vector<std::string>& top = lines_[first].fields;
    if (hints_.has_header == true || (top[0].empty() && counts_from_zero(top, 1))) {
      layout_.names = top;
      layout_.has_header = true;
      return first + 1;
    }
    require(top.size() < 3 || !counts_from_zero(top, 0), "line ", lines_[first].number, " reads ",
            joined(top), ", which could be column names or a row; say --header yes or --header no");
    take_commented_header(lines_[first].number);
    return first;
  }

  [[nodiscard]] bool is_row(std::size_t index) const {
    const SplitLine& line = lines_[index];
    if (line.numbers > 0) {
      return line.words == 0 || line.fields.size() == width_ || has_text_above(index);
    }
    // A category or a date with no value beside it.
    return line.gaps > 0 && expected_names(line) == 0 && !is_units_row(line.fields) && index > 0 &&
           (is_row(index - 1) || (lines_[index - 1].words == width_ &&
                                  (line.dates > 0 || expected_names(lines_[index - 1]) > 0)));
  }

  [[nodiscard]] std::ptrdiff_t expected_names(const SplitLine& line) const {
    return std::count_if(hints_.names.begin(), hints_.names.end(), [&](const std::string& name) {
      return !name.empty() && !parse_number(name) &&
             std::any_of(line.fields.begin(), line.fields.end(), [&](const std::string& field) {
               return lower_case(field) == lower_case(name);
             });
    });
  }

  /// The user's own names settle it, if they favour either line.
  [[nodiscard]] bool gives_units(const SplitLine& line, const SplitLine& above) const {
    const std::ptrdiff_t lead = expected_names(above) - expected_names(line);
    return above.words == width_ &&
           (lead != 0 ? lead > 0 && line.fields.size() <= width_ : is_units_row(line.fields));
  }

  [[nodiscard]] bool has_text_above(std::size_t index) const {
    return std::any_of(
        lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(index),
        [&](const SplitLine& line) { return line.is_text() && line.words == width_; });
  }

  /// False for a title.
  bool take_header(const SplitLine& line, std::size_t first_row) {
    std::vector<std::string> names = line.fields;
    const std::vector<std::string>& row = lines_[first_row].fields;
    if (names.size() + 1 == width_ && row.back().empty()) {
      names.emplace_back();
    } else if (names.size() + 1 == width_ && has_row_labels(std::span(lines_).subspan(first_row))) {
      names.insert(names.begin(), "");
    }
    while (names.size() > width_ && names.back().empty()) {
      names.pop_back();
    }
    if (line.words == 1 && lines_[first_row].numbers > 2) {
      return false;
    }
    require(names.size() == width_ || layout_.separator == ' ' || line.words == 1, "line ",
            line.number, " has ", line.fields.size(), " names, but line ", lines_[first_row].number,
            " has ", width_,
            " fields; if the numbers have decimal commas, separate them by semicolons");
    layout_.has_header = names.size() == width_;
    layout_.names = layout_.has_header ? names : layout_.names;
    return layout_.has_header;
  }

  /// NumPy's savetxt, and many a script, writes the header as a comment.
  void take_commented_header(std::size_t first_row) {
    const auto above = std::find_if(raw_.rbegin(), raw_.rend(), [&](const NumberedLine& line) {
      return line.number < first_row && !trimmed(line.text).empty();
    });
    const std::size_t sign = above != raw_.rend() ? comment_sign_length(above->text) : 0;
    if (sign == 0) {
      return;
    }
    for (const char separator : {layout_.separator, ',', ' '}) {
      const SplitLine line = split_line({above->number, above->text.substr(sign)}, separator);
      if (line.words == width_ && line.fields.size() == width_) {
        layout_.names = line.fields;
        layout_.has_header = true;
        return;
      }
    }
  }

  void name_columns(std::span<const SplitLine> rows) {
    layout_.names.resize(width_);
    for (std::size_t field = 0; field < width_; ++field) {
      std::string& name = layout_.names[field];
      const bool unused = std::all_of(rows.begin(), rows.end(), [&](const SplitLine& row) {
        return field >= row.fields.size() || row.fields[field].empty();
      });
      if (field == 0 && layout_.has_header && (name.empty() || name == "Unnamed: 0")) {
        name.clear();
      } else if (name.empty() && !unused) {
        name = "column" + std::to_string(field + 1);
      }
    }
  }

  static bool could_be_thousands(const std::string& field) {
    const std::size_t start = field.find_first_not_of("+-");
    const std::size_t comma = field.find(',');
    return comma > start && comma - start <= 3 && field[start] != '0' &&
           field.size() == comma + 4 &&
           field.find_first_not_of("0123456789", comma + 1) == std::string::npos;
  }

  static bool uses_decimal_commas(std::span<const SplitLine> rows) {
    std::string ambiguous;
    for (const SplitLine& row : rows) {
      for (const std::string& field : row.fields) {
        if (field.find(',') != std::string::npos && parse_number(field, true)) {
          if (!could_be_thousands(field)) {
            return true;
          }
          ambiguous = ambiguous.empty()
                          ? text("line ", row.number, ": the comma in ", in_quotes(field))
                          : ambiguous;
        }
      }
    }
    require(ambiguous.empty(), ambiguous,
            " could mark decimals or thousands; give --decimal-comma, or save without thousands "
            "separators");
    return false;
  }

  const std::vector<NumberedLine>& raw_;
  const FormatHints& hints_;
  std::vector<SplitLine> lines_;
  std::size_t width_ = 0;
  Layout layout_;
};

}  // namespace

std::size_t comment_sign_length(std::string_view line) {
  const std::size_t first = std::min(line.find_first_not_of(" \t"), line.size());
  const std::string_view start = line.substr(first);
  const std::size_t end = std::min(start.find_first_not_of("#%!/"), start.size());
  if (start.starts_with('#')) {  // but not a spreadsheet's #N/A or #DIV/0!
    return start.starts_with("#N/A") ||
                   start.substr(0, start.find_first_of(",;\t ")).find('!') != std::string_view::npos
               ? 0
               : first + end;
  }
  // A name may start with one of these, as in %yield, and a unit may be one.
  const bool is_field = end < start.size() && start[end] != ' ' &&
                        start.find_first_of(",;\t|") != std::string_view::npos;
  return end > 0 && (start.starts_with("//") || (start[0] != '/' && !is_field)) ? first + end : 0;
}

bool is_ignorable(std::string_view line) {
  return comment_sign_length(line) > 0 ||
         line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos;
}

Layout detect_layout(const std::vector<NumberedLine>& lines, const FormatHints& hints) {
  const std::optional<Layout> geo_eas = geo_eas_layout(lines);
  return geo_eas ? *geo_eas : LayoutFinder(lines, hints).find();
}

}  // namespace programs
