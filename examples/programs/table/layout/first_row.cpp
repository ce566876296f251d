#include "table/layout/first_row.hpp"

#include <algorithm>
#include <set>

#include "table/fields.hpp"
#include "table/names.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

/// Whether the fields from `first` on are 0, 1, 2, ..., as pandas names columns by default.
bool counts_from_zero(const std::vector<std::string>& fields, std::size_t first) {
  for (std::size_t i = first; i < fields.size(); ++i) {
    if (fields[i] != std::to_string(i - first)) {
      return false;
    }
  }
  return fields.size() > first;
}

bool has_only_whole_numbers(const SplitLine& line) {
  for (std::size_t i = 0; i < line.fields.size(); ++i) {
    if (line.cells[i] == Cell::number &&
        line.fields[i].find_first_not_of("0123456789") != std::string::npos) {
      return false;
    }
  }
  return true;
}

/// Whole numbers that go up, as years or wavelengths do, above rows that have fractions.
bool could_number_columns(std::span<const SplitLine> rows) {
  std::vector<double> numbers;
  for (const std::string& field : rows[0].fields) {
    if (const std::optional<double> number = parse_number(field)) {
      numbers.push_back(*number);
    }
  }
  return numbers.size() > 1 && rows.size() > 1 && has_only_whole_numbers(rows[0]) &&
         std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() &&
         std::none_of(rows.begin() + 1, rows.end(), has_only_whole_numbers);
}

bool has_repeats(std::vector<std::string> names) {
  std::erase(names, "");
  return std::set(names.begin(), names.end()).size() < names.size();
}

bool lacks_label(const SplitLine& line) {
  return line.cells.empty() || line.cells[0] == Cell::empty;
}

/// Tells the rows above the first typical one from the header. A faulty row is still a row, to be
/// reported and not skipped.
class RowsAbove {
 public:
  RowsAbove(const std::vector<SplitLine>& lines, std::size_t typical, const Layout& layout,
            const FormatHints& hints)
      : lines_(lines), rows_(std::span(lines).subspan(typical)), layout_(layout), hints_(hints) {
    const auto is_full_text = [&](const SplitLine& line) {
      // A row label, and the field after a last separator, need no name.
      const std::size_t names = line.fields.size() - line.count(Cell::empty);
      return line.count(Cell::number) == 0 && line.used() <= width() &&
             names >= std::min<std::size_t>(2, width()) &&
             names + layout.unused_fields() + 1 >= width();
    };
    first_text_ = std::find_if(lines.begin(), lines.end(), is_full_text) - lines.begin();
  }

  [[nodiscard]] bool is_row(std::size_t index) const {
    const SplitLine& line = lines_[index];
    const bool is_under_text = first_text_ < index;
    const bool is_text = layout_.clashes(line) > 0 && !is_marked_missing(line);
    if (count_named(hints_.names, line.fields) > 0 && !is_under_text &&
        (is_text || line.values() == 0)) {
      return false;
    }
    if (line.count(Cell::number) > 0) {
      return line.count(Cell::word) == 0 || line.fields.size() == width() || is_under_text;
    }
    if (line.used() > width()) {
      return false;
    }
    if (is_text) {
      return is_under_text && is_like_the_rows(line);
    }
    // A category or a date with no value beside it; but dashes alone may be units.
    const bool says_something = std::any_of(
        line.fields.begin(), line.fields.end(),
        [](const std::string& field) { return field.find_first_not_of('-') != std::string::npos; });
    return is_like_the_rows(line) ||
           (is_under_text && says_something && count_named(hints_.names, line.fields) == 0);
  }

 private:
  [[nodiscard]] std::size_t width() const { return layout_.cells.size(); }

  [[nodiscard]] bool is_marked_missing(const SplitLine& line) const {
    return std::any_of(line.fields.begin(), line.fields.end(), [&](const std::string& field) {
      return hints_.missing.names(field, std::nullopt);
    });
  }

  /// Whether it has a date where the rows do, or a word that a row has in the same column.
  [[nodiscard]] bool is_like_the_rows(const SplitLine& line) const {
    for (std::size_t i = 0; i < line.used(); ++i) {
      const auto has_word = [&](const SplitLine& row) {
        return row.values() > 0 && i < row.fields.size() && row.fields[i] == line.fields[i];
      };
      if ((line.cells[i] == Cell::date && layout_.cells[i] == Cell::date &&
           line.fields.size() > 1) ||
          (line.cells[i] == Cell::word && std::any_of(rows_.begin(), rows_.end(), has_word))) {
        return true;
      }
    }
    return false;
  }

  const std::vector<SplitLine>& lines_;
  std::span<const SplitLine> rows_;
  const Layout& layout_;
  const FormatHints& hints_;
  /// The place of the first line that could name every column.
  std::size_t first_text_ = 0;
};

/// pandas labels each row, and no level of its header, whose names may be numbers. Returns the
/// count of such levels from `first` on.
std::size_t unlabelled_levels(std::span<const SplitLine> lines, std::size_t first,
                              const FormatHints& hints) {
  constexpr std::size_t most_levels = 3;
  constexpr std::size_t rows_to_look_at = 5;
  const auto top = lines.subspan(first);
  const std::size_t levels = std::find_if_not(top.begin(), top.end(), lacks_label) - top.begin();
  const auto rows = top.subspan(levels, std::min(rows_to_look_at, top.size() - levels));
  if (levels == 0 || levels > most_levels || rows.empty() ||
      std::any_of(rows.begin(), rows.end(), lacks_label)) {
    return 0;
  }
  if (first == 0 || lines[first - 1].used() < top[0].used()) {
    return counts_from_zero(top[0].fields, 1) || (are_numbered(rows) && rows[0].fields[0] == "0")
               ? levels
               : 0;
  }
  if (!lacks_label(lines[first - 1])) {
    return 0;
  }
  require(!hints.is_secondary, "line ", top[0].number,
          " has no label, so it could be a row or a second line of the header; label or remove it");
  return levels;
}

}  // namespace

bool are_numbered(std::span<const SplitLine> rows) {
  const auto label = [](const SplitLine& row) {
    return row.fields.empty() ? std::nullopt : parse_number(row.fields[0]);
  };
  return rows.size() > 1 &&
         std::adjacent_find(rows.begin(), rows.end(), [&](const SplitLine& a, const SplitLine& b) {
           return !label(a) || label(b) != *label(a) + 1;
         }) == rows.end();
}

std::size_t first_row(const std::vector<SplitLine>& lines, std::size_t typical,
                      const Layout& layout, const FormatHints& hints) {
  std::size_t first = typical;
  if (hints.first_row > 0) {
    while (first > 0 && lines[first - 1].number >= hints.first_row) {
      --first;
    }
    return first;
  }
  // Names that are numbers make a header look like a row.
  if (first == 0 && lines.size() > 1 && hints.has_header != false &&
      count_named(hints.names, lines[0].fields) > count_named(hints.names, lines[1].fields)) {
    return 1;
  }
  const RowsAbove above(lines, typical, layout, hints);
  while (first > 0 && lines[typical].values() > 0 && above.is_row(first - 1)) {
    --first;
  }
  return hints.has_header == false ? first : first + unlabelled_levels(lines, first, hints);
}

void refuse_doubtful_start(std::span<const SplitLine> rows, const Layout& layout,
                           const FormatHints& hints) {
  const SplitLine& top = rows[0];
  if (layout.names_line == 0) {
    const std::string name_them = "give the file a header of words";
    const bool could_be_names = (top.fields.size() > 2 && counts_from_zero(top.fields, 0)) ||
                                (layout.starts_with_label() && could_number_columns(rows));
    require(!could_be_names, "line ", top.number, " reads ", in_quotes(joined(top.fields)),
            ", which could be column names or a row; ",
            hints.remedy("--header yes or --header no", name_them));
    for (std::size_t i = 0; i < std::min(top.cells.size(), layout.cells.size()); ++i) {
      require(layout.cells[i] != Cell::number ||
                  (top.cells[i] != Cell::word && top.cells[i] != Cell::date) ||
                  hints.missing.names(top.fields[i], std::nullopt),
              "line ", top.number, ", column ", i + 1, ": ", in_quotes(top.fields[i]),
              " is not a number, so the line could be column names or a faulty row; ",
              hints.remedy("--header yes or --header no", name_them));
    }
    return;
  }
  // The second level of a header may be of numbers, under names that repeat or beside its own name.
  const std::span<const SplitLine> others = rows.subspan(1);
  const bool names_repeat = has_repeats(layout.names);
  const Cell label = top.cells.empty() ? Cell::empty : top.cells[0];
  const bool is_named_level =
      are_numbered(others) &&
      (label == Cell::word || (label == Cell::empty && others[0].fields[0] == "0"));
  const bool is_whole = top.values() > 0 && has_only_whole_numbers(top);
  const bool stands_out =
      is_whole && std::none_of(others.begin(), others.end(), has_only_whole_numbers);
  require(others.empty() ||
              !((is_named_level && (is_whole || names_repeat)) || (names_repeat && stands_out)),
          "line ", top.number, " reads ", in_quotes(joined(top.fields)),
          ", which could be a row or a second line of the header; ",
          hints.remedy(text("--first-row ", top.number, " or --first-row ", top.number + 1),
                       "give the file one line of names that differ"));
}

}  // namespace programs
