#include <bquad/core/rows.hpp>

#include "problems/evidence_suite.hpp"
#include "problems/posteriors.hpp"
#include "support/testing.hpp"

namespace {

bq::Gaussian standard_normal(Index dimension) { return {Vector::Zero(dimension), 1}; }

bq::Evidence solved(const problems::PosteriorProblem& problem, std::uint64_t seed = 0) {
  return bq::log_evidence(problem.log_likelihood, standard_normal(problem.dimension),
                          {.max_evaluations = problem.budget, .seed = seed});
}

void check_evidence(const bq::Estimate& evidence, double truth, double tolerance) {
  CAPTURE(evidence.mean, evidence.sd, truth);
  CHECK(gap(evidence.mean, truth) < std::min(tolerance, 4 * evidence.sd + 1e-4));
  CHECK(evidence.sd < tolerance);
  CHECK(evidence.warnings.empty());
}

/// Of a Gaussian with sd 0.1 about (0.3, -0.2).
double narrow_peak(const Vector& t) { return -50 * (t - vec({0.3, -0.2})).squaredNorm(); }

const double narrow_evidence = -std::log(101) - 0.13 / 2.02;

}  // namespace

TEST_CASE("a likelihood that underflows", "[active]") {
  const auto log_likelihood = [](const Vector& t) {
    return -2 * std::pow(1 - t[0], 2) - std::log(detail::two_pi * 0.25) / 2 - 1000;
  };
  const auto evidence =
      bq::log_evidence(log_likelihood, bq::Gaussian{0, 1}, {.max_evaluations = 40});
  CHECK(gap(evidence.mean, -1001.43051030886) < std::min(1e-4, 4 * evidence.sd));
  CHECK(evidence.sd < 1e-3);
  CHECK(evidence.y.size() == 40);
}

TEST_CASE("the evidence of broad, narrow and skewed posteriors", "[active]") {
  const auto check = [](const problems::EvidenceProblem& problem, Index dimension, Index budget,
                        double tolerance) {
    const auto evidence =
        bq::log_evidence(problem.log_likelihood, bq::Gaussian{Vector::Zero(dimension), 1},
                         {.max_evaluations = budget});
    CHECK(gap(evidence.mean, problem.log_evidence) < std::min(tolerance, 4 * evidence.sd));
    CHECK(evidence.warnings.empty());
  };
  check(problems::logistic_regression(40, 1), 3, 100, 0.004);
  check(problems::logistic_regression(2000, 1), 3, 150, 0.05);
  check(problems::skewed_counts(1), 2, 100, 0.01);
  const problems::EvidenceProblem modes = problems::two_modes(0.05);
  const auto evidence =
      bq::log_evidence(modes.log_likelihood, bq::Gaussian{{0, 0}, 1}, {.max_evaluations = 150});
  CHECK(holds(evidence, modes.log_evidence));
  CHECK(gap(evidence.mean, modes.log_evidence) < 1e-3);
  CHECK(evidence.warnings.empty());
}

TEST_CASE("the evidence's interval holds where two peaks touch", "[active]") {
  const problems::EvidenceProblem modes = problems::two_modes(0.4);
  int held = 0;
  for (std::uint64_t seed = 500; seed < 508; ++seed) {
    const auto evidence = bq::log_evidence(modes.log_likelihood, bq::Gaussian{{0, 0}, 1},
                                           {.max_evaluations = 80, .seed = seed});
    held += holds(evidence, modes.log_evidence) ? 1 : 0;
    CHECK(evidence.sd < 0.05);
  }
  CHECK(held >= 7);
}

TEST_CASE("evidence under other priors, and where the likelihood is zero", "[active]") {
  const auto binomial = [](const Vector& p) {
    return 70 * std::log(p[0]) + 30 * std::log1p(-p[0]);
  };
  const auto log_beta = [](double a, double b) {
    return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  };
  const double truth = log_beta(72, 33) - log_beta(2, 3);
  CHECK(
      gap(bq::log_evidence(binomial, bq::Independent{marginal::beta(2, 3)}, {.max_evaluations = 40})
              .mean,
          truth) < 1e-4);
  const bq::Density bare{[](const Vector& p) { return p[0] * std::pow(1 - p[0], 2); }, 0, 1};
  const auto early = bq::log_evidence(binomial, bare, {.absolute_tolerance = 0.01});
  CHECK(gap(early.mean, truth) < 1e-3);
  CHECK(early.stopped == bq::Stop::absolute_tolerance);

  const auto half = [](const Vector& x) {
    return x[0] + x[1] < 0 ? -detail::infinity : -x.squaredNorm() / 2;
  };
  const auto cut = bq::log_evidence(half, bq::Gaussian{{0, 0}, {{1, 0.5}, {0.5, 1}}});
  CHECK(gap(cut.mean, std::log(0.5 / std::sqrt(3.75))) < std::min(3 * cut.sd, 0.1));
  CHECK_ERROR("finite at only 0",
              bq::log_evidence([](const Vector&) { return -detail::infinity; }, unit_cube(1)));
  CHECK_ERROR("need at least 24", bq::log_evidence(half, unit_cube(3), {.max_evaluations = 10}));
}

TEST_CASE("the evidence of valleys, peaks, tails and differential equations", "[active]") {
  for (const problems::PosteriorProblem& problem :
       {problems::curved_valley(), problems::two_peaks(), problems::student_tails(),
        problems::hares_and_lynx()}) {
    CAPTURE(problem.name);
    const bq::Evidence evidence = solved(problem);
    check_evidence(evidence, problem.log_evidence, 0.07);
    check_evidence(bq::log_evidence(evidence.x, evidence.y, standard_normal(problem.dimension)),
                   problem.log_evidence, 0.07);
  }
}

TEST_CASE("a vague prior's evidence is right or warns", "[active]") {
  problems::PosteriorProblem problem = problems::hares_and_lynx_vague();
  problem.budget /= 2;
  int right = 0;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const bq::Evidence evidence = solved(problem, seed);
    const bool is_right = gap(evidence.mean, problem.log_evidence) < 0.2;
    CHECK((is_right || warns(evidence, "not_settled")));
    right += is_right ? 1 : 0;
  }
  CHECK(right > 0);
}

TEST_CASE("random mixtures of peaks", "[active]") {
  int wide = 0;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    bq::Random random(seed);
    const Index count = 2 + static_cast<Index>(seed % 2);
    const Matrix centres = 2 * random.uniforms(count, 2).array() - 1;
    const Vector sds = 0.07 + 0.1 * random.uniforms(count).array();
    const auto problem =
        problems::gaussian_peaks("", centres, sds, 0.3 + random.uniforms(count).array());
    const bq::Evidence z = solved(problem, seed);
    CAPTURE(seed);
    CHECK(gap(z.mean, problem.log_evidence) < std::min(0.05, 4 * z.sd + 1e-4));
    CHECK(z.warnings.empty());
    wide += z.sd > 0.05 ? 1 : 0;
  }
  // About one search in twenty finds its last peak late, and must allow for another.
  CHECK(wide <= 2);
}

TEST_CASE("the standard posteriors' quadratures give their published evidences", "[active]") {
  const std::array published{-1.745642, 235.855940, -11.200895, -19.732429, -0.000023, -17.141817};
  const std::vector<problems::StandardPosterior> suite = problems::published_posteriors();
  for (std::size_t i = 0; i < published.size(); ++i) {
    CHECK(gap(suite[i].log_evidence, published[i]) < 2e-6);
  }
}

TEST_CASE("rings, lattices of peaks, funnels and ridges are right or warn", "[active]") {
  int runs = 0;
  int right = 0;
  for (const std::uint64_t seed : {300, 303}) {
    for (const problems::StandardPosterior& original : problems::varied_posteriors(seed)) {
      const problems::StandardPosterior posterior = problems::permuted(original, seed);
      const bq::Evidence z = bq::log_evidence(posterior.log_likelihood,
                                              bq::Independent(posterior.prior), {.seed = seed});
      const double error = gap(z.mean, posterior.log_evidence);
      CAPTURE(posterior.name, seed, error);
      CHECK((error < 0.4 || warns(z, "not_settled")));
      ++runs;
      right += error < 0.1 && z.warnings.empty() ? 1 : 0;
    }
  }
  CHECK(3 * right >= 2 * runs);
}

TEST_CASE("a lone peak's twins are sought in many dimensions, off the axes", "[active]") {
  // Climbs that share their rows are drawn to the first peak, and miss the rest on most seeds.
  int silent = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const problems::StandardPosterior peaks = problems::rotated(problems::log_gamma_peaks(7), seed);
    const bq::Evidence z =
        bq::log_evidence(peaks.log_likelihood, bq::Independent(peaks.prior), {.seed = seed});
    silent += gap(z.mean, peaks.log_evidence) > 0.4 && z.warnings.empty() ? 1 : 0;
  }
  CHECK(silent <= 1);
}

TEST_CASE("peaks that keep turning up widen the interval upwards", "[active]") {
  // Eighteen peaks are too many for the default budget.
  const problems::StandardPosterior eggbox = problems::eggbox(0, 10 * std::numbers::pi);
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const bq::Evidence z =
        bq::log_evidence(eggbox.log_likelihood, bq::Independent(eggbox.prior), {.seed = seed});
    CAPTURE(seed, z.mean - eggbox.log_evidence, z.sd);
    CHECK((holds(z, eggbox.log_evidence) || warns(z, "not_settled")));
  }
}

TEST_CASE("sentinels, plateaus and a range of a million nats", "[active]") {
  for (const double sea :
       {-detail::infinity, std::numeric_limits<double>::lowest(), -1e300, -1e10, -9999.0, -100.0}) {
    CAPTURE(sea);
    check_evidence(solved(problems::island(sea)), problems::island(sea).log_evidence, 0.01);
  }
  const auto sharp = problems::gaussian_peaks("", row({0.4, -0.9, 0.1}), vec(1e-3), vec(1));
  check_evidence(solved(sharp), sharp.log_evidence, 1e-3);
  // This plateau holds a third of the mass.
  const auto floored = [](double t) { return std::max(-50 * (t - 0.5) * (t - 0.5), -3.0); };
  const bq::Evidence plateau =
      bq::log_evidence([&](const Vector& t) { return floored(t[0]); }, standard_normal(1));
  const double truth = problems::log_normal_mean(floored);
  check_evidence(plateau, truth, 0.01);
  CHECK(gap((plateau.draws(4000).array() < 0).cast<double>().mean(), std::exp(-3 - truth) / 2) <
        0.01);

  const bq::Evidence flat = bq::log_evidence([](const Vector&) { return -7.0; }, unit_cube(2));
  CHECK((gap(flat.mean, -7) < 1e-12 && warns(flat, "constant_values")));
  CHECK_ERROR("finite at only 0",
              bq::log_evidence([](const Vector&) { return -1e300; }, unit_cube(2)));
}

TEST_CASE("a noisy likelihood", "[active]") {
  bq::Random random(5);
  const bq::Evidence evidence =
      bq::log_evidence([&](const Vector& t) { return narrow_peak(t) + random.normal(); },
                       standard_normal(2), {.max_evaluations = 200});
  check_evidence(evidence, narrow_evidence, 0.35);
  CHECK(gap(evidence.fit.noise_variance, 1) < 0.3);
}

TEST_CASE("posterior draws are in the prior's coordinates", "[active]") {
  // A Poisson count of 30 and 12 successes in 40 give gamma(32, 1/3) and beta(14, 31).
  const bq::Evidence evidence = bq::log_evidence(
      [](const Vector& p) {
        return 30 * std::log(p[0]) - 2 * p[0] + 12 * std::log(p[1]) + 28 * std::log1p(-p[1]);
      },
      bq::Independent{marginal::gamma(2, 1), marginal::beta(2, 3)}, {.max_evaluations = 200});
  const Matrix draws = evidence.draws(4000, 1);
  const Vector sds = vec({std::sqrt(32) / 3, std::sqrt(14.0 * 31 / 46) / 45});
  CHECK(gap((draws.colwise().mean().transpose() - vec({32.0 / 3, 14.0 / 45})).cwiseQuotient(sds),
            vec({0, 0})) < 0.05);
  CHECK(gap(detail::column_spreads(draws).cwiseQuotient(sds), vec({1, 1})) < 0.05);
  CHECK(gap(evidence.draws(10, 1), evidence.draws(10, 1)) == 0);
  CHECK(gap(evidence.draws(10, 1), evidence.draws(10, 2)) > 0);
  CHECK_ERROR("count is 0", evidence.draws(0));
  CHECK_ERROR("is empty", bq::Evidence().draws(1));

  // Each of two peaks gets its share, which is its weight times the prior's density there.
  const double odds = 1.5 * 1.01 / 1.0225 * std::exp(0.49 / 1.01 - 0.64 / 1.0225);
  CHECK(gap((solved(problems::two_peaks()).draws(4000).col(0).array() > 0).cast<double>().mean(),
            odds / (1 + odds)) < 0.02);
}

TEST_CASE("evidence from a chain, and from one slope", "[active]") {
  bq::Random random(2);
  const auto height = [](const Vector& t) { return narrow_peak(t) - t.squaredNorm() / 2; };
  Matrix chain = Matrix::Constant(600, 2, 1.5);
  for (Index step = 1; step < chain.rows(); ++step) {
    const Vector here = chain.row(step - 1).transpose();
    const Vector next = here + 0.2 * random.normals(2);
    chain.row(step) =
        (std::log(random.uniform()) < height(next) - height(here) ? next : here).transpose();
  }
  check_evidence(bq::log_evidence(chain, values(narrow_peak, chain), standard_normal(2)),
                 narrow_evidence, 1e-3);

  const Matrix slope = bq::sobol_design(bq::Uniform{{0.5, -0.5}, {1, 0.2}}, 40);
  CHECK(
      warns(bq::log_evidence(slope, values(narrow_peak, slope), standard_normal(2)), "one_slope"));
  Vector broken = values(narrow_peak, slope);
  CHECK_ERROR("a value for each row", bq::log_evidence(slope, broken.head(5), standard_normal(2)));
  broken[3] = std::nan("");
  CHECK_ERROR("nan in row 3, at (0.", bq::log_evidence(slope, broken, standard_normal(2)));
}

TEST_CASE("a NaN from the likelihood keeps the other evaluations", "[active]") {
  int calls = 0;
  bq::Evaluations kept;
  try {
    bq::log_evidence([&](const Vector& t) { return ++calls < 30 ? narrow_peak(t) : std::nan(""); },
                     standard_normal(2));
  } catch (const bq::EvaluationError& error) {
    check_mentions(error.what(), "failed at (");
    kept = error.evaluations();
  }
  REQUIRE(kept.y.size() == 29);
  check_evidence(
      bq::log_evidence(narrow_peak, standard_normal(2), {.max_evaluations = 40, .known = kept}),
      narrow_evidence, 1e-3);
}

TEST_CASE("planners that are told only a table find both peaks", "[active]") {
  const problems::PosteriorProblem problem = problems::two_peaks();
  Matrix x(0, 2);
  while (x.rows() < problem.budget) {
    bq::EvidencePlanner planner(standard_normal(2));
    planner.tell(x, values(problem.log_likelihood, x));
    x = detail::stack_rows(x, planner.ask(10));
  }
  check_evidence(bq::log_evidence(x, values(problem.log_likelihood, x), standard_normal(2)),
                 problem.log_evidence, 0.01);
  CHECK_ERROR("from 1 to 2048", bq::EvidencePlanner(standard_normal(2)).ask(5000));
}

TEST_CASE("evidence under every kind of prior", "[active]") {
  const auto log_likelihood = [](const Vector& t) {
    return -8 * (t.head(2) - vec({1, 0.6})).squaredNorm() + (t.size() > 2 ? t[2] : 0);
  };
  const auto check = [&](const auto& prior, const Matrix& sample, double tolerance = 0.02) {
    const bq::Evidence evidence = bq::log_evidence(log_likelihood, prior, {.max_evaluations = 150});
    const Vector likelihoods = values(log_likelihood, sample).array().exp();
    CHECK(gap(evidence.mean, std::log(likelihoods.mean())) < tolerance);
    CHECK(gap(evidence.draws(4000).colwise().mean(),
              likelihoods.transpose() * sample / likelihoods.sum()) < 0.03);
  };
  const auto check_by_sampling = [&](const auto& prior) {
    check(prior, bq::sobol_design(prior, 32768));
  };
  check_by_sampling(bq::Copula{{marginal::lognormal(0, 0.5), marginal::gamma(2, 0.5)},
                               Matrix{{1, 0.6}, {0.6, 1}}});
  check_by_sampling(bq::Independent{marginal::discrete({0, 0.8, 1.1, 3}), marginal::normal(0, 1)});
  check_by_sampling(
      bq::Independent{marginal::normal(0, 1), marginal::categorical({0.7, 0.2, 0.1})});
  check_by_sampling(bq::Mixture<bq::Gaussian>(
      {bq::Gaussian{{-1, 0}, 0.3}, bq::Gaussian{{1, 1}, 0.1}}, {0.5, 0.5}));
  const bq::Region triangle({Matrix{{0, 0}, {2, 0}, {0, 2}}});
  check_by_sampling(triangle);
  check_by_sampling(bq::Joint(triangle, bq::Gaussian{0, 0.25}));
  const Matrix cloud = bq::Random(3).normals(3000, 2);
  check(bq::Samples(cloud), cloud);
}

TEST_CASE("a long valley that bends across every axis is followed", "[active]") {
  const problems::StandardPosterior valley = problems::rosenbrock(5, 80, 4.5);
  std::vector<double> errors;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const bq::Evidence z =
        bq::log_evidence(valley.log_likelihood, bq::Independent(valley.prior), {.seed = seed});
    errors.push_back(gap(z.mean, valley.log_evidence));
  }
  CHECK(problems::median(errors) < 0.1);
}

TEST_CASE("a ridge that the rows cut short widens the interval upwards, or warns", "[active]") {
  const problems::StandardPosterior valley = problems::rosenbrock(5, 80, 4.5);
  const bq::Evidence z =
      bq::log_evidence(valley.log_likelihood, bq::Independent(valley.prior),
                       {.max_evaluations = 220, .seed = GENERATE(109U, 118U, 121U)});
  CAPTURE(z.mean, z.sd, valley.log_evidence);
  CHECK((warns(z, "not_settled") || z.interval(0.99).upper > valley.log_evidence));
}
