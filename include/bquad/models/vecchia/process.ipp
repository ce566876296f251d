#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/vecchia/constants.hpp>
#include <bquad/models/vecchia/process.hpp>
#include <cmath>
#include <utility>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE VecchiaProcess::VecchiaProcess(Hyperparameters found, Observations data,
                                            AnyMeasure measure, MeansRule rule, std::uint64_t seed,
                                            std::size_t memory_budget)
    : found_(std::move(found)),
      data_(std::move(data)),
      measure_(std::move(measure)),
      rule_(std::move(rule)),
      seed_(seed),
      memory_budget_(memory_budget),
      coarse_([this] {
        return shared_new<const ExactProcess>(found_, data_.at_most(vecchia::coarse_rows, seed_));
      }) {}

BQUAD_INLINE const Cells& VecchiaProcess::cells(const Progress& progress) const {
  const std::scoped_lock lock(mutex_);
  return cells_ ? *cells_
                : cells_.emplace(found_, data_, memory_budget_, shared_among_threads(progress));
}

BQUAD_INLINE Estimate VecchiaProcess::summary() const {
  return {.degrees_of_freedom = data_.noise_given() ? infinity : data_.degrees_of_freedom(),
          .n = data_.size(),
          .kernel = found_.kernel.name(),
          .method = "vecchia",
          .fit = cells().fit(),
          .warnings = fit_warnings(found_, data_)};
}

BQUAD_INLINE double VecchiaProcess::mean_terms() const {
  return static_cast<double>(cells().neighbours() * data_.x.cols());
}

BQUAD_INLINE Prediction VecchiaProcess::predict(const Points& x) const {
  const Cells& all = cells();
  Prediction prediction{Vector(x.rows()), Vector(x.rows())};
  all.for_each(x, [&](const Cell& cell, const std::vector<Index>& rows) {
    const Prediction part = all.gp(cell)->predict(select_rows(x, rows));
    for (Index i = 0; i < part.mean.size(); ++i) {
      prediction.mean[rows[i]] = part.mean[i];
      prediction.sd[rows[i]] = std::sqrt(cell.amplitude) * part.sd[i];
    }
  });
  return prediction;
}

BQUAD_INLINE Matrix VecchiaProcess::deviations(const Points& x, Index count, Random& random) const {
  const Cells& all = cells();
  const std::uint64_t seed = random();
  Matrix draws(x.rows(), count);
  all.for_each(x, [&](const Cell& cell, const std::vector<Index>& rows) {
    Random own(seed, cell.node);
    const Matrix part = all.gp(cell)->deviations(select_rows(x, rows), count, own);
    for (Index draw = 0; draw < count; ++draw) {
      for (Index i = 0; i < part.rows(); ++i) {
        draws(rows[i], draw) = std::sqrt(cell.amplitude) * part(i, draw);
      }
    }
  });
  return draws;
}

}  // namespace bquad::detail
