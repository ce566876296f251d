#include "table/layout/header.hpp"

#include <algorithm>
#include <set>

#include "table/delimited.hpp"
#include "table/fields.hpp"
#include "table/layout/first_row.hpp"
#include "table/layout/spaced_names.hpp"
#include "table/layout/units.hpp"
#include "table/names.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

using Names = std::vector<std::string>;

/// R's write.table names no column for its row labels, which differ, and are words or count from 1.
bool has_row_labels(std::span<const SplitLine> rows, const Record& first, char separator) {
  if (rows[0].count(Cell::date) > 1 && rows[0].cells[0] == Cell::date &&
      rows[0].cells[1] == Cell::date) {
    return false;  // a date and its time, cut at the blank between them
  }
  std::set<std::string> labels;
  bool are_words = true;
  for (const SplitLine& row : rows) {
    const std::string label = row.fields.empty() ? "" : row.fields[0];
    const bool is_number = cell_of(label) == Cell::number;
    if (!labels.insert(label).second ||
        (is_number && label.find_first_not_of("0123456789") != std::string::npos)) {
      return false;
    }
    are_words = are_words && !is_number;
  }
  // Between commas, bare digits may be the start of a number that has a comma of its own.
  return rows[0].fields[0] != "0" &&
         (separator != ',' || are_words || first.text.starts_with('"') ||
          (rows[0].fields[0] == "1" && are_numbered(rows)));
}

bool has_number(const Names& names) {
  return std::any_of(names.begin(), names.end(),
                     [](const std::string& name) { return cell_of(name) == Cell::number; });
}

class HeaderReader {
 public:
  HeaderReader(const std::deque<Record>& head, std::span<const SplitLine> rows,
               const FormatHints& hints, const Layout& layout)
      : rows_(rows), hints_(hints), layout_(layout) {
    for (const Record& record : head) {
      if (record.number == rows[0].number) {
        first_row_ = &record;
      } else if (record.number < rows[0].number && !is_rule(record.text)) {
        above_.push_back(&record);
      }
    }
    // Rows that start with a comment sign were not among the lines that were judged.
    while (!above_.empty() &&
           (hints.first_row > 0 ? above_.back()->number >= hints.first_row
                                : is_comment(*above_.back()) && layout.fits(above_.back()->text))) {
      above_.pop_back();
    }
  }

  struct Header {
    Names names;
    std::size_t line = 0;
    bool is_comment = false;
  };

  /// The user's own names settle it. Otherwise it is the nearest line that is not units.
  [[nodiscard]] std::optional<Header> likeliest() const {
    constexpr std::size_t lines_to_look_at = 64;
    std::optional<Header> best;
    std::tuple<std::size_t, bool, bool, bool, bool, std::ptrdiff_t> best_rank;
    bool adjoins = true;
    for (std::size_t distance = 0; distance < std::min(above_.size(), lines_to_look_at);
         ++distance) {
      const Record& record = *above_[above_.size() - 1 - distance];
      const std::optional<Names> names = names_in(record);
      const std::size_t expected = names ? count_named(hints_.names, *names) : 0;
      const bool commented = is_comment(record) && !starts_with_name(record);
      if (names && (expected > 0 || (commented ? distance == 0 : adjoins))) {
        const bool is_full = std::count(names->begin() + 1, names->end(), "") <=
                             static_cast<std::ptrdiff_t>(layout_.unused_fields());
        const bool are_units = is_units_row(*names);
        // Of lines that could all be units, the top one is the likeliest not to be.
        const std::tuple rank(expected, !commented, !has_number(*names), is_full, !are_units,
                              (are_units ? 1 : -1) * static_cast<std::ptrdiff_t>(distance));
        if (!best || rank > best_rank) {
          best = {*names, record.number, commented};
          best_rank = rank;
        }
      }
      adjoins = adjoins && (names || commented || may_be_under_names(record));
    }
    return best;
  }

  /// Of the last line of the header, which takes in the comments under it only if it is one.
  [[nodiscard]] std::size_t last_line(const std::optional<Header>& header) const {
    const auto last = std::find_if(above_.rbegin(), above_.rend(), [&](const Record* record) {
      return !header || header->is_comment || record->number == header->line ||
             !is_comment(*record);
    });
    return last != above_.rend() ? (*last)->number : 0;
  }

  /// Throws if the line above the rows has names, but too few or too many.
  void refuse_other_width() const {
    if (above_.empty() || is_comment(*above_.back()) || layout_.separator == ' ') {
      return;
    }
    const SplitLine line(above_.back()->text, layout_.separator);
    require(line.count(Cell::word) < 2 || line.count(Cell::number) > 0, "line ",
            above_.back()->number, " has ", line.used(), " names, but line ", rows_[0].number,
            " has ", width(), " fields; ",
            layout_.separator == ',' && line.used() < width()
                ? "if the numbers have commas of their own, separate them by semicolons, and if "
                  "that line is a title, "
                : "name each field, or if that line is a title, ",
            hints_.remedy("--header no", "remove it"));
  }

 private:
  [[nodiscard]] std::size_t width() const { return layout_.cells.size(); }
  static bool is_comment(const Record& record) { return comment_sign_length(record.text) > 0; }

  /// A name may start with one of the comment signs, as in %yield.
  [[nodiscard]] bool starts_with_name(const Record& record) const {
    return record.text.find_first_of("%!") == 0 && record.text.find(' ') != 1 &&
           layout_.separator != ' ' && record.text.find(layout_.separator) != std::string::npos;
  }

  /// Units for some of the columns, or the name of pandas' index.
  [[nodiscard]] bool may_be_under_names(const Record& record) const {
    const SplitLine line(record.text, layout_.separator);
    return line.used() <= width() &&
           (is_units_row(line.fields) || (line.used() == 1 && line.fields.size() == width()));
  }

  /// Nothing, unless the line has a name for each field.
  [[nodiscard]] std::optional<Names> names_in(const Record& record) const {
    const std::size_t sign = starts_with_name(record) ? 0 : comment_sign_length(record.text);
    const std::string text = std::string(sign, ' ') + record.text.substr(sign);
    const SplitLine line(text, layout_.separator);
    Names names(line.fields.begin(),
                line.fields.begin() + static_cast<std::ptrdiff_t>(std::max(
                                          line.used(), std::min(line.fields.size(), width()))));
    if (sign == 0 && names.size() + 1 == width() && layout_.cells.back() != Cell::empty &&
        has_row_labels(rows_, *first_row_, layout_.separator)) {
      names.insert(names.begin(), "");
    }
    const bool is_padded_title =
        line.count(Cell::empty) + 1 >= line.fields.size() && width() > 2 + layout_.unused_fields();
    if (is_complete(names) && !is_padded_title &&
        (sign == 0 || !has_number(names) || count_named(hints_.names, names) > 0)) {
      return padded(names);
    }
    // A script may write the header in another way than the rows.
    std::vector<Names> others;
    if (sign > 0) {
      others.push_back(SplitLine(text, ',').fields);
    }
    if (sign > 0 || layout_.separator == ' ' || (layout_.separator == '\t' && line.used() == 1)) {
      std::ranges::copy(spaced_names(text, first_row_->text), std::back_inserter(others));
    }
    for (const Names& other : others) {
      if (is_complete(other) && !has_number(other) &&
          std::count(other.begin(), other.end(), "") == 0) {
        return padded(other);
      }
    }
    return std::nullopt;
  }

  /// Rows that end in a separator have a last field that needs no name.
  [[nodiscard]] bool is_complete(const Names& names) const {
    return names.size() == width() ||
           (names.size() + 1 == width() && layout_.cells.back() == Cell::empty);
  }

  [[nodiscard]] Names padded(Names names) const {
    names.resize(width());
    return names;
  }

  std::span<const SplitLine> rows_;
  const FormatHints& hints_;
  const Layout& layout_;
  std::vector<const Record*> above_;
  const Record* first_row_ = nullptr;
};

}  // namespace

void read_header(const std::deque<Record>& head, std::span<const SplitLine>& rows,
                 const FormatHints& hints, Layout& layout) {
  const HeaderReader reader(head, rows, hints, layout);
  const auto header = hints.has_header == false ? std::nullopt : reader.likeliest();
  layout.first_row = hints.first_row > 0 ? hints.first_row : reader.last_line(header) + 1;
  if (header) {
    layout.names = header->names;
    layout.names_line = header->line;
  } else if (hints.has_header != false) {
    reader.refuse_other_width();
  }
  if (hints.first_row > 0 || hints.has_header == false) {
    return;
  }
  if (hints.has_header == true && (!header || header->is_comment)) {
    if (!header || count_named(hints.names, header->names) == 0) {
      require(rows[0].used() <= layout.cells.size(), "line ", rows[0].number, " has ",
              rows[0].used(), " names, but the rows have ", layout.cells.size(), " fields");
      layout.names = rows[0].fields;
      layout.names_line = rows[0].number;
      layout.first_row = rows[0].number + 1;
      rows = rows.subspan(1);
    }
    return;
  }
  refuse_doubtful_start(rows, layout, hints);
}

}  // namespace programs
