// Gitea, whose API copies most of GitHub's. Faultline logs in to it with an access token.
#pragma once

#include "coordinator/forge/interface/forge.h"

namespace faultline::gitea {

const forge::Forge& GetForge();

}  // namespace faultline::gitea
