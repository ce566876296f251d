// Every example, and all code in the manual, is compiled and run here. Each example is included in
// a namespace of its own, so that the library is compiled once for all of them.

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/save.hpp>

#include "support/programs.hpp"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#include "examples.inc"
#include "snippets.inc"
#pragma GCC diagnostic pop

namespace {

/// Each example starts its output with "mean +- sd".
void check_example(void (*example)(), double truth, double greatest_sd) {
  std::istringstream out(captured([&] { return example(), 0; }).out);
  double mean = 0;
  double sd = 0;
  std::string sign;
  out >> mean >> sign >> sd;
  CAPTURE(out.str());
  CHECK(gap(mean, truth) < 3 * sd + 1e-5 * std::abs(truth));
  CHECK(sd < greatest_sd);
}

}  // namespace

TEST_CASE("the examples print the right answers", "[examples]") {
  check_example(example_quickstart::main, (1 - std::cos(3)) / 3 + 1.0 / 3, 1e-5);
  check_example(example_streaming::main, (1 - std::cos(6)) / 6 + 1.0 / 3, 1.1e-4);
  const auto ring = [](double s) { return std::exp(-8 * (s - 1) * (s - 1)); };  // in s = r^2
  check_example(example_own_kernel_and_density::main,
                simpson([&](double s) { return s * ring(s) / 2; }, 0, 4) / simpson(ring, 0, 4),
                1e-3);
  const bq::Independent launch{marginal::normal(50, 2), marginal::triangular(0.6, 0.7, 0.9),
                               marginal::lognormal(-5, 0.2)};
  check_example(
      example_propagate_uncertainty::main,
      values(example_propagate_uncertainty::simulate_range, points(launch, 4096, 1)).mean(), 0.1);
}

TEST_CASE("the examples of gradients and levels print the right answers", "[examples]") {
  const auto charged = [](double r) {
    return simpson([&](double c) { return -5 * std::expm1(-1 / (r * c)); }, 0.5, 1.5, 50);
  };
  check_example(example_gradients::main, simpson(charged, 0.5, 1.5, 50), 0.01);
  const auto rod = [](const Vector& x) { return example_levels::rod_temperature(x, 64); };
  check_example(example_levels::main, values(rod, points(bq::Uniform({-1, -1}, 1), 4096, 1)).mean(),
                1e-4);
}

TEST_CASE("the example's Bayes factor matches a fine rule", "[examples]") {
  const Eigen::ArrayXd times = Eigen::ArrayXd::LinSpaced(30, 0, 4);
  const Eigen::ArrayXd signal =
      2 * (-1.3 * times).exp() + 0.1 + 0.05 * bq::Random(1).normals(30).array();
  const bq::Marginal positive = marginal::lognormal(0, 0.7);
  const auto evidence = [&](double floor_variance) {
    return simpson(
        [&](double amplitude) {
          return simpson(
              [&](double rate) {
                // The floor is linear and normal, so it integrates out.
                const Eigen::ArrayXd misfit = (signal - amplitude * (-rate * times).exp()) / 0.05;
                const double ratio = floor_variance / 0.0025;
                return positive.density(amplitude) * positive.density(rate) /
                       std::sqrt(1 + 30 * ratio) *
                       std::exp((ratio * std::pow(misfit.sum(), 2) / (1 + 30 * ratio) -
                                 misfit.square().sum()) /
                                2);
              },
              0.7, 1.8, 100);
        },
        1.6, 2.5, 100);
  };
  check_example(example_compare_models::main, std::log(evidence(0.25) / evidence(0)), 0.01);
}

TEST_CASE("the hares' Bayes factor matches importance sampling", "[examples]") {
  using example_hares_and_lynx::log_likelihood;
  const auto evidence = [](bool with_capacity) {
    const bq::Independent prior = example_hares_and_lynx::prior(with_capacity);
    // The draws only place the proposal; the weights come from the likelihood itself.
    const Matrix logs = bq::log_evidence(log_likelihood, prior, {.max_evaluations = 400, .seed = 7})
                            .draws(2000)
                            .array()
                            .log();
    const Vector mean = logs.colwise().mean().transpose();
    const Matrix offsets = detail::centred(logs, mean);
    const bq::Gaussian proposal(mean,
                                Matrix(1.5 * detail::transpose_times(offsets, offsets) / 2000));
    return std::log(values(
                        [&](const Vector& t) {
                          const Vector p = t.array().exp();
                          return std::exp(log_likelihood(p) + t.sum()) * prior.density(p) /
                                 proposal.density(t);
                        },
                        bq::sobol_design(proposal, 16384))
                        .mean());
  };
  check_example(example_hares_and_lynx::main, evidence(false) - evidence(true), 0.06);
}

TEST_CASE("the code in the manual runs", "[examples]") {
  REQUIRE(snippets.size() > 10);
  for (const auto& [place, snippet] : snippets) {
    CAPTURE(place);
    CHECK(captured([run = snippet] { return run(), 0; }).status == 0);
  }
}
