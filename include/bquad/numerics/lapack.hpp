#pragma once

// The BLAS and LAPACK routines that we call. They have names of our own, bound to the Fortran
// symbols, so they cannot clash with another header's declarations. The trailing arguments are
// the lengths that Fortran passes with each character argument.

#include <cstddef>

#define BQUAD_QUOTE_TOKEN(token) #token
#define BQUAD_QUOTE(token) BQUAD_QUOTE_TOKEN(token)
#define BQUAD_FORTRAN(name) __asm__(BQUAD_QUOTE(__USER_LABEL_PREFIX__) #name "_")

namespace bquad::detail::lapack {

using Length = std::size_t;

void gemm(const char* transpose_a, const char* transpose_b, const int& m, const int& n,
          const int& k, const double& alpha, const double* a, const int& lda, const double* b,
          const int& ldb, const double& beta, double* c, const int& ldc, Length = 1, Length = 1)
    BQUAD_FORTRAN(dgemm);

void syrk(const char* triangle, const char* transpose, const int& n, const int& k,
          const double& alpha, const double* a, const int& lda, const double& beta, double* c,
          const int& ldc, Length = 1, Length = 1) BQUAD_FORTRAN(dsyrk);

void trsm(const char* side, const char* triangle, const char* transpose, const char* diagonal,
          const int& m, const int& n, const double& alpha, const double* a, const int& lda,
          double* b, const int& ldb, Length = 1, Length = 1, Length = 1, Length = 1)
    BQUAD_FORTRAN(dtrsm);

void potrf(const char* triangle, const int& n, double* a, const int& lda, int& info, Length = 1)
    BQUAD_FORTRAN(dpotrf);

void potri(const char* triangle, const int& n, double* a, const int& lda, int& info, Length = 1)
    BQUAD_FORTRAN(dpotri);

void syevd(const char* job, const char* triangle, const int& n, double* a, const int& lda,
           double* values, double* work, const int& work_size, int* integer_work,
           const int& integer_work_size, int& info, Length = 1, Length = 1) BQUAD_FORTRAN(dsyevd);

}  // namespace bquad::detail::lapack

#undef BQUAD_FORTRAN
#undef BQUAD_QUOTE
#undef BQUAD_QUOTE_TOKEN
