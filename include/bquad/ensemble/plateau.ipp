#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/plateau.hpp>
#include <bquad/ensemble/selection.hpp>
#include <bquad/kernels/constant.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/models/exact.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Plateau::Plateau(const Observations& data) : data_(data) {
  const auto ties = [&](double level) { return (data.y.array() == level).count(); };
  level_ =
      ties(data.y.minCoeff()) >= ties(data.y.maxCoeff()) ? data.y.minCoeff() : data.y.maxCoeff();
  for (Index row = 0; row < data.size(); ++row) {
    off_.push_back(data.y[row] != level_);
    if (off_.back()) {
      off_rows_.push_back(row);
    }
  }
}

BQUAD_INLINE bool Plateau::applies() const {
  const Index fewest = 2 * (data_.x.cols() + 2);
  const Index off = std::ssize(off_rows_);
  return data_.size() - off >= std::max(fewest, data_.size() / 20) &&
         (off >= fewest || (off >= data_.x.cols() + 4 && whole_tree(0).is_box()));
}

BQUAD_INLINE Plateau::Result Plateau::estimate(const AnyMeasure& measure, const Vector& spreads,
                                               const FitOptions& options) const {
  // Any other tree may reach far from the rows off the plateau, where heights are only guessed.
  const DecisionTree tree = whole_tree(options.seed);
  const Heights heights = fit_heights(measure, spreads, options, tree.is_box());
  const auto [mean, variance, mean_square] = integrate(tree, measure, heights, options.seed);
  const auto size = static_cast<double>(data_.size());
  const double unseen =
      tree.is_box()
          ? std::sqrt(std::max(mean_square / (data_.y.array() - level_).square().mean(), 1.0))
          : 1;
  return {
      .mean = level_ + mean,
      .sd = std::sqrt(std::max(variance, misplaced_squares(heights, options.seed) / square(size)) +
                      heights.squared_errors * square(unseen / size)),
      .unseen = unseen};
}

BQUAD_INLINE DecisionTree Plateau::whole_tree(std::uint64_t seed) const {
  return {data_.x, off_, random_subset(data_.size(), data_.size(), seed)};
}

BQUAD_INLINE Plateau::Heights Plateau::fit_heights(const AnyMeasure& measure, const Vector& spreads,
                                                   const FitOptions& options,
                                                   bool try_logarithms) const {
  const Observations all = data_.rows(off_rows_);
  if (all.y.minCoeff() == all.y.maxCoeff()) {
    return {[height = all.y[0] - level_](const Points& x) -> Vector {
      return Vector::Constant(x.rows(), height);
    }};
  }
  const Vector heights = all.y.array() - level_;
  const auto fit = [&](const Vector& values, const std::function<double(double)>& to_height) {
    const Observations data = standardised_observations(all.x, values, options, measure.dimension);
    const auto gp = fitted_gp(
        most_likely_kernel(measure, data.at_most(first_stage_size, options.seed), spreads, options),
        data);
    const auto restore = [gp, to_height](Vector standard) {
      for (double& value : standard) {
        value = to_height(gp->data().offset + gp->data().scale * value);
      }
      return standard;
    };
    return Heights{[gp, restore](const Points& x) { return restore(gp->mean_at(x)); },
                   (heights - restore(gp->leave_one_out().mean)).squaredNorm()};
  };
  Heights plain = fit(heights, std::identity());
  const Vector logarithms =
      heights.unaryExpr([](double height) { return std::log(std::abs(height)); });
  if (!try_logarithms || logarithms.minCoeff() == logarithms.maxCoeff()) {
    return plain;
  }
  // It is trusted no further above the data than they range.
  const Heights multiplied = fit(
      logarithms,
      [sign = heights[0], cap = 2 * logarithms.maxCoeff() - logarithms.minCoeff()](double value) {
        return std::copysign(std::exp(std::min({value, cap, 300.0})), sign);
      });
  return multiplied.squared_errors < plain.squared_errors / 16 ? multiplied : plain;
}

BQUAD_INLINE std::array<double, 3> Plateau::integrate(DecisionTree tree, const AnyMeasure& measure,
                                                      const Heights& heights,
                                                      std::uint64_t seed) const {
  constexpr Index sets = 4;
  constexpr Index sweeps = 12;
  Random random = random_for(seed, Stream::starts);
  Vector integrals = Vector::Zero(sets * sweeps);
  double mean_square = 0;
  for (Index set = 0; set < sets; ++set) {
    const Matrix points = even_points(measure, 16384, seed, set).points;
    const Vector everywhere = heights.at(points);
    for (Index sweep = 0; sweep < sweeps; ++sweep) {
      tree.redraw_thresholds(random);
      Vector values = everywhere;
      for (Index row = 0; row < points.rows(); ++row) {
        values[row] *= tree.classify(points, row) ? 1 : 0;
      }
      integrals[set * sweeps + sweep] = values.mean();
      mean_square += values.squaredNorm() / static_cast<double>(values.size() * integrals.size());
    }
  }
  return {integrals.mean(), square(column_spreads(integrals)[0]), mean_square};
}

BQUAD_INLINE double Plateau::misplaced_squares(const Heights& heights, std::uint64_t seed) const {
  constexpr Index folds = 16;
  const std::vector<Index> order = random_subset(data_.size(), data_.size(), seed);
  const Vector stakes = heights.at(data_.x).cwiseAbs2();
  double total = 0;
  for (Index fold = 0; fold < folds; ++fold) {
    std::vector<Index> kept;
    for (Index i = 0; i < data_.size(); ++i) {
      if (i % folds != fold) {
        kept.push_back(order[i]);
      }
    }
    const DecisionTree tree(data_.x, off_, kept);
    for (Index i = fold; i < data_.size(); i += folds) {
      total += tree.classify(data_.x, order[i]) != off_[order[i]] ? stakes[order[i]] : 0;
    }
  }
  return total;
}

}  // namespace bquad::detail
