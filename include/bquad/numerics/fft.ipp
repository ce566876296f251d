#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/fft.hpp>
#include <limits>
#include <mutex>
#include <new>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Index element_count(const Shape& shape) {
  Index count = 1;
  for (const Index extent : shape) {
    count *= extent;
  }
  return count;
}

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

// No plan outlives its transform, since the host's fftw_cleanup would leave it dangling.
// FFTW_ESTIMATE does not touch the array.
BQUAD_INLINE void RealFft::transform(bool forward) {
  const std::vector<int> extents(shape_.begin(), shape_.end());
  const int rank = static_cast<int>(extents.size());
  std::unique_lock lock(fftw_planner_mutex());
  fftw_plan plan =
      forward ? fftw_plan_dft_r2c(rank, extents.data(), line(0), data_.get(), FFTW_ESTIMATE)
              : fftw_plan_dft_c2r(rank, extents.data(), data_.get(), line(0), FFTW_ESTIMATE);
  require<std::runtime_error>(plan != nullptr, "FFTW could not plan a transform");
  lock.unlock();
  fftw_execute(plan);
  lock.lock();
  fftw_destroy_plan(plan);
}

BQUAD_INLINE void circular_convolution(RealFft& signal, RealFft& filter) {
  parallel_for(2, static_cast<double>(element_count(signal.shape())),
               [&](Index which) { (which == 0 ? signal : filter).forward(); });
  Eigen::ArrayXcd::Map(signal.spectrum(), signal.spectrum_size()) *=
      Eigen::ArrayXcd::Map(filter.spectrum(), filter.spectrum_size());
  signal.backward();
}

}  // namespace bquad::detail
