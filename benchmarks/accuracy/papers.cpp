// The experiments of the FFBQ paper and of the sampling poster. Each prints rows of
// "panel,series,x,value", one for each seed, which papers/report.py averages and draws.

#include "problems/papers.hpp"

#include <bquad/kernels/matrices/tiled.hpp>
#include <chrono>

#include "suites.hpp"

namespace problems {
namespace {

void record(const std::string& panel, const std::string& series, double x, double value) {
  std::printf("%s,%s,%g,%.6e\n", panel.c_str(), series.c_str(), x, value);
  std::fflush(stdout);
}

Suite each_seed(const char* name, void (*experiment)(std::uint64_t)) {
  return {name, [experiment](Seeds seeds) {
            for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
              experiment(seed);
            }
          }};
}

/// The problem of Figures 1 to 3. It takes the operator's z and Z as they come, as the paper does,
/// without the estimator's guards.
struct MixtureProblem {
  explicit MixtureProblem(std::uint64_t seed, double noise_variance = 0.1)
      : x(points(bq::Uniform{{-5, -5}, 5}, 1000, seed, Design::random)),
        y(values(two_gaussians, x)),
        noise(noise_variance),
        factor(bq::detail::cross_covariance({kernel, 2}, x, x) +
               noise * Matrix::Identity(1000, 1000)),
        exact(bq::embed(kernel, measure, bq::Analytic{})) {}

  [[nodiscard]] std::pair<double, double> posterior(const Vector& z, double total) const {
    const Vector weights = factor.solve(z);
    return {weights.dot(y), total - weights.dot(z)};
  }

  void compare(const std::string& figure, const std::string& series, double at, double mean,
               double variance) const {
    const auto [exact_mean, exact_variance] = posterior(exact.at(x), exact.total());
    record(figure + " mean", series, at, std::abs(mean / exact_mean - 1));
    record(figure + " variance", series, at, std::abs(variance / exact_variance - 1));
  }

  template <class Operator>
  void compare(const std::string& figure, const std::string& series, double at,
               const Operator& op) const {
    const auto start = std::chrono::steady_clock::now();
    const bq::Embedding embedding = bq::embed(kernel, measure, op);
    const Vector z = embedding.at(x);
    record(figure + " seconds", series, at,
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    record(figure + " z", series, at, (z - exact.at(x)).norm() / exact.at(x).norm());
    const auto [mean, variance] = posterior(z, embedding.total());
    compare(figure, series, at, mean, variance);
  }

  void compare_operators(const std::string& figure, double at, Index nodes,
                         std::uint64_t seed) const {
    const bq::FftOptions grid{.grid = bq::FixedGrid{-15, 15, nodes}};
    compare(figure, "FFBQ PCHIP", at, bq::Fft<bq::Pchip>{grid});
    compare(figure, "FFBQ Lagrange", at, bq::Fft{grid});
    compare(figure, "Fft at 1e-13", at, bq::Fft{{.tolerance = 1e-13}});
    compare(figure, "QMC", at, bq::QuasiMonteCarlo{{.samples = nodes * nodes, .seed = seed}});
    compare(figure, "MC", at, bq::MonteCarlo{{.samples = nodes * nodes, .seed = seed}});
  }

  bq::Rbf kernel{1};
  bq::Gaussian measure{{0, 0}, 25};
  Matrix x;
  Vector y;
  double noise;
  bq::detail::CholeskyFactor factor;
  bq::Embedding exact;
};

void figures(std::uint64_t seed) {
  const MixtureProblem problem(seed);
  for (const Index nodes : {16, 32, 64, 124, 256}) {
    problem.compare_operators("samples", static_cast<double>(nodes * nodes), nodes, seed);
  }
  for (const Index frequencies : {30, 100, 300, 1000}) {
    const bq::Estimator sparse{problem.kernel, problem.measure,
                               bq::SparseSpectrum{{.frequencies = frequencies, .seed = seed}}};
    const bq::Estimate estimate =
        sparse.condition(problem.x, problem.y, {.noise_variance = problem.noise}).estimate();
    problem.compare("frequencies", "SSBQ", static_cast<double>(frequencies), estimate.mean,
                    estimate.model_sd * estimate.model_sd);
  }
  for (const double jitter : {1e-8, 1e-6, 1e-4, 1e-2, 1.0}) {
    MixtureProblem(seed, jitter).compare_operators("jitter", jitter, 124, seed);
  }
}

/// The paper's protocol: train on one set by Adam, with the variance and noise fixed, and integrate
/// another.
class Protocol {
 public:
  Protocol(std::size_t family, Index dimension, std::uint64_t seed)
      : problem_(table_1(family, dimension)),
        panel_(table_1_families[family]),
        volume_(table_1_volume(family, dimension)),
        seed_(seed),
        train_(points(problem_.measure, 1000, 2 * seed + 1000, Design::random)),
        x_(points(problem_.measure, 1000, seed, Design::random)),
        y_(values(problem_.f, x_)) {}

  void run() const {
    const Index dimension = x_.cols();
    error("Monte Carlo", y_.mean());
    error("bquad default", bq::integrate(x_, y_, problem_.measure).mean);
    const bq::SparseSpectrum learned{{.learn_frequencies = true, .seed = seed_}};
    error("bquad learned frequencies",
          bq::Estimator{bq::Rbf{}, problem_.measure, learned}.fit(x_, y_).estimate().mean);
    full_rank("RBF", bq::Rbf{});
    full_rank("Matern 3/2", bq::Matern32{});
    full_rank("learned RFF", bq::Cosines{bq::Random(seed_).normals(100, dimension)} * bq::Taper{4});
    sparse("RBF", bq::Rbf{}, {.seed = seed_});
    sparse("Matern 3/2", bq::Matern32{}, {.seed = seed_});
    sparse("learned RFF", bq::Rbf{}, {.learn_frequencies = true, .seed = seed_});
  }

 private:
  void note(const std::string& kind, const std::string& series, double value) const {
    record(panel_ + " " + kind, series, static_cast<double>(x_.cols()), value);
  }
  void error(const std::string& series, double mean) const {
    note("error", series, volume_ * std::abs(mean - problem_.truth));
  }

  template <class K, class Policy>
  [[nodiscard]] auto trained(const K& kernel, const Policy& policy) const {
    return bq::Estimator{kernel, problem_.measure, policy}.fit(
        train_, values(problem_.f, train_),
        {.noise_variance = 0.1, .learn_mean_and_amplitude = false, .optimiser = bq::Adam{}});
  }

  /// The held-out loss, by which the paper picks each operator's kernel.
  void held_out(const std::string& series, const bq::detail::AnyKernel& kernel) const {
    note("loss", series,
         bq::detail::exact_likelihood(
             kernel, 0, bq::detail::checked_observations(x_, y_, 0.1, x_.cols()), nullptr));
  }

  template <class K, class Policy>
  void integrate(const std::string& series, const K& kernel, const Policy& policy) const {
    const bq::Estimator estimator{kernel, problem_.measure, policy};
    error(series, estimator.condition(x_, y_, {.noise_variance = 0.1}).estimate().mean);
    held_out(series, {kernel, x_.cols()});
    // The supplement's calibration study, which clips eigenvalues in place of adding noise.
    const bq::Estimate estimate =
        estimator
            .condition(x_, y_,
                       bq::detail::LowRankPolicy<Policy>
                           ? bq::ConditionOptions{.noise_variance = 0.1}
                           : bq::ConditionOptions{.clip_eigenvalues = true})
            .estimate();
    note("variance", series, std::pow(volume_ * estimate.sd, 2));
    note("z-score", series, std::abs(estimate.mean - problem_.truth) / estimate.sd);
  }

  template <class K>
  void full_rank(const std::string& name, const K& start) const {
    const K kernel = trained(start, bq::QuasiMonteCarlo{{.samples = 1024}}).kernel();
    integrate("MC: " + name, kernel, bq::MonteCarlo{{.samples = 16384, .seed = seed_}});
    integrate("QMC: " + name, kernel, bq::QuasiMonteCarlo{{.samples = 16384, .seed = seed_}});
    if (x_.cols() == 2 || bq::ProductKernel<K>) {  // otherwise the grid is too large
      integrate("FFBQ: " + name, kernel, bq::Fft<bq::Pchip>{{.tolerance = 1e-5}});
    }
  }

  template <class K>
  void sparse(const std::string& name, const K& start,
              const bq::SparseSpectrumOptions& options) const {
    integrate("SSBQ: " + name, bq::Cosines{trained(start, bq::SparseSpectrum{options}).basis()},
              bq::SparseSpectrum{{}, bq::QuasiMonteCarlo{{.seed = seed_}}});
  }

  Problem problem_;
  std::string panel_;
  double volume_;
  std::uint64_t seed_;
  Matrix train_;
  Matrix x_;
  Vector y_;
};

template <Index... Dimensions>
void first_table(std::uint64_t seed) {
  for (std::size_t family = 0; family < table_1_families.size(); ++family) {
    for (const Index dimension : {Dimensions...}) {
      Protocol(family, dimension, seed).run();
    }
  }
}

void second_table(std::uint64_t seed) {
  for (const bool shifted : {false, true}) {
    const Problem problem = table_2(shifted);
    const bq::Box box = table_2_box(shifted);
    for (const Index size : {1000, 5000}) {
      const Matrix x = points(problem.measure, size, seed, Design::random);
      const Vector y = values(problem.f, x);
      const auto error = [&](const char* series, double mean) {
        record(shifted ? "shifted box" : "paper's box", series, static_cast<double>(size),
               (box.upper - box.lower).prod() * std::abs(mean - problem.truth));
      };
      const auto fitted = [&](const auto& kernel, const auto& policy) {
        return bq::Estimator{kernel, problem.measure, policy}.fit(x, y).estimate().mean;
      };
      error("Monte Carlo", y.mean());
      error("Nystrom RBF", fitted(bq::Rbf{}, bq::Nystrom{{.rank = 100}}));
      error("Nystrom periodic", fitted(bq::Periodic{1, {.period = 6}}, bq::Nystrom{{.rank = 100}}));
      error("SSBQ RBF frequencies", fitted(bq::Rbf{}, bq::SparseSpectrum{{.seed = seed}}));
      error("SSBQ learned frequencies",
            fitted(bq::Rbf{}, bq::SparseSpectrum{{.learn_frequencies = true, .seed = seed}}));
    }
  }
}

/// A hundred draws a seed.
template <Index most_points>
void poster(std::uint64_t seed) {
  for (const auto& [size, lengthscale] : {std::pair{256, 0.1},
                                          {1024, 0.1},
                                          {256, 2.0},
                                          {256, 1.0},
                                          {512, 1.0},
                                          {1024, 1.0},
                                          {2048, 1.0},
                                          {4096, 1.0}}) {
    if (size > most_points) {
      continue;
    }
    const Matrix x = bq::Random(seed, 7).normals(size, 2) / std::numbers::sqrt2;
    const bq::Rbf kernel{lengthscale};
    const auto rate = [&](const char* series, Index fidelity, const auto& sampler) {
      const auto draws =
          bq::sample_many(kernel, x, 100, {.noise_variance = 1e-3, .seed = seed}, sampler);
      record(bq::detail::text("n = ", x.rows(), " and l = ", kernel.lengthscales()[0]), series,
             static_cast<double>(fidelity), bq::whitened_rejection_rate(kernel, x, 1e-3, draws));
    };
    rate("Cholesky", 0, bq::Cholesky{});
    for (const Index features : {16, 64, 256, 1024, 4096}) {
      rate("RFF", features, bq::Rff{{features}});
    }
    for (const Index iterations : {2, 4, 8, 16, 32, 64}) {
      rate("CIQ", iterations, bq::Ciq{{.iterations = iterations}});
      rate("PCIQ", iterations,
           bq::PreconditionedCiq{
               {.iterations = iterations, .rank = static_cast<Index>(std::sqrt(size))}});
    }
  }
}

}  // namespace

std::vector<Suite> paper_suites() {
  return {each_seed("figures", figures),
          each_seed("table-1", first_table<2, 4, 6>),
          each_seed("table-1-quick", first_table<2>),
          each_seed("table-2", second_table),
          each_seed("poster", poster<4096>),
          each_seed("poster-quick", poster<256>)};
}

}  // namespace problems
