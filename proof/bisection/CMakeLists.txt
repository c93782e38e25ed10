# Part of `proof`, whose list of plans names this one.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
target_sources(proof PRIVATE ${sources})
