#pragma once

// A `std::vector` may stand for a column.

#include <bquad/core/types.hpp>
#include <concepts>
#include <type_traits>
#include <vector>

namespace bquad::detail {

template <class Number>
  requires std::is_arithmetic_v<Number>
Matrix as_columns(const std::vector<Number>& values) {
  Matrix column(std::ssize(values), 1);
  for (Index row = 0; row < column.rows(); ++row) {
    column(row, 0) = static_cast<double>(values[row]);
  }
  return column;
}

template <class Derived>
Matrix as_columns(const Eigen::DenseBase<Derived>& values) {
  return values.derived();
}

/// Points and values, of which one or both are a `std::vector`.
template <class X, class Y>
concept PlainTable = requires(const X& x, const Y& y) {
  as_columns(x);
  as_columns(y);
} && (!std::derived_from<X, Eigen::EigenBase<X>> || !std::derived_from<Y, Eigen::EigenBase<Y>>);

}  // namespace bquad::detail
