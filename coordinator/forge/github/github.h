// GitHub and GitHub Enterprise. Faultline logs in as a GitHub App or with an access token.
#pragma once

#include "coordinator/forge/interface/forge.h"

namespace faultline::github {

const forge::Forge& GetForge();

}  // namespace faultline::github
