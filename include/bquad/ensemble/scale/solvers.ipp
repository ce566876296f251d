#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/exact_process.hpp>
#include <bquad/models/low_rank/process.hpp>
#include <bquad/models/sloped_process.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/numerics/empirical.hpp>
#include <utility>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE std::shared_ptr<const Process> kernel_process(const Hyperparameters& found,
                                                           Observations data,
                                                           const AnyMeasure& measure, Solver solver,
                                                           const Settings& settings) {
  const FitOptions& options = settings.fit;
  if (data.has_gradients()) {
    return std::make_shared<const SlopedProcess>(found, std::move(data), settings.rule(measure),
                                                 options.execution);
  }
  if (solver == Solver::exact) {
    require_gram_memory(data.size(), 1, options.memory_budget);
    return std::make_shared<const ExactProcess>(found, data, settings.rule(measure),
                                                options.execution);
  }
  const Observations sample = data.at_most(largest_sample, options.seed);
  const LowRankRecipe recipe = settings.low_rank_recipe(measure, static_cast<double>(data.size()),
                                                        solver == Solver::low_rank_anywhere);
  const LearnedBasis learned = basis_for(
      found, {{}, &sample, bounding_box(data.x), 0, options.memory_budget, options.progress},
      options.seed, recipe.basis);
  return std::make_shared<const LowRankProcess>(learned, std::move(data), options.progress);
}

/// Halves the rows across their longest side, in lengthscales, until each part is small.
inline void add_blocks(const Observations& data, const Vector& lengthscales,
                       std::vector<Observations>& blocks) {
  if (next_stage_size(tuning::nugget_block_rows, data.size()) == data.size() ||
      lengthscales.size() == 0) {
    blocks.push_back(data);
    return;
  }
  Index axis = 0;
  column_spreads(data.x).cwiseQuotient(lengthscales).maxCoeff(&axis);
  const std::vector<Index> order = ascending_order(data.x.col(axis));
  const auto middle = order.begin() + data.size() / 2;
  add_blocks(data.rows({order.begin(), middle}), lengthscales, blocks);
  add_blocks(data.rows({middle, order.end()}), lengthscales, blocks);
}

BQUAD_INLINE Hyperparameters with_nugget_for(const Observations& data, Hyperparameters found) {
  std::vector<Observations> blocks;
  add_blocks(data, lengthscales_of(found.kernel), blocks);
  const auto loss_at = [&](double log_nugget) {
    Vector losses(std::ssize(blocks));
    parallel_for(losses.size(), parallel_work, [&](Index block) {
      losses[block] = exact_likelihood(found.kernel, log_nugget, blocks[block], nullptr);
    });
    return losses.sum();
  };
  for (double loss = loss_at(found.log_nugget); found.log_nugget < 0;
       found.log_nugget += tuning::log_nugget_step) {
    const double next = loss_at(found.log_nugget + tuning::log_nugget_step);
    if (is_finite(loss) && next >= loss) {
      break;
    }
    loss = next;
  }
  return found;
}

}  // namespace bquad::detail
