#pragma once

#include <bquad/core/host_flags.hpp>

// GCC 12 warns, wrongly, about its own AVX-512 header wherever that is inlined.
#if defined(__AVX512F__) && __GNUC__ == 12 && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#include <Eigen/Core>
#include <bquad/core/compiled.hpp>
#include <limits>
#include <numbers>

namespace bquad {

/// Eigen's signed index, and its double-precision types. A matrix of points has one in each row.
/// `Matrix` is `Eigen::MatrixXd`, but stays column-major if you make Eigen's default row-major.
using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

/// An axis-aligned box, by its two corners, each with a value for every axis.
struct Box {
  Vector lower{};
  Vector upper{};
};

namespace detail {

/// A read-only view of points, one in each row, so that each axis is contiguous.
using Points = Eigen::Ref<const Matrix>;
using ConstBlock = Eigen::Ref<const Matrix>;
using Block = Eigen::Ref<Matrix>;

/// A discrete measure: the weights sum to 1.
struct WeightedPoints {
  Matrix points;
  Vector weights;
};

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// exp of this, squared, is still a double.
inline constexpr double greatest_exponent = 300;

template <class T>
constexpr T square(const T& value) {
  return value * value;
}

constexpr Index ceil_div(Index numerator, Index denominator) {
  return (numerator + denominator - 1) / denominator;
}

}  // namespace detail
}  // namespace bquad
