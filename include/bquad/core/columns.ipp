#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/finite.hpp>
#include <cmath>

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
  return tabulate(matrix.rows(), [&](Index row) { return matrix(row, column); });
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

BQUAD_INLINE Vector row_products(const ConstBlock& a, const ConstBlock& b) {
  const Index rows = a.rows();
  Vector sums = Vector::Zero(rows);
  for (Index column = 0; column < a.cols() && rows > 0; ++column) {
    sums += Vector::Map(column_of(a, column), rows)
                .cwiseProduct(Vector::Map(column_of(b, column), rows));
  }
  return sums;
}

BQUAD_INLINE Matrix less_row_means(const ConstBlock& matrix) {
  const Vector means = row_sums(matrix) / static_cast<double>(matrix.cols());
  return tabulate(matrix.rows(), matrix.cols(),
                  [&](Index row, Index column) { return matrix(row, column) - means[row]; });
}

BQUAD_INLINE Matrix transposed(const ConstBlock& matrix) {
  return tabulate(matrix.cols(), matrix.rows(), [&](Index i, Index j) { return matrix(j, i); });
}

BQUAD_INLINE Matrix scaled_columns(const ConstBlock& matrix, const Vector& factors) {
  return tabulate(matrix.rows(), matrix.cols(),
                  [&](Index row, Index column) { return matrix(row, column) * factors[column]; });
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
