#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/scatter.hpp>
#include <bquad/core/rows.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// From -1 to 1. Equal values share the middle of their ranks.
inline double centred_rank(const EmpiricalLaw& law, double value) {
  return law.cdf(value) + law.chance_below(value) - 1;
}

BQUAD_INLINE Scatter::Scatter(const Predictor& predictor, double noise_share)
    : predictor_(predictor),
      noise_share_(noise_share),
      window_rows_(std::max(tuning::least_window_rows,
                            static_cast<Index>(square(std::cbrt(predictor.rows().size()))))),
      stride_(window_rows_ / tuning::window_overlap) {
  const HeldOutRows& rows = predictor.rows();
  Vector scores(rows.size());
  for (Index row = 0; row < rows.size(); ++row) {
    // A row that was thought certain, as on a plateau, must not have an endless score.
    const double sd = std::max(rows.sds[row], std::abs(rows.error(row)) / std::sqrt(rows.size()));
    scores[row] = sd > 0 ? rows.error(row) / sd : 0;
  }
  shapes_ = shapes_of(scores);
  fit_size(scores);
  if (size_slope_ != 0) {
    const Matrix& x = predictor.function().table().data.x;
    for (Index row = 0; row < rows.size(); ++row) {
      scores[row] /= size_at(x(rows.places[row], size_axis_));
    }
    shapes_ = shapes_of(scores);
  }
}

BQUAD_INLINE std::vector<Scatter::Shape> Scatter::shapes_of(const Vector& scores) const {
  const HeldOutRows& rows = predictor_.rows();
  const double scale = predictor_.function().table().data.scale;
  std::vector<Shape> shapes;
  for (Index start = 0; start < rows.size(); start += stride_) {
    const Index middle = std::min(start + stride_ / 2, rows.size() - 1);
    const auto rank = static_cast<double>(middle);
    const auto [first, last] =
        rows.around(rank, window_rows_, rows.predictions[middle], rows.blur(rank));
    std::vector<double> near(scores.data() + first, scores.data() + last);
    double squares = 0;
    double variances = 0;
    for (Index row = first; row < last; ++row) {
      squares += square(scores[row]);
      variances += square(rows.sds[row] / scale);
    }
    // A new score falls below the k-th of n with a chance of k / (n + 1).
    const auto count = static_cast<double>(near.size());
    const Index outer = std::max<Index>(static_cast<Index>(0.025 * (count + 1)) - 1, 0);
    std::nth_element(near.begin(), near.begin() + outer, near.end());
    const double lower = near[outer];
    std::nth_element(near.begin(), near.end() - 1 - outer, near.end());
    shapes.push_back(
        {{lower, *(near.end() - 1 - outer)}, std::sqrt(squares / count), variances / count});
  }
  return shapes;
}

BQUAD_INLINE const Scatter::Shape& Scatter::shape_at(double prediction) const {
  return shapes_[std::lround(predictor_.rows().rank(prediction)) / stride_];
}

// A line through the scores' sizes, against the input's rank.
BQUAD_INLINE void Scatter::fit_size(const Vector& scores) {
  const HeldOutRows& rows = predictor_.rows();
  Vector sizes(rows.size());
  for (Index row = 0; row < rows.size(); ++row) {
    sizes[row] = std::abs(scores[row]) / std::max(shapes_[row / stride_].root_mean_square, epsilon);
  }
  const double mean = sizes.mean();
  const double sd = column_spreads(sizes)[0];
  const Matrix x = select_rows(predictor_.function().table().data.x, rows.places);
  double best = tuning::least_size_score;
  for (Index axis = 0; axis < x.cols() && sd > 0; ++axis) {
    EmpiricalLaw inputs(x.col(axis), Vector::Ones(x.rows()));
    double products = 0;
    double squares = 0;
    for (Index row = 0; row < x.rows(); ++row) {
      const double rank = centred_rank(inputs, x(row, axis));
      products += rank * (sizes[row] - mean);
      squares += square(rank);
    }
    if (squares > epsilon && std::abs(products) > best * sd * std::sqrt(squares)) {
      best = std::abs(products) / (sd * std::sqrt(squares));
      size_axis_ = axis;
      size_slope_ = std::clamp(products / squares / mean, -tuning::greatest_size_slope,
                               tuning::greatest_size_slope);
      size_inputs_ = std::move(inputs);
    }
  }
}

BQUAD_INLINE double Scatter::size_at(double input) const {
  return size_slope_ == 0 ? 1 : 1 + size_slope_ * centred_rank(size_inputs_, input);
}

BQUAD_INLINE void Scatter::add_to(Prediction& prediction, const Points& x) const {
  const double scale = predictor_.function().table().data.scale;
  for (Index row = 0; row < x.rows(); ++row) {
    const double mean = prediction.mean[row];
    const Shape& shape = shape_at(mean);
    const double size =
        size_at(x(row, size_axis_)) *
        std::hypot(prediction.sd[row], scale * std::sqrt(noise_share_ * shape.mean_variance));
    prediction.sd[row] = std::max(prediction.sd[row], size * shape.root_mean_square);
    prediction.lower[row] = std::min(prediction.lower[row], mean + size * shape.central.lower);
    prediction.upper[row] = std::max(prediction.upper[row], mean + size * shape.central.upper);
  }
}

}  // namespace bquad::detail
