#include <bquad/kernels/matrices/low_rank.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/algebra/symmetric_product.hpp>
#include <bquad/numerics/algebra/triangular.hpp>
#include <bquad/numerics/rules/sobol.hpp>

#include "support/testing.hpp"

TEST_CASE("vector exp, sine and cosine match the standard library", "[numerics]") {
  namespace simd = detail::simd;
  const Vector x = -700 * bq::Random(1).uniforms(1001).array().cube();
  Vector out(x.size());
  const auto reference = [&](const std::function<double(double)>& f) {
    return Vector(x.unaryExpr(f));
  };
  simd::transform(x.data(), x.size(), out.data(),
                  [](simd::Pack t) { return simd::exp_negative(t); });
  CHECK(gap(out.cwiseQuotient(reference([](double t) { return std::exp(t); })),
            Vector::Ones(x.size())) < 7e-16);
  simd::transform(x.data(), x.size(), out.data(),
                  [](simd::Pack t) { return simd::exp2_negative(t); });
  CHECK(gap(out.cwiseQuotient(reference([](double t) { return std::exp2(t); })),
            Vector::Ones(x.size())) < 7e-16);
  const Vector cosines =
      reference([](double t) { return std::cos(detail::two_pi * std::remainder(t, 1)); });
  simd::transform(x.data(), x.size(), out.data(), [](simd::Pack t) { return simd::cos_turns(t); });
  CHECK(gap(out, cosines) < 1e-15);
  simd::transform(x.data(), x.size(), out.data(),
                  [](simd::Pack t) { return simd::sincos_turns(t).cos; });
  CHECK(gap(out, cosines) < 2e-15);
  simd::transform(x.data(), x.size(), out.data(),
                  [](simd::Pack t) { return simd::sincos_turns(t).sin; });
  CHECK(gap(out, reference([](double t) {
              return std::sin(detail::two_pi * std::remainder(t, 1));
            })) < 2e-15);
}

TEST_CASE("vector erf matches the standard library, however large its argument", "[numerics]") {
  const Vector x = vec({-1e200, -3e9, -5.9, -0.3, 0, 1.5, 6.1, 1e80});
  Vector out(x.size());
  detail::simd::transform(x.data(), x.size(), out.data(),
                          [](detail::simd::Pack t) { return detail::simd::erf(t); });
  CHECK(gap(out, x.unaryExpr([](double t) { return std::erf(t); })) < 1e-15);
}

TEST_CASE("the dense routines agree with their definitions", "[numerics]") {
  const Matrix root = bq::Random(1).normals(130, 130);
  const Matrix a = root.lazyProduct(root.transpose()) + Matrix::Identity(130, 130);
  const detail::CholeskyFactor factor(a);
  REQUIRE(factor.succeeded());
  for (const Index columns : {1, 3, 11}) {
    const Matrix b = bq::Random(2).normals(130, columns);
    CHECK(gap(a.lazyProduct(factor.solve(b)), b) < 1e-11);
    CHECK(gap(factor.colour(factor.whiten(b)), b) < 1e-11);
  }
  Matrix inverse = factor.inverse();
  detail::mirror_lower(inverse);
  CHECK(gap(inverse.lazyProduct(a), Matrix::Identity(130, 130)) < 1e-11);
  const detail::Eigensystem eigen = detail::symmetric_eigensystem(a);
  CHECK(gap(a.lazyProduct(eigen.vectors), eigen.vectors * eigen.values.asDiagonal()) < 1e-10);
  CHECK(gap(factor.log_determinant(), eigen.values.array().log().sum()) < 1e-9);
  CHECK_FALSE(detail::CholeskyFactor(-a).succeeded());
}

TEST_CASE("an eigensystem rebuilds its matrix, whatever its size, scale and rank", "[numerics]") {
  const Index size = GENERATE(1, 2, 3, 17, 40);
  const Index rank = GENERATE(0, 1, 50);
  const double scale = GENERATE(1e-200, 1.0, 1e200);
  Matrix root = bq::Random(3).normals(size, rank + 1);
  root.col(0).setZero();  // Eigen's product of no columns would offset a null pointer
  Matrix a = root.lazyProduct(root.transpose());
  a.diagonal().tail(size / 2).array() -= 1;
  Matrix lower = scale * a;
  lower.triangularView<Eigen::StrictlyUpper>().setConstant(7 * scale);
  const auto [values, vectors] = detail::symmetric_eigensystem(lower);
  const Matrix scaled = vectors * (values / scale).asDiagonal();
  CHECK(gap(scaled.lazyProduct(vectors.transpose()), a) < 1e-11);
  CHECK(gap(vectors.lazyProduct(vectors.transpose()), Matrix::Identity(size, size)) < 1e-13);
  CHECK(std::is_sorted(values.begin(), values.end()));
}

TEST_CASE("Gauss-Legendre rules are exact to their degree", "[numerics]") {
  const int order = GENERATE(1, 2, 6, 12);
  const auto& rule = detail::gauss_legendre(order);
  CHECK(gap(Vector::Map(rule.weights.data(), order)
                .dot(Vector::Map(rule.nodes.data(), order).array().pow(2 * order - 1).matrix()),
            0.5 / order) < 1e-15);
}

TEST_CASE("scrambled Sobol points stay a net", "[numerics]") {
  const Matrix x = detail::sobol_points(256, 5, GENERATE(0U, 1U));
  Eigen::MatrixXi squares = Eigen::MatrixXi::Zero(16, 16);
  Eigen::MatrixXi strips = Eigen::MatrixXi::Zero(256, 5);
  for (Index i = 0; i < 256; ++i) {
    ++squares(static_cast<Index>(16 * x(i, 0)), static_cast<Index>(16 * x(i, 1)));
    for (Index axis = 0; axis < 5; ++axis) {
      ++strips(static_cast<Index>(256 * x(i, axis)), axis);
    }
  }
  CHECK(squares.isOnes());
  CHECK(strips.isOnes());
  CHECK(gap(x, detail::sobol_points(256, 5, 9)) > 0.5);
}

TEST_CASE("the optimisers find minima, within bounds and past failures", "[numerics]") {
  const detail::Objective valley = [](const Vector& p, Vector* gradient) {
    *gradient =
        vec({-400 * p[0] * (p[1] - p[0] * p[0]) - 2 * (1 - p[0]), 200 * (p[1] - p[0] * p[0])});
    return p[1] > 1.3 ? detail::infinity
                      : 100 * std::pow(p[1] - p[0] * p[0], 2) + std::pow(1 - p[0], 2);
  };
  const auto minimum = [&](double upper, const bq::Optimiser& optimiser) {
    return detail::minimise(valley, {vec({-2, -2}), vec({upper, 2})}, vec({-1.2, 1}), optimiser,
                            1e-12);
  };
  CHECK(gap(minimum(2, bq::Bfgs{}).point, vec({1, 1})) < 1e-4);
  CHECK(gap(minimum(0.5, bq::Bfgs{}).point, vec({0.5, 0.25})) < 1e-9);
  CHECK(gap(minimum(0.5, bq::Adam{0.01, 5000}).point, vec({0.5, 0.25})) < 1e-6);
  CHECK(minimum(2, bq::Bfgs{}).converged);
  CHECK_FALSE(minimum(2, bq::Bfgs{2}).converged);
}

TEST_CASE("BFGS meets the optimality conditions with many bounds active", "[numerics]") {
  bq::Random random(GENERATE(1U, 2U, 3U));
  const Matrix root = random.normals(60, 40);
  const Matrix hessian = detail::transpose_times(root, root);
  const Vector centre = 2 * random.normals(40);
  const detail::Objective bowl = [&](const Vector& p, Vector* gradient) {
    *gradient = detail::times(hessian, p - centre);
    return gradient->dot(p - centre) / 2;
  };
  const bq::Box bounds{-Vector::Ones(40), Vector::Ones(40)};
  const Vector found = detail::minimise(bowl, bounds, Vector::Zero(40), bq::Bfgs{}, 1e-12).point;
  Vector gradient;
  bowl(found, &gradient);
  CHECK((found.array().abs() == 1).count() > 10);
  CHECK(gap(detail::clamp_to(bounds, found - gradient), found) < 1e-3);
}

TEST_CASE("pivoted Cholesky knows what it leaves out", "[numerics]") {
  const Matrix x = bq::Random(1).uniforms(300, 2);
  detail::PivotedCholesky cholesky = detail::gram_factor({bq::Rbf{0.3}, 2}, x, 1e-14);
  const Matrix gram = gram_of(bq::Rbf{0.3}, x);
  while (cholesky.grow(40)) {
    const Matrix rest = gram - cholesky.factor().lazyProduct(cholesky.factor().transpose());
    CHECK(rest.norm() <= cholesky.residual_trace() + 1e-12);
  }
  CHECK(cholesky.residual_trace() < 1e-11);
  CHECK(cholesky.rank() < 220);
}

TEST_CASE("packed products and factors match plain ones at awkward sizes", "[numerics]") {
  using detail::As;
  bq::Random random(7);
  for (const Index size : {1, 23, 24, 25, 97, 301}) {
    CAPTURE(size);
    const Matrix a = random.normals(size, size + 260);
    const Matrix gram = a.lazyProduct(a.transpose());
    for (const As as : {As::is, As::transposed}) {
      const Matrix stored = as == As::is ? a : Matrix(a.transpose());
      const As other = as == As::is ? As::transposed : As::is;
      Matrix whole = Matrix::Ones(size + 2, size + 1);
      detail::add_packed_product(whole.block(1, 1, size, size), stored, as, stored, other, -2);
      CHECK(gap(whole.block(1, 1, size, size), 1 - 2 * gram.array()) < 1e-10);
      CHECK((whole.row(0).sum() == static_cast<double>(size + 1) && whole.row(size + 1).isOnes(0)));
      Matrix half = Matrix::Zero(size, size);
      detail::add_packed_product(half, stored, as, stored, other, 1, {.lower_result = true});
      CHECK(gap(half, Matrix(gram.triangularView<Eigen::Lower>())) < 1e-10);
    }
    Matrix factor = gram;
    REQUIRE(detail::factor_in_place(factor));
    const Matrix lower = factor.triangularView<Eigen::Lower>();
    CHECK(gap(lower.lazyProduct(lower.transpose()), gram) < 1e-10);
    detail::invert_factor_in_place(factor);
    detail::mirror_lower(factor);
    CHECK(gap(factor.lazyProduct(gram), Matrix::Identity(size, size)) < 1e-12);
    factor = gram;
    factor(size - 1, size - 1) = -1;
    CHECK(!detail::factor_in_place(factor));
  }
}

TEST_CASE("a symmetric product reads only the lower triangle", "[numerics]") {
  for (const Index size : {1, 8, 13, 150}) {
    const Matrix a = bq::Random(1).normals(size, size);
    const Vector v = bq::Random(2).normals(size);
    CHECK(gap(detail::symmetric_times(a, v),
              Matrix(a.selfadjointView<Eigen::Lower>()).lazyProduct(v)) < 1e-12);
  }
}

TEST_CASE("the functions without branches agree with the standard ones", "[numerics]") {
  namespace simd = detail::simd;
  bq::Random random(3);
  double worst = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const double x =
        std::exp(trial % 2 == 0 ? 600 * (random.uniform() - 0.5) : 2 * random.normal());
    worst = std::max({worst, gap(simd::straight_sqrt(x) / std::sqrt(x), 1),
                      gap(simd::straight_log1p(x) / std::log1p(x), 1),
                      x < 700 ? gap(simd::straight_exp(-x) / std::exp(-x), 1) : 0});
  }
  CHECK(worst < 4 * detail::epsilon);
  CHECK((simd::straight_exp(0) == 1 && simd::straight_exp(-1e300) == 0));
  CHECK((simd::straight_sqrt(0) < 1e-150 && simd::straight_log1p(0) == 0));
}

TEST_CASE("the diagonal of an inverse is found alone", "[numerics]") {
  const Index size = GENERATE(1, 50, 413);
  const Matrix root = bq::Random(1).normals(size, 2 * size);
  const detail::CholeskyFactor factor(detail::times(root, root.transpose()));
  CHECK(gap(factor.inverse_diagonal(), factor.inverse().diagonal()) < 1e-12);
}

// A task that added its padding to another's rows would race with it. Times infinity, that shows.
TEST_CASE("each task of a packed product keeps to its own rows", "[numerics]") {
  Matrix c = Matrix::Zero(197, 8);
  detail::add_packed_product(c, Matrix::Ones(197, 4), detail::As::is,
                             Matrix::Constant(4, 8, detail::infinity), detail::As::is, 1);
  CHECK((c.array() == detail::infinity).all());
}
