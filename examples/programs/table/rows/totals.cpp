#include "table/rows/totals.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "table/fields.hpp"

namespace programs {
namespace {

/// Relative to the terms. A sum that is shown to 4 or 5 digits is this close.
constexpr double shown_rounding = 5e-4;

/// Fewer rows can add up to the next by chance, as 0, 1, 2 and 3 do.
constexpr double fewest_summed_rows = 4;

}  // namespace

bool is_summary_label(std::string_view field) {
  constexpr std::array<std::string_view, 17> labels{
      "total",  "totals", "subtotal", "grand total", "sum", "sums", "mean",  "average", "avg",
      "median", "sd",     "std",      "stdev",       "min", "max",  "count", "variance"};
  field.remove_suffix(field.ends_with(':') ? 1 : 0);
  return !field.empty() && std::isalpha(static_cast<unsigned char>(field[0])) != 0 &&
         std::count(labels.begin(), labels.end(), lower_case(field)) > 0;
}

void ColumnSums::add(std::span<const double> row) {
  columns_.resize(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (Sum& column = columns_[i]; std::isfinite(row[i])) {
      column.lower = column.count > 0 ? std::min(column.lower, row[i]) : row[i];
      column.upper = column.count > 0 ? std::max(column.upper, row[i]) : row[i];
      column.sum += row[i];
      column.magnitudes += std::abs(row[i]);
      ++column.count;
    }
  }
}

bool ColumnSums::are_in(std::span<const double> row, bool is_labelled) const {
  bool stands_out = false;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Sum& column = columns_[i];
    // Where the terms cancel, their size must not make any value pass for the sum.
    const double slack =
        shown_rounding *
        std::min(column.magnitudes, std::abs(column.sum) + column.upper - column.lower);
    if (column.count < (is_labelled ? 2 : fewest_summed_rows) ||
        !(std::abs(row[i] - column.sum) <= slack)) {
      return false;
    }
    stands_out = stands_out || row[i] < column.lower || row[i] > column.upper;
  }
  return stands_out;
}

void Totals::add_row(std::span<const double> row, bool is_labelled) {
  all_.add(row);
  group_.add(row);
  has_rows_ = true;
  has_labelled_rows_ = has_labelled_rows_ || is_labelled;
}

}  // namespace programs
