#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>

#include "support/kernels.hpp"

static_assert(bq::SpectralKernel<bq::Rbf> && bq::ProductKernel<bq::Rbf> &&
              bq::TrainableKernel<bq::Rbf>);
static_assert(!bq::ProductKernel<bq::Matern32> && !bq::StationaryKernel<bq::Brownian>);
static_assert(bq::Kernel<LinearPlusRbf> && bq::SpectralKernel<OwnRbf> && !bq::Kernel<Matrix> &&
              !bq::Kernel<double>);
static_assert(std::same_as<decltype(2 * bq::Rbf{}), bq::Rbf>);

TEST_CASE("kernels have their textbook values", "[kernels]") {
  const Vector lag = vec({0.3, -0.8});
  const double r = std::hypot(0.3 / 0.5, 0.8 / 2);
  const bq::Numbers lengths{0.5, 2};
  CHECK(gap(bq::Rbf{lengths, {.variance = 2}}.at_lag(lag), 2 * std::exp(-r * r / 2)) < 1e-15);
  CHECK(gap(bq::Matern32{lengths}.at_lag(lag),
            (1 + std::sqrt(3) * r) * std::exp(-std::sqrt(3) * r)) < 1e-15);
  CHECK(gap(bq::Matern52{lengths}.at_lag(lag),
            (1 + std::sqrt(5) * r + 5 * r * r / 3) * std::exp(-std::sqrt(5) * r)) < 1e-15);
  CHECK(gap(bq::RationalQuadratic{lengths, {.alpha = 3}}.at_lag(lag), std::pow(1 + r * r / 6, -3)) <
        1e-15);
  CHECK(gap(bq::AnovaRbf{1, {.effect = 3}}.at_lag(vec(1)), (1 + 3 * std::exp(-0.5)) / 4) < 1e-15);
  CHECK(gap(bq::Taper{2}.at_lag(vec(0.5)), 0.5 + 1 / detail::two_pi) < 1e-15);
  CHECK(bq::Taper{0.5}.at_lag(lag) == 0);
  CHECK(gap(bq::Periodic{2}.at_lag(vec(0.25)), 0.77880078) < 1e-8);
  CHECK(gap(bq::SpectralMixture{{2, 1, 3}}.at_lag(vec(0.5)), 2 * std::exp(-0.125) * std::cos(1.5)) <
        1e-15);
  CHECK(bq::Brownian{}(vec({1, 5}), vec({3, 2})) == 2);
  CHECK(gap((bq::Rbf{} + bq::Matern12{} * bq::Constant{3}).at_lag(vec(1)),
            std::exp(-0.5) + 3 * std::exp(-1)) < 1e-15);
}

TEST_CASE("a radial Matern is not a product", "[kernels]") {
  CHECK(gap(bq::Matern12{1}.at_lag(vec({1, 1})), 0.24311673) < 1e-8);
  CHECK(gap(bq::ProductMatern12{1}.at_lag(vec({1, 1})), 0.13533528) < 1e-8);
}

TEST_CASE("distances keep their digits far from the origin, and survive overflow", "[kernels]") {
  CHECK(bq::Rbf{0.5}(vec(1.7e9), vec(1.7e9 + 0.5)) == bq::Rbf{0.5}(vec(0), vec(0.5)));
  CHECK(bq::Matern52{1e-200}.at_lag(vec(1e100)) == 0);
}

TEST_CASE("every kernel is positive semi-definite, tiles alike and has a true gradient",
          "[kernels]") {
  const Matrix x = 3 * bq::Random(1).uniforms(77, 2);
  Matrix weights = bq::Random(2).normals(77, 77);
  detail::mirror_lower(weights);
  for (const detail::AnyKernel& kernel : every_kernel()) {
    CAPTURE(kernel.name());
    const Matrix gram = detail::cross_covariance(kernel, x, x);
    CHECK(detail::symmetric_eigensystem(gram).values[0] > -1e-12);
    Matrix lower = detail::lower_gram(kernel, x);
    detail::mirror_lower(lower);
    CHECK(gap(lower, gram) < 1e-13);
    CHECK(gap(detail::cross_covariance(kernel, x.row(76), x.row(3))(0, 0), gram(76, 3)) < 1e-13);
    CHECK(gap(detail::kernel_times(kernel, x, x, weights.leftCols(3)),
              gram.lazyProduct(weights.leftCols(3))) < 1e-11);
    CHECK(gap(detail::kernel_quadratic_form(kernel, x, weights.col(0)),
              weights.col(0).dot(gram.lazyProduct(weights.col(0)))) < 1e-10);

    const auto total = [&](const Vector& parameters) {
      return weights
          .cwiseProduct(detail::cross_covariance(kernel.with_parameters(parameters), x, x))
          .sum();
    };
    const Vector expected = numerical_gradient(total, detail::values_of(kernel.parameters()), 1e-6);
    Matrix used_up = weights;
    CHECK((detail::gram_gradient(kernel, x, used_up) - expected).norm() <= 1e-6 * expected.norm());
  }
}

TEST_CASE("sums of Gaussians and products over axes reproduce their kernel", "[kernels]") {
  const Matrix x = 2 * bq::Random(3).uniforms(20, 2).array().pow(4);
  for (const detail::AnyKernel& kernel : every_kernel()) {
    CAPTURE(kernel.name());
    const Vector exact = detail::cross_covariance(kernel, x, Matrix::Zero(1, 2));
    if (const auto sum = kernel.gaussian_sum(1e-11)) {
      const Vector mixed = (-x.cwiseAbs2().lazyProduct(sum->rates.cwiseAbs2().transpose()))
                               .array()
                               .exp()
                               .matrix()
                               .lazyProduct(sum->weights);
      CHECK(gap(mixed, exact) <= (sum->error + 1e-15) * kernel.variance());
      CHECK(sum->error < 1e-10);
    }
    if (const auto factors = kernel.factors(); !factors.empty()) {
      CHECK(gap(detail::cross_covariance(factors[0], x.col(0), x.col(0))
                    .cwiseProduct(detail::cross_covariance(factors[1], x.col(1), x.col(1))),
                detail::cross_covariance(kernel, x, x)) < 1e-14);
    }
  }
}

TEST_CASE("a matrix-free product equals the stored one, at any spread and offset", "[kernels]") {
  const double spread = GENERATE(0.1, 2.0, 100.0);
  const double offset = GENERATE(0.0, 1e7);
  const Matrix a = spread * bq::Random(1).uniforms(67, 2).array() + offset;
  Matrix b = spread * bq::Random(2).normals(301, 2).array() + offset;
  b(5, 1) = 1e150;
  const Vector weights = bq::Random(3).normals(301);
  for (const detail::AnyKernel& kernel :
       {detail::AnyKernel(bq::Rbf{{0.5, 0.8}, {3}}, 2), detail::AnyKernel(bq::Matern52{0.7}, 2)}) {
    CAPTURE(kernel.name(), spread, offset);
    CHECK(gap(detail::kernel_times(kernel, a, b, weights),
              detail::times(detail::cross_covariance(kernel, a, b), weights)) < 2e-13);
  }
}

TEST_CASE("products of Matern factors need no exponential for a pair", "[kernels]") {
  const double spread = GENERATE(0.1, 5.0, 100.0);
  const double offset = GENERATE(0.0, 1e7);
  Matrix a = spread * bq::Random(1).normals(67, 3).array() + offset;
  a(5, 1) = 1e150;
  const Matrix b = spread * bq::Random(2).uniforms(301, 3).array() + offset;
  const Vector weights = bq::Random(3).normals(301);
  for (const detail::AnyKernel& kernel :
       {detail::AnyKernel(bq::ProductMatern12{{0.5, 0.8, 2}, {3}}, 3),
        detail::AnyKernel(bq::AnovaMatern32{0.4}, 3),
        detail::AnyKernel(bq::AnovaMatern52{0.7, {.effect = {0.1, 1, 9}}}, 3)}) {
    CAPTURE(kernel.name(), spread, offset);
    Vector sums = Vector::Zero(a.rows());
    CHECK(kernel.add_times(a, b, weights.data(), sums.data()) == (spread < 100));
    CHECK(gap(detail::kernel_times(kernel, a, b, weights),
              detail::times(detail::cross_covariance(kernel, a, b), weights)) < 2e-13);
  }
}

TEST_CASE("bad kernel arguments are named", "[kernels]") {
  CHECK_ERROR("lengthscales[1] is -1", bq::Rbf{{1, -1}});
  CHECK_ERROR("variance is 0", bq::Matern32{1, {.variance = 0}});
  CHECK_ERROR("alpha is nan", bq::RationalQuadratic{1, {.alpha = std::nan("")}});
  CHECK_ERROR("period is 0", bq::Periodic{1, {.period = 0}});
  CHECK_ERROR("lengthscales has 2 values", bq::embed(bq::Rbf{{1, 2}}, unit_cube(3)));
  CHECK_ERROR("not negative", bq::Brownian{}(vec(-1), vec(1)));
  CHECK_ERROR(
      "must be finite",
      bq::Estimator{bq::Stationary{[](const Vector&) { return std::nan(""); }}, unit_cube(1)}
          .condition(vec(0), vec(1)));
  CHECK_ERROR("positive semi-definite",
              bq::Estimator{bq::Stationary{[](const Vector& lag) { return 1 + lag.squaredNorm(); }},
                            unit_cube(1)}
                  .condition(vec({0, 1}), vec({1, 2})));
}
