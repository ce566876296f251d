#include "problems/inputs.hpp"

#include <bquad/diagnostics/chain.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/kernels/matrices/tiled.hpp>

#include "calibration/trials.hpp"
#include "support/testing.hpp"

namespace {

/// Each of four categories has a level and a slope of its own.
double by_category(Index category, double x) {
  return std::sin(5.0 * static_cast<double>(category) + x) / (1.2 + x * x);
}

}  // namespace

const Trials input_trials("each kind of input is integrated well, with an interval that holds", [] {
  problems::Tally all;
  for (const problems::InputKind& kind : problems::input_kinds()) {
    problems::Tally tally;
    for (std::uint64_t seed = 500; seed < 503; ++seed) {
      const problems::InputTrial trial = kind.run(48, seed);
      tally.add(trial.estimate, trial.plain_average, trial.truth);
    }
    CAPTURE(kind.name);
    all.add(tally);
    CHECK(problems::median(tally.errors) < 0.1 * problems::median(tally.plain_errors));
  }
  return all;
});

TEST_CASE("the kernel for categories has the right gradient and means", "[ensemble]") {
  const detail::AnyKernel kernel = detail::with_categories({bq::Matern52({0.7, 1.3}), 2}, {1});
  const Matrix x{{0.1, 0}, {0.5, 2}, {0.9, 2}, {0.4, 1}};
  const Matrix weights = bq::Random(1).normals(4, 4);
  const auto weighted = [&](const Vector& at) {
    return detail::cross_covariance(kernel.with_parameters(at), x, x).cwiseProduct(weights).sum();
  };
  CHECK(gap(kernel.weighted_gradient(x, x, weights),
            numerical_gradient(weighted, vec({1, 0.7, 1.3}))) < 1e-8);
  const Vector shares = vec({0.5, 0.2, 0.3});
  const detail::KernelMeans means =
      bq::Automatic().means(kernel,
                            detail::erase_measure(bq::Independent{marginal::uniform(0, 1),
                                                                  marginal::categorical(shares)}),
                            1e-12);
  double z = 0;
  double total = 0;
  for (Index code = 0; code < 3; ++code) {
    const auto point = [&](double t) { return row({t, static_cast<double>(code)}); };
    z += shares[code] *
         simpson(
             [&](double t) { return detail::cross_covariance(kernel, point(t), x.row(1))(0, 0); },
             0, 1, 200);
    total += shares[code] * simpson([&](double t) { return means.at(point(t))[0]; }, 0, 1, 100);
  }
  CHECK(gap(means.at(x)[1], z) < 1e-9);
  CHECK(gap(means.total(), total) < 1e-9);
}

TEST_CASE("the codes of categories do not matter", "[ensemble]") {
  const Matrix u = bq::Random(4).uniforms(40, 2);
  const auto estimate_with = [&](const std::vector<Index>& codes) {
    Vector weights(4);
    weights(codes) = vec({0.4, 0.1, 0.3, 0.2});
    Matrix x = u;
    Vector y(40);
    for (Index i = 0; i < 40; ++i) {
      x(i, 1) = static_cast<double>(codes[i % 4]);
      y[i] = by_category(i % 4, u(i, 0));
    }
    return bq::integrate(x, y,
                         bq::Independent{marginal::uniform(0, 1), marginal::categorical(weights)});
  };
  const bq::Estimate first = estimate_with({0, 1, 2, 3});
  const bq::Estimate second = estimate_with({2, 0, 3, 1});
  CHECK(gap(first.mean, second.mean) < 0.2 * first.sd);
  CHECK(gap(first.sd, second.sd) < 0.2 * first.sd);
}

TEST_CASE("a category with no rows widens every answer, and one with no weight is refused",
          "[ensemble]") {
  Matrix x = bq::Random(5).uniforms(30, 2);
  x.col(1) = (3 * x.col(1)).array().floor();
  const Vector y = x.rowwise().sum();
  const auto measure = [](const bq::Numbers& weights) {
    return bq::Independent{marginal::uniform(0, 1), marginal::categorical(weights)};
  };
  const bq::Surrogate s = bq::fit(x, y, measure({1, 1, 1, 1}));
  CHECK(warns(s.integral(), "unseen_category"));
  CHECK(holds(s.integral(), 0.5 + (0 + 1 + 2 - 1) / 4.0));
  CHECK(s.quantile(0.95).interval().upper > 4);
  CHECK(s.predict(row({0.5, 3})).sd[0] > 1);
  CHECK(s.predict(row({0.5, 2})).sd[0] < 1e-6);
  const bq::Estimate seen = s.integral(measure({0, 1, 0, 0}));
  CHECK((gap(seen.mean, 1.5) < 1e-7 && seen.sd < 1e-6 && !warns(seen, "unseen_category")));
  CHECK_ERROR("has the category 2", bq::fit(x, y, measure({1, 1})));
  CHECK_ERROR("has the category 0.5", s.predict(row({0.5, 0.5})));
}

TEST_CASE("rows outside a region inform the fit", "[ensemble]") {
  const bq::Region region(problems::field_rings());
  const Matrix x =
      bq::sobol_design(bq::Uniform(region.support().lower, region.support().upper), 60);
  const auto f = [](const Vector& t) {
    return std::hypot(1.0, (t[0] - 5e5) / 200, (t[1] - 4e6) / 100);
  };
  for (const bq::Method method : {bq::Method::automatic, bq::Method::fft, bq::Method::nystrom}) {
    const bq::Estimate estimate =
        bq::integrate(x, values(f, x), region, {.model = {.method = method}});
    CHECK(gap(estimate.mean, problems::field_mean(f)) < 3 * estimate.sd);
    CHECK(estimate.sd < 3e-3);
  }
}

TEST_CASE("a chain's own error is added to every answer", "[ensemble]") {
  const Matrix x = 2 * bq::sobol_design(bq::Gaussian(0, 1), 16);
  const Matrix chain = problems::autoregressive_chain(8000, 1, 0.95, 1);
  const bq::Surrogate s = bq::fit(x, x, bq::Samples(chain, 1, {.chain = true}));
  const double expected = std::sqrt(1.95 / 0.05 / 8000);
  CHECK(gap(s.integral().sd, expected) < 0.3 * expected);
  CHECK(s.integral(bq::Samples(chain)).sd < 1e-6);
  const bq::Interval tail = s.probability_above(1).interval();
  CHECK((tail.lower < 0.1587 && 0.1587 < tail.upper && tail.upper - tail.lower > 0.03));
  int held = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Vector values = problems::autoregressive_chain(1000, 1, 0.95, seed);
    held += std::abs(values.mean()) <
                    1.96 * detail::chain_error(values, Vector::Constant(1000, 1e-3)).sd
                ? 1
                : 0;
  }
  CHECK((held >= 180 && held < 200));
  CHECK(warns(s.integral(bq::Samples(chain.topRows(300), 1, {.chain = true})), "short_chain"));
  CHECK_ERROR("only fit and integrate",
              bq::Estimator(bq::Rbf(), bq::Samples(chain, 1, {.chain = true})));
}

TEST_CASE("failed runs are warned of, and the planner keeps away from them", "[ensemble]") {
  bq::Planner planner(unit_cube(2));
  Index failures = 0;
  for (int batch = 0; batch < 12; ++batch) {
    const Matrix x = planner.ask(4);
    for (Index i = 0; i < 4; ++i) {
      if (x(i, 0) > 0.6) {
        planner.tell_failed(x.row(i));
        ++failures;
      } else {
        planner.tell(x.row(i), vec(std::exp(x.row(i).sum())));
      }
    }
  }
  CHECK(failures < 12);  // blind points would fail 19 times
  const Matrix x{{0.1}, {0.2}, {0.3}, {0.5}, {0.7}};
  check_mentions(
      bq::integrate(x, x, unit_cube(1), {.failed_points = row(0.9)}).warnings.back().message,
      "20% of the measure");

  bq::Planner levels(bq::Independent{marginal::discrete({1, 2, 3})});
  levels.tell_failed(row(2));
  CHECK(levels.ask(2).sum() == 4);
  levels.tell_failed(vec({1, 3}));
  CHECK_ERROR("none left to propose", levels.ask());
}
