#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <bquad/bquad.hpp>

#include "problems/evidence.hpp"
#include "problems/genz.hpp"
#include "problems/papers.hpp"
#include "problems/users.hpp"
#include "tally.hpp"

namespace bq = bquad;
namespace detail = bquad::detail;
namespace marginal = bquad::marginal;
using bq::Index;
using bq::Matrix;
using bq::Vector;
using problems::Design;
using problems::holds;
using problems::points;
using problems::unit_cube;
using problems::values;

/// The largest difference between two numbers or arrays. It throws if one is not finite, which a
/// comparison under -ffast-math might let through.
inline double gap(double a, double b) { return std::abs(detail::require_finite("a gap", a - b)); }

inline double gap(const Matrix& a, const Matrix& b) {
  REQUIRE(a.rows() == b.rows());
  REQUIRE(a.cols() == b.cols());
  detail::require_all_finite("a gap", a - b);
  return (a - b).lpNorm<Eigen::Infinity>();
}

inline Vector vec(const bq::Numbers& numbers) { return numbers.values(); }
inline Matrix row(const bq::Numbers& numbers) { return numbers.values().transpose(); }

/// What the call throws, or "" if it does not.
inline std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

inline void check_mentions(const std::string& text, const std::string& part) {
  CAPTURE(text, part);
  CHECK(text.find(part) != std::string::npos);
}

#define CHECK_ERROR(part, ...) \
  check_mentions(error_of([&] { static_cast<void>(__VA_ARGS__); }), part)

inline bool warns(const std::vector<bq::Warning>& warnings, const std::string& code) {
  return std::any_of(warnings.begin(), warnings.end(),
                     [&](const bq::Warning& warning) { return warning.code == code; });
}

inline bool warns(const bq::Estimate& estimate, const std::string& code) {
  return warns(estimate.warnings, code);
}

/// Simpson's rule, as a reference that shares no code with the library.
inline double simpson(const std::function<double(double)>& f, double lower, double upper,
                      int cells = 4000) {
  const double step = (upper - lower) / cells;
  double total = 0;
  for (int cell = 0; cell < cells; ++cell) {
    total +=
        f(lower + cell * step) + 4 * f(lower + (cell + 0.5) * step) + f(lower + (cell + 1) * step);
  }
  return total * step / 6;
}

/// The Gram matrix, one pair at a time.
template <class K>
Matrix gram_of(const K& kernel, const Matrix& x) {
  Matrix gram(x.rows(), x.rows());
  detail::for_each_pair(x, x, [&](Index i, Index j, const Vector& a, const Vector& b) {
    gram(i, j) = detail::pair_value(kernel, a, b);
  });
  return gram;
}

/// Central differences of a function of a vector.
inline Vector numerical_gradient(const std::function<double(const Vector&)>& f, const Vector& at,
                                 double step = 1e-5) {
  Vector gradient(at.size());
  for (Index i = 0; i < at.size(); ++i) {
    gradient[i] =
        (f(at + step * Vector::Unit(at.size(), i)) - f(at - step * Vector::Unit(at.size(), i))) /
        (2 * step);
  }
  return gradient;
}

/// z(0.5) for an RBF kernel under N(0, 1) on a fixed grid, from another translation unit.
double mean_on_grid_elsewhere(Index nodes);
