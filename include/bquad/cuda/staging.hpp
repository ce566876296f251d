#pragma once

#include <algorithm>
#include <bquad/core/threads.hpp>
#include <bquad/cuda/memory.hpp>

namespace bquad::detail::gpu {

/// Moves a large array with no gaps through two pinned buffers. The device copies one at the bus's
/// full speed while the host's threads fill or empty the other.
class Staging {
 public:
  /// Each buffer holds so many doubles.
  explicit Staging(Index size) : size_(size) {
    void* allocated = nullptr;
    const ReleaseOn<cudaFreeHost> release{current_device()};
    check(cudaMallocHost(&allocated, bytes(2 * size)), "pin the host's memory");
    pinned_ = {allocated, release};
  }

  void send(const double* from, const View& to) const {
    const Index count = to.rows * to.cols;
    for (Index first = 0; first < count; first += size_) {
      const Index size = std::min(size_, count - first);
      copy_on_host(from + first, size, buffer(first));
      wait();  // for the other buffer, which is filled next
      start(to.data + first, buffer(first), size, cudaMemcpyHostToDevice);
    }
    wait();
  }

  void receive(const View& from, double* to) const {
    const Index count = from.rows * from.cols;
    const auto fetch = [&](Index first) {
      if (first < count) {
        start(buffer(first), from.data + first, std::min(size_, count - first),
              cudaMemcpyDeviceToHost);
      }
    };
    fetch(0);
    for (Index first = 0; first < count; first += size_) {
      wait();
      fetch(first + size_);
      copy_on_host(buffer(first), std::min(size_, count - first), to + first);
    }
  }

 private:
  [[nodiscard]] double* buffer(Index first) const {
    return static_cast<double*>(pinned_.get()) + first % (2 * size_);
  }

  static void start(double* to, const double* from, Index size, cudaMemcpyKind direction) {
    check(cudaMemcpyAsync(to, from, bytes(size), direction), "copy an array");
  }

  static void wait() { check(cudaStreamSynchronize(nullptr), "finish a copy"); }

  static void copy_on_host(const double* from, Index count, double* to) {
    parallel_ranges(count, Index{1} << 16U, 1,
                    [&](Index first, Index size) { std::copy_n(from + first, size, to + first); });
  }

  Index size_;
  std::unique_ptr<void, ReleaseOn<cudaFreeHost>> pinned_;
};

}  // namespace bquad::detail::gpu
