#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/hints.hpp>
#include <bquad/core/ranges.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/packed_product.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <memory>
#include <type_traits>

namespace bquad::detail {

#if defined(EIGEN_USE_BLAS) || !defined(BQUAD_XSIMD)

BQUAD_INLINE void add_packed_product(Block c, const ConstBlock& a, As a_as, const ConstBlock& b,
                                     As b_as, double scale, const Triangles& triangles) {
  if (a.size() == 0 || b.size() == 0) {  // Eigen would offset its null pointer
    return;
  }
  const auto add = [&](const auto& left, const auto& right) {
    if (triangles.lower_result) {
      c.triangularView<Eigen::Lower>() += scale * left * right;
    } else {
      c.noalias() += scale * left * right;
    }
  };
  if (a_as == As::is) {
    b_as == As::is ? add(a, b) : add(a, b.transpose());
  } else {
    b_as == As::is ? add(a.transpose(), b) : add(a.transpose(), b.transpose());
  }
}

#else

/// A tile of the result fills the vector registers: 24 of 32 with AVX-512, and otherwise 12 of 16.
inline constexpr Index tile_packs = 3;
inline constexpr Index tile_height = tile_packs * simd::width;
inline constexpr Index tile_width = simd::width == 8 ? 8 : 4;

/// Copies rows of op(from) into strips of `size`, each of which is then read in one sweep.
template <Index size>
void pack_strips(const ConstBlock& from, As as, Index first, Index count, Index start, Index depth,
                 double* to) {
  static_assert(size % simd::width == 0);
  // A column is read a few strips at a time, since a strip alone is too short to be prefetched.
  const Index whole = as == As::is ? count / size * size : 0;
  for_each_range(0, whole, 8 * size, [&](Index top, Index rows) {
    for (Index k = 0; k < depth; ++k) {
      const double* const column = from.data() + (start + k) * from.outerStride() + first;
      for (Index row = top; row < top + rows; row += size) {
        BQUAD_UNROLL(8)
        for (Index i = 0; i < size; i += simd::width) {
          simd::store(simd::load(column + row + i), to + row * depth + k * size + i);
        }
      }
    }
  });
  to += whole * depth;
  for (Index row = first + whole; row < first + count; row += size, to += size * depth) {
    const Index rows = std::min(size, first + count - row);
    const Index across = as == As::is ? 1 : from.outerStride();
    const Index along = as == As::is ? from.outerStride() : 1;
    const auto copy = [&](auto height) {
      for (Index k = 0; k < depth; ++k) {
        for (Index i = 0; i < height; ++i) {
          to[k * size + i] = from.data()[(row + i) * across + (start + k) * along];
        }
      }
    };
    if (rows == size) {
      copy(std::integral_constant<Index, size>());
    } else {
      std::fill_n(to, size * depth, 0.0);
      copy(rows);
    }
  }
}

/// Adds scale times the product of two strips to a whole tile.
inline void add_tile(const double* a, const double* b, Index depth, double scale, double* c,
                     Index stride) {
  using simd::Pack;
  std::array<Pack, tile_packs * tile_width> sums;
  BQUAD_UNROLL(24)
  for (Pack& sum : sums) {
    sum = Pack(0.0);
  }
  for (Index k = 0; k < depth; ++k, a += tile_height, b += tile_width) {
    const std::array<Pack, tile_packs> column{simd::load(a), simd::load(a + simd::width),
                                              simd::load(a + 2 * simd::width)};
    BQUAD_UNROLL(24)
    for (Index i = 0; i < tile_packs * tile_width; ++i) {
      sums[i] = simd::mul_add(column[i % tile_packs], Pack(b[i / tile_packs]), sums[i]);
    }
  }
  BQUAD_UNROLL(24)
  for (Index i = 0; i < tile_packs * tile_width; ++i) {
    double* const place = c + i / tile_packs * stride + i % tile_packs * simd::width;
    simd::store(simd::mul_add(sums[i], Pack(scale), simd::load(place)), place);
  }
}

/// The same at (row, column) of c, where the tile may cross an edge or the diagonal.
inline void add_any_tile(const double* a, const double* b, Index depth, double scale, Block& c,
                         Index row, Index column, bool lower) {
  const Index height = std::min(tile_height, c.rows() - row);
  const Index width = std::min(tile_width, c.cols() - column);
  if (height == tile_height && width == tile_width && (!lower || column + tile_width <= row + 1)) {
    add_tile(a, b, depth, scale, &c(row, column), c.outerStride());
    return;
  }
  std::array<double, tile_height * tile_width> whole{};
  add_tile(a, b, depth, scale, whole.data(), tile_height);
  for (Index j = 0; j < width; ++j) {
    for (Index i = lower ? std::max<Index>(column + j - row, 0) : 0; i < height; ++i) {
      c(row + i, column + j) += whole[j * tile_height + i];
    }
  }
}

/// Memory that starts on a cache line, so that no load of a pack is split.
class PackedStrips {
 public:
  explicit PackedStrips(Index size) : values_(size + line) {
    void* start = values_.data();
    std::size_t space = values_.size() * sizeof(double);
    data_ = static_cast<double*>(
        std::align(line * sizeof(double), size * sizeof(double), start, space));
  }

  [[nodiscard]] double* data() const { return data_; }

 private:
  static constexpr Index line = 8;
  Vector values_;
  double* data_;
};

BQUAD_INLINE void add_packed_product(Block c, const ConstBlock& a, As a_as, const ConstBlock& b,
                                     As b_as, double scale, const Triangles& triangles) {
  // A block of a stays in the second cache, a strip of b in the first, and a panel of b in the
  // third.
  constexpr Index block_rows = 8 * tile_height;
  constexpr Index block_depth = 256;
  constexpr Index panel_columns = 2048;

  const Index length = a_as == As::is ? a.cols() : a.rows();
  const PackedStrips panel(std::min(length, block_depth) *
                           (std::min(c.cols(), panel_columns) + tile_width));
  for (Index left = 0; left < c.cols(); left += panel_columns) {
    for (Index start = 0; start < length; start += block_depth) {
      const Index depth = std::min(block_depth, length - start);
      const Index bottom = triangles.upper_factor ? std::min(c.rows(), start + depth) : c.rows();
      const Index right =
          std::min({left + panel_columns, c.cols(), triangles.lower_result ? bottom : c.cols()});
      pack_strips<tile_width>(b, b_as == As::is ? As::transposed : As::is, left, right - left,
                              start, depth, panel.data());
      parallel_ranges(
          bottom, block_rows, static_cast<double>(depth * (right - left)) / products_per_step,
          [&](Index from_end, Index rows) {
            const Index top = bottom - from_end - rows;  // a triangle's longest rows first
            const Index end = triangles.lower_result ? std::min(right, top + rows) : right;
            if (end <= left) {
              return;
            }
            // A padded tile must stop here, since even adding zero would race with the next task.
            Block own = c.topRows(top + rows);
            const PackedStrips block(depth * (rows + tile_height));
            pack_strips<tile_height>(a, a_as, top, rows, start, depth, block.data());
            for (Index column = left; column < end; column += tile_width) {
              for (Index row = top; row < top + rows; row += tile_height) {
                const Index skipped = triangles.upper_factor ? std::max<Index>(row - start, 0) : 0;
                if (!triangles.lower_result || row + tile_height > column) {
                  add_any_tile(block.data() + (row - top) * depth + skipped * tile_height,
                               panel.data() + (column - left) * depth + skipped * tile_width,
                               depth - skipped, scale, own, row, column, triangles.lower_result);
                }
              }
            }
          });
    }
  }
}

#endif

}  // namespace bquad::detail
