// Spread, tails and indices, against closed forms.

#include <bquad/ensemble/ensemble.hpp>
#include <bquad/numerics/functions/special.hpp>

#include "support/testing.hpp"

namespace {

bool contains(const bq::Quantity& quantity, double truth) {
  const auto [lower, upper] = quantity.interval(0.95);
  return lower <= truth && truth <= upper;
}

double width(const bq::Quantity& quantity, double probability = 0.95) {
  return quantity.interval(probability).upper - quantity.interval(probability).lower;
}

/// Close, with an interval that is not much wider, and that reaches the truth.
void check_answer(const bq::Quantity& quantity, double truth, double tolerance) {
  const auto [lower, upper] = quantity.interval(0.999);
  CAPTURE(truth, quantity.value, lower, upper);
  CHECK(gap(quantity.value, truth) < tolerance);
  CHECK(width(quantity) < 10 * tolerance);
  CHECK((lower <= truth + 1e-9 && truth - 1e-9 <= upper));
}

template <class Measure>
bq::Surrogate fitted(const std::function<double(const Vector&)>& f, const Measure& measure,
                     Index rows, const bq::IntegrateOptions& options = {}) {
  const Matrix x = bq::sobol_design(measure, rows, 5);
  return bq::fit(x, values(f, x), measure, options);
}

/// Under two standard normals, it is normal with mean 10 and sd 5.
double tilted_plane(const Vector& x) { return 10 + 3 * x[0] - 4 * x[1]; }

}  // namespace

TEST_CASE("a normal output has its known spread and tails", "[analysis]") {
  const bq::Surrogate s = fitted(tilted_plane, bq::Gaussian{{0, 0}, 1}, 50);
  check_answer(s.spread(), 5, 5e-4);
  check_answer(s.quantile(0.975), 10 + 5 * 1.959963984540054, 1e-2);
  check_answer(s.probability_above(15), 0.158655253931457, 3e-4);
  check_answer(s.probability_below(0), 0.022750131948179, 2e-4);
  CHECK(s.quantile(0.975).warnings.empty());

  const bq::Quantity far = s.quantile(1 - 1e-6);
  CHECK((warns(far.warnings, "beyond_rows") && contains(far, 10 + 5 * 4.753424) && width(far) > 5));
  for (const bq::Quantity& rare :
       {s.probability_above(10 + 5 * 4.753424), s.probability_below(10 - 5 * 4.753424)}) {
    CHECK((warns(rare.warnings, "beyond_rows") && contains(rare, 1e-6) && width(rare) > 1e-4));
  }
  CHECK(contains(s.probability_below(1e300), 1 - 1e-5));
}

TEST_CASE("every kind of measure has a spread and quantiles", "[analysis]") {
  const auto first = [](const Vector& x) { return x[0]; };
  const bq::Surrogate skewed =
      fitted(first, bq::Independent{marginal::gamma(1, 2), marginal::beta(2, 5)}, 40);
  check_answer(skewed.spread(), 2, 1e-3);
  check_answer(skewed.quantile(0.9), 2 * std::log(10.0), 1e-3);
  check_answer(fitted(tilted_plane, bq::Gaussian{{0, 0}, {{1, 0.5}, {0.5, 1}}}, 30).spread(),
               std::sqrt(13.0), 1e-3);

  const Vector t = Vector::LinSpaced(20, 0, 1);
  const bq::Surrogate ramp = bq::fit(t, t, bq::Density{[](const Vector& x) { return x[0]; }, 0, 1});
  check_answer(ramp.quantile(0.25), 0.5, 1e-4);
  const bq::Surrogate atoms = bq::fit(t, t, bq::Samples{vec({0.1, 0.5, 0.9}), {1, 2, 1}});
  check_answer(atoms.spread(), std::sqrt(0.08), 1e-7);
  check_answer(atoms.quantile(0.8), 0.9, 1e-7);
  check_answer(atoms.probability_above(0.6), 0.25, 1e-12);
}

TEST_CASE("Ishigami's indices and main effects, from 128 rows", "[analysis]") {
  constexpr double pi = std::numbers::pi;
  const auto ishigami = [](const Vector& x) {
    return std::sin(x[0]) * (1 + 0.1 * std::pow(x[2], 4)) + 7 * std::pow(std::sin(x[1]), 2);
  };
  const double gain = 1 + 0.1 * std::pow(pi, 4) / 5;
  const Vector parts = vec({gain * gain / 2, 49.0 / 8, 0.08 * std::pow(pi, 8) / 225});
  const Vector shares = parts / parts.sum();
  const auto [options, tolerance] = GENERATE(
      std::pair{bq::IntegrateOptions(), 1e-3},
      std::pair{bq::IntegrateOptions{.model = {.kernel = bq::NamedKernel("anova-rbf")}}, 1e-2});
  const bq::Surrogate s = fitted(ishigami, bq::Uniform{-pi, {pi, pi, pi}}, 128, options);
  const bq::Sensitivity indices = s.sensitivity();
  for (Index j = 0; j < 3; ++j) {
    check_answer(indices.first[j], vec({shares[0], shares[1], 0})[j], tolerance);
    check_answer(indices.total[j], vec({shares[0] + shares[2], shares[1], shares[2]})[j],
                 tolerance);
  }
  check_answer(s.main_effect(0, {-1, 2})[1], 3.5 + gain * std::sin(2.0), 10 * tolerance);
}

TEST_CASE("a rough function's spread is more than its smooth mean's, and holds", "[analysis]") {
  const bq::Uniform line{0, 1};
  const Vector grid = Vector::LinSpaced(1000, 0.0005, 0.9995);
  const auto sd_of = [](const Vector& v) {
    return std::sqrt((v.array() - v.mean()).square().mean());
  };
  const std::vector<bq::Draw> truths =
      bq::sample_many(bq::Matern12{0.03}, grid, 20, {.noise_variance = 1e-8}, bq::Cholesky{});
  int held = 0;
  double bias = 0;
  double smooth_bias = 0;
  for (const bq::Draw& truth : truths) {
    const auto rows = Eigen::seq(12, 999, 25);
    const bq::Surrogate s =
        bq::fit(Vector(grid(rows)), Vector(truth.y(rows)), line,
                {.noise_variance = 0, .model = {.kernel = bq::NamedKernel("matern12")}});
    held += contains(s.spread(), sd_of(truth.y)) ? 1 : 0;
    bias += (s.spread().value / sd_of(truth.y) - 1) / 20;
    smooth_bias += (sd_of(s.predict(grid).mean) / sd_of(truth.y) - 1) / 20;
  }
  CHECK(held >= 17);
  CHECK(std::abs(bias) < 0.05);
  CHECK(smooth_bias < -0.1);
}

TEST_CASE("noise is no part of the answers about the function beneath", "[analysis]") {
  const Matrix x = bq::sobol_design(unit_cube(3), 300);
  const Vector y = 2 * x.col(0) + x.col(1) + 0.5 * bq::Random(1).normals(300);
  for (const bq::Method method :
       {bq::Method::automatic, bq::Method::nystrom, bq::Method::sparse_spectrum}) {
    const bq::Surrogate s =
        bq::fit(x, y, unit_cube(3), {.model = {.method = method}}).without_noise();
    check_answer(s.spread(), std::sqrt(5.0 / 12), 0.06);  // with the noise, 0.82
    check_answer(s.sensitivity().total[0], 0.8, 0.1);
    check_answer(s.sensitivity().total[2], 0, 0.05);
  }
}

TEST_CASE("a plateau's value is neither above nor below itself", "[analysis]") {
  const bq::Surrogate s =
      fitted([](const Vector& x) { return x[0] > 0.7 ? 1 + x[1] : 0; }, unit_cube(2), 128);
  check_answer(s.probability_above(0), 0.3, 0.02);
  CHECK(s.probability_below(0).value < 0.002);
  CHECK(gap(s.quantile(0.5).value, 0) < 1e-3);
  const bq::Surrogate ramp =
      fitted([](const Vector& x) { return std::max(x.sum() - 1, 0.0); }, unit_cube(2), 128);
  check_answer(ramp.probability_above(0), 0.5, 0.04);
  check_answer(ramp.spread(), std::sqrt(1.0 / 18), 3e-3);
}

TEST_CASE("a design that hides an interaction widens the intervals", "[analysis]") {
  Matrix arms = Matrix::Constant(18, 2, 0.5);
  arms.col(0).head(9) = arms.col(1).tail(9) = Vector::LinSpaced(9, 0, 1);
  const auto f = [](const Vector& x) { return x[0] + x[1] + 3 * (x[0] - 0.5) * (x[1] - 0.5); };
  const bq::Quantity spread = bq::fit(arms, values(f, arms), unit_cube(2)).spread();
  CHECK(contains(spread, std::sqrt(1.0 / 6 + 1.0 / 16)));
  CHECK(warns(spread.warnings, "unvisited"));
}

TEST_CASE("answers follow the units, are ordered, and repeat", "[analysis]") {
  const Matrix x = bq::Random(2).uniforms(40, 2);
  const Vector y =
      values([](const Vector& p) { return std::abs(p[0] - 0.3) + std::sin(5 * p[1]); }, x);
  const bq::Surrogate s = bq::fit(x, y, unit_cube(2));
  const bq::Surrogate tiny = bq::fit(x, 0x1p-40 * y, unit_cube(2));
  CHECK(gap(tiny.spread().value * 0x1p40, s.spread().value) < 1e-9);
  CHECK(s.sensitivity().total[0].value == s.sensitivity().total[0].value);
  double previous = -detail::infinity;
  for (const double probability : {0.02, 0.2, 0.5, 0.8, 0.98}) {
    const bq::Quantity q = s.quantile(probability);
    CHECK(std::exchange(previous, q.value) < q.value);
    CHECK(gap(s.probability_below(q.value).value, probability) < 0.01);
    CHECK(gap(s.probability_below(q.value).value + s.probability_above(q.value).value, 1) < 1e-9);
    CHECK((0 < width(q, 0.5) && width(q, 0.5) < width(q) && width(q) < width(q, 0.999)));
  }
}

TEST_CASE("constant values have no spread, and no input matters", "[analysis]") {
  const bq::Surrogate s = fitted([](const Vector&) { return 7; }, unit_cube(2), 16);
  for (const bq::Quantity& zero :
       {s.spread(), s.probability_above(7), s.sensitivity().first[0], s.sensitivity().total[1]}) {
    CHECK((zero.value == 0 && zero.interval().lower == 0 && zero.interval().upper < 0.01));
    CHECK(warns(zero.warnings, "constant_values"));
  }
  CHECK(s.quantile(0.9).value == 7);
}

TEST_CASE("a question that has no answer is refused with the reason", "[analysis]") {
  const bq::Surrogate s = fitted(tilted_plane, unit_cube(2), 16);
  CHECK_ERROR("probability is 95", s.quantile(95));
  CHECK_ERROR("probability is 1", s.spread().interval(1));
  CHECK_ERROR("threshold is nan", s.probability_above(std::nan("")));
  CHECK_ERROR("input is 2", s.main_effect(2, 0.5));
  const bq::Surrogate plain = fitted(tilted_plane, bq::Lebesgue{0, {2, 3}}, 16);
  CHECK_ERROR("spread needs a probability measure, but the measure's mass is 6", plain.spread());
  CHECK_ERROR("sensitivity needs a probability measure", plain.sensitivity());
  CHECK_ERROR("needs independent inputs",
              fitted(tilted_plane, bq::Gaussian{{0, 0}, {{1, 0.5}, {0.5, 1}}}, 16).sensitivity());
}
