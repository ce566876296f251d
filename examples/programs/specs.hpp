#pragma once

// The text of --measure, --lengthscale and --kernel.

#include <bquad/kernels/any_kernel.hpp>
#include <bquad/measures/any_measure.hpp>

#include "table.hpp"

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
};

/// Such as "normal(0, 1)".
MeasureSpec parse_measure(const std::string& text);
std::string measure_usage();

bquad::detail::AnyMeasure product_measure(const std::vector<MeasureSpec>& axes);

std::vector<std::string> kernel_names();
bquad::detail::AnyKernel make_kernel(const std::string& name, const Vector& lengthscales,
                                     double period);

}  // namespace programs
