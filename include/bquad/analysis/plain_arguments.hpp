#pragma once

// A `std::vector` may stand for a column, and a lone marginal for a measure of one input.

#include <bquad/measures/independent.hpp>
#include <bquad/measures/measure.hpp>
#include <concepts>
#include <type_traits>
#include <vector>

namespace bquad::detail {

template <class Number>
  requires std::is_arithmetic_v<Number>
Vector as_columns(const std::vector<Number>& values) {
  return Eigen::VectorX<Number>::Map(values.data(), std::ssize(values)).template cast<double>();
}

template <class Derived>
const Derived& as_columns(const Eigen::DenseBase<Derived>& values) {
  return values.derived();
}

inline Independent as_measure(const Marginal& marginal) { return Independent{marginal}; }

template <Measure M>
const M& as_measure(const M& measure) {
  return measure;
}

/// Points, values and a measure, of which some need converting.
template <class X, class Y, class M>
concept PlainTable =
    requires(const X& x, const Y& y, const M& measure) {
      as_columns(x);
      as_columns(y);
      as_measure(measure);
    } && (!std::derived_from<X, Eigen::EigenBase<X>> ||
          !std::derived_from<Y, Eigen::EigenBase<Y>> || !Measure<M>);

}  // namespace bquad::detail
