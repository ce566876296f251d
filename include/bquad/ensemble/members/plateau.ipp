#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/plateau.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE std::optional<double> plateau_level(const Observations& data) {
  const auto ties = [&](double level) {
    return count_where(data.y.size(), [&](Index row) { return data.y[row] == level; });
  };
  const double level =
      ties(data.y.minCoeff()) >= ties(data.y.maxCoeff()) ? data.y.minCoeff() : data.y.maxCoeff();
  const Index fewest = data.x.cols() + tuning::spare_plateau_rows;
  const bool learnable = ties(level) >= 2 * fewest && data.size() - ties(level) >= fewest &&
                         static_cast<double>(ties(level)) >=
                             tuning::least_plateau_share * static_cast<double>(data.size());
  return learnable ? std::optional(level) : std::nullopt;
}

BQUAD_INLINE std::vector<Index> rows_off(double level, const Observations& data) {
  std::vector<Index> rows;
  for (Index row = 0; row < data.size(); ++row) {
    if (data.y[row] != level) {
      rows.push_back(row);
    }
  }
  return rows;
}

BQUAD_INLINE Plateau::Plateau(double level, const Observations& data, std::uint64_t seed)
    : level_(level), x_(data.x), off_(data.size()), held_out_mask_(data.size()) {
  for (const Index row : rows_off(level, data)) {
    off_[row] = true;
  }
  const std::vector<Index> order = random_subset(data.size(), data.size(), seed);
  DecisionTree tree(x_, off_, order);
  Random random = random_for(seed, Stream::starts);
  while (std::ssize(trees_) < tuning::plateau_trees) {
    tree.redraw_thresholds(random);
    trees_.push_back(tree);
  }
  for (Index fold = 0; fold < tuning::plateau_folds; ++fold) {
    std::vector<Index> kept;
    for (Index i = 0; i < data.size(); ++i) {
      if (i % tuning::plateau_folds != fold) {
        kept.push_back(order[i]);
      }
    }
    const DecisionTree without(x_, off_, kept);
    for (Index i = fold; i < data.size(); i += tuning::plateau_folds) {
      held_out_mask_[order[i]] = without.classify(x_, order[i]) ? 1 : 0;
    }
  }
}

BQUAD_INLINE Matrix Plateau::masks(const Matrix& x) const {
  Matrix values(x.rows(), std::ssize(trees_));
  for (Index tree = 0; tree < values.cols(); ++tree) {
    for (Index row = 0; row < x.rows(); ++row) {
      values(row, tree) = trees_[tree].classify(x, row) ? 1 : 0;
    }
  }
  return values;
}

BQUAD_INLINE double Plateau::share_sd() const {
  return std::sqrt(static_cast<double>(misplaced_points().rows())) / static_cast<double>(x_.rows());
}

BQUAD_INLINE Matrix Plateau::misplaced_points() const {
  std::vector<Index> rows;
  for (Index row = 0; row < x_.rows(); ++row) {
    if ((held_out_mask_[row] > 0) != off_[row]) {
      rows.push_back(row);
    }
  }
  return select_rows(x_, rows);
}

}  // namespace bquad::detail
