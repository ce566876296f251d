#include "support/testing.hpp"

namespace {

double pchip(const bq::Numbers& knots, double position) {
  return detail::interpolate<bq::Pchip>({{knots.values().size()}, knots.values()},
                                        vec(position))[0];
}

}  // namespace

TEST_CASE("PCHIP on two knots is a line", "[numerics]") {
  CHECK(gap(pchip({0, 1}, 0.25), 0.25) < 1e-15);
}

TEST_CASE("PCHIP limits its end slope", "[numerics]") {
  CHECK(gap(pchip({0, 1, -9}, 1e-7) / 1e-7, 3) < 1e-5);
  CHECK(gap(pchip({0, 1, -9}, 0.5), 0.875) < 1e-15);
  CHECK(gap(pchip({-9, 1, 0}, 1.5), 0.875) < 1e-15);
}

TEST_CASE("PCHIP keeps monotone data monotone", "[numerics]") {
  Vector knots = bq::Random(1).uniforms(12).array().pow(6);
  std::partial_sum(knots.begin(), knots.end(), knots.begin());
  const Vector curve = detail::interpolate<bq::Pchip>({{12}, knots}, Vector::LinSpaced(500, 0, 11));
  CHECK((curve.tail(499) - curve.head(499)).minCoeff() >= -1e-15);
}

TEST_CASE("Lagrange interpolation reproduces polynomials on every axis", "[numerics]") {
  const auto f = [](double a, double b) { return std::pow(a / 10, 11) - std::pow(b / 10, 7) * a; };
  detail::GridValues grid{{14, 17}, Vector(14 * 17)};
  for (Index i = 0; i < grid.values.size(); ++i) {
    const auto [quotient, remainder] = std::ldiv(i, 17);
    grid.values[i] = f(static_cast<double>(quotient), static_cast<double>(remainder));
  }
  const Matrix positions = 13 * bq::Random(2).uniforms(30, 2);
  CHECK(gap(detail::interpolate<bq::Lagrange>(grid, positions),
            values([&](const Vector& p) { return f(p[0], p[1]); }, positions)) < 1e-11);
}

TEST_CASE("spreading is the transpose of interpolation", "[numerics]") {
  const Vector nodes = bq::Random(3).normals(12);
  const bq::Lagrange::Stencil stencil(5.3, 12);
  Vector masses = Vector::Zero(12);
  stencil.spread(2, masses.data(), 1);
  CHECK(gap(masses.dot(nodes), 2 * stencil(nodes.data(), 1)) < 1e-14);
}
