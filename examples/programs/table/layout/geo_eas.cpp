#include "table/layout/geo_eas.hpp"

#include <algorithm>
#include <cmath>

#include "table/fields.hpp"
#include "table/layout/separator.hpp"

namespace programs {

std::optional<Layout> geo_eas_layout(const std::deque<Record>& head) {
  constexpr std::size_t count_line = 2;
  const auto counting = std::find_if(
      head.begin(), head.end(), [](const Record& record) { return record.number == count_line; });
  const SplitLine count(counting != head.end() ? counting->text : "", ' ');
  const double columns = !count.fields.empty() && count.count(Cell::number) == count.fields.size()
                             ? parse_number(count.fields[0]).value_or(0)
                             : 0;
  const bool can_be_named = columns >= 2 && columns <= most_columns &&
                            columns < static_cast<double>(head.end() - counting - 1);
  if (!can_be_named) {
    return std::nullopt;
  }
  const auto first_row = counting + 1 + static_cast<std::ptrdiff_t>(columns);
  std::vector<const Record*> rows;
  for (auto row = first_row; row != head.end(); ++row) {
    rows.push_back(&*row);
  }
  Layout layout{.separator = likeliest_separator(rows),
                .names_line = count_line,
                .first_row = first_row->number};
  for (auto line = counting + 1; line != first_row; ++line) {
    if (const SplitLine name(line->text, layout.separator);
        2 * name.count(Cell::number) >= name.used()) {
      return std::nullopt;
    }
    layout.names.push_back(single_spaced(line->text));
  }
  const SplitLine first(first_row->text, layout.separator);
  layout.cells = first.cells;
  return first.count(Cell::number) > 0 && static_cast<double>(first.fields.size()) == columns
             ? std::optional(layout)
             : std::nullopt;
}

}  // namespace programs
