#include <thread>

#include "support/testing.hpp"

namespace {

Vector wave_and_ramp(const Matrix& x) {
  return (3 * x.col(0)).array().sin() * (1 + x.col(1).array()).log();
}

double share_within_two_sds(const bq::Prediction& prediction, const Vector& truth) {
  return ((prediction.mean - truth).array().abs() <= 2 * prediction.sd.array())
      .cast<double>()
      .mean();
}

/// Gives the table in blocks of 1,000 rows. `next` is the row that it has come to.
bq::RowStream stream_of(const Matrix& table, Index& next) {
  return {.read = [&table, &next]() -> Matrix {
            const Index rows = std::min(Index{1000}, table.rows() - next);
            return table.middleRows(std::exchange(next, next + rows), rows);
          },
          .rewind = [&next] { next = 0; }};
}

}  // namespace

TEST_CASE("integrate is the integral of a fit, and the members average to it", "[analysis]") {
  const bq::Lebesgue box{{0, 0}, {1, 3}};
  const Matrix x = points(box, 40, 1);
  const Vector y = 5 + (x.col(0) - x.col(1) / 3).array().abs();
  const bq::Surrogate surrogate = bq::fit(x, y, box);
  CHECK(surrogate.integral().mean == bq::integrate(x, y, box).mean);
  CHECK(gap(surrogate.x(), x) == 0);
  CHECK(gap(surrogate.y(), y) == 0);
  double total = 0;
  double mean = 0;
  double last = 1;
  for (const bq::MemberSummary& member : surrogate.members()) {
    CHECK((member.weight > 0 && member.weight <= last && member.sd > 0));
    last = member.weight;
    total += member.weight;
    mean += member.weight * member.mean;
  }
  CHECK(gap(total, 1) < 1e-12);
  CHECK(gap(mean, surrogate.integral().mean) < 1e-12);
  CHECK(surrogate.members().front().name == surrogate.integral().kernel);
}

TEST_CASE("predictions belong to the same average as the integral", "[analysis]") {
  const std::vector<problems::Function> functions{
      [](const Vector& x) { return std::abs(x[0] - x[1]); },
      [](const Vector& x) { return std::exp(-5 * (x.array() - 0.4).abs().sum()); },
      [](const Vector& x) { return x[0] > 0.4 && x[1] < 0.7 ? 5 + x[0] : 3; }};
  const Matrix x = points(unit_cube(2), 80, 1, Design::random);
  const bq::Surrogate surrogate = bq::fit(x, values(functions[GENERATE(0, 1, 2)], x), unit_cube(2));
  const bq::Estimate integral = surrogate.integral();
  CAPTURE(integral.kernel);
  CHECK(gap(surrogate.predict(points(unit_cube(2), 8192, 2)).mean.mean(), integral.mean) <
        0.25 * integral.sd);
  const Vector errors = surrogate.leave_one_out().mean - surrogate.y();
  CHECK(gap(errors.norm() / std::sqrt(80) / integral.fit.leave_one_out_rmse, 1) < 1e-9);
}

TEST_CASE("predictions hold at new points, and can leave out the noise", "[analysis]") {
  const double noise_sd = GENERATE(0.0, 0.05);
  const Matrix x = points(unit_cube(2), 100, 1);
  const Vector y = wave_and_ramp(x) + noise_sd * bq::Random(3).normals(100);
  const bq::Surrogate surrogate = bq::fit(x, y, unit_cube(2));
  const Matrix fresh = points(unit_cube(2), 300, 2, Design::random);
  const bq::Prediction prediction = surrogate.without_noise().predict(fresh);
  CHECK(gap(prediction.mean, wave_and_ramp(fresh)) < 1e-3 + 3 * noise_sd);
  CHECK(share_within_two_sds(prediction, wave_and_ramp(fresh)) > 0.8);
  CHECK(prediction.sd.mean() < 1e-4 + 0.6 * noise_sd);
  CHECK(share_within_two_sds(surrogate.leave_one_out(), y) > 0.88);
  CHECK_ERROR("columns", surrogate.predict(Matrix::Zero(2, 3)));
}

TEST_CASE("a held-out prediction does not see its own value", "[analysis]") {
  const Matrix x = points(unit_cube(2), 60, 1);
  Vector y = wave_and_ramp(x) + 0.01 * bq::Random(3).normals(60);
  y[7] += 1;
  CHECK(gap(bq::fit(x, y, unit_cube(2)).leave_one_out().mean[7], y[7] - 1) < 0.2);
}

TEST_CASE("a fit answers for other measures", "[analysis]") {
  const Matrix x = points(unit_cube(2), 64, 1);
  const bq::Surrogate surrogate = bq::fit(x, wave_and_ramp(x), unit_cube(2));
  const auto check = [&](const auto& measure, double truth) {
    const bq::Estimate estimate = surrogate.integral(measure);
    CHECK(gap(estimate.mean, truth) < std::min(4 * estimate.sd, 1e-4));
    CHECK_FALSE(warns(estimate, "unvisited"));
  };
  const auto wave = [](double t) { return std::sin(3 * t); };
  const auto ramp = [](double t) { return std::log1p(t); };
  check(bq::Lebesgue{{0.2, 0}, {0.6, 0.5}}, simpson(wave, 0.2, 0.6) * simpson(ramp, 0, 0.5));
  check(bq::Independent{marginal::beta(2, 1), marginal::uniform(0, 1)},
        simpson([&](double t) { return 2 * t * wave(t); }, 0, 1) * simpson(ramp, 0, 1));
  const Matrix samples = points(unit_cube(2), 50, 5, Design::random);
  check(bq::Samples{samples}, wave_and_ramp(samples).mean());
  CHECK(warns(surrogate.integral(bq::Uniform{0, {1, 3}}), "unvisited"));
  CHECK_ERROR("the measure has 3 inputs", surrogate.integral(unit_cube(3)));
}

TEST_CASE("members in other coordinates answer for other measures", "[analysis]") {
  const bq::Independent skewed{marginal::lognormal(0, 0.5), marginal::lognormal(0, 0.5)};
  const Matrix x = points(skewed, 64, 1);
  const bq::Estimate estimate = bq::fit(x, x.col(0).cwiseQuotient(x.col(1).cwiseSqrt()), skewed)
                                    .integral(bq::Uniform{0.5, {2, 2}});
  CHECK(gap(estimate.mean, 1.25 * std::sqrt(2) / 1.5) < std::min(4 * estimate.sd, 1e-3));
}

TEST_CASE("a surrogate outlives its data, and serves several threads", "[analysis]") {
  const bq::Surrogate surrogate = [] {
    const Matrix x = points(unit_cube(2), 32, 1);
    return bq::fit(x, wave_and_ramp(x).array().exp(), unit_cube(2));
  }();
  const auto ask = [&] {
    return surrogate.integral(bq::Uniform{0, {0.5, 1}}).mean +
           surrogate.predict(row({0.3, 0.3})).mean[0];
  };
  double elsewhere = 0;
  std::thread thread([&] { elsewhere = ask(); });
  const double here = ask();
  thread.join();
  CHECK(here == elsewhere);
}

TEST_CASE("constant values predict the constant", "[analysis]") {
  const bq::Surrogate surrogate =
      bq::fit(points(unit_cube(2), 9, 1), Vector::Constant(9, 4), unit_cube(2));
  CHECK(surrogate.predict(row({0.5, 7})).mean[0] == 4);
  CHECK(gap(surrogate.leave_one_out().mean, surrogate.y()) == 0);
  CHECK(surrogate.integral(bq::Lebesgue{0, {1, 2}}).mean == 8);
}

TEST_CASE("a kernel and a method chosen at run time give the estimator's answer", "[analysis]") {
  const Matrix x = points(unit_cube(2), 48, 1);
  const Vector y = (x.col(0) - x.col(1)).cwiseAbs();
  const bq::Surrogate named =
      bq::fit(x, y, unit_cube(2),
              {.model = {.kernel = bq::NamedKernel("matern32"), .method = bq::Method::separable}});
  const bq::Estimate typed =
      bq::Estimator{bq::Matern32{}, unit_cube(2), bq::Separable{}}.fit(x, y).estimate();
  CHECK(named.members().size() == 1);
  CHECK(named.integral().method == typed.method);
  CHECK(gap(named.integral().mean, typed.mean) < 1e-9);
  CHECK(gap(named.integral().sd / typed.sd, 1) < 1e-9);
  CHECK_ERROR("rank is set", bq::fit(x, y, unit_cube(2), {.model = {.rank = 10}}));
}

TEST_CASE("a long polynomial's held-out errors do not narrow the predictions", "[analysis]") {
  const problems::Problem flow = problems::borehole();
  const Matrix at = points(flow.measure, 500, 99, Design::random);
  const Eigen::ArrayXd y = values(flow.f, at);
  Index covered = 0;
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Matrix x = points(flow.measure, 200, seed, Design::random);
    const bq::Prediction prediction = bq::fit(x, values(flow.f, x), flow.measure).predict(at);
    covered += (prediction.lower.array() <= y && y <= prediction.upper.array()).count();
  }
  CHECK(covered > 0.88 * 1500);
}

TEST_CASE("a stream of many inputs averages its noise away", "[analysis]") {
  constexpr Index rows = 30'000;
  const Matrix x = points(unit_cube(8), rows, 1, Design::random);
  Matrix table(rows, 9);
  table << x, (3 * x).array().sin().rowwise().sum().matrix() + 0.01 * bq::Random(2).normals(rows);
  Index next = 0;
  const bq::Estimate estimate =
      bq::fit_stream(stream_of(table, next), unit_cube(8)).at(0).integral();
  CHECK(gap(estimate.mean, 8 * (1 - std::cos(3.0)) / 3) < 3 * estimate.sd);
  CHECK(estimate.sd * std::sqrt(rows) < 0.03);
}

TEST_CASE("a stream is fitted from all its rows", "[analysis]") {
  constexpr Index rows = 20'000;
  const Matrix x = points(unit_cube(2), rows, 1, Design::random);
  Matrix table(rows, 3);
  table << x, (x.col(0) - x.col(1)).cwiseAbs2() + 0.1 * bq::Random(2).normals(rows);
  Index next = 0;
  bq::RowStream stream = stream_of(table, next);
  const bool rewinds = GENERATE(true, false);
  if (!rewinds) {
    stream.rewind = nullptr;
  }
  const bq::Surrogate surrogate = bq::fit_stream(stream, unit_cube(2)).at(0);
  const bq::Estimate estimate = surrogate.integral();
  CHECK(estimate.n == rows);
  CHECK(gap(estimate.mean, 1.0 / 6) < 3 * estimate.sd);
  CHECK(gap(estimate.sd * std::sqrt(rows), 0.1) < 0.02);
  CHECK(warns(estimate, "single_pass") != rewinds);
  CHECK(gap(surrogate.predict(row({0.8, 0.3})).mean[0], 0.25) < 0.02);
  CHECK_ERROR("no rows", bq::fit_stream(stream, unit_cube(2)));
}
