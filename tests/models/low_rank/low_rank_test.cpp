#include <bquad/models/low_rank/inducing_points.hpp>
#include <bquad/models/low_rank/likelihood.hpp>

#include "support/kernels.hpp"

namespace {

struct NoisySquare {
  explicit NoisySquare(Index size)
      : x(points(measure, size, 1, Design::random)),
        y(1 + (6 * x.col(0)).array().sin() + x.col(1).array().square() +
          0.1 * bq::Random(2).normals(size).array()) {}

  template <class K, class Policy>
  [[nodiscard]] auto condition(const K& kernel, const Policy& policy) const {
    return bq::Estimator{kernel, measure, policy}.condition(x, y, {.noise_variance = 0.01});
  }

  bq::Uniform measure = unit_cube(2);
  Matrix x;
  Vector y;
  double truth = (1 - std::cos(6)) / 6 + 4.0 / 3;
};

template <class A, class B>
void check_same_posterior(const A& a, const B& b, double tolerance) {
  CHECK(gap(a.estimate().mean, b.estimate().mean) < tolerance);
  CHECK(gap(a.estimate().model_sd, b.estimate().model_sd) < tolerance);
  CHECK(gap(a.weights(), b.weights()) < 10 * tolerance);
  const Matrix x = points(bq::Uniform{0.1, {0.9, 0.9}}, 5, 9);
  CHECK(gap(a.predict(x).mean, b.predict(x).mean) < 100 * tolerance);
  CHECK(gap(a.predict(x).sd, b.predict(x).sd) < 100 * tolerance);
}

}  // namespace

TEST_CASE("SSBQ equals the dense process with the same features", "[low-rank]") {
  const NoisySquare data(GENERATE(15, 200));  // fewer points than features, and more
  const auto sparse =
      data.condition(bq::Matern52{0.3, {.variance = 2}}, bq::SparseSpectrum{{.frequencies = 20}});
  check_same_posterior(
      sparse,
      data.condition(bq::Cosines{sparse.basis(), {.variance = 2}}, bq::Fft{{.tolerance = 1e-12}}),
      1e-9);
  CHECK(sparse.estimate().sd > sparse.estimate().model_sd);
}

TEST_CASE("feature means agree by every route", "[low-rank]") {
  const bq::Independent skewed{marginal::beta(2, 3), marginal::gamma(3, 0.15)};
  const Matrix x = points(skewed, 200, 1);
  const Vector y = x.rowwise().squaredNorm();
  const auto estimate = [&](const auto& measure, const auto& op) {
    return bq::Estimator{OwnRbf{0.5}, measure, bq::SparseSpectrum{{.frequencies = 30}, op}}
        .condition(x, y, {.noise_variance = 1e-4})
        .estimate();
  };
  const double exact = estimate(skewed, bq::Analytic{}).mean;
  CHECK(gap(estimate(skewed, bq::Fft{}).mean, exact) < 1e-9);
  for (const bq::Estimate& sampled :
       {estimate(skewed, bq::MonteCarlo{}), estimate(skewed, bq::QuasiMonteCarlo{})}) {
    CHECK(gap(sampled.mean, exact) < 4 * sampled.numerical_error);
  }
  const bq::Density bare{[](const Vector& t) { return t[0] * std::pow(1 - t[0], 2); }, 0, {1, 1}};
  CHECK(gap(estimate(bare, bq::Automatic{}).mean,
            estimate(bq::Independent{marginal::beta(2, 3), marginal::uniform(0, 1)}, bq::Analytic{})
                .mean) < 1e-9);
}

TEST_CASE("Nystrom with every point inducing is exact, whatever the kernel", "[low-rank]") {
  const NoisySquare data(120);
  check_same_posterior(data.condition(bq::Matern32{0.3}, bq::Nystrom{{.rank = 120}}),
                       data.condition(bq::Matern32{0.3}, bq::Automatic{}), 1e-9);
  const bq::Nystrom repeated{{.inducing_points = data.x.replicate(2, 1)}, bq::Fft{}};
  check_same_posterior(data.condition(bq::Periodic{0.5, {.period = 2}}, repeated),
                       data.condition(bq::Periodic{0.5, {.period = 2}}, bq::Fft{}), 1e-7);
  const bq::ConditionOptions each{.noise_variance = Vector::LinSpaced(120, 0.01, 1)};
  check_same_posterior(
      bq::Estimator{bq::Brownian{}, data.measure, bq::Nystrom{}}.condition(data.x, data.y, each),
      bq::Estimator{bq::Brownian{}, data.measure}.condition(data.x, data.y, each), 1e-9);
}

TEST_CASE("Equispaced gives the exact posterior", "[low-rank]") {
  const NoisySquare data(1500);
  check_same_posterior(data.condition(bq::Rbf{0.1}, bq::Equispaced{}),
                       data.condition(bq::Rbf{0.1}, bq::Analytic{}), 1e-8);
  const bq::Estimate matern = data.condition(bq::Matern52{0.2}, bq::Equispaced{}).estimate();
  CHECK(gap(matern.mean, data.condition(bq::Matern52{0.2}, bq::Separable{}).estimate().mean) <
        std::min(1e-4, 2 * matern.numerical_error));
  const auto check = [&](const auto& measure, const Matrix& x, double length) {
    const auto estimate = [&](const auto& policy) {
      return bq::Estimator{bq::Rbf{length}, measure, policy}
          .condition(x, data.y, {.noise_variance = 0.01})
          .estimate();
    };
    const bq::Estimate series = estimate(bq::Equispaced{{.tolerance = 1e-11}});
    CHECK(gap(series.mean, estimate(bq::Automatic{}).mean) < 1e-8);
    CHECK(gap(series.sd, estimate(bq::Automatic{}).sd) < 1e-7);
  };
  check(bq::Gaussian{{0.5, 0.5}, 25}, data.x, 0.15);
  check(bq::Gaussian{{0.5, 0.5}, {{0.04, 0.02}, {0.02, 0.04}}}, data.x, 0.3);
  check(bq::Independent{marginal::lognormal(-1, 1)}, data.x.col(0), 0.05);
  check(unit_cube(3), points(unit_cube(3), 1500, 1), 1);
}

TEST_CASE("the low-rank losses have true gradients", "[low-rank]") {
  const NoisySquare square(40);
  const Matrix features = 0.3 * bq::Random(1).normals(40, 6);
  for (const bq::FitOptions& options :
       {bq::FitOptions{}, bq::FitOptions{.noise_variance = Vector::LinSpaced(40, 0.1, 1)}}) {
    const detail::Observations data =
        detail::standardised_observations(square.x, square.y, options, 2);
    const auto loss = [&](const Vector& p) {
      return detail::feature_likelihood(p.head(240).reshaped(40, 6), {data, p[240], 1.5}, true);
    };
    const Vector at = detail::join(features.reshaped(), vec(-1));
    CHECK(gap(detail::join(loss(at).in_features.reshaped(), vec(loss(at).in_log_nugget)),
              numerical_gradient([&](const Vector& p) { return loss(p).loss; }, at)) < 1e-6);
  }
  const detail::Observations data = detail::checked_observations(square.x, square.y, 0.1, 2);
  const auto bound = [&](const Vector& p, Matrix* gradient) {
    return detail::variational_loss({bq::Matern52{0.4}, 2}, data, p.reshaped(5, 2),
                                    vec({1e-5, 1e-5}), gradient);
  };
  const Vector inducing = bq::Random(2).uniforms(10);
  Matrix gradient;
  bound(inducing, &gradient);
  CHECK(gap(gradient.reshaped(),
            numerical_gradient([&](const Vector& p) { return bound(p, nullptr); }, inducing)) <
        1e-4);
}

TEST_CASE("every low-rank model fits, and training tightens Nystrom", "[low-rank]") {
  const NoisySquare data(400);
  const auto check = [&](const auto& policy) {
    const auto fitted = bq::Estimator{bq::Matern52{}, data.measure, policy}.fit(data.x, data.y);
    CHECK(gap(fitted.estimate().mean, data.truth) < 3 * fitted.estimate().sd);
    CHECK(gap(fitted.estimate().fit.noise_variance, 0.01) < 0.004);
    CHECK(gap(fitted.weights().dot(data.y), fitted.estimate().mean) < 1e-7);
    return fitted.estimate().sd;
  };
  CHECK(check(bq::SparseSpectrum{{.frequencies = 40}}) < 0.007);
  CHECK(check(bq::Equispaced{}) < 0.007);
  CHECK(check(bq::Nystrom{{.rank = 16, .train = true}}) < check(bq::Nystrom{{.rank = 16}}));
}

TEST_CASE("learned frequencies find one tone or several", "[low-rank]") {
  const bq::SparseSpectrum learned{{.learn_frequencies = true}};
  const Matrix tones = 4 * bq::Random(5).normals(3, 4);
  const auto tone_mean = [&](Index r) {
    return unit_cube(4).characteristic(tones.row(r).transpose()).real();
  };
  const problems::Problem chord{[&](const Vector& x) { return (tones * x).array().cos().sum(); },
                                unit_cube(4), tone_mean(0) + tone_mean(1) + tone_mean(2)};
  for (const auto& [problem, tolerance] :
       {std::pair(problems::table_1(2, 6), 1e-7), std::pair(chord, 1e-7),
        std::pair(problems::table_2(true), 2e-3 / 24)}) {
    const Matrix x = points(problem.measure, 1000, 1, Design::random);
    const bq::Estimate estimate =
        bq::Estimator{bq::Rbf{}, problem.measure, learned}.fit(x, values(problem.f, x)).estimate();
    CHECK(gap(estimate.mean, problem.truth) < tolerance);
    CHECK(holds(estimate, problem.truth));
  }
}

TEST_CASE("Adam moves the frequencies downhill", "[low-rank]") {
  const Matrix x = points(unit_cube(1), 100, 1);
  const bq::FitOptions protocol{
      .noise_variance = 0.1, .learn_mean_and_amplitude = false, .optimiser = bq::Adam{}};
  const auto fitted = bq::Estimator{bq::Cosines{vec(7)}, unit_cube(1),
                                    bq::SparseSpectrum{{.learn_frequencies = true}}}
                          .fit(x, (9 * x).array().cos(), protocol);
  CHECK(gap(fitted.basis()(0, 0), 9) < 0.05);
}

TEST_CASE("low-rank intervals hold on draws of a rough kernel", "[low-rank]") {
  const bq::Matern32 kernel{0.2};
  const Matrix x = points(unit_cube(2), 400, 1, Design::random);
  std::array<int, 3> held{};
  std::uint64_t seed = 0;
  for (const auto& draw :
       bq::sample_with_integral(kernel, unit_cube(2), x, 60, {.noise_variance = 1e-3})) {
    const bq::SparseSpectrum sparse{{.frequencies = 40, .seed = ++seed}};
    held[0] += holds(bq::Estimator{kernel, unit_cube(2), sparse}
                         .condition(x, draw.y, {.noise_variance = 1e-3})
                         .estimate(),
                     draw.integral)
                   ? 1
                   : 0;
    held[1] += holds(bq::Estimator{kernel, unit_cube(2), bq::Nystrom{{.rank = 40}}}
                         .condition(x, draw.y, {.noise_variance = 1e-3})
                         .estimate(),
                     draw.integral)
                   ? 1
                   : 0;
    held[2] +=
        holds(bq::Estimator{kernel, unit_cube(2), sparse}.fit(x, draw.y).estimate(), draw.integral)
            ? 1
            : 0;
  }
  CHECK(*std::min_element(held.begin(), held.end()) >= 52);
}

TEST_CASE("accumulators merge to the answer of one pass over everything", "[low-rank]") {
  const NoisySquare data(900);
  const auto check = [&](const auto& policy) {
    const bq::Accumulator empty{bq::Rbf{0.25}, data.measure, policy};
    std::vector parts(3, empty);
    parts[0].add(data.x, data.y);
    parts[1].add(data.x.topRows(100), data.y.head(100));
    parts[2] = bq::Accumulator{bq::Rbf{0.25}, data.measure, policy};
    parts[2].add(data.x.bottomRows(800), data.y.tail(800));
    parts[1].merge(empty);
    parts[1].merge(parts[2]);
    CHECK(parts[1].size() == 900);
    CHECK(gap(parts[1].fit().estimate().mean, parts[0].fit().estimate().mean) < 1e-9);
    CHECK(gap(parts[1].condition(0.01).estimate().mean,
              data.condition(bq::Rbf{0.25}, policy).estimate().mean) < 1e-9);

    bq::StreamedPosterior posterior = parts[1].fit();
    bq::StreamedPosterior copy = posterior;
    posterior.recheck(data.x.topRows(500), data.y.head(500));
    CHECK(warns(posterior.estimate(), "single_pass"));
    copy.recheck(data.x.bottomRows(400), data.y.tail(400));
    posterior.merge(copy);
    CHECK(posterior.estimate().warnings.empty());
    CHECK(gap(posterior.estimate().mean, data.truth) < 3 * posterior.estimate().sd);
    CHECK(gap(posterior.predict(row({0.5, 0.5})).mean[0], 1.25 + std::sin(3)) < 0.06);
    CHECK_ERROR("each once", posterior.recheck(data.x, data.y));
  };
  check(bq::SparseSpectrum{});
  check(bq::Nystrom{});
  check(bq::Equispaced{});
}

TEST_CASE("a stream whose result rests on a few rows says so", "[low-rank]") {
  const Matrix x = points(unit_cube(2), 5000, 1, Design::random);
  for (const Index events : {5, 100}) {
    Vector y = Vector::Constant(5000, 3);
    y.head(events).array() += 1;
    bq::Accumulator sums{bq::Rbf{0.5}, unit_cube(2), bq::SparseSpectrum{{.frequencies = 10}}};
    sums.add(x, y);
    bq::StreamedPosterior posterior = sums.fit();
    posterior.recheck(x.topRows(1), y.head(1));
    posterior.recheck(x.bottomRows(4999), y.tail(4999));
    CHECK(warns(posterior.estimate(), "extreme_values") == (events == 5));
  }
}

TEST_CASE("low-rank models refuse bad input and lose nothing", "[low-rank]") {
  const NoisySquare data(100);
  bq::Accumulator sums{bq::Rbf{0.3}, data.measure, bq::Equispaced{}};
  CHECK_ERROR("holds 0 rows", sums.fit());
  sums.add(data.x, data.y);
  const double before = sums.fit(0.01).estimate().mean;
  CHECK_ERROR("y is nan in row 1", sums.add(data.x.topRows(2), vec({1, std::nan("")})));
  CHECK_ERROR("give it wider bounds", sums.add(Matrix{{0.5, 0.5}, {0.5, 1.5}}, vec({1, 2})));
  CHECK_ERROR("give it wider bounds", sums.fit().predict(row({9, 9})));
  CHECK_ERROR("different features", sums.merge({bq::Rbf{0.31}, data.measure, bq::Equispaced{}}));
  CHECK_ERROR("different features",
              bq::Accumulator{bq::Rbf{}, data.measure, bq::SparseSpectrum{}}.merge(
                  {bq::Rbf{}, data.measure, bq::SparseSpectrum{{.seed = 1}}}));
  CHECK(sums.fit(0.01).estimate().mean == before);

  CHECK_ERROR("at most 3; use Nystrom", bq::Estimator{bq::Rbf{}, unit_cube(4), bq::Equispaced{}});
  CHECK_ERROR("use Nystrom", data.condition(bq::Rbf{1e-4}, bq::Equispaced{}));
  CHECK_ERROR("use Nystrom",
              data.condition(bq::Matern12{0.2}, bq::Equispaced{{.tolerance = 1e-9}}));
  CHECK_ERROR("use fewer",
              data.condition(bq::Rbf{}, bq::SparseSpectrum{{.frequencies = 1'000'000}}));
  CHECK_ERROR("fit learns",
              data.condition(bq::Rbf{}, bq::SparseSpectrum{{.learn_frequencies = true}}));
  const bq::Estimate noise_free = bq::Estimator{bq::Rbf{}, data.measure, bq::SparseSpectrum{}}
                                      .condition(data.x, data.x.rowwise().sum())
                                      .estimate();
  CHECK(gap(noise_free.mean, 1) < 1e-6);
  CHECK(warns(noise_free, "jitter"));
}
