#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/kernels/sums/series_sums.hpp>
#include <bquad/operators/point_sums.hpp>
#include <bquad/operators/sample_sums.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE KernelMeans sample_means(const AnyKernel& kernel, const Samples& samples) {
  const Index count = samples.weights().size();
  const Index parts = ceil_div(count, largest_point_set);
  std::vector<WeightedPoints> sets;
  std::vector<double> shares;
  for (Index part = 0; part < parts; ++part) {
    std::vector<Index> rows;
    for (Index row = part; row < count; row += parts) {
      rows.push_back(row);
    }
    const Vector weights = select_rows(samples.weights(), rows);
    if (weights.sum() > 0) {
      shares.push_back(weights.sum());
      sets.push_back({select_rows(samples.points(), rows), weights / shares.back()});
    }
  }
  // The digits matter to a smooth fit, so they are given up only for sums that would take seconds.
  constexpr Index most_direct_parts = 8;
  KernelMeans means =
      point_sum_means("analytic",
                      shared_new<const PointSums>(kernel, std::move(sets), Numbers(shares).values(),
                                                  Execution(), parts <= most_direct_parts),
                      0);
  means.total = Lazy<double>([=] {
    if (parts > most_direct_parts) {
      if (const auto series =
              SeriesSums::if_quicker(kernel, {{samples.points(), samples.weights()}})) {
        return series->total(0, 0);
      }
    }
    return kernel_quadratic_form(kernel, samples.points(), samples.weights());
  });
  return means;
}

BQUAD_INLINE KernelMeans AnalyticOrSums::means(const AnyKernel& kernel, const AnyMeasure& measure,
                                               double aim) {
  return measure.samples ? sample_means(kernel, *measure.samples)
                         : Analytic::means(kernel, measure, aim);
}

}  // namespace bquad::detail
