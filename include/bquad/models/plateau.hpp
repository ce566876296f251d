#pragma once

// A function that rests at its lowest or highest value over a whole region, as a loss that is often
// zero does. A stationary kernel blurs that region's edge, so the default model also tries a tree
// for the region and a process for the other values.

#include <bquad/core/rows.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/selection.hpp>
#include <bquad/numerics/decision_tree.hpp>

namespace bquad::detail {

class Plateau {
 public:
  explicit Plateau(const Observations& data) : data_(data) {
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

  /// Both parts need enough rows to be learned.
  [[nodiscard]] bool applies() const {
    const Index fewest = 2 * (data_.x.cols() + 2);
    return std::ssize(off_rows_) >= fewest &&
           data_.size() - std::ssize(off_rows_) >= std::max(fewest, data_.size() / 20);
  }

  /// The mean and sd alone.
  [[nodiscard]] Estimate estimate(const AnyMeasure& measure, const Vector& spreads,
                                  const FitOptions& options) const {
    const Heights heights = fit_heights(measure, spreads, options);
    const auto [mean, variance] = integrate(measure, heights, options.seed);
    const auto size = static_cast<double>(data_.size());
    return {.mean = level_ + mean,
            .sd = std::sqrt(
                std::max(variance, misplaced_squares(heights, options.seed) / square(size)) +
                heights.squared_errors / square(size))};
  }

 private:
  /// The values less the plateau's, as they would be anywhere off it.
  struct Heights {
    std::function<Vector(const Points&)> at;
    double squared_errors = 0;
  };

  [[nodiscard]] Heights fit_heights(const AnyMeasure& measure, const Vector& spreads,
                                    const FitOptions& options) const {
    const Observations all = data_.rows(off_rows_);
    if (all.y.minCoeff() == all.y.maxCoeff()) {
      return {[height = all.y[0] - level_](const Points& x) -> Vector {
        return Vector::Constant(x.rows(), height);
      }};
    }
    const auto gp = fitted_gp(
        most_likely_kernel(measure, all.at_most(first_stage_size, options.seed), spreads, options),
        all);
    return {
        [gp, level = level_](const Points& x) -> Vector { return gp->mean_at(x).array() - level; },
        (all.y - gp->leave_one_out().mean).squaredNorm()};
  }

  /// Over the thresholds that fit the data, and over sets of Sobol points.
  [[nodiscard]] std::pair<double, double> integrate(const AnyMeasure& measure,
                                                    const Heights& heights,
                                                    std::uint64_t seed) const {
    constexpr Index sets = 4;
    constexpr Index sweeps = 12;
    DecisionTree tree(data_.x, off_, random_subset(data_.size(), data_.size(), seed));
    Random random = random_for(seed, Stream::starts);
    Vector integrals = Vector::Zero(sets * sweeps);
    for (Index set = 0; set < sets; ++set) {
      const Matrix points = even_points(measure, 16384, seed, set).points;
      const Vector values = heights.at(points);
      for (Index sweep = 0; sweep < sweeps; ++sweep) {
        tree.redraw_thresholds(random);
        for (Index row = 0; row < points.rows(); ++row) {
          integrals[set * sweeps + sweep] +=
              tree.classify(points, row) ? values[row] / static_cast<double>(points.rows()) : 0;
        }
      }
    }
    return {integrals.mean(), square(column_spreads(integrals)[0])};
  }

  /// The residual rule's sum, over the rows that a tree grown without them puts on the wrong side.
  [[nodiscard]] double misplaced_squares(const Heights& heights, std::uint64_t seed) const {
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

  const Observations& data_;
  double level_;
  std::vector<bool> off_;
  std::vector<Index> off_rows_;
};

}  // namespace bquad::detail
