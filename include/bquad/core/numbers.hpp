#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <initializer_list>
#include <type_traits>
#include <vector>

namespace bquad {

/// An argument that takes a number, a braced list, a std::vector or an Eigen vector.
class Numbers {
 public:
  /// Not given.
  Numbers() : given_(false) {}

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Numbers(Number value) : values_(Vector::Constant(1, static_cast<double>(value))) {}

  Numbers(std::initializer_list<double> values) : Numbers(std::vector(values)) {}

  // Through an Eigen map, GCC warns falsely of a vector load past a short list's end.
  Numbers(const std::vector<double>& values) : values_(values.size()) {
    std::copy(values.begin(), values.end(), values_.data());
  }

  template <class Derived>
  Numbers(const Eigen::DenseBase<Derived>& values) : values_(values.size()) {
    detail::require(values.rows() == 1 || values.cols() == 1, "a ", values.rows(), " x ",
                    values.cols(), " matrix was given where a vector is needed");
    Matrix::Map(values_.data(), values.rows(), values.cols()) = values.derived();
  }

  [[nodiscard]] bool given() const { return given_; }
  [[nodiscard]] const Vector& values() const { return values_; }

 private:
  Vector values_;
  bool given_ = true;
};

namespace detail {

/// Repeats a single value `size` times; any other count must equal `size`.
inline Vector broadcast(std::string_view name, const Vector& values, Index size) {
  if (values.size() == 1) {
    return Vector::Constant(size, values[0]);
  }
  require(values.size() == size, name, " has ", values.size(), " values, but must have 1",
          size == 1 ? "" : text(" or ", size));
  return values;
}

/// Applies a scalar check, such as require_positive, to every entry.
inline Vector require_each(std::string_view name, const Numbers& numbers,
                           double (*check)(std::string_view, double)) {
  const Vector& values = numbers.values();
  require(values.size() > 0, name, " is empty, but must hold at least one value");
  Index index = 0;
  try {
    for (; index < values.size(); ++index) {
      check(name, values[index]);
    }
  } catch (const std::invalid_argument&) {
    // The indexed name is built only for the entry that fails.
    check(values.size() == 1 ? std::string(name) : text(name, "[", index, "]"), values[index]);
  }
  return values;
}

/// Non-negative weights, one for each of `count` things, rescaled to sum to 1.
inline Vector normalised_weights(const Numbers& weights, Index count) {
  Vector values =
      broadcast("weights", require_each("weights", weights, require_non_negative), count);
  require(values.maxCoeff() > 0, "weights are all zero, but at least one must be positive");
  values /= values.maxCoeff();
  return values / values.sum();
}

inline Vector join(const Vector& head, const Vector& tail) {
  Vector joined(head.size() + tail.size());
  joined.head(head.size()) = head;
  joined.tail(tail.size()) = tail;
  return joined;
}

}  // namespace detail
}  // namespace bquad
