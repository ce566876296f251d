#pragma once

// The BLAS and LAPACK routines that we call, and when it is safe to call them.
//
// BQUAD_USE_LAPACK turns them on. They are linked, unless BQUAD_LAPACK_LIBRARY names a shared
// library to load at first use. CMake does that for OpenBLAS, which would otherwise hang before
// main in a process with too little address space.

#include <bquad/core/types.hpp>
#include <cstddef>
#include <cstdint>

// Binding the routines takes GNU extensions, and `Integer` takes this byte order.
#if defined(BQUAD_USE_LAPACK) && defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define BQUAD_LAPACK
#endif

namespace bquad::detail::lapack {

/// Fortran takes integers by address, so a LAPACK with 32-bit ones uses the low half of each. That
/// serves both widths, provided that an output starts at zero.
using Integer = std::int64_t;
using In = const Integer&;
using Flag = const char*;

/// Fortran passes a length after the arguments, for each that is a `Flag`.
using Length = std::size_t;

using Gemm = void(Flag transpose_a, Flag transpose_b, In m, In n, In k, const double& alpha,
                  const double* a, In lda, const double* b, In ldb, const double& beta, double* c,
                  In ldc, Length, Length);
using Syrk = void(Flag triangle, Flag transpose, In n, In k, const double& alpha, const double* a,
                  In lda, const double& beta, double* c, In ldc, Length, Length);
using Trsm = void(Flag side, Flag triangle, Flag transpose, Flag diagonal, In m, In n,
                  const double& alpha, const double* a, In lda, double* b, In ldb, Length, Length,
                  Length, Length);
using InPlace = void(Flag triangle, In n, double* a, In lda, Integer& info, Length);
using Syevd = void(Flag job, Flag triangle, In n, double* a, In lda, double* values, double* work,
                   In work_size, Integer* integer_work, In integer_work_size, Integer& info, Length,
                   Length);

/// What `openblas_get_parallel` returns.
enum class Threading : std::uint8_t { none, pthreads, openmp, not_openblas };

struct Routines {
  Gemm* gemm = nullptr;
  Syrk* syrk = nullptr;
  Trsm* trsm = nullptr;
  InPlace* potrf = nullptr;
  InPlace* potri = nullptr;
  Syevd* syevd = nullptr;
  Threading threading = Threading::not_openblas;
};

/// Null if there is no LAPACK, or it is not safe on this thread now. Eigen then does the work.
const Routines* routines();

}  // namespace bquad::detail::lapack

#ifndef BQUAD_COMPILED
#include <bquad/numerics/lapack.ipp>
#endif
