#pragma once

// The text of --measure, --lengthscale and --kernel.

#include <bquad/kernels/named.hpp>
#include <bquad/measures/marginal.hpp>
#include <bquad/models/estimate.hpp>

#include "table/table.hpp"

namespace programs {

/// [COLUMN=]VALUE; the column is empty if none was named.
struct Assignment {
  std::string column;
  std::string value;
};

Assignment parse_assignment(const std::string& text);

struct MeasureSpec {
  bquad::Marginal marginal;
  /// The interval's length for `lebesgue`, and otherwise 1.
  double mass = 1;
  Coding coding{};
  /// The values of a discrete or categorical input.
  std::vector<double> levels{};
  /// The law that the user meant, if the two numbers were taken for a mean and an sd.
  std::optional<bquad::Marginal> as_moments{};
  /// As the user wrote it; empty if it came from no text.
  std::string written{};
};

/// LOW:HIGH, where either end may be empty. Throws, naming the option, unless LOW is less than
/// HIGH.
bquad::Interval parse_range(const std::string& option, const std::string& given);

/// Such as "normal(0, 1)".
MeasureSpec parse_measure(const std::string& text);
std::string measure_usage();

bquad::NamedKernel make_kernel(const std::string& name, const Vector& lengthscales, double period);

double require_positive(const std::string& option, double value);

}  // namespace programs
