// The mean temperature of a heated rod of uncertain conductivity, from runs on three meshes.

#include <bquad/bquad.hpp>
#include <cmath>
#include <iostream>
#include <vector>

namespace {

/// Solves -(k u')' = 1 with u = 0 at both ends by linear elements, and returns the mean of u. The
/// inputs are the amplitudes of two waves in ln k.
double rod_temperature(const Eigen::VectorXd& input, int cells) {
  const Eigen::ArrayXd middles = (Eigen::ArrayXd::LinSpaced(cells, 0, cells - 1) + 0.5) / cells;
  const Eigen::ArrayXd resistances =
      (-input[0] * (3 * middles).cos() - input[1] * (7 * middles).cos()).exp();
  // The heat flows away from this place, on either side.
  const double hottest = (middles * resistances).sum() / resistances.sum();
  return ((middles - hottest).square() * resistances).mean();
}

}  // namespace

int main() {
  const bquad::Uniform amplitudes{{-1, -1}, {1, 1}};
  std::vector<bquad::Level> levels;
  for (const auto& [cells, runs] : {std::pair{4, 100}, {16, 20}, {64, 6}}) {
    bquad::Level level{.x = bquad::sobol_design(amplitudes, runs, cells),
                       .y = Eigen::VectorXd(runs),
                       .cost = static_cast<double>(cells)};
    for (int run = 0; run < runs; ++run) {
      level.y[run] = rod_temperature(level.x.row(run).transpose(), cells);
    }
    levels.push_back(level);
  }

  const bquad::Surrogate rod = bquad::fit_levels(levels, amplitudes);
  std::cout << rod.integral().mean << " +- " << rod.integral().sd << '\n';
  for (const bquad::LevelSummary& level : rod.levels()) {
    std::cout << "The level with " << level.n << " runs has priority " << level.priority << '\n';
  }
}
