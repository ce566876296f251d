#pragma once

// The text of --measure, --lengthscale and --kernel.

#include <bquad/kernels/named.hpp>
#include <bquad/measures/independent.hpp>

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

/// Independent inputs, some of which may be integrated over an interval and not averaged.
class ProductMeasure : public bquad::Independent {
 public:
  ProductMeasure(std::vector<bquad::Marginal> marginals, double mass)
      : Independent(std::move(marginals)), mass_(mass) {}

  [[nodiscard]] double mass() const { return mass_; }

 private:
  double mass_;
};

ProductMeasure product_measure(const std::vector<MeasureSpec>& axes);

bquad::NamedKernel make_kernel(const std::string& name, const Vector& lengthscales, double period);

double require_positive(const std::string& option, double value);

}  // namespace programs
