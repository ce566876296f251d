#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/finite.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE double dot(const double* a, const double* b, Index size) {
  return Vector::Map(a, size).dot(Vector::Map(b, size));
}

BQUAD_INLINE void add_multiple(double* to, double factor, const double* from, Index size) {
  Vector::Map(to, size) += factor * Vector::Map(from, size);
}

BQUAD_INLINE void multiply_entries(double* to, const double* by, Index size) {
  Vector::Map(to, size) = Vector::Map(to, size).cwiseProduct(Vector::Map(by, size));
}

BQUAD_INLINE Vector copy_of_column(const ConstBlock& matrix, Index column) {
  Vector copy(matrix.rows());
  if (copy.size() > 0) {
    std::copy_n(column_of(matrix, column), copy.size(), copy.data());
  }
  return copy;
}

BQUAD_INLINE Vector copy_of_row(const ConstBlock& matrix, Index row) {
  return tabulate(matrix.cols(), [&](Index column) { return matrix(row, column); });
}

BQUAD_INLINE void set_row(Matrix& matrix, Index row, const Vector& values) {
  for (Index column = 0; column < matrix.cols(); ++column) {
    matrix(row, column) = values[column];
  }
}

BQUAD_INLINE void set_column(Matrix& matrix, Index column, const Vector& values) {
  std::copy_n(values.data(), matrix.rows(), matrix.data() + column * matrix.rows());
}

BQUAD_INLINE void add_to_diagonal(Matrix& matrix, double shift) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    matrix(i, i) += shift;
  }
}

BQUAD_INLINE Vector diagonal_of(const ConstBlock& matrix) {
  return tabulate(matrix.rows(), [&](Index i) { return matrix(i, i); });
}

BQUAD_INLINE Vector row_sums(const ConstBlock& matrix) {
  Vector sums = Vector::Zero(matrix.rows());
  for (Index column = 0; column < matrix.cols() && sums.size() > 0; ++column) {
    add_multiple(sums.data(), 1, column_of(matrix, column), sums.size());
  }
  return sums;
}

BQUAD_INLINE Vector row_means(const ConstBlock& matrix) {
  return row_sums(matrix) / static_cast<double>(matrix.cols());
}

BQUAD_INLINE Vector row_products(const ConstBlock& a, const ConstBlock& b) {
  const Index rows = a.rows();
  Vector sums = Vector::Zero(rows);
  for (Index column = 0; column < a.cols() && rows > 0; ++column) {
    sums += Vector::Map(column_of(a, column), rows)
                .cwiseProduct(Vector::Map(column_of(b, column), rows));
  }
  return sums;
}

BQUAD_INLINE Vector squared_lengths(const ConstBlock& a) { return row_products(a, a); }

BQUAD_INLINE Vector column_products(const ConstBlock& a, const ConstBlock& b) {
  return tabulate(a.cols(), [&](Index column) {
    return a.rows() > 0 ? dot(column_of(a, column), column_of(b, column), a.rows()) : 0;
  });
}

BQUAD_INLINE Matrix plus_multiple(Matrix a, double factor, const Matrix& b) {
  add_multiple(a.data(), factor, b.data(), a.size());
  return a;
}

BQUAD_INLINE Vector products_of(Vector a, const Vector& b) {
  multiply_entries(a.data(), b.data(), a.size());
  return a;
}

BQUAD_INLINE Vector quotients_of(Vector a, const Vector& b) {
  for (Index i = 0; i < a.size(); ++i) {
    a[i] /= b[i];
  }
  return a;
}

BQUAD_INLINE Vector reciprocals_of(Vector values) {
  return entrywise(std::move(values), [](double value) { return 1 / value; });
}

BQUAD_INLINE Vector shifted(Vector values, double shift) {
  return entrywise(std::move(values), [shift](double value) { return value + shift; });
}

BQUAD_INLINE Vector greater_of(const Vector& a, const Vector& b) { return a.cwiseMax(b); }

BQUAD_INLINE Vector lesser_of(const Vector& a, const Vector& b) { return a.cwiseMin(b); }

BQUAD_INLINE Vector magnitudes_of(Vector values) {
  return entrywise(std::move(values), [](double value) { return std::abs(value); });
}

BQUAD_INLINE Vector logarithms_of(Vector values) {
  return entrywise(std::move(values), [](double value) { return std::log(value); });
}

BQUAD_INLINE Vector exponentials_of(Vector values) {
  values = values.array().exp();
  return values;
}

BQUAD_INLINE double root_mean_square(const Vector& values) {
  return std::sqrt(values.squaredNorm() / static_cast<double>(values.size()));
}

BQUAD_INLINE double squared_deviations(const Vector& values) {
  return shifted(values, -values.mean()).squaredNorm();
}

BQUAD_INLINE Vector entries_of(const Matrix& matrix) {
  Vector entries(matrix.size());
  std::copy_n(matrix.data(), matrix.size(), entries.data());
  return entries;
}

BQUAD_INLINE Matrix matrix_from(const double* entries, Index rows, Index columns) {
  Matrix matrix(rows, columns);
  std::copy_n(entries, matrix.size(), matrix.data());
  return matrix;
}

BQUAD_INLINE Matrix less_row_means(const ConstBlock& matrix) {
  const Vector means = row_means(matrix);
  return tabulate(matrix.rows(), matrix.cols(),
                  [&](Index row, Index column) { return matrix(row, column) - means[row]; });
}

BQUAD_INLINE Matrix transposed(const ConstBlock& matrix) {
  return tabulate(matrix.cols(), matrix.rows(), [&](Index i, Index j) { return matrix(j, i); });
}

BQUAD_INLINE Matrix scaled_columns(const ConstBlock& matrix, const Vector& factors) {
  Matrix scaled = Matrix::Zero(matrix.rows(), matrix.cols());
  for (Index column = 0; column < matrix.cols() && matrix.rows() > 0; ++column) {
    add_multiple(column_of(scaled, column), factors[column], column_of(matrix, column),
                 matrix.rows());
  }
  return scaled;
}

BQUAD_INLINE Matrix scaled_rows(Matrix matrix, const Vector& factors) {
  for (Index column = 0; column < matrix.cols(); ++column) {
    multiply_entries(column_of(matrix, column), factors.data(), matrix.rows());
  }
  return matrix;
}

BQUAD_INLINE double largest_magnitude(const ConstBlock& matrix) {
  double largest = 0;
  for (Index column = 0; column < matrix.cols(); ++column) {
    for (Index row = 0; row < matrix.rows(); ++row) {
      const double magnitude = std::abs(matrix(row, column));
      if (!is_finite(magnitude)) {
        return magnitude;
      }
      largest = std::max(largest, magnitude);
    }
  }
  return largest;
}

}  // namespace bquad::detail
