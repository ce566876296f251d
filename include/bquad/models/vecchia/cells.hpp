#pragma once

// Vecchia's approximation, in blocks: space is cut into cells, and within each the function is
// conditioned exactly on the cell's rows and on their nearest neighbours. With m rows in a
// neighbourhood, it costs N m^2 to solve, and m to evaluate at a point.

#include <bquad/models/exact_gp.hpp>
#include <bquad/models/training/search_space.hpp>
#include <bquad/models/vecchia/kd_tree.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

struct Cell {
  Index node = 0;
  /// The neighbourhood, which ends with the cell's own rows.
  std::vector<Index> rows{};
  /// The mean at x is `level` plus k(x, rows) `solved`.
  Vector solved{};
  double level = 0;
  /// Each cell has its own, unless the noise is given, so that the sd follows the roughness.
  double amplitude = 0;
  /// The function's greatest variance at a held-out row of the cell, at unit amplitude.
  double greatest_variance = 0;
  /// At unit amplitude; null if there is no room to keep it.
  std::shared_ptr<const ExactGp> gp{};
};

class Cells {
 public:
  /// It refers to the first two.
  Cells(const Hyperparameters& found, const Observations& data, std::size_t memory_budget,
        const Progress& progress);

  [[nodiscard]] Index size() const { return std::ssize(cells_); }
  [[nodiscard]] const KdTree& tree() const { return tree_; }
  [[nodiscard]] const Prediction& leave_one_out() const { return held_out_; }
  [[nodiscard]] const FitSummary& fit() const { return fit_; }

  /// The rows of a typical neighbourhood.
  [[nodiscard]] Index neighbours() const { return std::ssize(cells_.front().rows); }

  /// Calls body(cell, rows) for each cell that holds some rows of x, on any thread.
  void for_each(const Points& x,
                FunctionRef<void(const Cell&, const std::vector<Index>&)> body) const;

  [[nodiscard]] std::shared_ptr<const ExactGp> gp(const Cell& cell) const;

  [[nodiscard]] Vector mean_at(const Points& x) const;

 private:
  [[nodiscard]] Cell unsolved(Index node, Index cell_rows) const;

  /// The function's mean variance at a node's held-out rows, were the cells of this size.
  [[nodiscard]] double trial_variance(Index leaf, Index cell_rows) const;

  /// Larger cells cost more, and help a smooth function far more than a rough one.
  [[nodiscard]] Index choose_cell_rows() const;

  /// Also sets its rows of `held_out_`, at unit amplitude.
  void solve(Cell& cell, bool keep);

  void settle_amplitudes();

  const Hyperparameters& found_;
  const Observations& data_;
  double kernel_scale_;
  KdTree tree_;
  std::vector<Cell> cells_;
  std::vector<Index> places_;  // of each node among the cells, or -1
  Prediction held_out_;
  FitSummary fit_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/vecchia/cells.ipp>
#endif
