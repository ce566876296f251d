#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/nufft.hpp>

#include "support/testing.hpp"

TEST_CASE("non-uniform FFTs of both types match direct sums", "[numerics]") {
  const Index dimension = GENERATE(1, 2, 3);
  const double tolerance = GENERATE(1e-3, 1e-6, 1e-9, 1e-12);
  CAPTURE(dimension, tolerance);
  bq::Random random(dimension);
  const Matrix turns = 3 * random.uniforms(200, dimension).array() - 1;
  const Vector strengths = random.normals(200);
  detail::Modes modes = (25 * random.uniforms(dimension, 40).array() - 12.5).round().cast<Index>();
  modes.col(0).setConstant(12);
  modes.col(1).setZero();
  const Eigen::MatrixXcd waves =
      (detail::times(turns, modes.cast<double>()) * std::complex<double>(0, detail::two_pi))
          .array()
          .exp();
  const detail::NufftPlan plan(detail::Shape(dimension, 12), tolerance);
  CHECK(plan.error() <= tolerance);

  const Eigen::VectorXcd sums = plan.sums(plan.spread(turns, strengths), modes);
  CHECK((sums - waves.transpose().lazyProduct(strengths)).lpNorm<Eigen::Infinity>() <=
        tolerance * strengths.norm());

  const Eigen::VectorXcd coefficients =
      random.normals(40) + std::complex<double>(0, 1) * random.normals(40);
  const double error = gap(plan.interpolate(plan.series_grid(modes, coefficients), turns),
                           waves.lazyProduct(coefficients).real());
  CHECK(error <= (plan.error() + 1e-14) * coefficients.lpNorm<1>());
}
