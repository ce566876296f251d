#pragma once

// Plain loops over vectors and the columns of matrices. Each new shape of Eigen expression costs
// every file that sees it some hundredths of a second to compile, even if it is never run; these
// are compiled once.

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// The vector of entry(0), ..., entry(size - 1).
template <class Entry>
Vector tabulate(Index size, Entry entry) {
  Vector values(size);
  double* const out = values.data();
  for (Index i = 0; i < size; ++i) {
    out[i] = entry(i);
  }
  return values;
}

/// The matrix of entry(row, column).
template <class Entry>
Matrix tabulate(Index rows, Index columns, Entry entry) {
  Matrix values(rows, columns);
  double* out = values.data();
  for (Index column = 0; column < columns; ++column) {
    for (Index row = 0; row < rows; ++row) {
      *out++ = entry(row, column);
    }
  }
  return values;
}

/// term(0) + ... + term(count - 1)
template <class Term>
double sum_of(Index count, Term term) {
  double total = 0;
  for (Index i = 0; i < count; ++i) {
    total += term(i);
  }
  return total;
}

/// How many of holds(0), ..., holds(count - 1) are true.
template <class Test>
Index count_where(Index count, Test holds) {
  Index total = 0;
  for (Index i = 0; i < count; ++i) {
    total += holds(i) ? 1 : 0;
  }
  return total;
}

/// factor(0) ... factor(count - 1)
template <class Factor>
double product_of(Index count, Factor factor) {
  double total = 1;
  for (Index i = 0; i < count; ++i) {
    total *= factor(i);
  }
  return total;
}

/// Overwrites each entry of a `Vector` or a `Matrix` with function(entry).
template <class Values, class Function>
void transform_entries(Values& values, Function function) {
  double* const entries = values.data();
  for (Index i = 0; i < values.size(); ++i) {
    entries[i] = function(entries[i]);
  }
}

/// The vector of function(entry).
template <class Function>
Vector entrywise(Vector values, Function function) {
  transform_entries(values, function);
  return values;
}

/// Where a column starts.
template <class Columns>
auto* column_of(Columns& matrix, Index column) {
  return matrix.data() + column * matrix.outerStride();
}

double dot(const double* a, const double* b, Index size);

/// to += factor * from
void add_multiple(double* to, double factor, const double* from, Index size);

/// to *= by, entry by entry
void multiply_entries(double* to, const double* by, Index size);

Vector copy_of_column(const ConstBlock& matrix, Index column);
Vector copy_of_row(const ConstBlock& matrix, Index row);
void set_row(Matrix& matrix, Index row, const Vector& values);
void set_column(Matrix& matrix, Index column, const Vector& values);
void add_to_diagonal(Matrix& matrix, double shift);
Vector diagonal_of(const ConstBlock& matrix);
Vector row_sums(const ConstBlock& matrix);
Vector row_means(const ConstBlock& matrix);

/// The sum over each row of a times b, entry by entry.
Vector row_products(const ConstBlock& a, const ConstBlock& b);

/// That of a and a.
Vector squared_lengths(const ConstBlock& a);

/// The sum over each column of a times b.
Vector column_products(const ConstBlock& a, const ConstBlock& b);

/// a + factor * b
Matrix plus_multiple(Matrix a, double factor, const Matrix& b);

/// Entry by entry: a b, a / b, 1 / values and values + shift.
Vector products_of(Vector a, const Vector& b);
Vector quotients_of(Vector a, const Vector& b);
Vector reciprocals_of(Vector values);
Vector shifted(Vector values, double shift);

/// The greater and the lesser of a and b, entry by entry.
Vector greater_of(const Vector& a, const Vector& b);
Vector lesser_of(const Vector& a, const Vector& b);

Vector magnitudes_of(Vector values);

/// By the standard library, since Eigen's vectorised logarithm loses the smallest values.
Vector logarithms_of(Vector values);

/// By vector instructions, which give a tiny number for minus infinity.
Vector exponentials_of(Vector values);

double root_mean_square(const Vector& values);

/// The sum of the squares about the mean.
double squared_deviations(const Vector& values);

/// The columns, one after another.
Vector entries_of(const Matrix& matrix);

/// Its inverse.
Matrix matrix_from(const double* entries, Index rows, Index columns);

Matrix less_row_means(const ConstBlock& matrix);
Matrix transposed(const ConstBlock& matrix);

/// matrix diag(factors)
Matrix scaled_columns(const ConstBlock& matrix, const Vector& factors);

/// diag(factors) matrix
Matrix scaled_rows(Matrix matrix, const Vector& factors);

/// 0 if there are no entries, and not finite if one is not.
double largest_magnitude(const ConstBlock& matrix);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/core/columns.ipp>
#endif
