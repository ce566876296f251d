#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/curves/components.hpp>
#include <bquad/analysis/curves/grouping.hpp>
#include <bquad/analysis/functions/derived_function.hpp>
#include <bquad/analysis/functions/shared_kernel.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <map>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Matrix curve_values(const ConstBlock& ys, const std::vector<Index>& columns) {
  const std::vector<Index> rows = rows_with_values(ys.col(columns.front()));
  return tabulate(std::ssize(rows), std::ssize(columns),
                  [&](Index row, Index column) { return ys(rows[row], columns[column]); });
}

BQUAD_INLINE std::vector<Link> links_for(LinkKind kind, const Matrix& values) {
  std::vector<Link> links;
  for (Index column = 0; column < values.cols(); ++column) {
    links.emplace_back(kind, copy_of_column(values, column));
  }
  return links;
}

BQUAD_INLINE Matrix linked_values(const std::vector<Link>& links, Matrix values) {
  for (Index column = 0; column < values.cols(); ++column) {
    set_column(values, column, links[column].apply(copy_of_column(values, column)));
  }
  return values;
}

/// Runs of neighbouring columns that move together, by their places. Runs that are alike, as the
/// lines of a field are, are joined.
inline std::vector<std::vector<Index>> runs_of_like_columns(const Matrix& values) {
  const Matrix plain = linked_values(links_for(LinkKind::identity, values), values);
  const Matrix ranks =
      linked_values(links_for(LinkKind::identity, standard_ranks(values)), standard_ranks(values));
  const auto likeness = [&](Index a, Index b) {
    const auto of = [&](const Matrix& each) {
      return std::abs(dot(column_of(each, a), column_of(each, b), each.rows()));
    };
    return std::max(of(plain), of(ranks)) / static_cast<double>(values.rows());
  };
  std::vector<std::vector<Index>> runs;
  std::vector<Index> run_of;
  for (Index column = 0; column < values.cols(); ++column) {
    Index run = std::ssize(runs);
    double best = tuning::neighbours_correlation;
    for (Index other = std::max<Index>(column - tuning::interleaved_curves, 0); other < column;
         ++other) {
      if (const double own = likeness(column, other); own >= best) {
        best = own;
        run = run_of[other];
      }
    }
    runs.resize(std::max<Index>(std::ssize(runs), run + 1));
    runs[run].push_back(column);
    run_of.push_back(run);
  }
  std::erase_if(runs, [](const std::vector<Index>& run) {
    return std::ssize(run) <= tuning::most_separate_outputs;
  });
  std::vector<std::vector<Index>> joined;
  for (std::size_t place = 0; place < runs.size(); ++place) {
    const auto middle = [&](std::size_t which) { return runs[which][runs[which].size() / 2]; };
    if (place == 0 || likeness(middle(place), middle(place - 1)) < tuning::neighbours_correlation) {
      joined.emplace_back();
    }
    joined.back().insert(joined.back().end(), runs[place].begin(), runs[place].end());
  }
  return joined;
}

/// How badly one kernel predicts the columns through this link, in their own units. A root of each
/// relative error is summed, so that neither the best columns nor the worst decide alone.
inline double error_through_link(const std::vector<Link>& links, const Matrix& x,
                                 const Matrix& values, std::uint64_t seed) {
  const PrincipalComponents components =
      principal_components(linked_values(links, values), tuning::most_components);
  const SharedKernel kernel(
      x, choose_shared_kernel(x, components.scores, tuning::link_search_rows, seed),
      components.scores, x.rows(), seed);
  const Matrix predictions =
      product(kernel.held_out(), As::is, components.loadings, As::transposed);
  const Vector spreads = column_spreads(values);
  return sum_of(values.cols(), [&](Index column) {
    const Vector own = links[column].undo(copy_of_column(predictions, column));
    return std::sqrt(std::sqrt(sum_of(x.rows(), [&](Index row) {
      return square((own[row] - values(row, column)) / spreads[column]);
    })));
  });
}

inline LinkKind best_link(const Matrix& x, const Matrix& values, std::uint64_t seed) {
  const std::vector<Index> rows =
      random_subset(x.rows(), std::min(x.rows(), tuning::kernel_search_rows), seed);
  const Matrix some_rows = select_rows(values, rows);
  std::vector<Index> columns;
  for (Index column = 0; column < values.cols();
       column += ceil_div(values.cols(), tuning::link_search_columns)) {
    if (column_spreads(some_rows.col(column))[0] > 0) {
      columns.push_back(column);
    }
  }
  LinkKind best = LinkKind::identity;
  double least = infinity;
  for (const LinkKind kind :
       {LinkKind::identity, LinkKind::square_root, LinkKind::fourth_root, LinkKind::logarithm}) {
    std::vector<Link> links;
    for (const Index column : columns) {
      links.emplace_back(kind, copy_of_column(values, column));
    }
    if (std::none_of(links.begin(), links.end(),
                     [&](const Link& link) { return link.kind() == kind; })) {
      continue;
    }
    const double error =
        error_through_link(links, select_rows(x, rows), curve_values(some_rows, columns), seed);
    if (error < least) {
      least = error;
      best = kind;
    }
  }
  return best;
}

/// The places of the columns that others can stand for. One with a direction of its own would gain
/// nothing from them, and lose its own choice of model.
inline std::vector<Index> columns_with_company(LinkKind kind, const Matrix& values) {
  const auto [scores, loadings] =
      principal_components(linked_values(links_for(kind, values), values), tuning::most_components);
  const Vector sizes = column_spreads(scores);
  std::vector<Index> places = every_row(values.cols());
  std::erase_if(places, [&, &directions = loadings](Index column) {
    return sum_of(sizes.size(), [&](Index component) {
             return sizes[component] > tuning::notable_component
                        ? square(directions(column, component))
                        : 0;
           }) > tuning::lone_leverage;
  });
  return places;
}

BQUAD_INLINE std::vector<CurveColumns> find_curves(const Points& x, const ConstBlock& ys,
                                                   std::uint64_t seed) {
  std::map<std::vector<Index>, std::vector<Index>> columns_by_rows;
  for (Index column = 0; column < ys.cols(); ++column) {
    const std::vector<Index> rows = rows_with_values(ys.col(column));
    if (std::ssize(rows) >= tuning::least_curve_rows &&
        is_normal(column_spreads(select_rows(ys.col(column), rows))[0])) {
      columns_by_rows[rows].push_back(column);
    }
  }
  const auto picked = [](const std::vector<Index>& all, std::vector<Index> places) {
    for (Index& place : places) {
      place = all[place];
    }
    return places;
  };
  std::vector<CurveColumns> curves;
  for (const auto& [rows, columns] : columns_by_rows) {
    for (const std::vector<Index>& run : runs_of_like_columns(curve_values(ys, columns))) {
      const Matrix values = curve_values(ys, picked(columns, run));
      const LinkKind link = best_link(select_rows(x, rows), values, seed);
      const std::vector<Index> kept =
          picked(columns, picked(run, columns_with_company(link, values)));
      if (std::ssize(kept) > tuning::most_separate_outputs) {
        curves.push_back({kept, link});
      }
    }
  }
  return curves;
}

}  // namespace bquad::detail
