#pragma once

// The probability that every limit is met at once.

#include "report/answers.hpp"

namespace programs {

/// A probability with its 95% interval.
struct Chance {
  double value = 0;
  bquad::Interval interval;

  static Chance of(const bquad::Quantity& probability);
  [[nodiscard]] Chance complement() const;
  [[nodiscard]] QuantityText shown() const;
};

struct LimitAnswer {
  std::string target;
  bquad::Interval range;
  /// That this limit is met, whatever the others do.
  Chance chance;

  /// Such as "gain from 0.9 to 1.1", or "stress up to 200".
  [[nodiscard]] std::string description() const;
};

struct Yield {
  Chance chance;
  std::vector<LimitAnswer> limits;

  /// All of them if they are few, and otherwise those least often met.
  [[nodiscard]] std::vector<LimitAnswer> notable_limits() const;
};

}  // namespace programs
