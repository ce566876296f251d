#pragma once

#include <bquad/models/exact_process.hpp>
#include <bquad/models/vecchia/cells.hpp>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

namespace bquad::detail {

/// A kernel on any number of rows, solved cell by cell when it is first asked anything.
class VecchiaProcess final : public Process {
 public:
  /// `rule` gives the kernel means of `measure`.
  VecchiaProcess(Hyperparameters found, Observations data, AnyMeasure measure, MeansRule rule,
                 std::uint64_t seed, std::size_t memory_budget = default_memory_budget);

  /// The first call solves them, and reports its progress.
  const Cells& cells(const Progress& progress = {}) const;

  [[nodiscard]] const Observations& data() const override { return data_; }
  [[nodiscard]] BQUAD_INLINE Estimate summary() const override;
  [[nodiscard]] Vector mean_at(const Points& x) const override { return cells().mean_at(x); }
  [[nodiscard]] BQUAD_INLINE double mean_terms() const override;
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& x) const override;

  /// Those in different cells are independent.
  [[nodiscard]] BQUAD_INLINE Matrix deviations(const Points& x, Index count,
                                               Random& random) const override;

  [[nodiscard]] Prediction leave_one_out() const override { return cells().leave_one_out(); }
  [[nodiscard]] Quadrature integral() const override { return integral_by(measure_, rule_); }
  [[nodiscard]] BQUAD_INLINE std::optional<Quadrature> integral_over(
      const AnyMeasure& other) const override;

  /// The set is taken as a sample of a measure, so the variance leaves out what each point would
  /// add by itself.
  [[nodiscard]] BQUAD_INLINE IntegralPosterior
  weighted_sum(const WeightedPoints& set) const override;

 private:
  /// Each part of the tree shares its mass evenly among its rows.
  void spread_mass(Index node, const WeightedPoints& set, const std::vector<Index>& points,
                   double mass, Vector& weights) const;

  /// The variance that these points add by erring together, though they are in different cells.
  [[nodiscard]] double shared_variance(const Matrix& points, const Vector& weighted_sds) const;

  /// Sets the mean and the numerical variance.
  void sample_mean(const AnyMeasure& measure, const MeansRule& rule,
                   IntegralPosterior& posterior) const;

  [[nodiscard]] Quadrature integral_by(const AnyMeasure& measure, const MeansRule& rule) const;

  Hyperparameters found_;
  Observations data_;
  AnyMeasure measure_;
  MeansRule rule_;
  std::uint64_t seed_;
  std::size_t memory_budget_;
  /// The exact process on a few of the rows.
  Lazy<std::shared_ptr<const ExactProcess>> coarse_;
  mutable std::mutex mutex_;
  mutable std::optional<Cells> cells_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/vecchia/integral.ipp>
#include <bquad/models/vecchia/process.ipp>
#endif
