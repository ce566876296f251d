#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/curves/components.hpp>
#include <bquad/analysis/curves/curve.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Takes the leading components out of the values, and returns their loadings, a row for each.
inline Matrix remove_components(Matrix& linked, const std::vector<FittedModel>& leading) {
  Matrix loadings(std::ssize(leading), linked.cols());
  for (Index place = 0; const FittedModel& component : leading) {
    const Vector own = transpose_times(linked, component.y) / component.y.squaredNorm();
    add_product(linked, component.y, As::is, own, As::transposed, -1);
    set_row(loadings, place++, own);
  }
  return loadings;
}

BQUAD_INLINE Index most_fitted_components(Index rows) {
  return rows > tuning::shared_kernel_rows ? tuning::fitted_components_of_long_table
                                           : tuning::fitted_components;
}

BQUAD_INLINE CurveFit fit_curve(CurveColumns outputs, const Matrix& x, const Matrix& values,
                                std::uint64_t seed,
                                FunctionRef<FittedModel(const Vector&, Index)> fit) {
  const Matrix scores = principal_components(linked_values(links_for(outputs.link, values), values),
                                             tuning::most_components)
                            .scores;
  const Vector sizes = column_spreads(scores);
  const Index most = most_fitted_components(x.rows());
  CurveFit found{std::move(outputs), {}, {}};
  double error = 0;
  Index count = 0;
  for (; count < std::min(most, scores.cols()) &&
         sizes[count] > tuning::fitted_component_size * error;
       ++count) {
    found.leading.push_back(fit(copy_of_column(scores, count), count));
    error = std::hypot(error, found.leading.back().integral.fit.leave_one_out_rmse);
  }
  found.kernel =
      choose_shared_kernel(x, scores.rightCols(std::max<Index>(scores.cols() - count, 1)),
                           tuning::kernel_search_rows, seed);
  return found;
}

/// The weighted mean of the squares.
inline double mean_square_by(const Vector& values, const Vector& weights) {
  const double total = weights.sum();
  return total > 0
             ? sum_of(values.size(), [&](Index i) { return weights[i] * square(values[i]); }) /
                   total
             : 0;
}

BQUAD_INLINE CurveModel::CurveModel(CurveFit searched,
                                    const std::vector<SharedFunction>& components, Matrix outputs,
                                    Settings own, double noise)
    : fit(std::move(searched)),
      values(std::move(outputs)),
      settings(std::move(own)),
      stated_noise(noise),
      links(links_for(fit.outputs.link, values)) {
  const Index rows = values.rows();
  const Index leading = std::ssize(components);
  Matrix rest = linked_values(links, values);
  const Matrix of_leading = remove_components(rest, fit.leading);
  const PrincipalComponents others = principal_components(rest, tuning::most_components - leading);
  loadings = stack_rows(of_leading, transposed(others.loadings));
  kernel = shared_new<const SharedKernel>(components.front()->x(), fit.kernel, others.scores,
                                          tuning::shared_kernel_rows, settings.fit.seed);
  held_out.resize(rows, loadings.rows());
  held_out.rightCols(others.scores.cols()) = kernel->held_out();
  held_out_sds.resize(rows, leading + 1);
  set_column(held_out_sds, leading, kernel->held_out_sds());
  Matrix errors(rows, leading);
  for (Index place = 0; const SharedFunction& component : components) {
    const Prediction each = component->held_out(component->table().places);
    set_column(held_out, place, each.mean);
    set_column(held_out_sds, place, each.sd);
    set_column(errors, place++, component->y() - each.mean);
  }

  // What is left holds the kernel's held-out errors, and all that no component has.
  add_product(rest, kernel->held_out(), As::is, others.loadings, As::transposed, -1);
  const PrincipalComponents shapes = principal_components(rest, tuning::error_components);
  const Vector shape_sizes = column_spreads(shapes.scores);
  const Vector even = Vector::Ones(rows);
  const Vector leading_variances = tabulate(
      leading, [&](Index place) { return mean_square_by(copy_of_column(errors, place), even); });
  error_loadings = Matrix::Zero(leading + std::max<Index>(shape_sizes.size(), 1), values.cols());
  for (Index output = 0; output < values.cols(); ++output) {
    const Vector left = copy_of_column(rest, output);
    const double left_variance = mean_square_by(left, even);
    const Vector total = left + times(errors, of_leading.col(output));
    const Vector slopes =
        tabulate(rows, [&](Index row) { return links[output].slope_at(values(row, output)); });
    const Vector emphasis = entrywise(slopes / largest_magnitude(slopes), square<double>);
    // The components' errors may cancel in this output, or add up, or be worst where it is largest.
    const double modelled = left_variance + sum_of(leading, [&](Index place) {
                              return square(of_leading(place, output)) * leading_variances[place];
                            });
    const double seen = std::max(mean_square_by(total, even), mean_square_by(total, emphasis));
    const double factor =
        modelled > 0 ? std::max(std::sqrt(seen / modelled), tuning::least_error_factor) : 1;
    Vector shape = tabulate(error_loadings.rows() - leading, [&](Index place) {
      return place < shape_sizes.size() ? shape_sizes[place] * shapes.loadings(output, place) : 0;
    });
    shape[0] += shape.squaredNorm() > 0 ? 0 : 1;
    set_column(error_loadings, output,
               factor * join(copy_of_column(of_leading, output),
                             std::sqrt(left_variance) / shape.norm() * shape));
  }
}

BQUAD_INLINE Vector combined_sds(const CurveModel& model, const Matrix& sds, Index output) {
  const Index leading = sds.cols() - 1;
  const Vector loadings = copy_of_column(model.error_loadings, output);
  const double of_kernel = loadings.tail(loadings.size() - leading).norm();
  return tabulate(sds.rows(), [&](Index row) {
    return std::sqrt(sum_of(sds.cols(), [&](Index place) {
      return square(sds(row, place) * (place < leading ? loadings[place] : of_kernel));
    }));
  });
}

BQUAD_INLINE Curve::Curve(std::shared_ptr<const CurveModel> model,
                          std::vector<SharedFunction> components, SharedScenario scenario)
    : model_(std::move(model)),
      components_(std::move(components)),
      scenario_(std::move(scenario)),
      moments_(tuning::remembered_numbers),
      errors_(tuning::remembered_numbers) {}

BQUAD_INLINE std::shared_ptr<const Curve> Curve::in(const SharedScenario& other) const {
  std::vector<SharedFunction> components;
  for (const SharedFunction& component : components_) {
    components.push_back(component->in(other));
  }
  return shared_new<const Curve>(model_, std::move(components), other);
}

BQUAD_INLINE std::shared_ptr<const Matrix> Curve::means_at(const Points& x) const {
  return moments_(false, x, [&] {
    Matrix means(x.rows(), model_->loadings.rows());
    for (Index place = 0; const SharedFunction& component : components_) {
      set_column(means, place++, component->predicted_mean(x));
    }
    const Index others = means.cols() - std::ssize(components_);
    means.rightCols(others) = model_->kernel->mean_at(x, 0, others);
    return means;
  });
}

BQUAD_INLINE std::shared_ptr<const Matrix> Curve::sds_at(const Points& x) const {
  return moments_(true, x, [&] {
    Matrix sds(x.rows(), std::ssize(components_) + 1);
    for (Index place = 0; const SharedFunction& component : components_) {
      set_column(sds, place++, component->predict(x).sd);
    }
    set_column(sds, sds.cols() - 1,
               few_rows_factor(components_.front()->table().data) * model_->kernel->sds_at(x));
    return sds;
  });
}

BQUAD_INLINE std::shared_ptr<const Matrix> Curve::errors_at(const Points& x,
                                                            const DrawRequest& request) const {
  return errors_(request, x, [&] {
    const Index leading = std::ssize(components_);
    const Index pool = std::max(request.pairs, tuning::error_components);
    const std::shared_ptr<const Matrix> means = means_at(x);
    Matrix errors(x.rows(), 2 * request.pairs * leading + pool);
    for (Index place = 0; place < leading; ++place) {
      const Draws draws = components_[place]->sample(x, request);
      for (Index number = 0; number < 2 * request.pairs; ++number) {
        set_column(errors, number * leading + place, draws(number) - means->col(place));
      }
    }
    Random random = random_for(
        split_mix(request.seed) + static_cast<std::uint64_t>(model_->fit.outputs.columns.front()),
        Stream::noise, request.stream);
    errors.rightCols(pool) = model_->kernel->errors(x, pool, random);
    return errors;
  });
}

}  // namespace bquad::detail
