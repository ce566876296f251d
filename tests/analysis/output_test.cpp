// The output of a new run, where the model cannot resolve it, against closed forms and long
// samples.

#include <algorithm>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/analysis/output/support.hpp>
#include <cmath>
#include <numbers>

#include "support/testing.hpp"

namespace {

/// One kernel is enough for most of these, and much quicker.
bq::IntegrateOptions one_kernel(bq::Interval bounds = bq::IntegrateOptions().bounds) {
  return {.model = {.kernel = bq::NamedKernel("matern52")}, .bounds = bounds};
}

bool brackets(const bq::Quantity& answer, double truth) {
  const auto [lower, upper] = answer.interval();
  UNSCOPED_INFO(answer.value << " in " << lower << " to " << upper << ", for " << truth);
  return lower <= truth && truth <= upper;
}

double share_covered(const bq::Prediction& prediction, const Vector& y) {
  double covered = 0;
  for (Index row = 0; row < y.size(); ++row) {
    covered += prediction.lower[row] <= y[row] && y[row] <= prediction.upper[row] ? 1 : 0;
  }
  return covered / static_cast<double>(y.size());
}

double saturating(const Vector& x) { return 1 / (1 + std::exp(-14 * (x[0] + 0.6 * x[1] - 0.9))); }

/// Those infected on day 118, from the reproduction number and the days of illness.
double infected(const Vector& x) {
  double ill = 1e-5;
  double well = 1 - ill;
  for (int day = 0; day < 118; ++day) {
    const double caught = x[0] / x[1] * well * ill;
    well -= caught;
    ill += caught - ill / x[1];
  }
  return 1e6 * ill;
}

}  // namespace

TEST_CASE("scatter is part of the answers, unless it is stated or left out", "[analysis]") {
  // The output is normal, with a variance of 1 from the input and 1 from chance.
  const bq::Gaussian inputs{{0, 0}, 1};
  const Matrix x = points(inputs, 200, 1, Design::random);
  const Vector y = x.col(0) + bq::Random(2).normals(200);
  const bq::Surrogate s = bq::fit(x, y, inputs, one_kernel());
  CHECK(brackets(s.spread(), std::numbers::sqrt2));
  CHECK(brackets(s.quantile(0.95), 1.644854 * std::numbers::sqrt2));
  CHECK(brackets(s.probability_above(2), 0.0786496));
  CHECK(s.probability_above(2).warnings.empty());
  const bq::Sensitivity indices = s.sensitivity();
  CHECK(brackets(indices.unexplained, 0.5));
  CHECK(brackets(indices.first[0], 0.5));
  const std::vector<bq::Quantity> shares = s.shapley();
  CHECK(gap(shares[0].value + shares[1].value + indices.unexplained.value, 1) < 0.02);
  CHECK(gap(s.predict(row({0, 0})).sd[0], 1) < 0.25);

  bq::IntegrateOptions stated = one_kernel();
  stated.noise_variance = 1;
  for (const bq::Surrogate& beneath : {s.without_noise(), bq::fit(x, y, inputs, stated)}) {
    CHECK(brackets(beneath.spread(), 1));
    CHECK(beneath.spread().interval().upper < 1.3);
    CHECK(beneath.predict(row({0, 0})).sd[0] < 0.2);
  }
  CHECK(s.without_noise().integral().mean == s.integral().mean);
}

TEST_CASE("a prediction's interval follows the size and the skew of the scatter", "[analysis]") {
  const auto run = [](const Matrix& x, std::uint64_t seed) {
    bq::Random random(seed);
    Vector y(x.rows());
    for (Index i = 0; i < x.rows(); ++i) {
      y[i] = 3 * x(i, 0) + (0.1 + x(i, 1)) * (random.gamma(1) - 1);
    }
    return y;
  };
  const Matrix x = points(unit_cube(2), 300, 1, Design::random);
  const bq::Surrogate s = bq::fit(x, run(x, 1), unit_cube(2), one_kernel());
  const Matrix fresh = points(unit_cube(2), 1000, 2, Design::random);
  CHECK(gap(share_covered(s.predict(fresh), run(fresh, 2)), 0.95) < 0.04);
  const bq::Prediction calm = s.predict(row({0.5, 0.05}));
  const bq::Prediction wild = s.predict(row({0.5, 0.95}));
  CHECK(wild.sd[0] > 2.5 * calm.sd[0]);
  CHECK(wild.upper[0] - wild.mean[0] > 1.5 * (wild.mean[0] - wild.lower[0]));
}

TEST_CASE("an output of pure chance keeps its whole spread", "[analysis]") {
  const Matrix x = points(unit_cube(2), 150, 1, Design::random);
  const bq::Surrogate s = bq::fit(x, bq::Random(5).normals(150), unit_cube(2));
  CHECK(brackets(s.spread(), 1));
  CHECK(s.sensitivity().unexplained.value > 0.85);
  CHECK(share_covered(s.predict(x / 2), bq::Random(6).normals(150)) > 0.88);
}

TEST_CASE("a fraction that saturates is never negative", "[analysis]") {
  const Matrix x = points(unit_cube(2), 30, 3, Design::random);
  const bq::Quantity negative =
      bq::fit(x, values(saturating, x), unit_cube(2)).probability_below(-0.001);
  CHECK((negative.value == 0 && negative.interval().upper > 0));

  const bq::Surrogate stated = bq::fit(x, values(saturating, x), unit_cube(2), one_kernel({0, 1}));
  for (const bq::Surrogate& s : {stated, stated.without_noise()}) {
    CHECK(s.probability_below(-0.001).interval().upper == 0);
    CHECK(s.probability_below(1.5).interval().lower == 1);
    CHECK((s.quantile(0.001).interval().lower >= 0 && s.quantile(0.999).interval().upper <= 1));
    const bq::Prediction prediction = s.predict(3 * points(unit_cube(2), 200, 4));
    CHECK((prediction.lower.minCoeff() >= 0 && prediction.upper.maxCoeff() <= 1));
  }
}

TEST_CASE("an epidemic has no negative count, and none of an absurd size", "[analysis]") {
  const bq::Uniform inputs{{1.6, 4}, {3, 9}};
  const Matrix x = points(inputs, 100, 1, Design::random);
  const Vector y = values(infected, x);
  const bq::Surrogate s = bq::fit(x, y, inputs);
  Vector many = values(infected, points(inputs, 4096, 2));
  std::sort(many.begin(), many.end());
  CHECK(brackets(s.quantile(0.05), many[204]));
  CHECK(s.quantile(0.05).interval().lower >= 0);
  const bq::Prediction far = s.predict(row({5, 6}));
  CHECK((far.mean[0] >= 0 && far.mean[0] < 10 * y.maxCoeff() && far.sd[0] < 10 * y.maxCoeff()));
  CHECK(warns(far.warnings, "beyond_rows"));
  CHECK(s.predict(x).warnings.empty());
}

TEST_CASE("counts stay whole, and a gap between regimes stays empty", "[analysis]") {
  const Matrix x = points(unit_cube(2), 120, 1, Design::random);
  const auto steps = [](const Vector& p) { return std::floor(4 * p[0] + 4 * p[1]); };
  const bq::Surrogate counts = bq::fit(x, values(steps, x), unit_cube(2), one_kernel());
  CHECK(counts.quantile(0.6).value == 4);
  CHECK(counts.probability_above(4).value == counts.probability_above(4.9).value);
  CHECK(brackets(counts.probability_above(4), 9.0 / 32));
  const bq::Prediction count = counts.predict(row({0.4, 0.45}));
  CHECK((count.lower[0] == std::round(count.lower[0]) &&
         count.upper[0] == std::round(count.upper[0])));

  const auto jump = [](const Vector& p) { return p[0] + (p.squaredNorm() > 1 ? 5 : 0); };
  const bq::Surrogate regimes = bq::fit(x, values(jump, x), unit_cube(2), one_kernel());
  CHECK(regimes.probability_above(2).value == regimes.probability_above(4).value);
  CHECK(brackets(regimes.probability_above(3), 1 - std::numbers::pi / 4));
}

TEST_CASE("a shared sign is no floor", "[analysis]") {
  const Vector margins = 3 + bq::Random(1).normals(100).array();
  REQUIRE(margins.minCoeff() > 0);
  const detail::Support support(margins, bq::IntegrateOptions().bounds, true);
  CHECK((support.regimes().size() == 1 && support.nearest(-1) == -1));
  const Vector piled = bq::Random(1).uniforms(100).array().pow(4);
  CHECK(detail::Support(piled, bq::IntegrateOptions().bounds, true).nearest(-1) == 0);
}

TEST_CASE("a support holds its own values, and snaps an interval about its centre", "[analysis]") {
  bq::Random random(GENERATE(range(0U, 20U)));
  Vector y(60);
  const double step = random.uniform() < 0.5 ? 1 : 0.3;
  const double tied = random.uniform();
  for (double& value : y) {
    value = random.normal() + (random.uniform() < 0.3 ? 40 : 0);
    value = random.uniform() < 2 * tied ? step * std::round(value) : value;
  }
  const detail::Support support(y, bq::IntegrateOptions().bounds, random.uniform() < 0.7);
  for (const double value : y) {
    CHECK(support.nearest(value) == value);
    const double centre = std::lerp(y.minCoeff(), y.maxCoeff(), random.uniform());
    const auto [lower, upper] = support.snapped({centre - 0.1, centre + 0.1}, centre);
    CHECK((lower <= centre && centre <= upper));
  }
}

TEST_CASE("a noisy output's quantiles and probabilities agree, in any units", "[analysis]") {
  const Matrix x = points(unit_cube(2), 80, 1, Design::random);
  const Vector y = x.col(0) + 0.3 * bq::Random(4).normals(80);
  const bq::Surrogate s = bq::fit(x, y, unit_cube(2), one_kernel());
  const bq::Surrogate tiny = bq::fit(x, 0x1p-600 * y, unit_cube(2), one_kernel());
  CHECK(gap(0x1p600 * tiny.spread().interval().upper, s.spread().interval().upper) < 1e-9);
  for (const double probability : {0.02, 0.3, 0.5, 0.9}) {
    const double value = s.quantile(probability).value;
    CHECK(gap(s.probability_below(value).value, probability) < 1e-3);
    CHECK(gap(0x1p600 * tiny.quantile(probability).value, value) < 1e-9);
  }
}

TEST_CASE("a screening grid's spread holds", "[analysis]") {
  constexpr double pi = std::numbers::pi;
  const Vector levels = Vector::LinSpaced(4, -pi, pi);
  Matrix x(64, 3);
  for (Index i = 0; i < 64; ++i) {
    x.row(i) << levels[i % 4], levels[i / 4 % 4], levels[i / 16];
  }
  const auto ishigami = [](const Vector& p) {
    return std::sin(p[0]) * (1 + 0.1 * std::pow(p[2], 4)) + 7 * std::pow(std::sin(p[1]), 2);
  };
  const bq::Quantity spread =
      bq::fit(x, values(ishigami, x), bq::Uniform{-pi, {pi, pi, pi}}).spread();
  CHECK(brackets(spread, 3.7208));
  CHECK(spread.value < 10);
}

TEST_CASE("rows that plainly contradict an interval widen it", "[analysis]") {
  const bq::Quantity rare = detail::quantity_within(1e-4, {0, 2e-4}, {0, 1});
  const bq::Quantity checked = detail::checked_probability(rare, 33, 200);
  CHECK((brackets(checked, 0.165) && warns(checked.warnings, "rows_disagree")));
  CHECK(detail::checked_probability(rare, 0, 200).warnings.empty());
  const Vector y = bq::Random(1).normals(200);
  const bq::Quantity small = detail::quantity_within(0.3, {0.29, 0.31}, {0, 10});
  CHECK(brackets(detail::checked_spread(small, y), 1));
  CHECK(brackets(detail::checked_quantile(small, 0.95, y), 1.645));
  CHECK(detail::checked_quantile(small, 0.62, y).warnings.empty());
}

TEST_CASE("a mean is not lost in the logarithm of scattered values", "[analysis]") {
  // An outbreak dies at once, or after a few cases, or spreads.
  const Matrix x = points(unit_cube(2), 200, 1, Design::random);
  bq::Random random(1);
  Vector y(200);
  for (Index i = 0; i < 200; ++i) {
    const double luck = random.uniform();
    y[i] = luck < 0.4 ? 0 : luck < 0.7 ? std::ceil(3 * random.gamma(1)) : 300 + 400 * x(i, 0);
  }
  const double truth = 0.3 * 500 + 0.3 / (1 - std::exp(-1.0 / 3));
  const bq::Estimate mean = bq::integrate(x, y, unit_cube(2));
  CHECK(gap(mean.mean, y.mean()) < 15);
  CHECK((mean.interval().lower < truth && truth < mean.interval().upper));
}

TEST_CASE("a large noisy table predicts beyond its rows", "[analysis]") {
  const Matrix x = bq::Random(1).uniforms(5000);
  const Vector y = (6 * x.array()).sin() + 0.1 * bq::Random(2).normals(5000).array();
  const bq::Surrogate s = bq::fit(x, y, unit_cube(1), one_kernel());
  const bq::Prediction far = s.predict(row({1.5}));
  CHECK((far.lower[0] < std::sin(9) && std::sin(9) < far.upper[0]));
  CHECK(std::abs(far.mean[0]) < 2 * (y.maxCoeff() - y.minCoeff()));  // it carries on the last slope
  CHECK(warns(far.warnings, "beyond_rows"));
}

TEST_CASE("a member that is over the budget is said to be left out", "[analysis]") {
  const Matrix x = bq::Random(1).uniforms(4200, 5);
  const Vector y =
      (3 * x.rowwise().sum().array()).sin() + 0.1 * bq::Random(2).normals(4200).array();
  bq::IntegrateOptions options = one_kernel();
  options.memory_budget = std::size_t{20} << 20U;  // enough for the search, on 1,024 rows
  CHECK(warns(bq::integrate(x, y, unit_cube(5), options), "over_budget"));
}

TEST_CASE("a value outside the bounds is refused by its row", "[analysis]") {
  const Matrix x = points(unit_cube(1), 5, 1);
  const Vector y = vec({0.1, 0.2, 0.3, 1.5, 0.5});
  CHECK_ERROR("y is 1.5 in row 3", bq::fit(x, y, unit_cube(1), {.bounds = {0, 1}}));
  CHECK_ERROR("bounds are 2 to 0", bq::fit(x, y, unit_cube(1), {.bounds = {2, 0}}));
  Matrix table(5, 2);
  table << x, y;
  Index next = 0;
  const bq::RowStream pairs{.read = [&]() -> Matrix {
    const Index rows = std::min<Index>(2, 5 - next);
    return table.middleRows(std::exchange(next, next + rows), rows);
  }};
  CHECK_ERROR("y is 1.5 in row 3", bq::fit_stream(pairs, unit_cube(1), {.bounds = {0, 1}}));
}

TEST_CASE("one remote member of a population does not carry its spread", "[analysis]") {
  Matrix members = bq::Random(1).normals(2000, 2);
  const Vector noise = 0.2 * bq::Random(2).normals(2000);
  const Vector y = (0.5 * members.col(0) + 0.2 * members.col(1) + noise).array().exp();
  members(1999, 1) = 40;  // its value is an ordinary one
  const bq::Quantity spread =
      bq::fit(members.topRows(100), y.head(100), bq::Samples(members)).spread();
  CHECK(gap(spread.value / detail::column_spreads(y)[0], 1) < 0.25);
}
