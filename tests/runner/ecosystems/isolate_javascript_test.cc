#include "runner/ecosystems/languages.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

std::string Cut(const std::string& module, const std::string& path = "a.test.mjs") {
  v1::IsolateTest edit;
  edit.set_path(path);
  edit.add_tests("shop > fee");
  return Must(runner::IsolateTests(edit, module));
}

TEST(IsolateJavaScript, DropsOtherCasesAndTheImportsThatOnlyTheyUse) {
  EXPECT_EQ(Cut("import { tax, fee, rate as r } from './shop';\n"
                "import * as vat from './vat';\n"
                "describe('shop', () => {\n"
                "  it('tax', () => {\n tax(r, vat); });\n"
                "  it('fee', () => fee());\n"
                "});\n"),
            "import {  fee,  } from './shop';\n"
            ";\n"
            "describe('shop', () => {\n"
            "  void 0\n;\n"
            "  it('fee', () => fee());\n"
            "});\n");
}

TEST(IsolateJavaScript, FollowsHelpersAndRequires) {
  EXPECT_EQ(Cut("const { tax } = require('./tax');\n"
                "const shop = require('./shop');\n"
                "function taxed() { return tax(); }\n"
                "const charged = () => ({ shop });\n"
                "test('tax', () => taxed());\n"
                "test('fee', () => charged());\n",
                "a.test.ts"),
            ";\n"
            "const shop = require('./shop');\n"
            ";\n"
            "const charged = () => ({ shop });\n"
            "void 0;\n"
            "test('fee', () => charged());\n");
}

TEST(IsolateJavaScript, KeepsSideEffectsHooksAndCasesWithRuntimeTitles) {
  const std::string module =
      "import './setup';\n"
      "import React from 'react';\n"
      "import { reset, rows } from './shop';\n"
      "const should = require('should');\n"
      "beforeEach(() => reset());\n"
      "it(`${rows[0]}`, () => {});\n";
  EXPECT_EQ(Cut(module), module);
}

TEST(IsolateJavaScript, KeepsAnUnparsableModuleUnchanged) {
  const std::string module = "import { tax } from './tax'; it('tax', () => tax(; }";
  EXPECT_EQ(Cut(module), module);
}

}  // namespace
}  // namespace faultline::testing
