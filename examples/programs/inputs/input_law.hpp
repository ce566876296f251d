#pragma once

// The distribution of the inputs, from all the options that describe it.

#include <bquad/measures/box.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/joint.hpp>
#include <bquad/measures/region.hpp>
#include <bquad/measures/run_time.hpp>
#include <bquad/measures/samples.hpp>
#include <variant>

#include "inputs/columns.hpp"

namespace programs {

struct LawOptions {
  std::vector<std::string> measures;
  std::vector<std::string> correlations;
  std::string region_file;
  std::string samples_file;
  std::string weight_column;
  bool chain = false;
  bool total = false;
  bool flat = false;

  [[nodiscard]] bool is_given() const {
    return !measures.empty() || !region_file.empty() || !samples_file.empty();
  }
};

struct InputLaw {
  /// A probability distribution, unless it is a saved fit's. Pass it to the library through
  /// `std::visit`.
  std::variant<bquad::Independent, bquad::Copula, bquad::Region, bquad::Joint, bquad::Samples,
               bquad::RunTimeMeasure>
      measure = bquad::Uniform(0, 1);
  /// For each input, how its values are written.
  std::vector<Coding> codings{};
  /// Of the inputs that a --measure describes.
  std::map<Index, MeasureSpec> specs{};
  /// The product of the lengths of any lebesgue intervals.
  double volume = 1;
  /// What turns a mean into the answer: that, times the area or the weights' sum under --total.
  double factor = 1;
  std::optional<bquad::Region> region{};
  std::vector<Index> region_axes{};
  std::vector<bquad::Warning> warnings{};
  bool is_independent = true;
  std::vector<std::string> names{};
  /// For a report: each --correlation, and the file of any samples.
  std::vector<std::string> correlations{};
  std::string samples_file{};
  /// The values of the inputs that --given holds. `measure` knows nothing of them.
  std::map<Index, double> held{};

  /// Whether the integral is an average.
  [[nodiscard]] bool gives_mean() const { return factor == 1 && volume == 1; }
  [[nodiscard]] bool on_sphere() const { return region && region->options().on_sphere; }
};

/// `data` may be null. Otherwise it is told how the inputs are written.
InputLaw read_law(const LawOptions& options, const Inputs& inputs, Table* data,
                  const FormatHints& format);

/// Throws, or adds a warning, if the rows show that the options were misunderstood. Their leading
/// columns are the inputs.
void check_rows(const Matrix& rows, const Inputs& inputs, const LawOptions& options, InputLaw& law);

/// The inputs that the options name, for a program with no table.
std::vector<std::string> named_inputs(const LawOptions& options, const FormatHints& format);

/// With the column names that the options use, which show which line is the header.
FormatHints with_names(const ColumnOptions& columns, const std::vector<std::string>& assignments);

}  // namespace programs
