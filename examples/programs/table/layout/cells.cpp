#include "table/layout/cells.hpp"

#include <algorithm>

#include "table/delimited.hpp"
#include "table/values/dates.hpp"
#include "table/values/notation.hpp"

namespace programs {

Cell cell_of(std::string_view field) {
  if (field.empty()) {
    return Cell::empty;
  }
  if (looks_numeric(field)) {
    return Cell::number;
  }
  if (WrittenDate::parse(field)) {
    return Cell::date;
  }
  return marks_failure(field) ? Cell::failure : Cell::word;
}

SplitLine::SplitLine(std::string_view text, char separator, std::size_t number,
                     std::size_t most_fields)
    : number(number) {
  Splitter splitter(separator);
  for (const std::string_view field : splitter(text)) {
    if (fields.size() < most_fields) {
      fields.emplace_back(field);
      cells.push_back(cell_of(field));
    }
  }
}

std::size_t SplitLine::count(Cell cell) const {
  return std::count(cells.begin(), cells.end(), cell);
}

std::size_t SplitLine::used() const {
  return cells.rend() -
         std::find_if(cells.rbegin(), cells.rend(), [](Cell cell) { return cell != Cell::empty; });
}

}  // namespace programs
