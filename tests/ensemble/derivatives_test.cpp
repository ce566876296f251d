// Each gradient that the default's searches and maps derive by hand, against differences.

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/members/warp.hpp>
#include <bquad/ensemble/search/ridge_likelihood.hpp>
#include <bquad/ensemble/search/shifted_logarithm.hpp>

#include "support/testing.hpp"

TEST_CASE("the ridge's likelihood has its gradient", "[ensemble]") {
  const Matrix x = bq::Random(1).normals(25, 3);
  const detail::RidgeLikelihood likelihood(x, x.rowwise().sum().array().sin());
  const Vector at =
      detail::RidgeLikelihood::packed(0.5 * bq::Random(2).normals(3, GENERATE(1, 2)), -3);
  Vector gradient;
  likelihood(at, &gradient);
  CHECK(gap(gradient, numerical_gradient([&](const Vector& p) { return likelihood(p, nullptr); },
                                         at)) < 1e-6);
}

TEST_CASE("the likelihood of the logarithm has its gradient", "[ensemble]") {
  const Matrix x = bq::Random(1).uniforms(30, 2);
  const Vector y = (2 * (4 * x.col(0)).array().sin() + x.col(1).array() +
                    0.1 * bq::Random(2).normals(30).array())
                       .exp();
  const detail::Observations data = detail::standardised_observations(x, y, {}, 2);
  detail::ShiftedLogarithm logarithm(data);
  const detail::AnyKernel kernel{bq::Matern52({0.6, 1.5}), 2};
  const auto loss = [&](const Vector& p, Vector* gradient) {
    double value = 0;
    for (int round = 0; round < 20; ++round) {  // until the warp is at its best
      value = logarithm.loss(kernel.with_parameters(p.head(3)), p[3], data, gradient);
    }
    return value;
  };
  const Vector at = vec({1, 0.6, 1.5, -4});
  Vector gradient;
  loss(at, &gradient);
  const Vector expected =
      numerical_gradient([&](const Vector& p) { return loss(p, nullptr); }, at, 1e-2);
  CHECK(gap(gradient.tail(3), expected.tail(3)) < 0.03 * expected.norm());
}

TEST_CASE("every map and warp carries gradients by the chain rule", "[ensemble]") {
  const bq::Copula inputs({marginal::gamma(3, 1), marginal::normal(4, 0.5),
                           marginal::loguniform(1, 9), marginal::uniform(1, 2)},
                          Matrix{{1, 0.5, 0, 0}, {0.5, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}});
  const detail::LogarithmicAxis last{3, 1, 1, 0.1};
  const detail::InputSums rotation{
      {0, 2}, vec({1, 2}), vec({2, 3}), Matrix{{0.6, -0.8}, {0.8, 0.6}}};
  const std::vector<detail::InputChanges> changes{
      {.normal_scores = true},
      {.normal_scores = true, .decorrelation = true, .shifted_logarithms = {last}},
      {.normal_scores = true,
       .decorrelation = true,
       .shifted_logarithms = {last},
       .reweighting = true},
      {.normal_scores = true, .sums = rotation}};
  const detail::InputMap map(detail::erase_measure(inputs), changes.at(GENERATE(0, 1, 2, 3)));
  const detail::Warp warp{
      .logarithmic = GENERATE(false, true), .anchor = 0.3, .scale = 2, .log_gap = 1};
  const auto f = [](const Vector& p) { return p[0] * p[1] + std::sqrt(p[2] * p[3]); };

  // Each point, and then the same a short step before and after it.
  constexpr double step = 1e-5;
  const Matrix centres = bq::sobol_design(inputs, 4);
  const Matrix steps = step * bq::Random(1).normals(4, 4);
  const Matrix x =
      detail::stack_rows(centres, detail::stack_rows(centres - steps, centres + steps));
  detail::Observations data = detail::standardised_observations(x, values(f, x), {}, 4);
  data.gradients.resize(12, 4);
  for (Index i = 0; i < 12; ++i) {
    data.gradients.row(i) = numerical_gradient(f, x.row(i).transpose()).transpose() / data.scale;
  }
  const detail::Observations warped = warp.apply(map.mapped(data), map);
  const Vector changed = warped.y.tail(4) - warped.y.segment(4, 4);
  const Matrix moved = warped.x.bottomRows(4) - warped.x.middleRows(4, 4);
  CHECK(gap(moved.cwiseProduct(warped.gradients.topRows(4)).rowwise().sum(), changed) <
        1e-5 * changed.norm());
}
