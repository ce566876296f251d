#pragma once

// Outputs that are the values of one curve.

#include <optional>

#include "report/answers.hpp"

namespace programs {

struct Curve {
  /// The outputs are a curve if their names differ only by a number, which is then the position. If
  /// they are `alike`, as those of one pattern are, their order serves in place of a number.
  static std::optional<Curve> of(const std::vector<std::string>& names, bool alike);

  /// Whether it has too many outputs for each to be reported in full.
  [[nodiscard]] bool is_long() const;

  /// The outputs, from the least position to the greatest.
  [[nodiscard]] std::vector<std::size_t> order() const;

  /// What the positions are, such as "day".
  std::string axis;
  std::vector<double> positions;
};

/// The warnings of many outputs, with one for all that have it alike, which names them.
std::vector<bquad::Warning> pooled_warnings(const std::vector<std::string>& names,
                                            const std::vector<Answers>& answers, bool has_flags);

}  // namespace programs
