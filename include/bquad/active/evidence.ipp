#pragma once

#include <algorithm>
#include <bquad/active/evidence.hpp>
#include <bquad/active/planner.hpp>
#include <bquad/active/posterior_surrogate.hpp>
#include <bquad/active/run.hpp>
#include <bquad/active/standard_prior.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/constant.hpp>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>

namespace bquad::detail {

/// Starts from the prior, and moves a Gaussian onto the posterior as the evaluations come in.
class EvidenceSearch {
 public:
  EvidenceSearch(Run& run, const AnyMeasure& prior, std::uint64_t seed)
      : run_(run),
        prior_(prior),
        seed_(seed),
        points_(0, prior.dimension),
        frame_{Vector::Zero(prior.dimension),
               CholeskyFactor(Matrix::Identity(prior.dimension, prior.dimension))} {
    for (Index row = 0; row < run.size(); ++row) {
      const Vector x = run.record().x.row(row).transpose();
      note(prior_.from_user(x), run.record().y[row] + prior_.log_weight(x));
    }
  }

  Estimate run() {
    explore_prior();
    for (Index round = 0; round < (run_.size() > first_design_size(points_.cols()) ? 8 : 0);
         ++round) {
      frame_ = surrogate().next_frame();  // catches up with evaluations that were known
    }
    double previous = infinity;
    // Points that the prior excludes cost no evaluation, so the budget alone would not end this.
    for (Index idle = 0; run_.remaining() > 0 && idle < 100;) {
      frame_ = surrogate().next_frame();
      const Index before = run_.size();
      const Index batch = std::max(points_.cols() + 2, before / 8);
      const bool ending = run_.remaining() <= 2 * batch + valley_probes;
      if (run_.has_tolerance() || ending) {
        Estimate current = estimate(previous);
        previous = current.mean;
        if (!probed_ && (ending || current.sd < 0.1)) {
          probe_for_valleys();
        } else {
          run_.check_tolerance(current);
        }
        if (run_.remaining() == 0 && run_.size() == before) {
          return current;
        }
      }
      if (run_.remaining() > 0) {
        evaluate(surrogate().next_points(std::min(batch, run_.remaining())));
      }
      idle += run_.size() == before ? 1 : 0;
    }
    frame_ = surrogate().next_frame();
    return estimate(previous);
  }

 private:
  static constexpr Index valley_probes = 3;

  /// How far the last batch moved the estimate counts as error too.
  [[nodiscard]] Estimate estimate(double previous_mean) const {
    Estimate result = surrogate().estimate();
    result.sd = std::sqrt(square(result.sd) + prior_.variance() +
                          (is_finite(previous_mean) ? square(result.mean - previous_mean) / 2 : 0));
    result.n = run_.size();
    if (found_valley_) {
      doubt_one_peak(result);
    }
    return result;
  }

  /// With one peak, the way from it to any other point leads down. This tries the middle of the way
  /// to the far points that are highest for their distance, which would be on another peak's slope.
  void probe_for_valleys() {
    probed_ = true;
    Index top = 0;
    const double peak = heights_.maxCoeff(&top);
    const Vector radii2 = frame_.to_local(points_).rowwise().squaredNorm();
    const double remote = square(std::sqrt(static_cast<double>(points_.cols())) + 5);
    Vector descents =
        (radii2.array() > remote).select((peak - heights_.array()) / radii2.array(), infinity);
    Index row = 0;
    for (Index probe = 0;
         probe < valley_probes && run_.remaining() > 0 && descents.minCoeff(&row) < 0.3; ++probe) {
      descents[row] = infinity;
      evaluate((points_.row(top) + points_.row(row)) / 2);
      found_valley_ = found_valley_ || heights_[heights_.size() - 1] < heights_[row] - 1;
    }
  }

  [[nodiscard]] PosteriorSurrogate surrogate() const { return {frame_, points_, heights_, seed_}; }
  [[nodiscard]] Index finite_count() const { return heights_.unaryExpr(&is_finite).count(); }

  void explore_prior() {
    const Index dimension = points_.cols();
    const Index wanted = std::min(first_design_size(dimension), run_.size() + run_.remaining() / 2);
    while (run_.remaining() > 0 && (run_.size() < wanted || finite_count() < dimension + 2) &&
           points_.rows() < 100 * wanted + 2 * run_.size()) {
      evaluate(normal_sobol_points(points_.rows() + 1, dimension, seed_, 0).bottomRows(1));
    }
    require<std::runtime_error>(finite_count() > 2, "the log-likelihood was finite at only ",
                                finite_count(), " points of the prior");
  }

  void evaluate(const Matrix& points) {
    for (Index row = 0; row < points.rows(); ++row) {
      const Vector x = prior_.to_user(points.row(row).transpose());
      const double log_weight = prior_.log_weight(x);
      if (const std::optional<double> value = is_finite(log_weight) ? run_.evaluate(x) : 0) {
        note(points.row(row).transpose(), *value + log_weight);
      }
    }
  }

  void note(const Vector& point, double log_value) {
    points_ = stack_rows(points_, point.transpose());
    heights_ = join(heights_, Vector::Constant(1, log_value - point.squaredNorm() / 2));
  }

  Run& run_;
  StandardPrior prior_;
  std::uint64_t seed_;
  Matrix points_;
  Vector heights_;
  Frame frame_;
  bool probed_ = false;
  bool found_valley_ = false;
};

BQUAD_INLINE ActiveEstimate find_evidence(const Function& log_likelihood, const AnyMeasure& prior,
                                          const ActiveOptions& options) {
  // Enough to pin down a quadratic twice over.
  const Index fewest = (prior.dimension + 1) * (prior.dimension + 2) + 4;
  Run run(log_likelihood, options, prior.dimension, fewest, true);
  return run.guarded([&] { return EvidenceSearch(run, prior, options.seed).run(); });
}

}  // namespace bquad::detail
