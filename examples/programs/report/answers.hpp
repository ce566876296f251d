#pragma once

// The questions beyond the integral, and their answers.

#include <bquad/analysis/surrogate.hpp>
#include <optional>
#include <string>
#include <vector>

#include "jobs/jobs.hpp"

namespace programs {

struct QuantileAnswer {
  double probability = 0;
  bquad::Quantity quantity;
};

struct ProbabilityAnswer {
  bool above = true;
  double threshold = 0;
  bquad::Quantity quantity;

  [[nodiscard]] std::string side() const { return above ? "above" : "below"; }
  [[nodiscard]] std::string label() const {
    return "P(" + side() + " " + exact_text(threshold) + ")";
  }
};

struct GroupAnswer {
  std::string name;
  bquad::Quantity first;
  bquad::Quantity total;
};

struct Answers {
  std::optional<bquad::Quantity> spread;
  std::vector<QuantileAnswer> quantiles;
  std::vector<ProbabilityAnswer> probabilities;
  std::optional<bquad::Sensitivity> sensitivity;
  std::vector<GroupAnswer> groups;
  std::vector<bquad::Quantity> shapley;
  /// The integral's and then the others', each once.
  std::vector<bquad::Warning> warnings;
};

/// Adds those that are new.
void note_warnings(const std::vector<bquad::Warning>& warnings, Answers& answers);

/// Adds to the answers, and to their warnings.
void ask(const bquad::Surrogate& surrogate, const Questions& questions, Answers& answers);

/// A quantity and its 95% interval, to the digits that the interval supports.
struct QuantityText {
  QuantityText(double estimate, const bquad::Interval& ends, double least_error = 0);
  explicit QuantityText(const bquad::Quantity& quantity, double least_error = 0)
      : QuantityText(quantity.value, quantity.interval(0.95), least_error) {}

  std::string value;
  std::string interval;
};

/// A smaller share of the variance that no input explains is not worth a line.
inline constexpr double least_unexplained_shown = 1e-3;

/// An index is a share, so digits far below 1 tell a reader nothing.
QuantityText index_text(const bquad::Quantity& index);

/// Such as "95% quantile".
std::string quantile_name(double probability);

/// The inputs, from the greatest share to the least.
std::vector<Index> by_importance(const std::vector<bquad::Quantity>& shares);

}  // namespace programs
