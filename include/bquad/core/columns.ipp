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

BQUAD_INLINE Vector row_products(const ConstBlock& a, const ConstBlock& b) {
  const Index rows = a.rows();
  Vector sums = Vector::Zero(rows);
  for (Index column = 0; column < a.cols() && rows > 0; ++column) {
    sums += Vector::Map(column_of(a, column), rows)
                .cwiseProduct(Vector::Map(column_of(b, column), rows));
  }
  return sums;
}

BQUAD_INLINE Vector column_products(const ConstBlock& a, const ConstBlock& b) {
  return tabulate(a.cols(), [&](Index column) {
    return a.rows() > 0 ? dot(column_of(a, column), column_of(b, column), a.rows()) : 0;
  });
}

BQUAD_INLINE Matrix plus_multiple(Matrix a, double factor, const Matrix& b) {
  add_multiple(a.data(), factor, b.data(), a.size());
  return a;
}

BQUAD_INLINE Vector reciprocals_of(Vector values) {
  transform_entries(values, [](double value) { return 1 / value; });
  return values;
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
  const Vector means = row_sums(matrix) / static_cast<double>(matrix.cols());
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
