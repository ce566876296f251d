#pragma once

// The search for one or two weighted sums of the inputs, through which alone the function varies.

#include <bquad/ensemble/maps/input_map.hpp>
#include <bquad/ensemble/settings.hpp>
#include <bquad/models/training/search_space.hpp>
#include <optional>

namespace bquad::detail {

struct Ridge {
  /// To the sums, and then zeros up to the number of inputs. It sums normal scores if the measure
  /// has any, or logarithms, as those of a dimensionless group are.
  SharedMap map;
  Hyperparameters kernel;
};

double root_mean_square_of(const Vector& errors);

/// Held-out errors flatter by about this, since the weights were fitted to every row.
inline double ridge_optimism(Index weights, Index rows) {
  return static_cast<double>(rows + weights) / static_cast<double>(rows - weights);
}

/// The most likely one. Nothing if the table does not suit a ridge, or if none comes near
/// `rival_error`, the root mean square of another model's held-out errors.
std::optional<Ridge> find_ridge(const Observations& data, const AnyMeasure& measure,
                                double rival_error, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/search/ridge_search.ipp>
#endif
