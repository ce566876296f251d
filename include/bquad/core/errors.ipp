#pragma once

#include <bquad/core/errors.hpp>
#include <locale>
#include <sstream>

namespace bquad::detail {

BQUAD_INLINE std::string sentence(std::initializer_list<Phrase> phrases) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  stream.precision(12);
  for (const Phrase& phrase : phrases) {
    phrase.write(stream);
  }
  return stream.str();
}

BQUAD_INLINE std::string roughly(double value, int digits) {
  // So that 100 is not written as 1e+02.
  if (std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e6) {
    return text(std::round(value));
  }
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  stream.precision(digits);
  stream << value;
  return stream.str();
}

BQUAD_INLINE Advice advice_of(const std::exception& error) {
  const auto* advised = dynamic_cast<const Advised*>(&error);
  return advised != nullptr ? advised->advice() : Advice{error.what()};
}

BQUAD_INLINE double require_positive(std::string_view name, double value) {
  require(value > 0 && is_finite(value), name, " is ", value, ", but must be positive and finite");
  return value;
}

BQUAD_INLINE double require_non_negative(std::string_view name, double value) {
  require(value >= 0 && is_finite(value), name, " is ", value,
          ", but must be finite and not negative");
  return value;
}

BQUAD_INLINE double require_fraction(std::string_view name, double value) {
  require(value > 0 && value < 1, name, " is ", value, ", but must lie strictly between 0 and 1");
  return value;
}

BQUAD_INLINE Index require_at_least(std::string_view name, Index value, Index least) {
  require(value >= least, name, " is ", value, ", but must be at least ", least);
  return value;
}

BQUAD_INLINE void require_countable(double rows) {
  require(
      rows < static_cast<double>(std::numeric_limits<Index>::max()), "there are ", rows,
      " rows, more than Eigen::Index can count; leave EIGEN_DEFAULT_DENSE_INDEX_TYPE undefined");
}

BQUAD_INLINE void require_all_finite(std::string_view name, const ConstBlock& values) {
  if (all_finite(values)) {
    return;
  }
  for (Index row = 0; row < values.rows(); ++row) {
    for (Index column = 0; column < values.cols(); ++column) {
      if (!is_finite(values(row, column))) {
        fail(name, " is ", values(row, column), " in row ", row,
             values.cols() > 1 ? text(", column ", column) : "",
             " (counting from 0), but must be finite");
      }
    }
  }
}

BQUAD_INLINE void require_points(std::string_view name, const Points& x, Index dimension) {
  require(x.cols() == dimension, name, " has ", x.cols(), " columns, but must have ", dimension,
          ": one for each axis of the measure or model, with a point in each row");
  require_all_finite(name, x);
}

inline constexpr double mebibyte = 1U << 20U;

inline std::string memory_need(std::string_view what, double doubles) {
  return text(what, " needs ", roughly(std::ceil(doubles * sizeof(double) / mebibyte), 6), " MiB");
}

BQUAD_INLINE void require_memory(std::string_view what, double doubles, std::size_t budget,
                                 std::string_view alternative, Remedies remedies) {
  if (!fits_budget(doubles, budget)) {
    Advice advice{text(memory_need(what, doubles), ", but the memory budget is ",
                       static_cast<double>(budget) / mebibyte, " MiB"),
                  remedies, std::string(alternative)};
    advice.remedies.push_back(Remedy::more_memory);
    refuse<OverBudget>(advice);
  }
}

BQUAD_INLINE void require_memory(std::string_view what, double doubles,
                                 std::string_view alternative) {
  if (!fits_budget(doubles, default_memory_budget)) {
    fail<OverBudget>(memory_need(what, doubles), ", but the limit is ",
                     default_memory_budget / mebibyte, " MiB; ", alternative);
  }
}

}  // namespace bquad::detail
