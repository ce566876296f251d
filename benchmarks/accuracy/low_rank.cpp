// The accuracy and calibration of the low-rank models.

#include "problems/papers.hpp"
#include "suites.hpp"

namespace problems {
namespace {

void rough_draws(Seeds seeds) {
  Tally::print_header("Matern 3/2 draws, R = 100");
  const bq::Matern32 kernel{0.2};
  const auto run = [&](const std::string& name, bool fitted, const auto& policy_for) {
    repeat(name, seeds.times(20), [&](Tally& tally, std::uint64_t seed) {
      const Matrix x = points(unit_cube(2), 1000, seed, Design::random);
      const auto draw = bq::sample_with_integral(
          kernel, unit_cube(2), x, 1, {.noise_variance = 1e-3, .seed = seed}, bq::Cholesky())[0];
      const bq::Estimator estimator{kernel, unit_cube(2), policy_for(seed)};
      tally.add_absolute(fitted
                             ? estimator.fit(x, draw.y).estimate()
                             : estimator.condition(x, draw.y, {.noise_variance = 1e-3}).estimate(),
                         draw.y.mean(), draw.integral);
    });
  };
  for (const bool fitted : {false, true}) {
    const std::string how = fitted ? ", fit" : ", condition";
    run("SparseSpectrum" + how, fitted,
        [](std::uint64_t seed) { return bq::SparseSpectrum{{.seed = seed}}; });
    run("Nystrom" + how, fitted, [](std::uint64_t) { return bq::Nystrom{{.rank = 100}}; });
  }
}

Problem chord(Index tones, Index dimension, std::uint64_t seed) {
  bq::Random random(seed, 6);
  const Matrix frequencies = 4 * random.normals(tones, dimension);
  const Vector phases = 6 * random.uniforms(tones);
  double truth = 0;
  for (Index r = 0; r < tones; ++r) {
    truth += (std::polar(1.0, phases[r]) *
              unit_cube(dimension).characteristic(frequencies.row(r).transpose()))
                 .real();
  }
  return {[=](const Vector& x) { return (frequencies * x + phases).array().cos().sum(); },
          unit_cube(dimension), truth};
}

void learned_tones(Seeds seeds) {
  Tally::print_header("learned frequencies");
  for (const Index dimension : {2, 4, 6}) {
    for (const bool several : {false, true}) {
      const Tally result = repeat(
          (several ? "four tones, d = " : "Genz oscillatory, d = ") + std::to_string(dimension),
          seeds, [&](Tally& tally, std::uint64_t seed) {
            const Problem problem = several ? chord(4, dimension, seed) : table_1(2, dimension);
            const Matrix x = points(problem.measure, 1000, seed, Design::random);
            const Vector y = values(problem.f, x);
            const bq::SparseSpectrum policy{{.learn_frequencies = true, .seed = seed}};
            tally.add_absolute(bq::Estimator{bq::Rbf{}, problem.measure, policy}
                                   .fit(x, y, {.seed = seed})
                                   .estimate(),
                               y.mean(), problem.truth);
          });
      std::printf("%28s %12.1e\n", "mean", bq::Numbers(result.errors).values().mean());
    }
  }
}

void equispaced(Seeds seeds) {
  std::printf(
      "The largest gap between Equispaced's mean and the exact one; N = 5000, noise variance "
      "0.01\n");
  const auto run = [&](const char* name, const auto& kernel, const auto& measure) {
    double worst = 0;
    for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
      const Matrix x = points(unit_cube(2), 5000, seed, Design::random);
      const Vector y = bq::sample(kernel, x, {.noise_variance = 0.01, .seed = seed}).y;
      const auto mean = [&](const auto& policy) {
        return bq::Estimator{kernel, measure, policy}
            .condition(x, y, {.noise_variance = 0.01})
            .estimate()
            .mean;
      };
      worst = std::max(worst, std::abs(mean(bq::Equispaced{}) - mean(bq::Automatic{})));
    }
    std::printf("%-40s %.1e\n", name, worst);
  };
  const bq::Gaussian wide{{0.5, 0.5}, 9};
  run("RBF, l = 0.1, unit square", bq::Rbf{0.1}, unit_cube(2));
  run("RBF, l = 0.1, Gaussian of sd 3", bq::Rbf{0.1}, wide);
  run("Matern 5/2, l = 0.2, unit square", bq::Matern52{0.2}, unit_cube(2));
  run("Matern 5/2, l = 0.2, Gaussian of sd 3", bq::Matern52{0.2}, wide);
}

}  // namespace

std::vector<Suite> low_rank_suites() {
  return {{"rough-draws", rough_draws}, {"tones", learned_tones}, {"equispaced", equispaced}};
}

}  // namespace problems
