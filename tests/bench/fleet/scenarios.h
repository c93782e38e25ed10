// The loads that a coordinator is put under. Each throws if the work was not really done.
#pragma once

#include "absl/time/time.h"
#include "tests/bench/fleet/figures.h"
#include "tests/bench/fleet/site.h"

namespace faultline::bench {

// The fleet of all but MeasureDispatch.
inline constexpr int kRunners = 32;
inline constexpr int kSlots = 4;

// Keeps the runners busy with time travels, and submits one for each that they work off.
Figures MeasureThroughput(Site& site, absl::Duration length);

// Leaves at least this many runs waiting.
Figures FillQueue(Site& site, int runs);

// Submits time travels at a fixed rate to idle runners, and times each until its first task is
// held.
Figures MeasureDispatch(Site& site, int runners, int per_second, absl::Duration length);

// What no dispatch can do without: a synced write in this folder, and a round trip.
Figures MeasureFloor(Site& site, const std::string& folder);

// Fills the queue and every slot with weekly re-proofs, and sees how many slots must come free
// before another tenant's job gets one.
Figures MeasureSunday(Site& site, int reproofs);

}  // namespace faultline::bench
