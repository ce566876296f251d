// Several outputs and scenarios, against closed forms and sums over the true function.

#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/save.hpp>
#include <sstream>

#include "problems/curves.hpp"
#include "support/testing.hpp"

namespace {

constexpr double no_limit = detail::infinity;
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

template <class Answer>
bool reaches(const Answer& answer, double truth) {
  const auto [lower, upper] = answer.interval(0.999);
  UNSCOPED_INFO(lower << " to " << upper << ", for " << truth);
  return lower <= truth + 1e-9 && truth - 1e-9 <= upper;
}

void check_close(const bq::Quantity& answer, double truth, double tolerance) {
  CHECK(gap(answer.value, truth) < tolerance);
  CHECK(reaches(answer, truth));
}

const bq::Gaussian three_normals({0, 0, 0}, 1);

/// 10 + 3 a - 4 b + 2 a c, whose variance is 29.
const bq::Surrogate& twisted_plane() {
  static const bq::Surrogate fit = [] {
    const Matrix x = bq::sobol_design(three_normals, 48, 1);
    return bq::fit(
        x, values([](const Vector& p) { return 10 + 3 * p[0] - 4 * p[1] + 2 * p[0] * p[2]; }, x),
        three_normals, {.input_names = {"a", "b", "c"}});
  }();
  return fit;
}

/// An epidemic on 40 days, between a constant and an unrelated output in tiny units.
struct EpidemicFit {
  problems::CurveProblem problem = problems::epidemic(100, 2, 3);
  Matrix x = points(problem.measure, 64, 3);

  [[nodiscard]] Matrix outputs_at(const Matrix& at) const {
    Matrix ys(at.rows(), 42);
    ys << Vector::Constant(at.rows(), 7), problem.values(at, 40),
        1e-12 * (at.col(2).array() - 3).square().matrix();
    return ys;
  }

  bq::Outputs outputs = bq::fit_outputs(x, outputs_at(x), problem.measure);
  Matrix truth = outputs_at(points(problem.measure, 1 << 14, 77));
};

const EpidemicFit& epidemic_fit() {
  static const EpidemicFit fit;
  return fit;
}

double sample_quantile(const Vector& sample, double probability) {
  return detail::EmpiricalLaw(sample, Vector::Ones(sample.size())).quantile(probability);
}

double correlation_of(const Vector& a, const Vector& b) {
  const Vector first = a.array() - a.mean();
  const Vector second = b.array() - b.mean();
  return first.dot(second) / (first.norm() * second.norm());
}

}  // namespace

TEST_CASE("a held input leaves the law of the others", "[analysis]") {
  // 13 - 4 b + 2 c
  const bq::Surrogate held = twisted_plane().given(0, 1);
  CHECK(gap(held.integral().mean, 13) < 1e-4);
  check_close(held.spread(), std::sqrt(20), 0.01);
  check_close(held.probability_above(13 + std::sqrt(20)), detail::normal_cdf(-1), 0.003);
  const bq::Sensitivity indices = held.sensitivity();
  CHECK(indices.total[0].interval().upper == 0);
  check_close(indices.first[1], 0.8, 0.01);
  check_close(held.shapley()[2], 0.2, 0.01);
  CHECK(gap(held.main_effect(1, 1)[0].value, 9) < 0.01);
  CHECK(held.members().size() == 1);
  CHECK(gap(held.given(1, 0.5).given(2, -1).quantile(0.9).value, 9) < 1e-3);
  CHECK(gap(held.given(0, -1).integral().mean, 7) < 1e-4);
  CHECK(gap(held.integral(bq::Gaussian({0, 0.5, 0}, 1)).mean, 11) < 1e-4);
  CHECK(held.integral().warnings.empty());
  CHECK(warns(twisted_plane().given(0, 6).quantile(0.5).warnings, "beyond_rows"));
}

TEST_CASE("an input that is correlated with a held one follows it", "[analysis]") {
  const bq::Gaussian tied({0, 0, 0}, {{1, 0.6, 0}, {0.6, 1, 0}, {0, 0, 1}});
  // b has the mean 0.6 and the sd 0.8.
  const bq::Surrogate held = twisted_plane().under(tied).given(0, 1);
  CHECK(gap(held.integral().mean, 13 - 2.4) < 0.01);
  check_close(held.spread(), std::hypot(3.2, 2), 0.02);
  CHECK_THROWS_AS(held.sensitivity(), bq::Unsupported);
}

TEST_CASE("a scenario that leaves little to vary still has the scatter", "[analysis]") {
  const Matrix x = points(unit_cube(2), 150, 2, Design::random);
  const Vector y = 100 * x.col(0) + 0.1 * x.col(1) + 0.5 * bq::Random(5).normals(150);
  const bq::Surrogate held = bq::fit(x, y, unit_cube(2)).given(0, 0.5);
  check_close(held.spread(), 0.5, 0.12);
  CHECK(held.sensitivity().unexplained.value > 0.7);
  CHECK(held.without_noise().spread().value < 0.15);
}

TEST_CASE("groups of inputs have their known indices", "[analysis]") {
  const bq::Sensitivity indices = twisted_plane().sensitivity({{0, 2}, {1, 2}, {2}, {0, 1, 2}});
  const Matrix truth = Matrix{{13, 13}, {16, 20}, {0, 4}, {29, 29}} / 29;
  for (Index group = 0; group < truth.rows(); ++group) {
    check_close(indices.first[group], truth(group, 0), 0.01);
    check_close(indices.total[group], truth(group, 1), 0.01);
  }
}

TEST_CASE("two close scenarios differ by more surely than either is known", "[analysis]") {
  const auto f = [](const Vector& p) { return std::abs(p[0] - 0.3) + std::sin(5 * p[1]); };
  const bq::Gaussian before({0.5, 0.5}, 0.04);
  const bq::Gaussian after({0.5, 0.52}, 0.04);
  const Matrix x = points(before, 30, 4, Design::random);
  const bq::Surrogate fit = bq::fit(x, values(f, x), before);
  const bq::Estimate difference = fit.difference(before, after);
  CHECK(reaches(difference, std::exp(-0.5) * (std::sin(2.5) - std::sin(2.6))));
  CHECK(difference.sd < std::hypot(fit.integral().sd, fit.integral(after).sd) / 3);
  CHECK(gap(fit.difference(after, before).mean, -difference.mean) < 1e-12);

  const Matrix at = points(before, 5, 9);
  const Matrix draws = fit.draws(at, 400, 1);
  const bq::Prediction beneath = fit.without_noise().predict(at);
  REQUIRE(draws.rows() == 400);
  for (Index point = 0; point < at.rows(); ++point) {
    const double sd = std::sqrt((draws.col(point).array() - beneath.mean[point]).square().mean());
    CHECK(gap(draws.col(point).mean(), beneath.mean[point]) < 0.5 * sd);
    CHECK(std::abs(std::log(sd / beneath.sd[point])) < std::log(1.3));
  }
  CHECK(gap(draws, fit.draws(at, 400, 1)) == 0);
  CHECK(gap(draws, fit.draws(at, 400, 2)) > 0);
}

TEST_CASE("a bad scenario is refused by name", "[analysis]") {
  const bq::Surrogate& fit = twisted_plane();
  CHECK_ERROR("input is 3, but must be from 0 to 2", fit.given(3, 0));
  CHECK_ERROR("value is nan", fit.given(0, no_value));
  CHECK_ERROR("b' is held at 1.5, but its law lies from", fit.under(unit_cube(3)).given(1, 1.5));
  CHECK_ERROR("never takes that value",
              fit.under(bq::Independent{marginal::discrete({0, 1}), marginal::normal(0, 1),
                                        marginal::normal(0, 1)})
                  .given(0, 0.5));
  CHECK_ERROR("does not say how the other inputs follow",
              fit.under(bq::Samples(fit.x())).given(0, 0));
  CHECK_ERROR("the measure has 2 inputs", fit.under(unit_cube(2)));
  CHECK_ERROR("groups[1] is empty", fit.sensitivity({{0}, {}}));
  CHECK_ERROR("names input 1 twice", fit.sensitivity({{0}, {1, 1}}));
  CHECK_ERROR("groups[0] is 5", fit.sensitivity({{5}, {1}}));
  CHECK_ERROR("count is 0", fit.draws(fit.x(), 0));
  CHECK_THROWS_AS(fit.draws(fit.x(), 1'000'000'000), bq::OverBudget);
}

TEST_CASE("a curve's outputs share their work, and others keep their own fits", "[analysis]") {
  const auto& [problem, x, outputs, truth] = epidemic_fit();
  REQUIRE(outputs.size() == 42);
  CHECK(outputs[0].integral().mean == 7);
  CHECK(outputs[41].integral().mean ==
        bq::integrate(x, outputs.ys().col(41), problem.measure).mean);
  for (const Index day : {2, 15, 38}) {
    CAPTURE(day);
    const bq::Surrogate output = outputs[day];
    check_mentions(output.members()[0].name, "shared components");
    const double sd = detail::column_spreads(truth.col(day))[0];
    CHECK(gap(output.integral().mean, truth.col(day).mean()) < 0.02 * sd);
    check_close(output.spread(), sd, 0.05 * sd);
    for (const double probability : {0.05, 0.95}) {
      check_close(output.quantile(probability), sample_quantile(truth.col(day), probability),
                  0.15 * sd);
    }
    CHECK(output.quantile(0.05).value > 0);
    const Matrix fresh = points(problem.measure, 64, 5, Design::random);
    const bq::Prediction prediction = output.predict(fresh);
    const Eigen::ArrayXd actual = epidemic_fit().outputs_at(fresh).col(day);
    CHECK((prediction.lower.array() <= actual && actual <= prediction.upper.array()).count() > 52);
    CHECK((output.leave_one_out().mean - output.y()).norm() < 0.2 * sd * 8);
  }
  CHECK(outputs[38].quantile(0.001).interval().lower >= 0);
  const bq::Surrogate alone = bq::fit(x, outputs.ys().col(15), problem.measure);
  CHECK(gap(outputs[15].sensitivity().total[0].value, alone.sensitivity().total[0].value) < 0.03);
  CHECK(gap(outputs[15].shapley()[1].value, alone.shapley()[1].value) < 0.03);
  CHECK(gap(outputs[15].main_effect(0, 2.5)[0].value / alone.given(0, 2.5).integral().mean, 1) <
        0.02);
  CHECK(outputs.given(0, 2.5)[15].integral().mean == outputs[15].given(0, 2.5).integral().mean);

  const std::vector<Matrix> draws = outputs.draws(points(problem.measure, 1, 8), 100);
  CHECK(correlation_of(draws[20], draws[21]) > 0.5);
  CHECK(std::abs(correlation_of(draws[20], draws[41])) < 0.4);
}

TEST_CASE("a derived output answers for a curve's peak", "[analysis]") {
  const problems::CurveProblem& problem = epidemic_fit().problem;
  const bq::Outputs& outputs = epidemic_fit().outputs;
  const bq::Surrogate peak = outputs.derived([](const Vector& run) { return run.maxCoeff(); });
  const Vector peaks = epidemic_fit().truth.rowwise().maxCoeff();
  CHECK(gap(peak.y(), Vector(outputs.ys().rowwise().maxCoeff())) == 0);
  CHECK(gap(peak.integral().mean / peaks.mean(), 1) < 0.02);
  CHECK(reaches(peak.integral(), peaks.mean()));
  check_close(peak.quantile(0.9), sample_quantile(peaks, 0.9), 0.02 * peaks.mean());
  Matrix held = points(problem.measure, 4096, 6);
  held.col(0).setConstant(2.8);
  CHECK(
      gap(peak.given(0, 2.8).integral().mean / problem.values(held, 40).rowwise().maxCoeff().mean(),
          1) < 0.01);
  CHECK_ERROR("the derived output is",
              outputs.derived([](const Vector& run) { return std::log(-run[0]); }));
}

TEST_CASE("a joint yield keeps the dependence between outputs", "[analysis]") {
  const bq::Gaussian two({0, 0}, 1);
  Matrix x = points(two, 40, 1, Design::random);
  Matrix ys(40, 3);
  ys << x.col(0), 1e9 * (x.col(0) + x.col(1)), 1e-9 * x.col(1);
  ys(3, 0) = ys(7, 1) = no_value;
  const bq::Outputs outputs = bq::fit_outputs(x, ys, two);
  CHECK(outputs[0].y().size() == 39);
  // The first two are positive in a wedge of 135 degrees.
  check_close(outputs.probability_within({0, 0, -no_limit}, no_limit), 0.375, 0.002);
  const std::vector<bq::Quantity> own =
      outputs.probabilities_within({-1, -no_limit, -no_limit}, {1, 2e9, no_limit});
  check_close(own[0], 1 - 2 * detail::normal_cdf(-1), 0.002);
  check_close(own[1], detail::normal_cdf(std::numbers::sqrt2), 0.002);
  CHECK(own[2].interval().lower == 1);

  // Noise that two outputs share fails both at once.
  x = points(two, 300, 2, Design::random);
  const Vector noisy = x.col(0) + bq::Random(3).normals(300);
  check_close(
      bq::fit_outputs(x, Matrix(noisy.replicate(1, 2)), two).probability_within(0, no_limit), 0.5,
      0.06);

  CHECK_ERROR("the limits of output 1 are 2 and 1", outputs.probability_within({0, 2, 0}, 1));
  CHECK_ERROR("the limits of output 0 are nan", outputs.probability_within(no_value, 1));
  CHECK_ERROR("lower has 2", outputs.probability_within({0, 0}, 1));
  CHECK_ERROR("output is 3, but must be from 0 to 2", outputs[3]);
  ys(5, 2) = no_limit;
  CHECK_ERROR("ys(5, 2) is inf", bq::fit_outputs(x.topRows(40), ys, two));
  ys.col(2).tail(39).setConstant(no_value);
  CHECK_ERROR("column 2 of ys has 1 value", bq::fit_outputs(x.topRows(40), ys, two));
  CHECK_ERROR("x has 300 rows and ys has 40", bq::fit_outputs(x, ys, two));
}

TEST_CASE("outputs that are fitted alone still err together", "[analysis]") {
  const Matrix x = points(unit_cube(2), 40, 6, Design::random);
  const Vector rough = values([](const Vector& p) { return std::abs(p[0] - p[1]); }, x);
  Matrix ys(40, 2);
  ys << rough, 1e-3 * x.col(0) - 5 * rough;
  const std::vector<Matrix> draws =
      bq::fit_outputs(x, ys, unit_cube(2)).draws(row({0.4, 0.42}), 200);
  CHECK(correlation_of(draws[0], draws[1]) < -0.8);
}

TEST_CASE("a large fit's shared draws are as wide as its own", "[analysis]") {
  const Matrix x = points(unit_cube(2), 600, 7, Design::random);
  const Vector y = values([](const Vector& p) { return std::sin(9 * p[0]) * (1 + p[1]); }, x) +
                   0.3 * bq::Random(8).normals(600);
  const bq::Surrogate fit =
      bq::fit(x, y, unit_cube(2), {.model = {.kernel = bq::NamedKernel("matern52")}});
  for (const double value : {0.02, 0.5}) {
    Matrix line = points(unit_cube(2), 64, 9);
    line.col(0).setConstant(value);
    const double sd = detail::column_spreads(fit.draws(line, 400).rowwise().mean())[0];
    const bq::Quantity effect = fit.main_effect(0, value)[0];
    CHECK(reaches(effect, 1.5 * std::sin(9 * value)));
    CHECK(gap((effect.interval().upper - effect.interval().lower) / (2 * 1.96 * sd), 1) < 0.3);
  }
  // The first input's own effect is 1.5 sin(9 a).
  const double mean = (1 - std::cos(9)) / 9;
  const double square = 0.5 - std::sin(18) / 36;
  const double variance = 7.0 / 3 * square - 2.25 * mean * mean;
  const bq::Surrogate beneath = fit.without_noise();
  check_close(beneath.spread(), std::sqrt(variance), 0.05);
  check_close(beneath.sensitivity().first[0], 2.25 * (square - mean * mean) / variance, 0.03);
}

TEST_CASE("vectors, a lone marginal and a function of a number serve for one input", "[analysis]") {
  const std::vector<double> x{0, 0.1, 0.3, 0.45, 0.6, 0.8, 0.9, 1};
  const std::vector<int> y{0, 20, 60, 90, 120, 160, 180, 200};
  const bq::Marginal law = marginal::uniform(0, 1);
  CHECK(gap(bq::integrate(x, y, law).mean, 100) < 1e-4);
  CHECK(gap(bq::fit(vec(x), x, law).integral().mean, 0.5) < 1e-6);
  CHECK(gap(bq::fit_outputs(x, vec(x), law)[0].integral().mean, 0.5) < 1e-6);
  const auto cube = [](double t) { return t * t * t; };
  CHECK(gap(bq::integrate(cube, law, {.max_evaluations = 12}).mean, 0.25) < 1e-4);
  CHECK_ERROR("takes one number, but the measure has 2 inputs", bq::integrate(cube, unit_cube(2)));
}

TEST_CASE("saved outputs and scenarios give the same answers", "[analysis]") {
  const bq::Outputs& outputs = epidemic_fit().outputs;
  std::stringstream file;
  bq::save(outputs.given(1, 5), file);
  const bq::Outputs again = bq::load_outputs(file);
  for (const Index output : {0, 20, 41}) {
    CHECK(again[output].integral().mean == outputs.given(1, 5)[output].integral().mean);
  }
  CHECK(again[20].quantile(0.9).interval().upper ==
        outputs.given(1, 5)[20].quantile(0.9).interval().upper);
  CHECK_ERROR("call load_outputs", bq::load(file.seekg(0)));
  CHECK_ERROR("save the Outputs that it came from", bq::save(outputs[20], file));
  std::string text = file.str();
  std::istringstream changed(text.replace(text.find('7', text.find("\"ys\"")), 1, "8"));
  CHECK_ERROR("was changed after it was saved", bq::load_outputs(changed));

  std::stringstream one;
  bq::save(twisted_plane().under(bq::Gaussian({0, 1, 0}, 1)).given(0, 1), one);
  CHECK(gap(bq::load(one).integral().mean, 9) < 1e-4);
}
