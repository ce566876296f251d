#include "calibration/trials.hpp"
#include "support/testing.hpp"

namespace {

problems::Tally tally_of(int seeds,
                         const std::function<std::pair<problems::Problem, Matrix>(int)>& make,
                         double noise_sd = 0) {
  problems::Tally tally;
  for (int seed = 0; seed < seeds; ++seed) {
    const auto [problem, x] = make(seed);
    const Vector y = values(problem.f, x) + noise_sd * bq::Random(seed).normals(x.rows());
    tally.add(bq::integrate(x, y, problem.measure), y.mean(), problem.truth);
  }
  return tally;
}

}  // namespace

TEST_CASE("constant values give the constant, with a warning", "[integrate]") {
  const Matrix x = points(unit_cube(1), 16, 1);
  for (const double constant : {7.0, -1.0, 0.0}) {
    const bq::Estimate estimate =
        bq::integrate(x, Vector::Constant(16, constant), bq::Uniform{0, 1});
    CHECK(estimate.mean == constant);
    CHECK(warns(estimate, "constant_values"));
  }
  const bq::Lebesgue box{{-3, 0}, {3, 4}};
  CHECK(bq::integrate(points(box, 16, 1), Vector::Ones(16), box).mean == 24);
}

TEST_CASE("tiny, huge and offset values", "[integrate]") {
  const Matrix x = points(unit_cube(2), 32, 1);
  const Vector sum = x.rowwise().sum();
  for (const double scale : {1e-12, 1e-250, -1e250}) {
    const bq::Estimate estimate = bq::integrate(x, scale * sum, unit_cube(2));
    CHECK(gap(estimate.mean / scale, 1) < std::min(1e-12, 3 * estimate.sd / std::abs(scale)));
  }
  CHECK(gap(bq::integrate(x, 1e4 + sum.array(), unit_cube(2)).mean, 10001) < 1e-9);
}

TEST_CASE("shifting or rescaling a column does not move the answer", "[integrate]") {
  const problems::Problem problem = problems::borehole();
  const Matrix x = points(problem.measure, 128, GENERATE(1U, 2U));
  const Vector y = values(problem.f, x);
  const bq::Estimate raw = bq::integrate(x, y, problem.measure);
  const double slack = 0.25 * raw.sd;  // rounding moves where the search for a kernel stops
  const Vector factors = vec({1e3, 1e-4, 1, 7, 0.3, 1, 1e-6, 2});
  const Vector shifts = vec({0, 5, -1e5, 0, 1e3, 0, 0, -4});
  const bq::Box box = problem.measure.support(0);
  const bq::Uniform moved{box.lower.cwiseProduct(factors) + shifts,
                          box.upper.cwiseProduct(factors) + shifts};
  CHECK(gap(bq::integrate((x * factors.asDiagonal()).rowwise() + shifts.transpose(), y, moved).mean,
            raw.mean) < slack);
  CHECK(gap(bq::integrate(x, -1e-3 * y, problem.measure).mean / -1e-3, raw.mean) < slack);
  CHECK(gap(bq::integrate(x, y.array() - 100, problem.measure).mean + 100, raw.mean) < slack);
}

const Trials genz_trials("the default on the Genz families", [] {
  problems::Tally tally = tally_of(18, [](int seed) {
    const problems::Problem problem = problems::genz(seed % 6, 2 + seed / 6 * 2, 500 + seed);
    return std::pair(problem, points(problem.measure, 256, seed));
  });
  CHECK(problems::median(tally.errors) < 2e-5);
  return tally;
});

const Trials users_trials("the default on users' problems", [] {
  const auto borehole = tally_of(5, [](int seed) {
    return std::pair(problems::borehole(), points(problems::borehole().measure, 256, seed));
  });
  CHECK(problems::median(borehole.errors) < 2e-5);
  const auto skewed = tally_of(7, [](int seed) {
    return std::pair(problems::skewed_inputs(),
                     points(problems::skewed_inputs().measure, 128, seed));
  });
  CHECK(problems::median(skewed.errors) < 5e-4);
  const auto noisy = tally_of(
      15,
      [](int seed) {
        return std::pair(problems::noisy_signal(),
                         Matrix(points(unit_cube(2), 40, seed, Design::random).replicate(3, 1)));
      },
      0.1);
  CHECK(problems::median(noisy.errors) < 2.5e-3);
  const auto rough = tally_of(9, [](int seed) {
    return std::pair(problems::rough_field(seed), points(unit_cube(2), 200, seed, Design::random));
  });
  CHECK(problems::median(rough.errors) < problems::median(rough.plain_errors));
  problems::Tally all;
  for (const problems::Tally& each : {borehole, skewed, noisy, rough}) {
    all.add(each);
  }
  return all;
});

TEST_CASE("the default serves every kind of measure", "[integrate]") {
  const auto check = [](const auto& measure, double truth) {
    const Matrix x = bq::sobol_design(measure, 64);
    const bq::Estimate estimate = bq::integrate(x, (x.col(0) + x.col(1)).array().cos(), measure);
    CHECK(gap(estimate.mean, truth) < std::min(4 * estimate.sd, 5e-3));
  };
  const bq::Gaussian tilted{{0.5, 0}, {{0.3, 0.2}, {0.2, 0.3}}};
  check(tilted, std::cos(0.5) * std::exp(-0.5));
  check(bq::GaussianMixture{{tilted, bq::Gaussian{{0, 0}, 0.1}}},
        (std::cos(0.5) * std::exp(-0.5) + std::exp(-0.1)) / 2);
  check(bq::Density{[](const Vector& x) { return x[0]; }, 0, {1, 1}},
        simpson([](double t) { return 2 * t * (std::sin(t + 1) - std::sin(t)); }, 0, 1));
}

TEST_CASE("copies of rows do not shrink the error bar", "[integrate]") {
  const Matrix x = points(unit_cube(2), 40, 1);
  const Vector y = (x.col(0) - x.col(1)).cwiseAbs();
  const bq::Estimate thrice = bq::integrate(x.replicate(3, 1), y.replicate(3, 1), unit_cube(2));
  CHECK(gap(thrice.sd / bq::integrate(x, y, unit_cube(2)).sd, 1) < 1e-6);
  CHECK(thrice.n == 120);
}

TEST_CASE("doubtful data give a warning", "[integrate]") {
  const Matrix x = points(unit_cube(2), 64, 1);
  const Vector y = x.rowwise().squaredNorm();
  CHECK(bq::integrate(x, y, unit_cube(2)).warnings.empty());
  CHECK(warns(bq::integrate(x, y, bq::Uniform{5, {6, 6}}), "unvisited"));
  CHECK(warns(bq::integrate(x, y, bq::Uniform{0, {1, 2}}), "unvisited"));
  CHECK(warns(bq::integrate(x.col(0).replicate(1, 2), y, unit_cube(2)), "unvisited"));
  Matrix flat = x;
  flat.col(1).setConstant(0.5);
  CHECK(warns(bq::integrate(flat, y, unit_cube(2)), "unvisited"));
  const Matrix few = points(unit_cube(6), 8, 1);
  CHECK(warns(bq::integrate(few, few.rowwise().prod(), unit_cube(6)), "few_points"));
  CHECK(bq::integrate(x.topRows(2), y.head(2), unit_cube(2)).interval().upper > 2.0 / 3);
}

TEST_CASE("one value that differs among a thousand is not lost", "[integrate]") {
  const Matrix x = points(unit_cube(2), 600, 1);
  const bq::Estimate estimate = bq::integrate(x, Vector::Unit(600, 17), unit_cube(2));
  CHECK(estimate.mean > 0);
  CHECK(estimate.sd > 0.5 * estimate.mean);
  CHECK(warns(estimate, "extreme_values"));
}

TEST_CASE("extreme values are warned of unless the model explains them", "[integrate]") {
  const Matrix x = points(unit_cube(4), 200, 1, Design::random);
  const Vector steep = (12 * x.rowwise().sum()).array().exp();
  const Vector cut = (x.rowwise().maxCoeff().array() < 0.5).select(steep, 0);
  CHECK(warns(bq::integrate(x, cut, unit_cube(4)), "extreme_values"));
  const Vector peak = (-1600 * (x.col(0).array() - 0.5).square()).exp();
  CHECK_FALSE(warns(bq::integrate(x.col(0), peak, unit_cube(1)), "extreme_values"));
}

const Trials plateau_trials("the edge of a plateau is not blurred", [] {
  const auto in_corner = [](const Vector& x) { return x[0] > 0.4 && x[2] < 0.7 ? 5.0 : 3.0; };
  auto tally = tally_of(9, [&](int seed) {
    return std::pair(problems::Problem{in_corner, unit_cube(4), 3.84},
                     points(unit_cube(4), 128, seed, Design::random));
  });
  CHECK(problems::median(tally.errors) < problems::median(tally.plain_errors) / 2);
  return tally;
});

TEST_CASE("values that climb steeply to the edge of a small box", "[integrate]") {
  const auto f = [](const Vector& x) { return x.minCoeff() > 0.6 ? -std::exp(-12 * x.sum()) : 0; };
  const double truth = -std::pow((std::exp(-7.2) - std::exp(-12)) / 12, 3);
  const auto tally = tally_of(9, [&](int seed) {
    return std::pair(problems::Problem{f, unit_cube(3), truth},
                     points(unit_cube(3), 256, seed, Design::random));
  });
  CHECK(problems::median(tally.errors) < problems::median(tally.plain_errors));
  // No row shows most of the integral, so the interval often fails, but never without a warning.
  CHECK(tally.held >= 6);
  CHECK(tally.warned == 9);
}

TEST_CASE("several outputs, and the summary of a fit", "[integrate]") {
  const bq::Uniform box{0, {1, 1000}};
  const Matrix x = points(box, 64, 1);
  Matrix ys(64, 2);
  ys << (6 * x.col(0)).array().sin(), x.col(1);
  const std::vector<bq::Estimate> estimates = bq::integrate_each(
      x, ys, box, {.progress = [](std::string_view, double share) { return share <= 1; }});
  REQUIRE(estimates.size() == 2);
  CHECK(estimates[0].mean == bq::integrate(x, ys.col(0), box).mean);
  CHECK(gap(estimates[1].mean, 500) < 1e-9);
  CHECK(estimates[0].fit.lengthscales[0] < 1);
  CHECK(estimates[0].fit.leave_one_out_rmse < 1e-9);
  CHECK_ERROR("integrate_each", bq::integrate(x, ys, box));
}

TEST_CASE("past the exact model's size, the default averages noise by a low-rank solver",
          "[integrate]") {
  for (const Index dimension : {2, 4}) {
    const Matrix x = points(unit_cube(dimension), 6000, 1, Design::random);
    const bq::Estimate estimate = bq::integrate(
        x, x.rowwise().squaredNorm() + 0.1 * bq::Random(1).normals(6000), unit_cube(dimension));
    CHECK(estimate.method == "nystrom");
    CHECK(gap(estimate.mean, static_cast<double>(dimension) / 3) < 3 * estimate.sd);
    CHECK(gap(estimate.sd * std::sqrt(6000), 0.1) < 0.01);
  }
}

TEST_CASE("the default's progress only rises", "[integrate]") {
  const Matrix x = points(unit_cube(2), GENERATE(60, 1800), 1);
  std::vector<double> fractions;
  static_cast<void>(bq::integrate(x, (x.array() - 0.3).abs().rowwise().prod().matrix(),
                                  unit_cube(2),
                                  {.progress = [&](std::string_view, double fraction) {
                                    fractions.push_back(fraction);
                                    return true;
                                  }}));
  CHECK(std::is_sorted(fractions.begin(), fractions.end()));
  CHECK(fractions.front() < 0.05);
  CHECK(fractions.back() > 0.2);
  CHECK(fractions.back() <= 1);
}
