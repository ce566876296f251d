#pragma once

// Arrays on the device, and copies to and from them.

#include <bquad/cuda/current_device.hpp>
#include <bquad/cuda/tasks.hpp>
#include <memory>

namespace bquad::detail::gpu {

inline std::size_t bytes(Index doubles) {
  return static_cast<std::size_t>(doubles) * sizeof(double);
}

/// A column at a time where there are gaps, since cudaMemcpy2D limits the stride.
inline void copy(double* to, Index to_stride, const double* from, Index from_stride, Index rows,
                 Index columns, cudaMemcpyKind direction) {
  const Index run = to_stride == rows && from_stride == rows ? columns : 1;
  for (Index column = 0; column < columns; column += run) {
    check(cudaMemcpy(to + column * to_stride, from + column * from_stride, bytes(rows * run),
                     direction),
          "copy an array");
  }
}

inline void upload(const ConstBlock& from, const View& to) {
  copy(to.data, to.stride, from.data(), from.outerStride(), to.rows, to.cols,
       cudaMemcpyHostToDevice);
}

/// It waits for all queued work, so a failure of that work is thrown here.
inline void download(const View& from, Block to) {
  copy(to.data(), to.outerStride(), from.data, from.stride, from.rows, from.cols,
       cudaMemcpyDeviceToHost);
}

inline Matrix downloaded(const View& from) {
  Matrix values(from.rows, from.cols);
  download(from, values);
  return values;
}

/// Storage that grows as needed and is used again, since allocating stalls the device.
class Array {
 public:
  /// What it held may be lost.
  View shaped(Index rows, Index columns) {
    if (rows * columns > capacity_) {
      data_.reset();
      capacity_ = 0;
      void* allocated = nullptr;
      const ReleaseOn<cudaFree> release{current_device()};
      check(cudaMalloc(&allocated, bytes(rows * columns)),
            text("allocate ", bytes(rows * columns), " bytes on the device"));
      data_ = {allocated, release};
      capacity_ = rows * columns;
    }
    return {static_cast<double*>(data_.get()), rows, columns, rows};
  }

  View zeros(Index rows, Index columns) {
    const View view = shaped(rows, columns);
    check(cudaMemset(view.data, 0, bytes(rows * columns)), "clear an array");
    return view;
  }

  View holding(const ConstBlock& values) {
    const View view = shaped(values.rows(), values.cols());
    upload(values, view);
    return view;
  }

 private:
  std::unique_ptr<void, ReleaseOn<cudaFree>> data_;
  Index capacity_ = 0;
};

}  // namespace bquad::detail::gpu
