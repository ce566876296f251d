#pragma once

#include <bquad/cuda/context.hpp>
#include <bquad/cuda/device_kernel.hpp>
#include <bquad/kernels/matrices/tiled.hpp>

namespace bquad::detail::gpu {

/// K(a, b) v without storing K. If `a` fits, it stays on the device from one product to the next,
/// and serves as `b` too when they are the same.
class Products {
 public:
  Products(std::shared_ptr<const Context> context, const AnyKernel& kernel, const Points& a)
      : context_(std::move(context)), a_(a) {
    const Context::Turn turn(*context_);
    kernel_.assign(kernel);
  }

  Matrix times(const Points& b, const ConstBlock& v) {
    const Context::Turn turn(*context_);
    const Index block = context_->block_rows(std::max(a_.cols(), v.cols()));
    const bool same =
        b.data() == a_.data() && b.rows() == a_.rows() && b.outerStride() == a_.outerStride();
    Matrix result(a_.rows(), v.cols());
    for_each_range(0, a_.rows(), block, [&](Index row, Index height) {
      if (held_.rows != a_.rows() || height != a_.rows()) {
        held_ = {};
        held_ = rows_.holding(a_.middleRows(row, height));
      }
      const View out = out_.zeros(height, v.cols());
      for_each_range(0, b.rows(), block, [&](Index column, Index width) {
        add_block(same && column == row ? held_ : columns_.holding(b.middleRows(column, width)),
                  weights_.holding(v.middleRows(column, width)), out);
      });
      download(out, result.middleRows(row, height));
    });
    return result;
  }

 private:
  void add_block(const View& b, const View& v, const View& out) {
    // One vector is summed as the values are made. Several share stored tiles, through cuBLAS.
    const bool fused = v.cols == 1;
    const Index tile_rows = fused ? out.rows : std::min(out.rows, Index{8192});
    const Index tile_columns = std::min(context_->launch_rows(kernel_.operations(tile_rows)),
                                        fused ? b.rows : context_->block_rows(tile_rows));
    for_each_range(0, out.rows, tile_rows, [&](Index row, Index height) {
      for_each_range(0, b.rows, tile_columns, [&](Index column, Index width) {
        const KernelPairs pairs =
            kernel_.between(held_.middle_rows(row, height), b.middle_rows(column, width));
        const View weights = v.middle_rows(column, width);
        const Index slices = context_->slices(height, width);
        if (fused) {
          add_sums(SumKernel{pairs, weights, scratch_.shaped(height, slices)}, height, out);
        } else {
          const View tile = scratch_.shaped(height, width);
          run(FillTile{pairs, tile}, height, slices);
          context_->add_product(out.middle_rows(row, height), tile, As::is, weights);
        }
      });
    });
  }

  std::shared_ptr<const Context> context_;
  const Points& a_;
  DeviceKernel kernel_{context_->array()};
  View held_;  // the rows of `a` that are on the device
  Array rows_ = context_->array();
  Array columns_ = context_->array();
  Array weights_ = context_->array();
  Array scratch_ = context_->array();
  Array out_ = context_->array();
};

}  // namespace bquad::detail::gpu
