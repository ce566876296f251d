#include "stream.hpp"

#include <bquad/diagnostics/coverage.hpp>
#include <bquad/models/low_rank/accumulator.hpp>

namespace programs {
namespace {

/// A uniform sample of the rows seen, and the rows that hold each column's extremes.
class Survey {
 public:
  Survey(Index columns, std::uint64_t seed)
      : sample_(bquad::detail::largest_sample, columns),
        extremes_(2 * columns, columns),
        random_(bquad::detail::random_for(seed, bquad::detail::Stream::subset)) {}

  void add(const Matrix& block) {
    for (Index column = 0; column < block.cols(); ++column) {
      Index row = 0;
      if (block.col(column).minCoeff(&row);
          rows_ == 0 || block(row, column) < extremes_(2 * column, column)) {
        extremes_.row(2 * column) = block.row(row);
      }
      if (block.col(column).maxCoeff(&row);
          rows_ == 0 || block(row, column) > extremes_(2 * column + 1, column)) {
        extremes_.row(2 * column + 1) = block.row(row);
      }
    }
    for (Index row = 0; row < block.rows(); ++row, ++rows_) {
      const Index place =
          rows_ < sample_.rows() ? rows_ : static_cast<Index>(random_() % (rows_ + 1));
      if (place < sample_.rows()) {
        sample_.row(place) = block.row(row);
      }
    }
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] bquad::Box bounds(Index dimension) const {
    return bquad::detail::bounding_box(extremes_.leftCols(dimension));
  }

  /// It varies in this column if the table does.
  [[nodiscard]] Matrix sample(Index column) const {
    Matrix rows = sample_.topRows(std::min(rows_, sample_.rows()));
    rows.topRows(2) = extremes_.middleRows(2 * column, 2);
    return rows;
  }

 private:
  Matrix sample_;
  Matrix extremes_;
  bquad::Random random_;
  Index rows_ = 0;
};

/// One target's model, from its sample to its result.
class StreamedTarget {
 public:
  StreamedTarget(const Method& method, const Matrix& sample, Index column, const bquad::Box& bounds,
                 double rows)
      : method_(method),
        column_(column),
        dimension_(method.measure.dimension),
        sample_(bquad::detail::standardised_observations(
            sample.leftCols(dimension_), sample.col(column), method.options, dimension_)) {
    namespace detail = bquad::detail;
    detail::require(!detail::is_constant(sample_), "the target is ", sample_.offset,
                    " in every row looked at, so there is nothing to fit");
    const Matrix probes = detail::typical_points(method.measure, detail::coverage_probes);
    warnings_ = detail::coverage_warnings(sample_.x, probes);
    learned_ = method.recipe(rows).learn({method.kernel(), &sample_, bounds, 0,
                                          method.options.memory_budget, method.options.progress},
                                         detail::axis_spreads(sample_.x, probes), method.options);
    bquad::detail::AnyMeasure probability = method.measure;
    probability.mass = 1;
    accumulator_ = std::make_unique<bquad::Accumulator>(learned_.basis, probability);
  }

  void add(const Matrix& block) {
    const Vector y = standardised(block);
    accumulator_->add(block.leftCols(dimension_), y);
    total_ += y.sum();
  }

  void solve() {
    const bool given = sample_.noise_given();
    posterior_ = std::make_shared<bquad::StreamedPosterior>(bquad::detail::StreamAccess::posterior(
        *accumulator_,
        {learned_.amplitude, given ? sample_.noise[0] / learned_.amplitude : learned_.ridge, true,
         !given}));
  }

  void recheck(const Matrix& block) {
    posterior_->recheck(block.leftCols(dimension_), standardised(block));
  }

  [[nodiscard]] Result result() const {
    namespace detail = bquad::detail;
    const detail::Observations shown = sample_.at_most(most_plotted_rows, 0);
    Result result{.target = {},
                  .inputs = {},
                  .estimate = posterior_->estimate(),
                  .x = shown.x,
                  .y = (sample_.scale * shown.y).array() + sample_.offset,
                  .held_out = {},
                  .predict = {}};
    detail::finish_fit(result.estimate, learned_, sample_);
    detail::warn_all(result.estimate.warnings, warnings_);
    detail::restore_units(result.estimate, sample_.offset, sample_.scale, method_.measure.mass);
    result.plain_average =
        (sample_.offset + sample_.scale * total_ / static_cast<double>(accumulator_->size())) *
        method_.measure.mass;
    result.predict = [posterior = posterior_, offset = sample_.offset,
                      scale = sample_.scale](const Matrix& x) {
      return detail::in_user_units(posterior->predict(x), offset, scale);
    };
    return result;
  }

 private:
  [[nodiscard]] Vector standardised(const Matrix& block) const {
    return (block.col(column_).array() - sample_.offset) / sample_.scale;
  }

  const Method& method_;
  Index column_;
  Index dimension_;
  bquad::detail::Observations sample_;
  std::vector<bquad::Warning> warnings_;
  bquad::detail::LearnedBasis learned_;
  std::unique_ptr<bquad::Accumulator> accumulator_;
  std::shared_ptr<bquad::StreamedPosterior> posterior_;
  double total_ = 0;
};

}  // namespace

std::vector<Result> integrate_stream(Table& table, const std::vector<Index>& columns,
                                     Matrix first_block, const Method& method) {
  const Index dimension = method.measure.dimension;
  const Index block_rows = std::max(most_values_held / 8 / std::ssize(columns), Index{1});
  const auto read_on = [&](std::string_view stage, const std::function<void(const Matrix&)>& use) {
    for (Matrix block; (block = table.read(columns, block_rows)).rows() > 0;) {
      bquad::detail::report(method.options.progress, stage, table.fraction());
      use(block);
    }
  };
  Survey survey(std::ssize(columns), method.options.seed);
  survey.add(first_block);
  if (table.can_rewind()) {
    first_block = Matrix(0, first_block.cols());
    read_on("reading", [&](const Matrix& block) { survey.add(block); });
    table.rewind();
  }
  bquad::Box bounds = survey.bounds(dimension);
  if (!table.can_rewind() &&
      method.measure.support) {  // later rows may lie anywhere in the measure
    const bquad::Box support = method.measure.support(1e-10);
    bounds = {bounds.lower.cwiseMin(support.lower), bounds.upper.cwiseMax(support.upper)};
  }
  std::vector<StreamedTarget> targets;
  for (Index column = dimension; column < std::ssize(columns); ++column) {
    targets.emplace_back(method, survey.sample(column), column, bounds,
                         static_cast<double>(survey.rows()));
  }
  const auto on_each = [&](void (StreamedTarget::*step)(const Matrix&)) {
    return [&targets, step](const Matrix& block) {
      for (StreamedTarget& target : targets) {
        (target.*step)(block);
      }
    };
  };
  on_each (&StreamedTarget::add)(first_block);
  first_block = Matrix();
  read_on("accumulating", on_each(&StreamedTarget::add));
  std::for_each(targets.begin(), targets.end(), std::mem_fn(&StreamedTarget::solve));
  if (table.can_rewind()) {
    table.rewind();
    read_on("checking", on_each(&StreamedTarget::recheck));
  }
  std::vector<Result> results;
  std::transform(targets.begin(), targets.end(), std::back_inserter(results),
                 std::mem_fn(&StreamedTarget::result));
  return results;
}

}  // namespace programs
