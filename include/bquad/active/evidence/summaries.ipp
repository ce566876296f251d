#pragma once

#include <algorithm>
#include <bquad/active/evidence/leads.hpp>
#include <bquad/active/evidence/peak_error.hpp>
#include <bquad/active/evidence/summaries.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/categorical.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <stdexcept>

namespace bquad::detail {

/// Points whose weights sum to a peak's mass. Under a prior of atoms, they are those atoms.
inline Nodes mass_points(const Survey& survey, const Peak& peak, Index count, std::uint64_t seed,
                         Index replicate) {
  const StandardMeasure& prior = *survey.prior;
  Nodes nodes = prior.atoms() ? prior.nodes({}, count, seed, replicate)
                              : peak.proposal().nodes(count, seed, replicate);
  nodes.log_weights += peak.heights(survey, nodes.points);
  if (prior.atoms()) {
    nodes.log_weights -= prior.log_densities(nodes.points);
  }
  return nodes;
}

struct PeakMass {
  double log_mass = -infinity;
  double sampling_variance = 0;
  PeakError error{};
};

/// Takes more points while their error matters. `share` is the peak's, roughly.
inline PeakMass peak_mass(const Peak& peak, const Survey& survey, double share,
                          std::uint64_t seed) {
  const Nodes nodes = mass_points(survey, peak, 2 * evidence::guiding_sample, seed, 0);
  PeakMass mass{log_total(nodes.log_weights)};
  if (!is_finite(mass.log_mass)) {
    return mass;
  }
  mass.error = peak_error(peak, survey, nodes);
  if (survey.prior->atoms()) {
    mass.sampling_variance =
        survey.prior->atoms_are_drawn() ? shares_of(nodes.log_weights).squaredNorm() : 0;
    return mass;
  }
  for (const Index size : {1024, 4096, 16384}) {
    const Vector totals = tabulate(evidence::mass_replicates, [&](Index r) {
      return log_total(mass_points(survey, peak, size, seed, r + 1).log_weights);
    });
    mass.log_mass = log_total(totals) - std::log(static_cast<double>(evidence::mass_replicates));
    mass.sampling_variance =
        squared_deviations(static_cast<double>(evidence::mass_replicates) * shares_of(totals)) *
        replicate_spread_weight(evidence::mass_replicates);
    if (mass.sampling_variance <
        std::max(mass.error.variance / 9, square(evidence::negligible_sd / share))) {
      break;
    }
  }
  return mass;
}

inline std::vector<Warning> posterior_warnings(Index peaks, bool one_sided, bool unsettled) {
  std::vector<Warning> warnings;
  if (one_sided) {
    warn(warnings,
         {"one_slope",
          "The rows all lie on one slope of the posterior, so its peak is extrapolated and ln Z "
          "may be far off. More evaluations are needed, on every side of the peak."});
  }
  if (unsettled) {
    warn(warnings, {"not_settled",
                    "The model of the posterior has not settled, so ln Z may be off by much more "
                    "than its sd. More evaluations are needed."});
  }
  if (peaks == evidence::most_peaks) {
    warn(warnings,
         {"not_unimodal", text("The posterior may have more peaks than the ", evidence::most_peaks,
                               " that are followed, so ln Z may be too low. Split the "
                               "prior, and add the parts' evidences.")});
  }
  if (peaks == 0) {
    warn(warnings, {"constant_values",
                    "The log-likelihood has the same value at every point, so a peak may lie "
                    "between them. More evaluations are needed, or a narrower prior."});
  }
  return warnings;
}

BQUAD_INLINE Estimate posterior_evidence(const ModelledPosterior& posterior, const Survey& survey,
                                         const SearchHistory& history, std::uint64_t seed) {
  const std::vector<Peak>& peaks = posterior.peaks();
  const double rough_total = posterior.log_mass(survey);
  std::vector<PeakMass> masses;
  Vector logs = Vector::Constant(std::ssize(peaks) + 1, survey.floor);
  for (const Peak& peak : peaks) {
    masses.push_back(peak_mass(peak, survey, std::exp(peak.found().log_mass - rough_total), seed));
    logs[std::ssize(masses) - 1] = masses.back().log_mass + masses.back().error.bias;
  }
  require<std::runtime_error>(is_finite(log_total(logs)),
                              "the posterior was not found; more evaluations are needed");
  const Vector shares = shares_of(logs);
  Estimate estimate{.mean = log_total(logs) + std::log(survey.prior->mass()),
                    .numerical_error = std::sqrt(survey.prior->variance()),
                    .n = survey.size(),
                    .kernel = "constant",
                    .method = "log-warped"};
  double unsettled = 0;
  double one_sided = 0;
  double beyond_ends = 0;
  for (Index i = 0; i < std::ssize(peaks); ++i) {
    estimate.sd = std::hypot(estimate.sd, shares[i] * std::sqrt(masses[i].error.variance));
    estimate.model_sd =
        std::hypot(estimate.model_sd, shares[i] * std::sqrt(masses[i].error.model_variance));
    estimate.numerical_error =
        std::hypot(estimate.numerical_error, shares[i] * std::sqrt(masses[i].sampling_variance));
    unsettled +=
        masses[i].error.is_unsettled ? std::exp(posterior.likely_mass(peaks[i]) - rough_total) : 0;
    beyond_ends += shares[i] * masses[i].error.upward;
    one_sided += peaks[i].is_seen_from_one_side(survey) ? shares[i] : 0;
  }
  estimate.sd = std::hypot(estimate.sd, estimate.numerical_error);
  if (!peaks.empty()) {
    const LocalProcess& process = peaks.front().surface().process();
    estimate.kernel = process.kernel_name();
    estimate.fit.noise_variance = process.noise_variance();
    // Welch's rule, since the sampling error rests on few replicates.
    const double sampled = square(estimate.numerical_error / (estimate.sd + epsilon));
    estimate.degrees_of_freedom =
        1 / (square(sampled) / (evidence::mass_replicates - 1) +
             square(1 - sampled) / static_cast<double>(process.rows().y.size()));
  }
  const double rise = rough_total - history.earlier_log_mass.value_or(rough_total);
  const double unfound = unfound_mass(posterior, survey);
  std::vector<Lead> leads = unfound > 0 ? find_leads(posterior, survey) : std::vector<Lead>();
  std::erase_if(leads, [](const Lead& lead) { return !lead.is_high; });
  // A lead that was climbed in vain still widens the interval, but is no reason to warn.
  const bool has_untried_lead = std::ranges::any_of(
      leads, [&](const Lead& lead) { return !history.climbed.contains(lead.row); });
  const double of_known_peaks =
      std::hypot(beyond_ends, evidence::drift_weight *
                                  std::max(rise - estimate.sd - evidence::drift_noise, 0.0));
  const double upward =
      std::hypot(of_known_peaks, leads.empty() ? 0 : evidence::unfound_weight * unfound);
  estimate.warnings = posterior_warnings(
      std::ssize(peaks), one_sided > evidence::share_that_matters,
      unsettled > evidence::share_that_matters ||
          (has_untried_lead && has_too_many_humps(posterior, survey)) ||
          (has_untried_lead ? upward : of_known_peaks) > evidence::settled_upward_error ||
          std::max(estimate.sd, -rise - 3 * estimate.sd) > evidence::settled_error);
  // Mass that is missing can only raise ln Z, so it leaves the interval's lower end nearly alone.
  if (upward > estimate.sd) {
    estimate.bounds.lower = estimate.interval(0.9999).lower;
  }
  estimate.sd = std::hypot(estimate.sd, upward);
  return estimate;
}

BQUAD_INLINE Matrix posterior_draws(const ModelledPosterior& posterior, const Survey& survey,
                                    Index count, std::uint64_t seed) {
  const StandardMeasure& prior = *survey.prior;
  require_memory("the draws",
                 4 * static_cast<double>(require_at_least("count", count, 1)) *
                     static_cast<double>(prior.dimension()),
                 "ask for fewer");
  // Each draw is picked from so many weighted points that few are picked twice.
  const Index size = 16 * std::clamp(count, Index{1024}, Index{16384});
  Nodes all{Matrix(0, prior.dimension()), {}};
  const auto add = [&](const Nodes& nodes) {
    all = {stack_rows(all.points, nodes.points), join(all.log_weights, nodes.log_weights)};
  };
  for (const Peak& peak : posterior.peaks()) {
    const double share = std::exp(peak.found().log_mass - posterior.log_mass(survey));
    add(mass_points(survey, peak, 256 + static_cast<Index>(share * static_cast<double>(size)), seed,
                    0));
  }
  if (survey.floor > posterior.log_mass(survey) - evidence::negligible_log_share) {
    const Nodes nodes = prior.nodes(
        GaussianMixture(round_frame(Vector::Zero(prior.dimension()), 1)), size, seed, 1);
    add({nodes.points, shifted(nodes.log_weights, survey.floor)});
  }
  Random random = random_for(seed, Stream::posterior);
  const Categorical choice(shares_of(all.log_weights));
  // One level from each stratum, in a random order, keeps repeats and the error of a mean low.
  std::vector<Index> rows = random_subset(count, count, seed);
  for (Index& row : rows) {
    double level = std::min(
        (static_cast<double>(row) + random.uniform()) / static_cast<double>(count), 1 - epsilon);
    row = prior.atoms() ? choice.pick(level) % prior.atoms()->weights.size() : choice.pick(level);
  }
  return prior.atoms() ? select_rows(prior.atoms()->points, rows)
                       : prior.to_user(select_rows(all.points, rows));
}

}  // namespace bquad::detail
