// A clang-tidy plugin that skips declarations in system headers. Version 19 checks them and then
// discards the findings, which takes 80% of its time.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include <memory>
#include <string>
#include <vector>

namespace {

// Limits AST traversal to the declarations outside system headers.
class NarrowScope final : public clang::ASTConsumer {
 public:
  void HandleTranslationUnit(clang::ASTContext& context) override {
    std::vector<clang::Decl*> own;
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
      const clang::SourceLocation location = declaration->getLocation();
      if (location.isValid() && !context.getSourceManager().isInSystemHeader(location)) {
        own.push_back(declaration);
      }
    }
    context.setTraversalScope(own);
  }
};

// Runs NarrowScope before clang-tidy's checks.
class OwnCodeOnly final : public clang::PluginASTAction {
 public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override {
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&,
                                                        llvm::StringRef) override {
    return std::make_unique<NarrowScope>();
  }
};

const clang::FrontendPluginRegistry::Add<OwnCodeOnly> kRegistered("own-code-only", "");

}  // namespace
