#pragma once

#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/fitted_model.hpp>
#include <bquad/models/solution.hpp>

namespace bquad::detail {

BQUAD_INLINE FittedModel fitted_model(const std::shared_ptr<const Ensemble>& ensemble) {
  const Table& table = ensemble->table();
  FittedModel model{ready(ensemble), table.x(), table.y, ensemble->integral(), {}};
  const Average& average = ensemble->average();
  for (Index place = 0; place < average.size() && average.weights()[place] > 0; ++place) {
    Estimate own = average.answers()[place].estimate;
    restore_units(own, table.data.offset, table.data.scale, ensemble->measure().mass);
    model.members.push_back(
        {average.answers()[place].member->name(), average.weights()[place], own.mean, own.sd});
  }
  return model;
}

}  // namespace bquad::detail
