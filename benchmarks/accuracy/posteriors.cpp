// log_evidence and its draws, on posteriors that are far from one Gaussian.

#include "problems/posteriors.hpp"

#include <bquad/core/rows.hpp>
#include <chrono>
#include <map>

#include "problems/evidence_suite.hpp"
#include "suites.hpp"

namespace problems {
namespace {

/// The mean and the sd of each parameter, from a long Metropolis chain on the likelihood itself.
/// Its jumps are differences between `draws`, so it crosses between peaks, and they cannot bias it.
std::pair<Vector, Vector> chain_moments(const PosteriorProblem& problem, const Matrix& draws) {
  constexpr Index length = 1'000'000;
  constexpr Index thinning = 10;
  bq::Random random(1);
  const auto pick = [&]() -> Vector {
    return draws.row(static_cast<Index>(random() % draws.rows())).transpose();
  };
  const auto height = [&](const Vector& t) {
    return problem.log_likelihood(t) - t.squaredNorm() / 2;
  };
  Vector here = pick();
  double level = height(here);
  Matrix kept(length / thinning, problem.dimension);
  for (Index step = 0; step < length; ++step) {
    const Vector next = here + (step % 4 == 0 ? 1 : 0.7 * random.uniform()) * (pick() - pick());
    if (const double proposed = height(next); std::log(random.uniform()) < proposed - level) {
      here = next;
      level = proposed;
    }
    kept.row(step / thinning) = here.transpose();
  }
  return {kept.colwise().mean().transpose(), bq::detail::column_spreads(kept)};
}

void score_posterior(const PosteriorProblem& problem, Seeds seeds, double budget_share,
                     double noise_sd = 0) {
  Tally tally;
  int needless = 0;
  int silent = 0;
  std::vector<double> seconds;
  std::vector<Matrix> draws;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    bq::Random noise(seed, 5);
    const auto start = std::chrono::steady_clock::now();
    const bq::Evidence z = bq::log_evidence(
        [&](const Vector& t) { return problem.log_likelihood(t) + noise_sd * noise.normal(); },
        bq::Gaussian{Vector::Zero(problem.dimension), 1},
        {.max_evaluations = std::lround(budget_share * static_cast<double>(problem.budget)),
         .seed = seed});
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    tally.add_absolute(z, 0, problem.log_evidence);
    const double error = tally.errors.back();
    needless += !z.warnings.empty() && error < 0.05 ? 1 : 0;
    silent += z.warnings.empty() && error > std::max(0.2, 4 * z.sd) ? 1 : 0;
    if (z.warnings.empty() && budget_share == 1 && noise_sd == 0) {
      draws.push_back(z.draws(16000, seed));
    }
  }
  std::printf("%-24s %8.1e %4d/%-3zu %8.1f %6d %8d %6d %7.2f",
              (problem.name + (noise_sd > 0 ? ", noisy" : "")).c_str(), median(tally.errors),
              tally.held, tally.errors.size(), median(tally.sd_ratios), tally.warned, needless,
              silent, median(seconds));
  if (!draws.empty() && seeds.count > 3) {
    const auto [means, sds] = chain_moments(problem, draws.front());
    std::vector<double> mean_errors;
    std::vector<double> sd_errors;
    for (const Matrix& each : draws) {
      mean_errors.push_back(
          (each.colwise().mean().transpose() - means).cwiseQuotient(sds).lpNorm<Eigen::Infinity>());
      sd_errors.push_back(
          (bq::detail::column_spreads(each) - sds).cwiseQuotient(sds).lpNorm<Eigen::Infinity>());
    }
    std::printf(" %6.3f %6.3f %6.3f %6.3f", median(mean_errors), std::ranges::max(mean_errors),
                median(sd_errors), std::ranges::max(sd_errors));
  }
  std::printf("\n");
  std::fflush(stdout);
}

void posteriors(Seeds seeds, double budget_share) {
  std::printf("%-24s %8s %8s %8s %6s %8s %6s %7s %13s %13s\n", "ln Z", "error", "holds", "sd/error",
              "warned", "needless", "silent", "seconds", "draws' means", "their sds");
  for (const PosteriorProblem& problem :
       {curved_valley(), two_peaks(), student_tails(), hares_and_lynx(), hares_and_lynx_vague(),
        island(-1e300)}) {
    score_posterior(problem, seeds, budget_share);
  }
  score_posterior(curved_valley(), seeds, budget_share, 1);
}

/// How often a search is right, and whether it says so when it is not.
class EvidenceScore {
 public:
  void add(const bq::Evidence& z, double truth) {
    constexpr double truth_error = 1e-5;
    const auto [lower, upper] = z.interval(0.95);
    errors_.push_back(std::abs(z.mean - truth));
    const bool quiet = z.warnings.empty();
    close_ += errors_.back() < 0.1 ? 1 : 0;
    needless_ += errors_.back() < 0.1 && !quiet ? 1 : 0;
    quiet_ += quiet ? 1 : 0;
    held_ += quiet && lower - truth_error <= truth && truth <= upper + truth_error ? 1 : 0;
    silent_ += quiet && errors_.back() > 0.4 ? 1 : 0;
  }

  static void print_heading() {
    std::printf("%-16s %8s %8s %11s %13s %16s %19s\n", "ln Z", "error", "worst", "within 0.1",
                "those warned", "unwarned, hold", "off 0.4, unwarned");
  }

  void print(const std::string& name) const {
    std::printf("%-16s %8.1e %8.1e %7d/%-3zu %13d %12d/%-3d %19d\n", name.c_str(), median(errors_),
                std::ranges::max(errors_), close_, errors_.size(), needless_, held_, quiet_,
                silent_);
    std::fflush(stdout);
  }

 private:
  std::vector<double> errors_;
  int close_ = 0;
  int needless_ = 0;
  int quiet_ = 0;
  int held_ = 0;
  int silent_ = 0;
};

/// At the default budget. `suite` gives the posteriors for a seed, and `turn` rearranges each.
void standard_posteriors(
    Seeds seeds, const std::function<std::vector<StandardPosterior>(std::uint64_t)>& suite,
    const std::function<StandardPosterior(const StandardPosterior&, std::uint64_t)>& turn) {
  std::map<std::string, EvidenceScore> scores;
  EvidenceScore all;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    for (const StandardPosterior& original : suite(seed)) {
      const StandardPosterior posterior = turn ? turn(original, seed) : original;
      const bq::Evidence z = bq::log_evidence(posterior.log_likelihood,
                                              bq::Independent(posterior.prior), {.seed = seed});
      scores[posterior.name].add(z, posterior.log_evidence);
      all.add(z, posterior.log_evidence);
    }
  }
  EvidenceScore::print_heading();
  for (const auto& [name, score] : scores) {
    score.print(name);
  }
  all.print("all");
}

std::vector<StandardPosterior> as_published(std::uint64_t /*seed*/) {
  return published_posteriors();
}

}  // namespace

std::vector<Suite> posterior_suites() {
  return {
      {"posteriors", [](Seeds seeds) { posteriors(seeds, 1); }},
      {"posteriors-half", [](Seeds seeds) { posteriors(seeds, 0.5); }},
      {"published-posteriors", [](Seeds seeds) { standard_posteriors(seeds, as_published, {}); }},
      {"varied-posteriors",
       [](Seeds seeds) { standard_posteriors(seeds, varied_posteriors, permuted); }},
      {"rotated-posteriors",
       [](Seeds seeds) { standard_posteriors(seeds, varied_posteriors, rotated); }}};
}

}  // namespace problems
