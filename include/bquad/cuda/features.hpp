#pragma once

// Fourier features on the device, a block of points at a time.

#include <bquad/core/ranges.hpp>
#include <bquad/cuda/context.hpp>
#include <bquad/kernels/execution.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/spectra/features.hpp>

namespace bquad::detail::gpu {

/// At most about so many, for the cosines and sines of so many frequencies at one point.
inline double wave_operations(Index frequencies, Index dimension) {
  constexpr double for_both_series = 60;
  return static_cast<double>(frequencies) * (for_both_series + 2 * static_cast<double>(dimension));
}

inline Vector sum_of_cosines(const Context& context, const Points& x, const Matrix& frequencies,
                             const Vector& amplitudes, const Vector& offsets) {
  context.require_memory("holding the frequencies", 8 * static_cast<double>(frequencies.size()),
                         "use fewer");
  const Context::Turn turn(context);
  Array turns = context.array();
  Array heights = context.array();
  Array starts = context.array();
  Array points = context.array();
  Array shares = context.array();
  Array totals = context.array();
  SumCosines task{.phases = {.x = {}, .turns = turns.holding(frequencies.transpose() / two_pi)},
                  .amplitudes = heights.holding(amplitudes),
                  .offsets = starts.holding(offsets),
                  .shares = {}};
  Vector values(x.rows());
  const Index block = std::min(context.block_rows(x.cols()),
                               context.launch_rows(wave_operations(offsets.size(), x.cols())));
  for_each_range(0, x.rows(), block, [&](Index first, Index rows) {
    task.phases.x = points.holding(x.middleRows(first, rows));
    task.shares = shares.shaped(rows, context.slices(rows, offsets.size()));
    const View sums = totals.zeros(rows, 1);
    add_sums(task, rows, sums);
    download(sums, values.segment(first, rows));
  });
  return values;
}

/// The sums stay on the device until the last block. The host prepares each block while the device
/// works on the one before.
inline FeatureSums feature_sums(const Context& context, const Points& x, const Vector& origin,
                                const Matrix& frequencies, double scale, const Matrix& strengths) {
  const Index features = 2 * frequencies.rows();
  const Index dimension = x.cols();
  const Index width = dimension + 1 + strengths.cols();
  context.require_memory(text("a model with ", features, " features"),
                         2 * static_cast<double>(features * (features + width)), "use fewer");
  const Context::Turn turn(context);
  Array turns = context.array();
  Array inputs = context.array();
  Array columns = context.array();
  Array gram_storage = context.array();
  Array product_storage = context.array();
  const View all_turns = turns.holding(frequencies.transpose() / two_pi);
  const View gram = gram_storage.zeros(features, features);
  const View products = product_storage.zeros(features, strengths.cols());
  Matrix table;
  // A row also costs its share of cuBLAS's update of the Gram matrix.
  const Index tallest = context.launch_rows(wave_operations(frequencies.rows(), dimension) +
                                            square(static_cast<double>(features)));
  for_each_range(0, x.rows(), std::min(context.block_rows(std::max(features, width)), tallest),
                 [&](Index first, Index rows) {
                   const Vector roots = strengths.rightCols(1).middleRows(first, rows).cwiseSqrt();
                   table.resize(rows, width);
                   table << x.middleRows(first, rows).rowwise() - origin.transpose(), scale * roots,
                       roots.cwiseInverse().asDiagonal() * strengths.middleRows(first, rows);
                   const View sent = inputs.holding(table);
                   const View block = columns.shaped(rows, features);
                   run(FillFeatures{{sent.middle_columns(0, dimension), all_turns},
                                    sent.middle_columns(dimension, 1),
                                    block},
                       rows, context.slices(rows, frequencies.rows()));
                   context.add_outer_product(gram, block, As::transposed);
                   context.add_product(products, block, As::transposed,
                                       sent.middle_columns(dimension + 1, strengths.cols()));
                 });
  FeatureSums sums{Vector(features * features), downloaded(products)};
  context.staging().receive(gram, sums.gram.data());
  return sums;
}

}  // namespace bquad::detail::gpu
