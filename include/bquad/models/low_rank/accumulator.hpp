#pragma once

#include <bquad/models/low_rank/model.hpp>

namespace bquad {
namespace detail {

/// Stands in the operator's place and replaces the model too.
template <class Policy>
concept LowRankPolicy = requires { typename Policy::MeansOperator; };

/// Lets bquad/mpi.hpp reduce the sums.
struct StreamAccess;

}  // namespace detail

/// The posterior of a stream. Its error bar holds only once every row has been given to `recheck`.
class StreamedPosterior {
 public:
  StreamedPosterior(std::shared_ptr<const detail::Regression> regression, double mass,
                    std::vector<Warning> warnings, bool needs_recheck)
      : regression_(std::move(regression)),
        mass_(mass),
        warnings_(std::move(warnings)),
        needs_recheck_(needs_recheck) {}

  /// The second pass, over the same rows in any order and blocks. A bad block is refused whole.
  void recheck(const detail::Points& x, const detail::ConstBlock& y) {
    if (x.rows() == 0 && y.rows() == 0) {
      return;
    }
    const detail::Observations block =
        detail::checked_observations(x, y, {}, regression_->basis().kernel.dimension());
    regression_->basis().require_within_reach(x);
    add(detail::score_rows(*regression_, block.x, block.y, {}).residuals);
  }

  /// Takes in the rows that a copy of this posterior has rechecked.
  void merge(const StreamedPosterior& other) {
    detail::require(other.regression_ == regression_, "only copies of one posterior can be merged");
    add(other.residuals_);
  }

  [[nodiscard]] Estimate estimate() const {
    std::optional<double> checked;
    if (residuals_.count == regression_->count()) {
      checked = detail::residual_variance(*regression_, residuals_);
    } else if (!needs_recheck_) {
      checked = 0;
    }
    Estimate result = detail::low_rank_estimate(*regression_, checked);
    result.fit = detail::low_rank_summary(*regression_, residuals_);
    detail::warn_of_jitter(result, *regression_, 1);
    detail::warn_all(result.warnings, warnings_);
    if (residuals_.count == regression_->count()) {
      detail::warn_all(result.warnings,
                       detail::extreme_value_warnings(residuals_.departures, result.n, result.sd));
    }
    detail::restore_units(result, 0, 1, mass_);
    return result;
  }

  [[nodiscard]] Prediction predict(const detail::Points& x) const {
    detail::require_points("x", x, regression_->basis().kernel.dimension());
    return regression_->predict(x);
  }

 private:
  friend detail::StreamAccess;

  void add(const detail::Residuals& more) {
    detail::require(residuals_.count + more.count <= regression_->count(), "recheck was given ",
                    residuals_.count + more.count, " rows in all, but the fit had ",
                    regression_->count(), "; it needs the same rows, each once");
    residuals_.add(more);
  }

  std::shared_ptr<const detail::Regression> regression_;
  double mass_;
  std::vector<Warning> warnings_;
  bool needs_recheck_;
  detail::Residuals residuals_;
};

/// Takes data in blocks, in memory that does not grow with their number. The kernel stays as given,
/// so fit it to a sample first.
class Accumulator {
 public:
  template <Kernel K, Measure M, class Policy>
  Accumulator(const K& kernel, const M& measure, const Policy& policy,
              std::size_t memory_budget = default_memory_budget) {
    static_assert(
        detail::LowRankPolicy<Policy>,
        "bquad: an Accumulator needs a low-rank policy; use SparseSpectrum, Nystrom or Equispaced");
    if constexpr (detail::LowRankPolicy<Policy>) {
      const detail::AnyMeasure erased = detail::erase_measure(measure);
      *this = {policy.template recipe<K>(measure, erased)
                   .basis({.kernel = {kernel, erased.dimension}, .memory_budget = memory_budget}),
               erased};
    }
  }

  Accumulator(std::shared_ptr<const detail::Basis> basis, const detail::AnyMeasure& measure)
      : basis_(std::move(basis)),
        mass_(measure.mass),
        probes_(detail::typical_points(measure, detail::coverage_probes)),
        bounds_{Vector::Constant(measure.dimension, detail::infinity),
                Vector::Constant(measure.dimension, -detail::infinity)} {}

  /// A bad block is refused whole, and leaves the accumulator as it was.
  void add(const detail::Points& x, const detail::ConstBlock& y) {
    if (x.rows() == 0 && y.rows() == 0) {
      return;
    }
    const detail::Observations block =
        detail::checked_observations(x, y, {}, basis_->kernel.dimension());
    include(detail::summarise(*basis_, block.x, block.y, {}), detail::bounding_box(x));
  }

  /// The other must have been made with the same kernel, measure and policy.
  void merge(const Accumulator& other) {
    const Vector mine = basis_->fingerprint();
    const Vector theirs = other.basis_->fingerprint();
    detail::require(
        mine.size() == theirs.size() && mine.isApprox(theirs, 1e-12) && mass_ == other.mass_,
        "the accumulators have different features, so they cannot be merged; give both the same "
        "kernel, measure, policy and seed");
    include(other.sums_, other.bounds_);
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(sums_.count); }

  /// The textbook posterior: mean zero, and the noise as given.
  [[nodiscard]] StreamedPosterior condition(double noise_variance) const {
    return posterior({.ridge = detail::require_non_negative("noise_variance", noise_variance)},
                     !basis_->faithful);
  }

  /// Learns a constant mean and, unless it is given, the noise.
  [[nodiscard]] StreamedPosterior fit(std::optional<double> noise_variance = {}) const {
    const double start = sums_.count > 0
                             ? 0.01 * std::max(sums_.squares / sums_.count -
                                                   detail::square(sums_.total / sums_.count),
                                               0.0)
                             : 0;
    return posterior(
        {.ridge = detail::require_non_negative("noise_variance", noise_variance.value_or(start)),
         .has_mean = true,
         .learn_noise = !noise_variance},
        true);
  }

 private:
  friend detail::StreamAccess;

  void include(detail::Sums sums, const Box& bounds) {
    sums_.add(std::move(sums));
    bounds_ = {bounds_.lower.cwiseMin(bounds.lower), bounds_.upper.cwiseMax(bounds.upper)};
  }

  [[nodiscard]] StreamedPosterior posterior(const detail::RegressionSettings& settings,
                                            bool needs_recheck) const {
    detail::require(size() > (settings.has_mean ? 1 : 0), "the accumulator holds ", size(),
                    " rows, but needs at least ", settings.has_mean ? 2 : 1);
    return {std::make_shared<const detail::Regression>(basis_, sums_, settings), mass_,
            detail::range_warnings(bounds_, size(), probes_), needs_recheck};
  }

  std::shared_ptr<const detail::Basis> basis_;
  double mass_ = 1;
  Matrix probes_;
  Box bounds_;
  detail::Sums sums_;
};

namespace detail {

struct StreamAccess {
  static const Basis& basis(const Accumulator& accumulator) { return *accumulator.basis_; }
  static Sums& sums(Accumulator& accumulator) { return accumulator.sums_; }
  static Box& bounds(Accumulator& accumulator) { return accumulator.bounds_; }
  static Residuals& residuals(StreamedPosterior& posterior) { return posterior.residuals_; }
  static StreamedPosterior posterior(const Accumulator& accumulator,
                                     const RegressionSettings& settings) {
    return accumulator.posterior(settings, true);
  }
};

}  // namespace detail
}  // namespace bquad
