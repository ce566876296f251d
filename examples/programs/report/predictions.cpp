#include "report/predictions.hpp"

#include <algorithm>

#include "text/terminal.hpp"

namespace programs {
namespace {

FormatHints points_format(const FormatHints& format, const Inputs& inputs) {
  FormatHints hints = format.secondary(inputs.names(), {.has_flags = false});
  hints.keeps_totals = true;
  return hints;
}

}  // namespace

PointsFile::PointsFile(const std::string& path, const FormatHints& format, const Table& data,
                       const Inputs& inputs, const std::vector<Coding>& codings)
    : table_(path, points_format(format, inputs)),
      columns_(matching_columns(table_, data.has_header(), inputs)) {
  adopt_codings(table_, columns_, codings);
  if (can_repeat()) {
    for_each_block([](const Matrix& /*points*/) {});
  }
}

void PointsFile::for_each_block(const std::function<void(const Matrix&)>& use) {
  constexpr Index block_rows = 4096;
  for (Matrix points; (points = table_.read(columns_, block_rows)).rows() > 0;) {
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
