#pragma once

// Hints to the optimiser, for the compilers that know them.

#ifdef __GNUC__
#define BQUAD_ALWAYS_INLINE [[gnu::always_inline]]
#else
#define BQUAD_ALWAYS_INLINE
#endif

#define BQUAD_PRAGMA(text) _Pragma(#text)

#if defined(__GNUC__) && !defined(__CUDACC__)
#define BQUAD_UNROLL(count) BQUAD_PRAGMA(GCC unroll count)
#else
#define BQUAD_UNROLL(count)
#endif
