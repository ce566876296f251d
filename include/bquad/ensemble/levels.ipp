#pragma once

#include <bquad/ensemble/levels.hpp>
#include <bquad/ensemble/members/families.hpp>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

/// For the last level, how its integral's variance is shared among it and the cheaper ones.
inline Vector level_shares(const Ensembles& ensembles) {
  const Index count = std::ssize(ensembles);
  Matrix shares = Matrix::Zero(count, count);
  for (Index level = 0; level < count; ++level) {
    const Average& average = ensembles[level]->average();
    for (Index place = 0; place < average.size(); ++place) {
      const Answer& answer = average.answers()[place];
      for (Index lower = 0; lower < answer.inherited_variances.size() && answer.estimate.sd > 0;
           ++lower) {
        shares.col(level) += average.weights()[place] * answer.inherited_variances[lower] /
                             square(answer.estimate.sd) * shares.col(lower);
      }
    }
    shares(level, level) = std::max(1 - shares.col(level).sum(), 0.0);
  }
  return shares.col(count - 1);
}

inline Settings level_settings(const std::vector<Level>& levels, Index place,
                               IntegrateOptions options) {
  const Level& level = levels[place];
  options.noise_variance =
      level.noise_variance.given() ? level.noise_variance : options.noise_variance;
  options.gradients = level.gradients;
  options.progress = part_of(options.progress, place, std::ssize(levels));
  if (place + 1 < std::ssize(levels)) {
    options.failed_points = Matrix();
  }
  return Settings(options, {.ridge = false, .regimes = false});
}

BQUAD_INLINE FittedModel fit_level_model(const std::vector<Level>& levels,
                                         const AnyMeasure& measure,
                                         const IntegrateOptions& options) {
  require(!levels.empty(), "levels is empty, but must hold at least one");
  require(options.gradients.size() == 0,
          "the options have gradients, but fit_levels takes those in each Level");
  std::vector<Settings> settings;
  std::vector<Table> tables;
  for (Index place = 0; const Level& level : levels) {  // all are checked before any is fitted
    settings.push_back(level_settings(levels, place, options));
    try {
      require_positive("cost", level.cost);
      tables.emplace_back(level.x, level.y, measure, settings.back());
    } catch (const Unsupported&) {
      throw;
    } catch (const std::invalid_argument& error) {
      fail("levels[", place, "]: ", error.what());
    }
    ++place;
  }
  Ensembles ensembles;
  for (std::size_t place = 0; place < levels.size(); ++place) {
    ensembles.push_back(
        fit_ensemble(std::move(tables[place]), measure, settings[place], ensembles));
  }
  const Vector shares = level_shares(ensembles);
  Vector priorities = shares;
  for (Index place = 0; place < shares.size(); ++place) {
    priorities[place] /= levels[place].cost * static_cast<double>(levels[place].y.size());
  }
  FittedModel fitted = fitted_model(ensembles.back());
  fitted.cheaper = {ensembles.begin(), ensembles.end() - 1};
  for (Index place = 0; place < shares.size(); ++place) {
    const Estimate& integral = ensembles[place]->integral();
    fitted.costs.push_back(levels[place].cost);
    fitted.levels.push_back({levels[place].y.size(), integral.mean, integral.sd, shares[place],
                             priorities[place] / priorities.sum()});
  }
  return fitted;
}

}  // namespace bquad::detail
