#include "jobs/table_fit.hpp"

#include <bquad/fit.hpp>
#include <utility>
#include <variant>

#include "text/terminal.hpp"

namespace programs {
namespace {

bquad::IntegrateOptions fit_options(const IntegrateJob& job, const Inputs& inputs) {
  using bquad::Method;
  const std::map<std::string, Method> methods{
      {"auto", Method::automatic},        {"analytic", Method::analytic},
      {"separable", Method::separable},   {"fft", Method::fft},
      {"fft-pchip", Method::fft_pchip},   {"mc", Method::monte_carlo},
      {"qmc", Method::quasi_monte_carlo}, {"ssbq", Method::sparse_spectrum},
      {"nystrom", Method::nystrom},       {"equispaced", Method::equispaced}};
  const ModelFlags& model = job.model;
  return {
      .noise_variance = job.noise_variance ? bquad::Numbers(*job.noise_variance) : bquad::Numbers(),
      .fixed_lengthscales = inputs.lengthscales(job.lengthscales),
      .seed = model.seed,
      .memory_budget = model.memory_budget,
      .model = {.kernel = model.kernel == "auto"
                              ? std::nullopt
                              : std::optional(make_kernel(model.kernel, Vector::Ones(inputs.size()),
                                                          model.period)),
                .method = methods.at(model.method),
                .tolerance = model.tolerance,
                .rank = model.size,
                .learn_frequencies = model.learn_frequencies},
      .input_names = inputs.names(),
      .execution = model.execution,
      .bounds = job.bounds.value_or(bquad::IntegrateOptions().bounds)};
}

/// `column` is named if other targets have enough.
void require_enough_rows(const Table& table, Index rows, Index skipped,
                         const std::string& column = "") {
  require(rows > 1, table.file_name(), " has ", rows == 0 ? "no rows" : "1 row", " of numbers",
          column.empty() ? "" : " for " + in_quotes(column),
          skipped > 0 ? text(", besides ", skipped, " that lack a value") : "",
          ", but a fit needs at least 2");
}

/// Of skipped rows that a surrogate was not told of, and so does not warn of.
std::vector<bquad::Warning> unplaced_warnings(const Table& table, Index count) {
  return count > 0 ? std::vector{skipped_rows_warning(table, count)}
                   : std::vector<bquad::Warning>();
}

/// The library would refuse such a value too, but knows nothing of lines.
void require_within_bounds(const Table& table, const Matrix& values,
                           const bquad::Interval& bounds) {
  for (Index row = 0; row < values.rows(); ++row) {
    for (const double value : values.row(row)) {
      if (value < bounds.lower || value > bounds.upper) {
        throw std::invalid_argument(text(
            table.file_name(), ", row ", row + 1, " (line ", table.lines_read()[row],
            "): the value ", value, " is outside --bounds, ", bounds.lower, " to ", bounds.upper));
      }
    }
  }
}

/// The rows that one target is fitted to.
struct TargetRows {
  /// They have a value.
  std::vector<Index> good;
  /// Those of the finest level that have none.
  std::vector<Index> failed;
};

/// A table that is held in memory.
class HeldRows {
 public:
  /// `block` holds the inputs, the targets and then the side columns. It refers to the other two.
  HeldRows(const Table& table, const Matrix& block, const SideColumns& side_columns, Index inputs)
      : table_(table),
        side_columns_(side_columns),
        x_(block.leftCols(inputs)),
        side_(block.rightCols(std::ssize(side_columns.columns()))),
        y_(block.middleCols(inputs, block.cols() - inputs - side_.cols())),
        level_of_(side_columns.levels_of(side_)),
        placed_(complete_rows(x_)) {
    std::erase_if(placed_, [&](Index row) { return !std::isfinite(level_of_[row]); });
    require_enough_rows(table, std::ssize(placed_), x_.rows() - std::ssize(placed_));
    numbers_ = side_columns.level_numbers(side_(placed_, Eigen::indexing::all));
  }

  [[nodiscard]] TableFit fit(const std::vector<Index>& columns, const InputLaw& law,
                             const bquad::IntegrateOptions& options) const {
    std::vector<TargetRows> rows;
    for (Index target = 0; target < y_.cols(); ++target) {
      const Index good = std::ssize(rows.emplace_back(rows_of(target)).good);
      require_enough_rows(table_, good, x_.rows() - good,
                          y_.cols() > 1 ? table_.names()[columns[target]] : "");
    }
    TableFit fit{.targets = {}, .lines = table_.lines_read(), .level_numbers = numbers_};
    if (y_.cols() > 1 && side_.cols() == 0) {
      fit.outputs = fit_together(law, options);
    }
    for (Index target = 0; target < y_.cols(); ++target) {
      fit.targets.push_back(described(
          fit.outputs ? (*fit.outputs)[target] : fit_alone(target, rows[target], law, options),
          target, rows[target]));
    }
    return fit;
  }

 private:
  [[nodiscard]] bool is_finest(Index row) const { return level_of_[row] == numbers_.back(); }

  [[nodiscard]] TargetRows rows_of(Index target) const {
    TargetRows rows;
    for (const Index row : placed_) {
      if (std::isfinite(y_(row, target))) {
        rows.good.push_back(row);
      } else if (is_finest(row)) {
        rows.failed.push_back(row);
      }
    }
    return rows;
  }

  [[nodiscard]] bquad::Outputs fit_together(const InputLaw& law,
                                            const bquad::IntegrateOptions& options) const {
    const Matrix x = x_(placed_, Eigen::indexing::all);
    Matrix y = y_(placed_, Eigen::indexing::all);
    std::replace(y.data(), y.data() + y.size(), failed_value, empty_value);
    return std::visit(
        [&](const auto& measure) { return bquad::fit_outputs(x, y, measure, options); },
        law.measure);
  }

  [[nodiscard]] bquad::Surrogate fit_alone(Index target, const TargetRows& rows,
                                           const InputLaw& law,
                                           bquad::IntegrateOptions options) const {
    std::vector<bquad::Level> levels;
    for (const double number : numbers_) {
      levels.push_back(side_columns_.level(number, x_(rows.good, Eigen::indexing::all),
                                           y_.col(target)(rows.good),
                                           side_(rows.good, Eigen::indexing::all)));
    }
    const bquad::Level& finest = levels.back();
    options.failed_points = x_(rows.failed, Eigen::indexing::all);
    options.gradients = side_columns_.has_levels() ? Matrix() : finest.gradients;
    const auto fit = [&](const auto& measure) {
      return side_columns_.has_levels() ? bquad::fit_levels(levels, measure, options)
                                        : bquad::fit(finest.x, finest.y, measure, options);
    };
    return std::visit(fit, law.measure);
  }

  [[nodiscard]] TargetFit described(const bquad::Surrogate& surrogate, Index target,
                                    const TargetRows& rows) const {
    TargetFit fit{.surrogate = surrogate,
                  .skipped = x_.rows() - static_cast<Index>(rows.good.size()),
                  .output = target};
    fit.warnings = unplaced_warnings(table_, fit.skipped - std::ssize(rows.failed));
    std::vector<Index> fitted = rows.good;
    std::erase_if(fitted, [&](Index row) { return !is_finest(row); });
    for (Index row = 0; row < x_.rows(); ++row) {
      if (std::ranges::binary_search(fitted, row)) {
        fit.plain_average += y_(row, target) / static_cast<double>(fitted.size());
      } else {
        fit.left_out.push_back(row);
      }
    }
    return fit;
  }

  const Table& table_;
  const SideColumns& side_columns_;
  Matrix x_;
  Matrix side_;
  Matrix y_;
  Vector level_of_;
  std::vector<Index> placed_;  // the rows that have their inputs and their level
  std::vector<double> numbers_;
};

/// For a table too large to hold, of which `first` has been read. A row that lacks any value is
/// left out for every target.
TableFit fit_streamed(Table& table, const std::vector<Index>& columns, Matrix first,
                      const InputLaw& law, const bquad::IntegrateOptions& options) {
  const Index block_rows = std::max<Index>(most_values_held / 8 / std::ssize(columns), 1);
  Vector totals = Vector::Zero(first.cols());
  double rows = 0;  // every pass counts, which leaves the average as it is
  Index skipped = 0;
  const auto read = [&] {
    while (true) {
      Matrix block = first.rows() > 0 ? std::exchange(first, {}) : table.read(columns, block_rows);
      if (!block.allFinite()) {
        const std::vector<Index> complete = complete_rows(block);
        skipped += block.rows() - std::ssize(complete);
        if (complete.empty()) {
          continue;
        }
        block = block(complete, Eigen::indexing::all).eval();
      }
      if (block.rows() > 0) {
        totals += block.colwise().sum().transpose();
        rows += static_cast<double>(block.rows());
      }
      return block;
    }
  };
  bquad::RowStream stream{.read = read, .fraction = [&] { return table.fraction(); }};
  if (table.can_rewind()) {
    stream.rewind = [&] {
      table.rewind();
      skipped = 0;
    };
  }
  TableFit fit;
  for (const bquad::Surrogate& surrogate :
       std::visit([&](const auto& measure) { return bquad::fit_stream(stream, measure, options); },
                  law.measure)) {
    const double total = totals[std::ssize(law.codings) + std::ssize(fit.targets)];
    fit.targets.push_back(
        {surrogate, total / rows, skipped, {}, unplaced_warnings(table, skipped)});
  }
  return fit;
}

}  // namespace

TableFit fit_table(const IntegrateJob& job, Table& table, const Inputs& inputs,
                   const std::vector<Index>& targets, InputLaw& law) {
  ProgressLine progress;
  bquad::IntegrateOptions options = fit_options(job, inputs);
  options.progress = progress.callback();
  std::vector<Index> columns = inputs.columns();
  const SideColumns side(job.side, table, inputs);
  for (const std::vector<Index>& more : {targets, side.columns()}) {
    columns.insert(columns.end(), more.begin(), more.end());
  }
  const Index most_rows = most_values_held / std::ssize(columns);
  Matrix block = table.read(columns, most_rows + 1, side.gradient_columns());
  require_enough_rows(table, block.rows(), 0);
  check_rows(block, inputs, job.law, law);
  if (job.bounds) {
    require_within_bounds(table, block.middleCols(inputs.size(), std::ssize(targets)), *job.bounds);
  }

  const bool streamed = block.rows() > most_rows;
  require(!streamed || side.columns().empty(), table.file_name(), " has more than ", most_rows,
          " rows, too many for ", job.side.first_flag(), "; use fewer");
  const std::string& method = job.model.method;
  require(!streamed || method == "auto" || method == "ssbq" || method == "nystrom" ||
              method == "equispaced",
          table.file_name(), " has more than ", most_rows, " rows, too many for --method ", method,
          "; use auto, ssbq, nystrom or equispaced");
  const char* joint =
      !job.save_file.empty() ? "--save" : (job.scenario.limits.empty() ? "" : "--within");
  if (*joint != 0 && targets.size() > 1) {
    require(!streamed, table.file_name(), " has more than ", most_rows, " rows, too many for ",
            joint, " with several targets; use fewer rows, or one target at a time");
    require(side.columns().empty(), joint, " takes one target with ", job.side.first_flag());
  }
  const bool is_campaign = table.is_runs_table() && !streamed && side.columns().empty();
  const Matrix runs =
      is_campaign
          ? Matrix(block(complete_rows(block.leftCols(inputs.size())), Eigen::indexing::all))
          : Matrix();
  TableFit fit = streamed ? fit_streamed(table, columns, std::move(block), law, options)
                          : HeldRows(table, block, side, inputs.size()).fit(targets, law, options);
  fit.file_name = table.file_name();
  fit.runs = runs;
  fit.seed = job.model.seed;
  fit.has_costs = !job.side.costs.empty();
  std::vector<bquad::Warning> shared = table.warnings();
  shared.insert(shared.end(), law.warnings.begin(), law.warnings.end());
  for (TargetFit& target : fit.targets) {
    target.warnings.insert(target.warnings.begin(), shared.begin(), shared.end());
  }
  return fit;
}

}  // namespace programs
