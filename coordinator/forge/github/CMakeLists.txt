faultline_library(forge_github forge_github_compatible OpenSSL::Crypto)
faultline_subfolders()
