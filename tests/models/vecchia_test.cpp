#include <bquad/core/rows.hpp>
#include <bquad/measures/points/even_points.hpp>
#include <bquad/models/vecchia/likelihood.hpp>
#include <bquad/models/vecchia/process.hpp>

#include "support/testing.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace {

/// Kinked ripples, whose mean over the unit square is 4/pi^2.
double ripples(const Vector& p) {
  return std::abs(std::sin(6 * std::numbers::pi * p[0]) * std::sin(5 * std::numbers::pi * p[1]));
}

constexpr double ripples_mean = 4 / (std::numbers::pi * std::numbers::pi);

std::shared_ptr<const detail::VecchiaProcess> by_cells(const detail::Hyperparameters& found,
                                                       const detail::Observations& data) {
  const detail::AnyMeasure measure = detail::erase_measure(unit_cube(data.x.cols()));
  return std::make_shared<const detail::VecchiaProcess>(
      found, data, measure, detail::means_rule(bq::Automatic(), measure), 0);
}

}  // namespace

TEST_CASE("the tree's cells divide the rows, and their neighbours are the nearest", "[models]") {
  const Index levels = GENERATE(1, 3, 1'000'000);  // copies, ties, and neither
  const Matrix x = (bq::Random(1).uniforms(700, 3) * levels).array().floor() / levels;
  const Vector weights = vec({1, 4, 0});
  const detail::KdTree tree(x, weights);
  Vector visits = Vector::Zero(x.rows());
  for (const Index cell : tree.cells(40)) {
    const std::vector<Index> own = tree.rows(cell);
    const std::vector<Index> found = tree.neighbourhood(cell, 120);
    REQUIRE(found.size() == 120);
    CHECK(std::equal(own.rbegin(), own.rend(), found.rbegin()));
    const bq::Box box = detail::bounding_box(detail::select_rows(x, own));
    const Vector distances = detail::tabulate(x.rows(), [&](Index i) {
      const Vector p = x.row(i);
      return (p - p.cwiseMax(box.lower).cwiseMin(box.upper)).cwiseProduct(weights).norm();
    });
    Vector sorted = distances;
    std::sort(sorted.begin(), sorted.end());
    CHECK(gap(detail::select_rows(distances, found).sum(), sorted.head(120).sum()) < 1e-9);
    for (const Index i : own) {
      ++visits[i];
    }
  }
  CHECK(visits == Vector::Ones(x.rows()));
}

TEST_CASE("the likelihood of blocks is that of rows too far apart to be correlated", "[models]") {
  Matrix x = bq::Random(1).uniforms(60, 2);
  const Vector y = bq::Random(2).normals(60);
  const detail::AnyKernel kernel(bq::Matern52{{0.4, 0.9}}, 2);
  const auto options = GENERATE(bq::FitOptions{}, bq::FitOptions{.noise_variance = 0.1});
  Vector of_blocks;
  const double loss = detail::block_likelihood(20)(
      kernel, -2, detail::standardised_observations(x, y, options, 2), &of_blocks);
  x.col(0).tail(40).array() += 100;
  x.col(0).tail(20).array() += 100;
  Vector exact;
  CHECK(gap(loss, detail::exact_likelihood(
                      kernel, -2, detail::standardised_observations(x, y, options, 2), &exact)) <
        1e-9);
  CHECK(gap(of_blocks, exact) < 1e-8);
}

TEST_CASE("cells predict, hold out and draw as the exact process does", "[models]") {
  const Matrix x = bq::Random(1).uniforms(900, 2);
  const detail::Observations data =
      detail::standardised_observations(x, values(ripples, x), {.noise_variance = 1e-4}, 2);
  const detail::Hyperparameters found{{bq::Matern32{0.08}, 2}, 0};
  const detail::ExactProcess exact(found, data);
  const auto cells = by_cells(found, data);
  REQUIRE(cells->cells().neighbours() < x.rows() / 2);
  const Matrix at = bq::Random(2).uniforms(60, 2);
  const bq::Prediction ours = cells->predict(at);
  CHECK(gap(ours.mean, cells->mean_at(at)) < 1e-10);
  for (const auto& [local, whole] : {std::pair(ours, exact.predict(at)),
                                     std::pair(cells->leave_one_out(), exact.leave_one_out())}) {
    const Vector ratios = local.sd.cwiseQuotient(whole.sd);
    CHECK(ratios.minCoeff() > 1 - 1e-9);  // fewer rows cannot tell more
    CHECK(ratios.mean() < 1.02);
    CHECK((local.mean - whole.mean).norm() < 0.2 * whole.sd.norm());
  }
  bq::Random random(3);
  const Vector drawn = cells->deviations(at, 2000, random).rowwise().norm() / std::sqrt(2000);
  CHECK(gap(drawn.cwiseQuotient(ours.sd), Vector::Ones(at.rows())) < 0.07);
}

TEST_CASE("the integral by cells holds, wherever the rows and the measure lie", "[models]") {
  const double covered = GENERATE(1.0, 0.7);
  Matrix x = bq::Random(GENERATE(1, 2)).uniforms(3000, 2);
  x.col(0) *= covered;
  const detail::Observations data = detail::standardised_observations(x, values(ripples, x), {}, 2);
  const auto cells = by_cells({{bq::Matern32{0.08}, 2}, -9}, data);
  const auto restored = [&](bq::Estimate estimate) {
    detail::restore_units(estimate, data.offset, data.scale, 1);
    return estimate;
  };
  const bq::Estimate whole = restored(cells->integral().estimate);
  CHECK(gap(whole.mean, ripples_mean) < 3 * whole.sd);
  CHECK((whole.sd < 0.4 * data.scale / std::sqrt(3000)) == (covered == 1));
  // Over a speck, the integral is as uncertain as one value is.
  const Vector spot = vec({0.33, 0.41});
  const bq::Estimate speck =
      cells->integral_over(detail::erase_measure(bq::Gaussian{spot, 1e-12})).value().estimate;
  CHECK(speck.sd > 0.95 * cells->predict(spot.transpose()).sd[0]);
}

TEST_CASE("neighbourhoods find the detail that a subset took for noise", "[models]") {
  const Matrix x = bq::Random(1).uniforms(8000, 1);
  const Vector y = (900 * x).array().sin().matrix() + 0.05 * bq::Random(2).normals(8000);
  const detail::Observations data = detail::standardised_observations(x, y, {}, 1);
  const detail::Hyperparameters found =
      detail::refined_on_neighbourhoods(
          {{bq::Rbf{0.3}, 1}, 4}, data,
          [](const detail::AnyKernel&, Index) { return std::nullopt; }, {})
          .value();
  const double noise = by_cells(found, data)->summary().fit.noise_variance;
  CHECK(gap(data.scale * std::sqrt(noise), 0.05) < 0.005);
}

TEST_CASE("the default follows a rough function through a large table", "[integrate]") {
  const Matrix x = bq::Random(1).uniforms(6000, 2);
  const bq::Surrogate fitted = bq::fit(x, values(ripples, x), unit_cube(2));
  CHECK(gap(fitted.integral().mean, ripples_mean) < 3 * fitted.integral().sd);
  CHECK(fitted.integral().sd < 1e-3);
  const Matrix at = bq::Random(2).uniforms(400, 2);
  const Vector truth = values(ripples, at);
  const bq::Prediction inside = fitted.predict(at);
  CHECK((inside.mean - truth).norm() / std::sqrt(400) < 0.04);
  CHECK((inside.lower.array() <= truth.array() && truth.array() <= inside.upper.array()).count() >=
        360);
  CHECK(fitted.predict(row({30, -7})).sd[0] > 3 * inside.sd.mean());
}

#ifdef _OPENMP
TEST_CASE("cells give the same on any number of threads", "[models]") {
  const Matrix x = bq::Random(1).uniforms(2000, 2);
  const detail::Observations data = detail::standardised_observations(x, values(ripples, x), {}, 2);
  const int threads = omp_get_max_threads();
  std::vector<Matrix> results;
  for (const int count : {1, 3}) {
    omp_set_num_threads(count);
    const auto cells = by_cells({{bq::Matern32{0.08}, 2}, -9}, data);
    const bq::Estimate estimate = cells->integral().estimate;
    bq::Random random(1);
    results.push_back(detail::stack_rows(cells->deviations(x.topRows(50) / 2, 2, random),
                                         row({estimate.mean, estimate.sd})));
  }
  omp_set_num_threads(threads);
  CHECK(results[0] == results[1]);
}
#endif
