#pragma once

#include <bquad/core/types.hpp>
#include <cmath>
#include <cstddef>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bquad {

/// The chosen method cannot serve this kernel and measure, for a reason known only at run time.
struct Unsupported : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// The work needs more memory than its budget, or the tolerance is out of reach within it.
struct OverBudget : std::length_error {
  using std::length_error::length_error;
};

/// The bytes that one call may allocate, unless its options say otherwise.
inline constexpr std::size_t default_memory_budget = std::size_t{2} << 30U;

namespace detail {

/// By value, so that literals of every length share one instance.
template <class... Parts>
std::string text(Parts... parts) {  // NOLINT(performance-unnecessary-value-param)
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  stream.precision(12);
  (stream << ... << parts);
  return stream.str();
}

/// Few significant digits, for figures that are estimates.
inline std::string roughly(double value, int digits = 2) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  stream.precision(digits);
  stream << value;
  return stream.str();
}

template <class Error = std::invalid_argument, class... Parts>
[[noreturn]] void fail(Parts... parts) {
  throw Error(text(std::move(parts)...));
}

template <class Error = std::invalid_argument, class... Parts>
void require(bool rule_holds, const Parts&... parts) {
  if (!rule_holds) [[unlikely]] {
    fail<Error>(parts...);
  }
}

inline double require_finite(std::string_view name, double value) {
  require(std::isfinite(value), name, " is ", value, ", but must be finite");
  return value;
}

inline double require_positive(std::string_view name, double value) {
  require(value > 0 && std::isfinite(value), name, " is ", value,
          ", but must be positive and finite");
  return value;
}

inline double require_non_negative(std::string_view name, double value) {
  require(value >= 0 && std::isfinite(value), name, " is ", value,
          ", but must be finite and not negative");
  return value;
}

inline double require_fraction(std::string_view name, double value) {
  require(value > 0 && value < 1, name, " is ", value, ", but must lie strictly between 0 and 1");
  return value;
}

inline Index require_at_least(std::string_view name, Index value, Index least) {
  require(value >= least, name, " is ", value, ", but must be at least ", least);
  return value;
}

inline void require_all_finite(std::string_view name, const ConstBlock& values) {
  if (values.allFinite()) {
    return;
  }
  for (Index row = 0; row < values.rows(); ++row) {
    for (Index column = 0; column < values.cols(); ++column) {
      if (!std::isfinite(values(row, column))) {
        fail(name, " is ", values(row, column), " in row ", row,
             values.cols() > 1 ? text(", column ", column) : "",
             " (counting from 0), but must be finite");
      }
    }
  }
}

/// Checks that `x` holds finite points with the given number of axes.
inline void require_points(std::string_view name, const Points& x, Index dimension) {
  require(x.cols() == dimension, name, " has ", x.cols(), " columns, but must have ", dimension,
          ": one for each axis of the measure or model, with a point in each row");
  require_all_finite(name, x);
}

/// `doubles` is a floating-point count so that it cannot overflow.
inline bool fits_budget(double doubles, std::size_t budget) {
  return doubles * sizeof(double) <= static_cast<double>(budget);
}

inline constexpr double mebibyte = 1U << 20U;

inline std::string memory_need(std::string_view what, double doubles) {
  return text(what, " needs ", roughly(std::ceil(doubles * sizeof(double) / mebibyte), 6), " MiB");
}

inline void require_memory(std::string_view what, double doubles, std::size_t budget,
                           std::string_view alternative) {
  if (!fits_budget(doubles, budget)) {
    fail<OverBudget>(memory_need(what, doubles), ", but the memory budget is ",
                     static_cast<double>(budget) / mebibyte, " MiB; ", alternative,
                     ", or raise memory_budget");
  }
}

/// For a call that has no option to raise the budget.
inline void require_memory(std::string_view what, double doubles, std::string_view alternative) {
  if (!fits_budget(doubles, default_memory_budget)) {
    fail<OverBudget>(memory_need(what, doubles), ", but the limit is ",
                     default_memory_budget / mebibyte, " MiB; ", alternative);
  }
}

}  // namespace detail
}  // namespace bquad
