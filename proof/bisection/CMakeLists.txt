# These files belong to the `proof` target, because its table of job kinds refers to the bisection.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
target_sources(proof PRIVATE ${sources})
