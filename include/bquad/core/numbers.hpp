#pragma once

#include <bquad/core/errors.hpp>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <vector>

namespace bquad {

/// An argument that takes a number, a braced list, a std::vector or an Eigen vector. Where a value
/// is needed for each axis or each point, a single number generally stands for all of them.
class Numbers {
 public:
  /// The state of an option that was left out, which differs from an empty list.
  Numbers() : given_(false) {}

  /// These conversions are implicit, so callers seldom name this type.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Numbers(Number value) : values_(Vector::Constant(1, static_cast<double>(value))) {}

  Numbers(std::initializer_list<double> values);

  Numbers(const std::vector<double>& values);

  /// Takes a row or a column. Throws `std::invalid_argument` for any other shape.
  template <class Derived>
  Numbers(const Eigen::DenseBase<Derived>& values) : values_(values.size()) {
    detail::require(values.rows() == 1 || values.cols() == 1, "a ", values.rows(), " x ",
                    values.cols(), " matrix was given where a vector is needed");
    Matrix::Map(values_.data(), values.rows(), values.cols()) = values.derived();
  }

  /// False only after default construction.
  [[nodiscard]] bool given() const { return given_; }
  [[nodiscard]] const Vector& values() const { return values_; }

 private:
  Vector values_;
  bool given_ = true;
};

namespace detail {

/// Repeats a single value `size` times; any other count must equal `size`.
Vector broadcast(std::string_view name, const Vector& values, Index size);

/// Applies a scalar check, such as require_positive, to every entry.
Vector require_each(std::string_view name, const Numbers& numbers,
                    double (*check)(std::string_view, double));

/// Non-negative weights, one for each of `count` things, rescaled to sum to 1.
Vector normalised_weights(const Numbers& weights, Index count);

Vector join(const Vector& head, const Vector& tail);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/core/numbers.ipp>
#endif
