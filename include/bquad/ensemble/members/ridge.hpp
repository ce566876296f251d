#pragma once

// Many inputs often act through one or two weighted sums. A kernel of those sums then needs only as
// many rows as a function of one or two inputs does, and follows an edge that lies along no axis.

#include <bquad/core/types.hpp>
#include <bquad/ensemble/guards/guards.hpp>
#include <bquad/ensemble/members/member.hpp>
#include <bquad/ensemble/settings.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/observations.hpp>
#include <bquad/models/training/search_space.hpp>
#include <optional>
#include <vector>

namespace bquad::detail {

/// A kernel of the sums (x - centre) W, where x is in normal scores if the measure has any.
struct Ridge {
  /// The inputs that are summed as logarithms instead, as those of a dimensionless group are.
  std::vector<Index> logarithmic_axes;
  Vector centre;
  /// W, with a column for each sum.
  Matrix weights;
  /// Of a kernel that takes the sums, and then zeros up to the number of inputs.
  Hyperparameters kernel;
};

/// The most likely one. Nothing if the table does not suit a ridge, or if none comes near
/// `rival_error`, the root mean square of another model's held-out errors.
std::optional<Ridge> find_ridge(const Observations& data, const AnyMeasure& measure,
                                double rival_error, const Settings& settings);

/// `x` are the rows that it was found on.
Hypothesis ridge_hypothesis(const Ridge& ridge, const AnyMeasure& measure, const Matrix& x);

/// Adds a ridge to the answers, if it predicts the rows clearly better than they do.
void add_ridge(std::vector<Answer>& answers, const Observations& data, Question& question,
               const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/ridge.ipp>
#endif
