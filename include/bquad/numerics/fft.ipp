#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/errors.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/fft.hpp>
#include <limits>
#include <mutex>
#include <new>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Index smooth_size(Index least) {
  Index best = std::numeric_limits<Index>::max();
  for (Index fives = 2; fives < 5 * least + 5; fives *= 5) {
    for (Index threes = fives; threes < 3 * least + 3; threes *= 3) {
      Index size = threes;
      while (size < least) {
        size *= 2;
      }
      best = std::min(best, size);
    }
  }
  return best;
}

/// FFTW may execute plans concurrently, but not make or destroy them. Being inline and no
/// template, this function has one mutex for the whole program.
inline std::mutex& fftw_planner_mutex() {
  static std::mutex mutex;
  return mutex;
}

/// FFTW's own lock guards against a host that plans at the same time. It is installed before main,
/// since a thread that was already planning would release it without having taken it.
inline const bool fftw_planner_is_locked = (fftw_make_planner_thread_safe(), true);

BQUAD_INLINE RealFft::RealFft(Shape shape)
    : shape_(std::move(shape)),
      lines_(element_count(shape_) / shape_.back()),
      half_(shape_.back() / 2 + 1),
      data_(fftw_alloc_complex(lines_ * half_), fftw_free) {
  if (!data_) {
    throw std::bad_alloc();
  }
  std::fill_n(line(0), 2 * spectrum_size(), 0.0);
}

BQUAD_INLINE void RealFft::forward() { PlannedFft(*this, true).run(); }

BQUAD_INLINE void RealFft::backward() { PlannedFft(*this, false).run(); }

inline void destroy_plan(fftw_plan plan) {
  const std::scoped_lock lock(fftw_planner_mutex());
  fftw_destroy_plan(plan);
}

// FFTW_ESTIMATE does not touch the array.
BQUAD_INLINE PlannedFft::PlannedFft(RealFft& array, bool forward) : plan_(nullptr, destroy_plan) {
  const std::vector<int> extents(array.shape().begin(), array.shape().end());
  const int rank = static_cast<int>(extents.size());
  auto* const spectrum = reinterpret_cast<fftw_complex*>(array.spectrum());
  const std::scoped_lock lock(fftw_planner_mutex());
  plan_.reset(
      forward ? fftw_plan_dft_r2c(rank, extents.data(), array.line(0), spectrum, FFTW_ESTIMATE)
              : fftw_plan_dft_c2r(rank, extents.data(), spectrum, array.line(0), FFTW_ESTIMATE));
  require<std::runtime_error>(plan_ != nullptr, "FFTW could not plan a transform");
}

BQUAD_INLINE void circular_convolution(RealFft& signal, RealFft& filter) {
  const std::array plans{PlannedFft(signal, true), PlannedFft(filter, true)};
  parallel_for(2, static_cast<double>(element_count(signal.shape())),
               [&](Index which) { plans[which].run(); });
  Eigen::ArrayXcd::Map(signal.spectrum(), signal.spectrum_size()) *=
      Eigen::ArrayXcd::Map(filter.spectrum(), filter.spectrum_size());
  signal.backward();
}

}  // namespace bquad::detail
