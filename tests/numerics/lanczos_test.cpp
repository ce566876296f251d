#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/algebra/lanczos.hpp>

#include "support/testing.hpp"

TEST_CASE("the root's quadrature has the published nodes", "[numerics]") {
  const detail::RootQuadrature rule = detail::root_quadrature(1, 100, 4);
  CHECK(gap(rule.shifts,
            vec({0.229202847673402, 3.56434655399484, 28.0556333356313, 436.294753817775})) < 1e-9);
  CHECK(gap(rule.weights, vec({0.652857500299465, 1.27880380899108, 3.58776507732624,
                               28.4838302371243})) < 1e-10);
  CHECK(detail::accurate_root_quadrature(1, 1e10, 1e-9).error <= 1e-9);
}

TEST_CASE("Lanczos that ends early still gives the root", "[numerics]") {
  const Vector u = bq::Random(1).normals(10000);
  const auto roots = detail::root_products([](const Matrix& v) { return v; },
                                           detail::accurate_root_quadrature(1, 1, 1e-13), u, 0, 50);
  CHECK(gap(roots[0].value, u) < 1e-12);
}

TEST_CASE("the root of a small matrix", "[numerics]") {
  const Matrix a{{2, 1}, {1, 2}};
  const auto roots =
      detail::root_products([&](const Matrix& v) { return detail::times(a, v); },
                            detail::accurate_root_quadrature(1, 3, 1e-12), vec({1, 0}), 1e-10, 50);
  CHECK(gap(roots[0].value, vec({1.3660254, 0.3660254})) < 1e-7);
}

TEST_CASE("the root's error never passes its bound", "[numerics]") {
  const Matrix x = bq::Random(4).uniforms(150, 2);
  for (int trial = 0; trial < 24; ++trial) {
    bq::Random random(trial);
    const double length = 0.03 * std::pow(100, random.uniform());
    const double noise = std::pow(10, -6 * random.uniform());
    const std::array grams{gram_of(bq::Rbf{length}, x), gram_of(bq::Matern12{length}, x),
                           gram_of(bq::Matern52{length}, x)};
    const Matrix a = grams[trial % 3] + noise * Matrix::Identity(150, 150);
    const detail::Eigensystem eigen = detail::symmetric_eigensystem(a);
    const Matrix u = random.normals(150, 2);
    const Matrix exact =
        detail::times(eigen.vectors, eigen.values.cwiseSqrt().asDiagonal() *
                                         detail::transpose_times(eigen.vectors, u));
    const double target = 0.01 * std::sqrt(noise);
    const auto rule =
        detail::accurate_root_quadrature(noise, a.rowwise().sum().maxCoeff(), 1e-3 * target);
    for (const Index steps : {5, 5000}) {
      const auto roots = detail::root_products([&](const Matrix& v) { return detail::times(a, v); },
                                               rule, u, target, steps);
      CAPTURE(trial, steps);
      CHECK((roots[1].value - exact.col(1)).norm() <= roots[1].error_bound);
      CHECK((steps == 5 || roots[1].error_bound <= target));
    }
  }
}
