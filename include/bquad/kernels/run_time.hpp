#pragma once

#include <bquad/kernels/algebra.hpp>
#include <bquad/kernels/erased/combination.hpp>
#include <bquad/kernels/named.hpp>

namespace bquad {

/// Any built-in kernel, with any options, as a `NamedKernel` for this many inputs. It keeps its
/// speed and its closed forms. Throws `std::invalid_argument` if it was made for another dimension.
template <Kernel K>
  requires detail::Scalable<K>
NamedKernel run_time_kernel(const K& kernel, Index dimension) {
  return NamedKernel(detail::AnyKernel(kernel, dimension));
}

template <class A, class B>
NamedKernel run_time_kernel(const Product<A, B>& product, Index dimension);

/// The same for a sum or a product, whose terms may be `NamedKernel`s themselves. So a program can
/// build any expression while it runs.
template <class A, class B>
NamedKernel run_time_kernel(const Sum<A, B>& sum, Index dimension) {
  return NamedKernel(detail::erased_sum(run_time_kernel(sum.left(), dimension).erased(dimension),
                                        run_time_kernel(sum.right(), dimension).erased(dimension)));
}

template <class A, class B>
NamedKernel run_time_kernel(const Product<A, B>& product, Index dimension) {
  return NamedKernel(
      detail::erased_product(run_time_kernel(product.left(), dimension).erased(dimension),
                             run_time_kernel(product.right(), dimension).erased(dimension)));
}

}  // namespace bquad
