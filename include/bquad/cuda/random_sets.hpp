#pragma once

#include <bquad/cuda/products.hpp>
#include <bquad/kernels/execution.hpp>

namespace bquad::detail::gpu {

/// The samples never cross to the host, and are not even kept: drawing one again costs less than
/// a few of its kernel values.
class RandomSetSums final : public SetSums {
 public:
  RandomSetSums(std::shared_ptr<const Context> context, const AnyKernel& kernel, RandomSets sets)
      : context_(std::move(context)),
        sets_(std::move(sets)),
        // The second limit is as many threads as fill a device.
        block_(std::min(context_->block_rows(sets_.centre.size() + 1), Index{1} << 19U)) {
    const Context::Turn turn(*context_);
    kernel_.assign(kernel);
    Matrix table(sets_.centre.size(), sets_.centre.size() + 2);
    table << sets_.factor, sets_.centre, sets_.is_normal;
    law_ = law_storage_.holding(table);
  }

  [[nodiscard]] Vector at(const Points& x, const Vector& shares) const override {
    const Context::Turn turn(*context_);
    Vector z(x.rows());
    for_each_range(0, x.rows(), block_, [&](Index first, Index rows) {
      download(blend_at(targets_.holding(x.middleRows(first, rows)), shares),
               z.segment(first, rows));
    });
    return z;
  }

  [[nodiscard]] double total(Index first, Index second) const override {
    const Context::Turn turn(*context_);
    const Vector shares = Vector::Unit(std::ssize(sets_.sizes), second);
    double sum = 0;
    for_each_range(0, sets_.sizes[first], block_, [&](Index row, Index rows) {
      const View points = drawn(first, row, rows, 1, targets_).middle_columns(0, law_.rows);
      sum += downloaded(blend_at(points, shares)).sum();
    });
    return sum / static_cast<double>(sets_.sizes[first]);
  }

 private:
  /// Some rows of a set, with their weights in a last column.
  View drawn(Index set, Index first, Index rows, double share, Array& storage) const {
    const View out = storage.shaped(rows, law_.rows + 1);
    run(DrawPoints{law_, sets_.states[set], first, share / static_cast<double>(sets_.sizes[set]),
                   out},
        rows);
    return out;
  }

  [[nodiscard]] View blend_at(const View& x, const Vector& shares) const {
    const View sums = sums_.zeros(x.rows, 1);
    const Index block = std::min(block_, context_->launch_rows(kernel_.operations(x.rows)));
    for (Index set = 0; set < shares.size(); ++set) {
      for_each_range(
          0, shares[set] != 0 ? sets_.sizes[set] : 0, block, [&](Index first, Index rows) {
            const View samples = drawn(set, first, rows, shares[set], samples_);
            add_sums(SumKernel{kernel_.between(x, samples), samples.middle_columns(x.cols, 1),
                               scratch_.shaped(x.rows, context_->slices(x.rows, rows))},
                     x.rows, sums);
          });
    }
    return sums;
  }

  std::shared_ptr<const Context> context_;
  RandomSets sets_;
  Index block_;
  DeviceKernel kernel_{context_->array()};
  Array law_storage_ = context_->array();
  View law_;
  mutable Array targets_ = context_->array();
  mutable Array samples_ = context_->array();
  mutable Array scratch_ = context_->array();
  mutable Array sums_ = context_->array();
};

}  // namespace bquad::detail::gpu
