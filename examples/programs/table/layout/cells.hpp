#pragma once

// A line's fields, by the kind of thing that each holds.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace programs {

inline constexpr std::size_t most_columns = 4096;

/// A failure is a mark such as NA.
enum class Cell : std::uint8_t { empty, number, date, failure, word };

Cell cell_of(std::string_view field);

inline bool is_value(Cell cell) { return cell == Cell::number || cell == Cell::date; }

struct SplitLine {
  /// It keeps no more than `most_fields`.
  SplitLine(std::string_view text, char separator, std::size_t number = 0,
            std::size_t most_fields = most_columns + 1);

  [[nodiscard]] std::size_t count(Cell cell) const;
  [[nodiscard]] std::size_t values() const { return count(Cell::number) + count(Cell::date); }
  /// The count of fields, less the empty ones at the end.
  [[nodiscard]] std::size_t used() const;

  std::size_t number;
  std::vector<std::string> fields;
  std::vector<Cell> cells;
};

}  // namespace programs
