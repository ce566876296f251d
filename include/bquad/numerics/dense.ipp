#pragma once

#include <bquad/core/errors.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/dense.hpp>
#include <utility>
#include <vector>

#ifdef BQUAD_USE_LAPACK
#include <bquad/numerics/lapack.hpp>
#else
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#endif

namespace bquad::detail {

#ifdef BQUAD_USE_LAPACK

namespace lapack {

inline const char* flag(As as) { return as == As::is ? "N" : "T"; }
inline int size(Index count) { return static_cast<int>(count); }

template <class View>
int stride(const View& view) {
  return size(std::max({view.outerStride(), view.rows(), Index{1}}));
}

}  // namespace lapack

BQUAD_INLINE void add_product(Block c, const ConstBlock& a, As a_as, const ConstBlock& b, As b_as,
                              double scale) {
  using namespace lapack;
  gemm(flag(a_as), flag(b_as), size(c.rows()), size(c.cols()),
       size(a_as == As::is ? a.cols() : a.rows()), scale, a.data(), stride(a), b.data(), stride(b),
       1, c.data(), stride(c));
}

BQUAD_INLINE void add_outer_product(Block c, const ConstBlock& a, As a_as, double scale) {
  using namespace lapack;
  syrk("L", flag(a_as), size(c.rows()), size(a_as == As::is ? a.cols() : a.rows()), scale, a.data(),
       stride(a), 1, c.data(), stride(c));
}

BQUAD_INLINE void solve_triangular(const ConstBlock& lower, As lower_as, Block b) {
  using namespace lapack;
  trsm("L", "L", flag(lower_as), "N", size(b.rows()), size(b.cols()), 1, lower.data(),
       stride(lower), b.data(), stride(b));
}

BQUAD_INLINE void solve_triangular_rows(const ConstBlock& lower, Block b) {
  using namespace lapack;
  trsm("R", "L", "T", "N", size(b.rows()), size(b.cols()), 1, lower.data(), stride(lower), b.data(),
       stride(b));
}

BQUAD_INLINE bool factor_in_place(Block a) {
  int info = 0;
  lapack::potrf("L", lapack::size(a.rows()), a.data(), lapack::stride(a), info);
  return info == 0 && all_finite(a.diagonal());
}

BQUAD_INLINE void invert_factor_in_place(Block lower) {
  int info = 0;
  lapack::potri("L", lapack::size(lower.rows()), lower.data(), lapack::stride(lower), info);
  require<std::runtime_error>(info == 0, "dpotri failed with status ", info);
}

BQUAD_INLINE Eigensystem symmetric_eigensystem(Matrix a) {
  using namespace lapack;
  const Index n = a.rows();
  Vector values(n);
  Vector work(1 + 6 * n + 2 * n * n);  // the sizes that dsyevd documents
  std::vector<int> integer_work(3 + 5 * n);
  int info = 0;
  syevd("V", "L", size(n), a.data(), stride(a), values.data(), work.data(), size(work.size()),
        integer_work.data(), size(3 + 5 * n), info);
  require<std::runtime_error>(info == 0, "dsyevd failed with status ", info);
  return {std::move(values), std::move(a)};
}

#else

BQUAD_INLINE void add_product(Block c, const ConstBlock& a, As a_as, const ConstBlock& b, As b_as,
                              double scale) {
  if (a_as == As::is && b_as == As::is) {
    c.noalias() += scale * a * b;
  } else if (a_as == As::is) {
    c.noalias() += scale * a * b.transpose();
  } else if (b_as == As::is) {
    c.noalias() += scale * a.transpose() * b;
  } else {
    c.noalias() += scale * a.transpose() * b.transpose();
  }
}

BQUAD_INLINE void add_outer_product(Block c, const ConstBlock& a, As a_as, double scale) {
  if (a.size() == 0) {
    return;
  }
  if (a_as == As::is) {
    c.selfadjointView<Eigen::Lower>().rankUpdate(a, scale);
  } else {
    c.selfadjointView<Eigen::Lower>().rankUpdate(a.transpose(), scale);
  }
}

BQUAD_INLINE void solve_triangular(const ConstBlock& lower, As lower_as, Block b) {
  if (b.size() == 0) {
    return;
  }
  if (lower_as == As::is) {
    lower.triangularView<Eigen::Lower>().solveInPlace(b);
  } else {
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(b);
  }
}

BQUAD_INLINE void solve_triangular_rows(const ConstBlock& lower, Block b) {
  if (b.size() > 0) {
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(b);
  }
}

BQUAD_INLINE bool factor_in_place(Block a) {
  return Eigen::LLT<Block>(a).info() == Eigen::Success && all_finite(a.diagonal());
}

BQUAD_INLINE void invert_factor_in_place(Block lower) {
  // By panels, which skip the zeros of L^-1.
  constexpr Index panel = 96;
  const Index n = lower.rows();
  Matrix inverse = Matrix::Identity(n, n);
  for (Index first = 0; first < n; first += panel) {
    const Index rest = n - first;
    solve_triangular(lower.bottomRightCorner(rest, rest), As::is,
                     inverse.block(first, first, rest, std::min(panel, rest)));
  }
  lower.setZero();
  for (Index first = 0; first < n; first += panel) {
    const Index end = std::min(first + panel, n);
    add_outer_product(lower.topLeftCorner(end, end), inverse.block(first, 0, end - first, end),
                      As::transposed);
  }
}

BQUAD_INLINE Eigensystem symmetric_eigensystem(Matrix a) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(a);
  require<std::runtime_error>(solver.info() == Eigen::Success, "the eigensolver did not converge");
  a = solver.eigenvectors();
  return {solver.eigenvalues(), std::move(a)};
}

#endif

BQUAD_INLINE Matrix product(const ConstBlock& a, As a_as, const ConstBlock& b, As b_as) {
  Matrix c =
      Matrix::Zero(a_as == As::is ? a.rows() : a.cols(), b_as == As::is ? b.cols() : b.rows());
  if (c.cols() > 1 || b_as == As::transposed) {
    add_product(c, a, a_as, b, b_as);
  } else if (a_as == As::is) {  // a general product would first copy all of a
    c.col(0).noalias() += a * b.col(0);
  } else {
    for (Index i = 0; i < c.rows(); ++i) {
      c(i, 0) = a.col(i).dot(b.col(0));
    }
  }
  return c;
}

BQUAD_INLINE Matrix times(const ConstBlock& a, const ConstBlock& b) {
  return product(a, As::is, b, As::is);
}

BQUAD_INLINE Matrix transpose_times(const ConstBlock& a, const ConstBlock& b) {
  return product(a, As::transposed, b, As::is);
}

BQUAD_INLINE Matrix repeatable_product(const ConstBlock& a, As a_as, const ConstBlock& b) {
  Matrix c = Matrix::Zero(a_as == As::is ? a.rows() : a.cols(), b.cols());
  if (a.size() == 0) {  // Eigen would offset its null pointer
    return c;
  }
  parallel_ranges(c.rows(), a_as == As::is ? 512 : 128, static_cast<double>(b.size()),
                  [&](Index first, Index size) {
                    c.middleRows(first, size) = a_as == As::is
                                                    ? times(a.middleRows(first, size), b)
                                                    : transpose_times(a.middleCols(first, size), b);
                  });
  return c;
}

BQUAD_INLINE void mirror_lower(Block a) {
  for (Index column = 1; column < a.cols(); ++column) {
    a.col(column).head(column) = a.row(column).head(column).transpose();
  }
}

}  // namespace bquad::detail
