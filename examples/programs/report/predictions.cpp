#include "report/predictions.hpp"

#include <algorithm>

#include "text/terminal.hpp"

namespace programs {
namespace {

FormatHints points_format(const FormatHints& format, const InputLaw& law) {
  FormatHints hints = format.secondary(law.names, {.has_flags = false});
  hints.keeps_totals = true;
  return hints;
}

/// What belongs to the inputs that are not held.
template <class Each>
std::vector<Each> of_free_inputs(const std::vector<Each>& all, const InputLaw& law) {
  std::vector<Each> free;
  for (Index axis = 0; axis < std::ssize(all); ++axis) {
    if (!law.held.contains(axis)) {
      free.push_back(all[axis]);
    }
  }
  return free;
}

}  // namespace

PointsFile::PointsFile(const std::string& path, const FormatHints& format, bool inputs_are_named,
                       const InputLaw& law)
    : law_(law), table_(path, points_format(format, law)) {
  require(law.held.size() < law.names.size(),
          "--given holds every input, so --predict has none to read");
  columns_ = matching_columns(table_, inputs_are_named, Inputs(of_free_inputs(law.names, law)));
  adopt_codings(table_, columns_, of_free_inputs(law.codings, law));
  if (can_repeat()) {
    for_each_block([](const Matrix& /*points*/) {});
  }
}

void PointsFile::for_each_block(const std::function<void(const Matrix&)>& use) {
  constexpr Index block_rows = 4096;
  for (Matrix read; (read = table_.read(columns_, block_rows)).rows() > 0;) {
    Matrix points(read.rows(), std::ssize(law_.names));
    for (Index axis = 0, column = 0; axis < points.cols(); ++axis) {
      if (law_.held.contains(axis)) {
        points.col(axis).setConstant(law_.held.at(axis));
      } else {
        points.col(axis) = read.col(column++);
      }
    }
    use(points);
  }
  if (can_repeat()) {
    warnings_ = table_.warnings();
    table_.rewind();
  } else {
    print_warnings(table_.warnings());
  }
}

bquad::Prediction predict_noting(const Result& result, const Matrix& x,
                                 std::vector<bquad::Warning>& warnings) {
  bquad::Prediction prediction = result.surrogate.predict(x);
  for (const bquad::Warning& warning : prediction.warnings) {
    if (std::ranges::count(warnings, warning.code, &bquad::Warning::code) == 0) {
      warnings.push_back(warning);
    }
  }
  return prediction;
}

void print_predictions(PointsFile& points, const std::vector<Result>& results) {
  std::vector<std::string> names = results.front().inputs;
  for (const Result& result : results) {
    for (const char* name : {"mean", "sd", "lower", "upper"}) {
      names.push_back(results.size() > 1 ? result.target + "_" + name : name);
    }
  }
  print_header(names);
  std::vector<bquad::Warning> warnings;
  points.for_each_block([&](const Matrix& x) {
    Matrix table(x.rows(), std::ssize(names));
    table.leftCols(x.cols()) = x;
    Index column = x.cols();
    for (const Result& result : results) {
      const bquad::Prediction at = predict_noting(result, x, warnings);
      table.middleCols(column, 4) << at.mean, at.sd, at.lower, at.upper;
      column += 4;
    }
    print_rows([&](Index i, Index j) { return table(i, j); }, table.rows(), table.cols(),
               results.front().law->codings);
  });
  print_warnings(warnings);
}

}  // namespace programs
