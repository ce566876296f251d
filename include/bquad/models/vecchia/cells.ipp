#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/vecchia/cells.hpp>
#include <bquad/models/vecchia/constants.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// What a neighbourhood's factor says of its last rows, which are the cell's own. Their part of the
/// inverse needs only the last block of the factor.
struct LastRows {
  LastRows(const ExactGp& gp, Index count) : white(gp.factor(), gp.data()) {
    const Matrix& lower = gp.factor().lower();
    const Index first = lower.rows() - count;
    const CholeskyFactor last = CholeskyFactor::from_lower(tabulate(
        count, count, [&](Index i, Index j) { return i < j ? 0 : lower(first + i, first + j); }));
    const Vector inverse = last.inverse_diagonal();
    const Matrix ones = last.finish_solve(
        tabulate(count, 1, [&](Index i, Index) { return white.ones[first + i]; }));
    variances = tabulate(count, [&](Index i) {
      return 1 / std::max(inverse[i] - white.mean_variance * square(ones(i, 0)),
                          epsilon / gp.kernel_scale());
    });
    function_variances = tabulate(count, [&](Index i) {
      return std::max(variances[i] - gp.settings().noise[first + i], 0.0);
    });
  }

  WhitenedData white;
  /// Of each when it is held out, with its noise and without.
  Vector variances;
  Vector function_variances;
};

BQUAD_INLINE Cells::Cells(const Hyperparameters& found, const Observations& data,
                          std::size_t memory_budget, const Progress& progress)
    : found_(found),
      data_(data),
      kernel_scale_(variances(found.kernel, data.at_most(vecchia::coarse_rows, 0).x).mean()),
      tree_(data.x, input_weights(found.kernel, data.x)),
      held_out_{Vector(data.size()), Vector(data.size())} {
  const Index cell_rows = choose_cell_rows();
  const std::vector<Index> nodes = tree_.cells(cell_rows);
  const Index count = std::ssize(nodes);
  const double bytes = sizeof(double) * static_cast<double>(count) *
                       square(static_cast<double>(vecchia::neighbours_per_row * cell_rows));
  const bool keep = bytes <= std::min(vecchia::kept_bytes, static_cast<double>(memory_budget) / 4);
  places_ = places_among(nodes, tree_.size());
  cells_.resize(count);
  parallel_for(count, infinity, [&](Index place) {
    report(progress, "adding rows", place, count);
    solve(cells_[place] = unsolved(nodes[place], cell_rows), keep);
  });
  settle_amplitudes();
}

BQUAD_INLINE Cell Cells::unsolved(Index node, Index cell_rows) const {
  return {node, tree_.neighbourhood(node, vecchia::neighbours_per_row * cell_rows)};
}

BQUAD_INLINE std::shared_ptr<const ExactGp> Cells::gp(const Cell& cell) const {
  if (cell.gp) {
    return cell.gp;
  }
  Observations rows = data_.rows(cell.rows);
  Vector noise = Nugget{rows, found_.log_nugget, kernel_scale_}.relative_noise();
  transform_entries(noise, [&](double share) { return kernel_scale_ * share; });
  return shared_new<const ExactGp>(found_.kernel, std::move(rows),
                                   ExactGp::Settings{.noise = std::move(noise)});
}

BQUAD_INLINE double Cells::trial_variance(Index leaf, Index cell_rows) const {
  const std::vector<Index> own = tree_.rows(leaf);
  Index node = 0;
  while (tree_[node].count > cell_rows && node != leaf) {
    const Index child = tree_[node].child;
    node = child + (tree_[leaf].first >= tree_[child + 1].first ? 1 : 0);
  }
  Cell cell = unsolved(node, cell_rows);
  std::erase_if(cell.rows,
                [&](Index row) { return std::find(own.begin(), own.end(), row) != own.end(); });
  cell.rows.insert(cell.rows.end(), own.begin(), own.end());
  return LastRows(*gp(cell), std::ssize(own)).function_variances.mean();
}

BQUAD_INLINE Index Cells::choose_cell_rows() const {
  const double most = std::min(std::sqrt(vecchia::most_work / static_cast<double>(data_.size())),
                               static_cast<double>(vecchia::most_neighbours)) /
                      vecchia::neighbours_per_row;
  // The sizes that halving gives.
  std::vector<Index> sizes;
  for (Index size = data_.size(); sizes.empty() || sizes.front() > vecchia::least_cell_rows;
       size = ceil_div(size, 2)) {
    if (static_cast<double>(size) <= most || size <= vecchia::least_cell_rows) {
      sizes.insert(sizes.begin(), size);
    }
  }
  const std::vector<Index> leaves = tree_.cells(sizes.front());
  const std::vector<Index> tried = random_subset(
      std::ssize(leaves), std::min<Index>(vecchia::trial_cells, std::ssize(leaves)), 0);
  const auto variance_at = [&](Index size) {
    Vector logarithms(std::ssize(tried));
    parallel_for(logarithms.size(), parallel_work, [&](Index i) {
      logarithms[i] = std::log(trial_variance(leaves[tried[i]], size) + epsilon * kernel_scale_);
    });
    return std::exp(logarithms.mean());
  };
  double variance = sizes.size() > 1 ? variance_at(sizes.front()) : 0;
  for (std::size_t i = 1; i < sizes.size() && sizes[i] <= vecchia::largest_trial_cell; ++i) {
    const double before = std::exchange(variance, variance_at(sizes[i]));
    if (variance > vecchia::worthwhile_variance * before) {
      return sizes[i - 1];
    }
  }
  return sizes.back();
}

BQUAD_INLINE void Cells::solve(Cell& cell, bool keep) {
  const std::shared_ptr<const ExactGp> own = gp(cell);
  const Index count = tree_[cell.node].count;
  const LastRows last(*own, count);
  cell.solved = own->solved_values();
  cell.level = last.white.mean;
  cell.amplitude = Nugget{own->data(), found_.log_nugget, kernel_scale_}.amplitude(
      last.white.residual.squaredNorm());
  cell.greatest_variance = largest_magnitude(last.function_variances);
  cell.gp = keep ? own : nullptr;
  for (Index i = 0, place = cell.solved.size() - count; i < count; ++i, ++place) {
    const Index row = cell.rows[place];
    held_out_.mean[row] = data_.y[row] - cell.solved[place] * last.variances[i];
    held_out_.sd[row] = std::sqrt(last.variances[i]);
  }
}

BQUAD_INLINE void Cells::settle_amplitudes() {
  const double pooled = sum_of(std::ssize(cells_),
                               [&](Index place) {
                                 return cells_[place].amplitude *
                                        static_cast<double>(tree_[cells_[place].node].count);
                               }) /
                        static_cast<double>(data_.size());
  for (Cell& cell : cells_) {
    cell.amplitude = std::lerp(
        cell.amplitude, pooled,
        vecchia::pooled_rows / (vecchia::pooled_rows + static_cast<double>(cell.rows.size())));
    for (const Index row : tree_.rows(cell.node)) {
      held_out_.sd[row] *= std::sqrt(cell.amplitude);
    }
  }
  const double signal = pooled * kernel_scale_;
  fit_ = {.lengthscales = lengthscales_of(found_.kernel),
          .signal_variance = signal,
          .noise_variance = data_.noise_given() ? data_.noise.mean()
                                                : signal * (std::exp(found_.log_nugget) +
                                                            noise_floor(neighbours()))};
  summarise_leave_one_out(fit_, held_out_, data_.y);
}

BQUAD_INLINE void Cells::for_each(
    const Points& x, FunctionRef<void(const Cell&, const std::vector<Index>&)> body) const {
  std::vector<std::vector<Index>> groups(cells_.size());
  std::vector<Index> occupied;
  for (Index row = 0; row < x.rows(); ++row) {
    Index node = 0;
    while (places_[node] < 0) {
      node = tree_.child_for(node, x, row);
    }
    if (groups[places_[node]].empty()) {
      occupied.push_back(places_[node]);
    }
    groups[places_[node]].push_back(row);
  }
  parallel_for(std::ssize(occupied), static_cast<double>(x.size() * neighbours()),
               [&](Index i) { body(cells_[occupied[i]], groups[occupied[i]]); });
}

BQUAD_INLINE Vector Cells::mean_at(const Points& x) const {
  Vector means(x.rows());
  for_each(x, [&](const Cell& cell, const std::vector<Index>& rows) {
    const Matrix sums = kernel_times(found_.kernel, select_rows(x, rows),
                                     select_rows(data_.x, cell.rows), cell.solved);
    for (Index i = 0; i < sums.rows(); ++i) {
      means[rows[i]] = cell.level + sums(i, 0);
    }
  });
  return means;
}

}  // namespace bquad::detail
