#pragma once

// A function that is a sum of a few known terms, with coefficients found by least squares.

#include <bquad/models/process.hpp>
#include <bquad/operators/feature_means.hpp>
#include <memory>
#include <optional>
#include <string>

namespace bquad::detail {

class Trend {
 public:
  Trend() = default;
  Trend(const Trend&) = delete;
  Trend& operator=(const Trend&) = delete;
  virtual ~Trend() = default;

  [[nodiscard]] virtual std::string name() const = 0;

  /// The number of terms.
  [[nodiscard]] virtual Index size() const = 0;

  /// A column for each term.
  [[nodiscard]] virtual Matrix features(const Points& x) const = 0;

  [[nodiscard]] virtual FeatureMeans means(const AnyMeasure& measure) const = 0;

  /// For each input, the first-order and the total Sobol index and the Shapley effect of the trend
  /// with these coefficients, under the independent inputs that it was made for. Empty if they have
  /// no closed form.
  [[nodiscard]] virtual Matrix variance_shares(const Vector& /*coefficients*/) const { return {}; }

  /// The logarithm of the number of trends that the search could have returned in its place.
  [[nodiscard]] virtual double log_choices() const = 0;
};

/// The best of many trends has smaller residuals than it deserves. This is about the factor by
/// which their variance is too small.
double selection_factor(const Trend& trend, Index rows);

/// The root of each row's precision, relative to the greatest; all 1 unless the noise is given.
Vector root_precisions(const Observations& data);

/// What is left of any values once some columns have been fitted to them.
class LeastSquares {
 public:
  explicit LeastSquares(Matrix features);

  /// The values themselves, if the columns are dependent.
  [[nodiscard]] Vector residuals(Vector values) const;

 private:
  Matrix features_;
  CholeskyFactor factor_;
};

/// A trend, with independent errors about it. It costs N size^2, so it serves any number of rows.
class TrendProcess final : public Process {
 public:
  /// Throws `Unsupported` if the rows do not determine the coefficients.
  TrendProcess(std::shared_ptr<const Trend> trend, Observations data, AnyMeasure measure);

  [[nodiscard]] const Observations& data() const override { return data_; }
  [[nodiscard]] BQUAD_INLINE Estimate summary() const override;
  [[nodiscard]] Vector mean_at(const Points& x) const override {
    return evaluate(x, coefficients_);
  }
  [[nodiscard]] double mean_terms() const override { return static_cast<double>(trend_->size()); }
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& x) const override;
  [[nodiscard]] BQUAD_INLINE Matrix deviations(const Points& x, Index count,
                                               Random& random) const override;
  [[nodiscard]] double unexplained_variance() const override { return error_variance_; }
  [[nodiscard]] BQUAD_INLINE Prediction leave_one_out() const override;
  [[nodiscard]] Quadrature integral() const override { return quadrature(measure_); }
  [[nodiscard]] std::optional<Quadrature> integral_over(const AnyMeasure& other) const override {
    return quadrature(other);
  }
  [[nodiscard]] Matrix variance_shares() const override {
    return trend_->variance_shares(coefficients_);
  }
  [[nodiscard]] BQUAD_INLINE IntegralPosterior
  weighted_sum(const WeightedPoints& set) const override;
  [[nodiscard]] BQUAD_INLINE Vector held_out_shifts(const Vector& weights,
                                                    const RowGroups& groups) const override;

 private:
  [[nodiscard]] Vector evaluate(const Points& x, const Vector& coefficients) const;

  /// f' (F'F)^-1 f at each point.
  [[nodiscard]] Vector leverages(const Points& x) const;

  /// The posterior of a linear functional, from its value for each term.
  [[nodiscard]] IntegralPosterior functional(const Vector& means) const;

  [[nodiscard]] Quadrature quadrature(const AnyMeasure& measure) const;

  std::shared_ptr<const Trend> trend_;
  Observations data_;
  AnyMeasure measure_;
  Vector roots_;
  CholeskyFactor factor_;
  Vector coefficients_;
  Vector residuals_;
  Vector held_out_errors_;
  double error_variance_ = 0;  // of a row of precision 1
};

/// The sum of the trend's features over weighted points.
Vector feature_sums(const Trend& trend, const Points& x, const Vector& weights);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/trends/trend.ipp>
#endif
