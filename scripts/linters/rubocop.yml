AllCops:
  TargetRubyVersion: 2.6
  NewCops: disable
  SuggestExtensions: false

Layout/LineLength:
  Max: 100

# The long names of these variables need the English library, which the plugins do not load.
Style/SpecialGlobalVars:
  Enabled: false

Metrics/AbcSize:
  Max: 30

Metrics/CyclomaticComplexity:
  Max: 10

Metrics/PerceivedComplexity:
  Max: 10
