# The part of GitHub's API that other forges, such as Gitea, also provide.
faultline_library(forge_github_compatible forge_rest common_crypto)
