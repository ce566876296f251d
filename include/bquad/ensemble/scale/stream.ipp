#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/diagnostics/lattice_rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/joint_search.hpp>
#include <bquad/ensemble/members/lattice.hpp>
#include <bquad/ensemble/members/low_rank.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/scale/stream.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/low_rank/accumulator.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

namespace bquad::detail {

/// A uniform sample of the rows seen, and the rows that hold each column's extremes.
class Reservoir {
 public:
  Reservoir(Index rows, Index columns, std::uint64_t seed)
      : sample_(rows, columns),
        extremes_(2 * columns, columns),
        random_(random_for(seed, Stream::subset)) {}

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
    require_countable(static_cast<double>(rows_) + static_cast<double>(block.rows()));
    for (Index row = 0; row < block.rows(); ++row, ++rows_) {
      const Index place =
          rows_ < sample_.rows() ? rows_ : static_cast<Index>(random_() % (rows_ + 1));
      if (place < sample_.rows()) {
        sample_.row(place) = block.row(row);
      }
    }
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Box bounds(Index dimension) const {
    return bounding_box(extremes_.leftCols(dimension));
  }

  /// It varies in this column if the table does.
  [[nodiscard]] Matrix sample(Index column) const {
    Matrix rows = sample_.topRows(std::min(rows_, sample_.rows()));
    if (rows_ > sample_.rows()) {
      rows.topRows(2) = extremes_.middleRows(2 * column, 2);
    }
    return rows;
  }

 private:
  Matrix sample_;
  Matrix extremes_;
  Random random_;
  Index rows_ = 0;
};

inline bool has_other_members(const Settings& settings) {
  return !settings.model.kernel && !settings.is_low_rank();
}

inline Index sample_rows(Index columns, const AnyMeasure& measure, const Settings& settings) {
  // Each column of values has a table of its own, of which its members hold about 8 copies.
  const Index values =
      std::min(tuning::held_stream_values,
               static_cast<Index>(settings.fit.memory_budget / sizeof(double) / 8));
  const Index width = (measure.dimension + 1) * (columns - measure.dimension);
  return std::max(has_other_members(settings) ? values / width : 0, largest_sample);
}

/// One column's model, from its sample to its ensemble.
class StreamedColumn {
 public:
  /// `is_counted` says that `rows` are all of the stream's, and that the sample is of them all.
  StreamedColumn(const Matrix& sample, Index column, const Box& bounds, double rows,
                 bool is_counted, const AnyMeasure& measure, const Settings& settings)
      : measure_(measure),
        settings_(settings),
        column_(column),
        bounds_(bounds),
        rows_(rows),
        table_(sample.leftCols(measure.dimension), sample.col(column), measure, settings),
        subset_(random_rows(table_.data, largest_sample, settings.fit.seed)) {
    require(!is_constant(table_.data), "the values are ", table_.data.offset,
            " in every row looked at, so there is nothing to fit");
    learned_ = settings.learn_basis(measure, subset_->data, bounds, rows);
    if (has_other_members(settings)) {
      fit_to_sample();
    }
    if (is_outdone_ && is_counted) {
      return;
    }
    AnyMeasure probability = measure;
    probability.mass = 1;
    accumulator_ = std::make_unique<Accumulator>(learned_.basis, probability);
  }

  void add(const Matrix& block) {
    const Points x = block.leftCols(measure_.dimension);
    require_known_categories(x, measure_, settings_.input_names);
    const Vector y = standardised(block);
    count_ += block.rows();
    if (accumulator_) {
      accumulator_->add(x, y);
    }
    if (!on_sample_.empty()) {
      squared_errors_ += (on_sample_.front().member->mean_at(x) - y).squaredNorm();
    }
  }

  /// Returns whether it needs the rows again.
  bool solve() {
    if (accumulator_) {
      posterior_ = std::make_unique<StreamedPosterior>(
          StreamAccess::posterior(*accumulator_, regression_settings()));
    }
    return posterior_ != nullptr;
  }

  void recheck(const Matrix& block) {
    if (posterior_) {
      posterior_->recheck(block.leftCols(measure_.dimension), standardised(block));
    }
  }

  [[nodiscard]] std::shared_ptr<const Ensemble> ensemble() const {
    Question question(measure_, true, settings_);
    std::vector<Answer> answers = on_sample_;
    for (Answer& answer : answers) {
      allow_for_errors(answer, squared_errors_ / static_cast<double>(count_));
    }
    if (posterior_) {
      add_streamed_member(answers, question);
    }
    for (Answer& answer : answers) {  // whichever leads speaks for the whole stream
      answer.estimate.n = count_;
    }
    return shared_new<const Ensemble>(table_, std::move(answers), question, settings_);
  }

 private:
  void fit_to_sample() {
    Question question(measure_, true, settings_);
    const std::vector<Answer> first_fits =
        fit_on_subset(table_.data, tuning::search_rows, question, settings_);
    const Average tested = tested_on_the_rest(first_fits, table_.data);
    const Answer& kernel = tested.answers()[tested.leading_kernel()];
    on_subset_ = kernel.member;
    // A basis that lacks part of its kernel keeps that doubt, however many rows it sees.
    const double streamed_sd = std::sqrt(learned_.amplitude * learned_.basis->least_variance() +
                                         square(kernel.estimate.sd) * tuning::search_rows / rows_);
    const bool has_more_rows =
        next_stage_size(tuning::search_rows, table_.data.size()) < table_.data.size();
    on_sample_ = has_more_rows
                     ? extend_members(first_fits, table_.data, question, settings_, streamed_sd)
                     : tested.answers();
    if (!on_sample_.empty()) {
      const Average average(on_sample_);
      on_sample_ = average.answers();
      is_outdone_ = on_sample_[average.leading_kernel()].member->solver == Solver::vecchia &&
                    !learned_.basis->faithful &&
                    on_sample_.front().estimate.sd < tuning::outdoing_sd * streamed_sd;
    }
  }

  void add_streamed_member(std::vector<Answer>& answers, Question& question) const {
    Estimate estimate = posterior_->estimate();
    finish_fit(estimate, learned_, subset_->data);
    const SharedPrior prior =
        low_rank_prior(learned_, bounds_, rows_,
                       StreamedSums{StreamAccess::sums(*accumulator_), regression_settings(),
                                    estimate, StreamAccess::regression(*posterior_)});
    Member streamed{{input_map(measure_), {}, prior}, subset_, Solver::low_rank};
    streamed.on_subset = on_subset_;
    answers.push_back(question.answer(fitted(std::move(streamed), settings_)));
    // A member that has seen fewer rows and is less sure has nothing to add.
    std::erase_if(answers, [sd = answers.back().estimate.sd](const Answer& each) {
      return each.estimate.sd > sd;
    });
    for (Answer& answer : answers) {
      if (estimate.fit.leave_one_out_coverage == 0) {
        warn_all(answer.estimate.warnings, estimate.warnings);
      }
    }
  }

  [[nodiscard]] RegressionSettings regression_settings() const {
    const bool given = table_.data.noise_given();
    return {learned_.amplitude, given ? table_.data.noise[0] / learned_.amplitude : learned_.ridge,
            true, !given};
  }

  [[nodiscard]] Vector standardised(const Matrix& block) const {
    return shifted(copy_of_column(block, column_), -table_.data.offset) / table_.data.scale;
  }

  const AnyMeasure& measure_;
  const Settings& settings_;
  Index column_;
  Box bounds_;
  double rows_;
  Table table_;
  std::shared_ptr<const Subset> subset_;  // on which the kernel is fitted
  LearnedBasis learned_;
  std::unique_ptr<Accumulator> accumulator_;
  std::unique_ptr<StreamedPosterior> posterior_;
  SharedMember on_subset_;
  std::vector<Answer> on_sample_;  // the surest first
  bool is_outdone_ = false;        // whether the low-rank solver could add nothing to those
  Index count_ = 0;
  double squared_errors_ = 0;  // of the surest, on the stream
};

inline Matrix checked_block(const RowStream& stream, Index columns) {
  Matrix block = stream.read();
  require(block.rows() == 0 || columns == 0 || block.cols() == columns,
          "a block of the stream has ", block.cols(), " columns, but the first had ", columns);
  require_all_finite("a block of the stream", block);
  return block;
}

BQUAD_INLINE Matrix first_block(const RowStream& stream, const AnyMeasure& measure,
                                const Settings& settings) {
  require(static_cast<bool>(stream.read), "the stream has no read function, but needs one");
  require(settings.model.method == Method::automatic || settings.is_low_rank(),
          "the method holds every row at once, but a stream needs automatic, sparse_spectrum, "
          "nystrom or equispaced");
  require(settings.fit.noise_variance.values().size() <= 1,
          "noise_variance has several values, but a stream takes one for all rows");
  Matrix first = checked_block(stream, 0);
  const Index columns = first.cols();
  require(first.rows() > 0, "the stream has no rows, but a fit needs at least 2");
  require(columns > measure.dimension, "the stream has ", columns, " columns, but needs ",
          measure.dimension, " inputs and then values");
  return first;
}

BQUAD_INLINE bool hold_lattice(Matrix& held, const RowStream& stream, const AnyMeasure& measure,
                               const Settings& settings) {
  if (!allows_lattice(settings)) {
    return false;
  }
  const Index size = enclosing_lattice_size(held.leftCols(measure.dimension), measure);
  const auto copies = static_cast<double>(held.cols() - measure.dimension + 1);
  if (size == 0 ||
      !fits_budget(copies * static_cast<double>(size) * static_cast<double>(held.cols() + 8),
                   settings.fit.memory_budget)) {
    return false;
  }
  std::vector<Matrix> blocks;
  blocks.push_back(std::move(held));
  Index rows = blocks.back().rows();
  while (rows <= size && blocks.back().rows() > 0) {
    report(settings.fit.progress, "reading", rows, size);
    blocks.push_back(checked_block(stream, blocks.front().cols()));
    rows += blocks.back().rows();
  }
  held = Matrix(rows, blocks.front().cols());
  for (Index first = 0; const Matrix& block : blocks) {
    if (block.rows() > 0) {
      held.middleRows(std::exchange(first, first + block.rows()), block.rows()) = block;
    }
  }
  return rows <= size;
}

BQUAD_INLINE Ensembles fit_streamed_ensembles(Matrix first, const RowStream& stream,
                                              const AnyMeasure& measure, const Settings& settings) {
  const Index columns = first.cols();
  const auto read_on = [&](std::string_view stage, FunctionRef<void(const Matrix&)> use) {
    for (Matrix block; (block = checked_block(stream, columns)).rows() > 0;) {
      report(settings.fit.progress, stage, stream.fraction ? stream.fraction() : 0.0);
      use(block);
    }
  };
  Reservoir reservoir(sample_rows(columns, measure, settings), columns, settings.fit.seed);
  reservoir.add(first);
  if (stream.rewind) {
    first = Matrix(0, columns);
    read_on("reading", [&](const Matrix& block) { reservoir.add(block); });
    stream.rewind();
  }
  Box bounds = reservoir.bounds(measure.dimension);
  if (!stream.rewind && measure.support) {  // later rows may lie anywhere in the measure
    const Box support = measure.support(default_tolerance);
    bounds = {bounds.lower.cwiseMin(support.lower), bounds.upper.cwiseMax(support.upper)};
  }
  std::vector<StreamedColumn> models;
  for (Index column = measure.dimension; column < columns; ++column) {
    models.emplace_back(reservoir.sample(column), column, bounds,
                        static_cast<double>(reservoir.rows()), static_cast<bool>(stream.rewind),
                        measure, settings);
  }
  const auto on_each = [&](void (StreamedColumn::*step)(const Matrix&)) {
    return [&models, step](const Matrix& block) {
      for (StreamedColumn& model : models) {
        (model.*step)(block);
      }
    };
  };
  const auto add = on_each(&StreamedColumn::add);
  add(std::exchange(first, {}));
  read_on("accumulating", add);
  if (std::count_if(models.begin(), models.end(), std::mem_fn(&StreamedColumn::solve)) > 0 &&
      stream.rewind) {
    stream.rewind();
    read_on("checking", on_each(&StreamedColumn::recheck));
  }
  Ensembles ensembles(models.size());
  std::transform(models.begin(), models.end(), ensembles.begin(),
                 std::mem_fn(&StreamedColumn::ensemble));
  return ensembles;
}

}  // namespace bquad::detail
