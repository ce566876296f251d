#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/vecchia/constants.hpp>
#include <bquad/models/vecchia/kd_tree.hpp>
#include <bquad/models/vecchia/likelihood.hpp>
#include <bquad/numerics/categorical.hpp>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

namespace bquad::detail {

/// A Gram matrix that is zero but for blocks of one size on its diagonal.
class BlockGramSystem final : public GramSystem {
 public:
  BlockGramSystem(Index blocks, Index block_rows)
      : size_(block_rows), points_(blocks), systems_(blocks) {}

  Vector fill(const AnyKernel& kernel, const Matrix& x) override {
    return stacked_parts(1, [&](Index block) -> Matrix {
      return systems_[block].fill(kernel, points_[block] = part(x, block));
    });
  }

  bool factor(const Vector& noise) override {
    Vector failures(count());
    for_each(
        [&](Index block) { failures[block] = systems_[block].factor(part(noise, block)) ? 0 : 1; });
    return failures.sum() == 0;
  }

  [[nodiscard]] double log_determinant() const override {
    return sum_of(count(), [&](Index block) { return systems_[block].log_determinant(); });
  }

  [[nodiscard]] double smallest_pivot() const override {
    return tabulate(count(), [&](Index block) { return systems_[block].smallest_pivot(); })
        .minCoeff();
  }

  [[nodiscard]] Matrix whiten(Matrix b) const override {
    return stacked_parts(b.cols(),
                         [&](Index block) { return systems_[block].whiten(part(b, block)); });
  }

  [[nodiscard]] Matrix finish_solve(Matrix b) const override {
    return stacked_parts(b.cols(),
                         [&](Index block) { return systems_[block].finish_solve(part(b, block)); });
  }

  [[nodiscard]] Vector inverse_diagonal() const override {
    return stacked_parts(1,
                         [&](Index block) -> Matrix { return systems_[block].inverse_diagonal(); });
  }

  [[nodiscard]] const CholeskyFactor& on_host() const override {
    fail<std::logic_error>("a matrix of blocks has no single factor");
  }

  Vector invert(const Matrix& directions) override {
    return stacked_parts(
        1, [&](Index block) -> Matrix { return systems_[block].invert(part(directions, block)); });
  }

  Vector gradient(double shift) override {
    std::vector<Vector> parts(count());
    for_each([&](Index block) { parts[block] = systems_[block].gradient(shift); });
    return tabulate(parts.front().size(), [&](Index p) {
      return sum_of(count(), [&](Index block) { return parts[block][p]; });
    });
  }

 private:
  [[nodiscard]] Index count() const { return std::ssize(systems_); }

  [[nodiscard]] Matrix part(const ConstBlock& whole, Index block) const {
    return tabulate(size_, whole.cols(),
                    [&](Index i, Index j) { return whole(block * size_ + i, j); });
  }

  void for_each(FunctionRef<void(Index)> body) const {
    parallel_for(count(), static_cast<double>(count() * size_ * size_), body);
  }

  [[nodiscard]] Matrix stacked_parts(Index columns, FunctionRef<Matrix(Index)> part_of) const {
    Matrix whole(count() * size_, columns);
    for_each([&](Index block) {
      const Matrix rows = part_of(block);
      for (Index j = 0; j < columns; ++j) {
        std::copy_n(column_of(rows, j), size_, column_of(whole, j) + block * size_);
      }
    });
    return whole;
  }

  Index size_;
  std::vector<Matrix> points_;
  std::vector<HostGramSystem> systems_;
};

BQUAD_INLINE Likelihood block_likelihood(Index block_rows) {
  return [block_rows](const AnyKernel& kernel, double log_nugget, const Observations& data,
                      Vector* gradient) {
    BlockGramSystem system(data.size() / block_rows, block_rows);
    return profiled_likelihood(system, kernel, log_nugget, data, gradient,
                               [&] { return WhitenedData(system, data); });
  };
}

/// Half of them go where the function is hardest to follow, which evenly spread ones might miss.
inline std::vector<Index> neighbourhood_centres(const Hyperparameters& found,
                                                const Observations& data, Index count,
                                                std::uint64_t seed) {
  const std::vector<Index> rows = data.rows_at_most(vecchia::candidate_centres, seed + 1);
  const Vector guesses = fitted_gp(found, data.at_most(vecchia::guiding_rows, seed))
                             ->mean_at(select_rows(data.x, rows));
  Vector chances =
      tabulate(guesses.size(), [&](Index i) { return square(data.y[rows[i]] - guesses[i]); });
  transform_entries(
      chances, [even = chances.mean() + square(epsilon)](double chance) { return chance + even; });
  const Categorical choice(chances);
  std::vector<Index> centres;
  for (Index stratum = 0; stratum < count; ++stratum) {
    double level = (static_cast<double>(stratum) + 0.5) / static_cast<double>(count);
    centres.push_back(rows[choice.pick(level)]);
  }
  return centres;
}

/// So many rows around each centre, one run after another.
inline Observations rows_around(const std::vector<Index>& centres, Index size,
                                const Observations& data, const Vector& weights) {
  std::vector<Index> rows(centres.size() * size);
  parallel_for(std::ssize(centres), parallel_work, [&](Index block) {
    std::vector<std::pair<double, Index>> distances(data.size());
    for (Index row = 0; row < data.size(); ++row) {
      distances[row] = {sum_of(weights.size(),
                               [&](Index axis) {
                                 return square((data.x(row, axis) - data.x(centres[block], axis)) *
                                               weights[axis]);
                               }),
                        row};
    }
    std::nth_element(distances.begin(), distances.begin() + (size - 1), distances.end());
    Index* const mine = &rows[block * size];
    for (Index i = 0; i < size; ++i) {
      mine[i] = distances[i].second;
    }
    std::sort(mine, mine + size);
  });
  return data.rows(rows);
}

/// Whether the inputs that matter have changed their proportions.
inline bool is_reshaped(const Vector& before, const Vector& after, const Vector& spreads) {
  const auto shares = [&](const Vector& weights) {
    Vector sides = tabulate(spreads.size(), [&](Index j) { return weights[j] * spreads[j]; });
    transform_entries(sides, [longest = largest_magnitude(sides)](double side) {
      return std::max(side / longest, 1 / square(vecchia::reshaping_factor));
    });
    return sides;
  };
  const Vector old = shares(before);
  const Vector fresh = shares(after);
  return largest_magnitude(tabulate(old.size(), [&](Index j) {
           return std::log(fresh[j] / old[j]);
         })) > std::log(vecchia::reshaping_factor);
}

/// Goes through the rougher kernels while they do better, or else through the smoother.
inline Hyperparameters best_smoothness(Hyperparameters best, const Observations& blocks,
                                       const Roughened& roughened, const Search& search) {
  for (const Index step : {1, -1}) {
    const double before = best.loss;
    while (const std::optional<AnyKernel> next = roughened(best.kernel, step)) {
      const Hyperparameters other =
          search.descend(*next, blocks, hints_from(best, *next, step > 0 ? 2 : 0.5), false);
      if (!(other.loss < best.loss)) {
        break;
      }
      best = other;
    }
    if (best.loss < before) {
      break;
    }
  }
  return best;
}

BQUAD_INLINE std::optional<Hyperparameters> refined_on_neighbourhoods(const Hyperparameters& first,
                                                                      const Observations& data,
                                                                      const Roughened& roughened,
                                                                      const FitOptions& options) {
  const Vector spreads = axis_spreads(data.x, Matrix::Zero(1, data.x.cols()));
  std::optional<Hyperparameters> refined;
  for (int round = 0; round < 2; ++round) {
    const Hyperparameters found = refined.value_or(first);
    const Vector weights = input_weights(found.kernel, data.x);
    const Index inputs =
        weights.size() - std::count(weights.data(), weights.data() + weights.size(), 0.0);
    const Index size =
        std::min(std::clamp(vecchia::refining_rows_per_input * inputs,
                            vecchia::fewest_refining_neighbours, vecchia::most_refining_neighbours),
                 data.size());
    const Index count = std::min(vecchia::refining_rows, data.size()) / size;
    const Observations blocks =
        rows_around(neighbourhood_centres(found, data, count, options.seed), size, data, weights);
    const Likelihood likelihood = block_likelihood(size);
    // Fresh starts are scaled to a neighbourhood.
    const double share = std::pow(static_cast<double>(size) / static_cast<double>(data.size()),
                                  1 / static_cast<double>(std::max(inputs, Index{1})));
    const Vector sides = tabulate(spreads.size(), [&](Index j) { return share * spreads[j]; });
    const Search search{likelihood, sides, options,
                        vecchia::least_refining_step * static_cast<double>(blocks.size())};
    const double before = likelihood(found.kernel, found.log_nugget, blocks, nullptr);
    const Hyperparameters best =
        best_smoothness(search.carry_on(found, blocks, true), blocks, roughened, search);
    if (!(best.loss < before - vecchia::least_refining_gain * static_cast<double>(blocks.size())) ||
        std::max(best.log_nugget, found.log_nugget) < std::log(vecchia::rounding_nugget)) {
      break;
    }
    refined = best;
    if (!is_reshaped(weights, input_weights(best.kernel, data.x), spreads)) {
      break;
    }
  }
  return refined;
}

}  // namespace bquad::detail
