// GitHub and GitHub Enterprise. A login is an App or an access token.
#pragma once

#include "coordinator/forge/interface/forge.h"

namespace faultline::github {

const forge::Forge& GetForge();

}  // namespace faultline::github
