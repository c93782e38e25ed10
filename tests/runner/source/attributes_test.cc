#include "common/text.h"
#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

using namespace std::string_literals;

class AttributesTest : public SourceTest {
 protected:
  // Commits an attributes file without converting the other files' blobs.
  std::string CommitAttributes(const std::string& path, const std::string& rules) {
    repo_.Write({{path, rules}});
    repo_.Git({"add", path});
    repo_.Git({"commit", "--quiet", "--message=Convert"});
    return repo_.Git({"rev-parse", "HEAD"});
  }

  void ExpectAsInAClone(const std::string& commit) {
    const fs::path clone = repo_.scratch() / commit;
    repo_.Git({"clone", "--quiet", "--no-checkout", ".", clone});
    GitIn(clone, {"checkout", "--quiet", commit});
    const runner::Checkout checkout = Must(CheckOut(commit));
    const std::string files = GitIn(clone, {"ls-files"});
    for (const std::string_view path : Lines(files)) {
      EXPECT_EQ(Read(checkout, std::string(path)), Must(ReadFile(clone / path))) << path;
    }
    EXPECT_EQ(GitInside(checkout, "status --porcelain"), "");
  }
};

TEST_F(AttributesTest, ApplyAsInAClone) {
  const std::string lines = "caf\xc3\xa9\n2\n";
  repo_.Commit({{"a.csv", lines},
                {"mixed.csv", "1\r\n2\n"},
                {"empty.csv", ""},
                {"a.auto", lines},
                {"binary.auto", "\0\n"s},
                {"mixed.auto", "1\r\n2\n"},
                {"a.bat", lines},
                {"a.c", "/* $Id$ */\n"},
                {"a.rc", lines},
                {"a.ps1", lines},
                {"a.latin", lines},
                {"top", lines},
                {"deep/top", lines},
                {"deep/er/a.csv", lines},
                {"deep/er/b.txt", lines},
                {"deep/er/est/b.txt", lines},
                {"other/a.csv", lines}});
  CommitAttributes("deep/.gitattributes", "*.csv -text\ner/*.txt eol=crlf\n");
  ExpectAsInAClone(CommitAttributes(".gitattributes",
                                    "[attr]windows text eol=crlf\n"
                                    "*.csv text eol=crlf\n"
                                    "*.auto text=auto eol=crlf\n"
                                    "*.bat windows\n"
                                    "/top eol=crlf\n"
                                    "*.c ident\n"
                                    "*.rc working-tree-encoding=UTF-16 eol=crlf\n"
                                    "*.ps1 working-tree-encoding=UTF-16LE-BOM\n"
                                    "*.latin working-tree-encoding=ISO-8859-1\n"));
}

TEST_F(AttributesTest, ChangedAttributesApplyToUnchangedFiles) {
  const std::string plain =
      repo_.Commit({{"a", "1\n"}, {"b", "1\n"}, {"c", "1\n"}, {"d", "1\n"}, {"dir/a", "1\n"}});
  ExpectAsInAClone(plain);
  const std::string converting = CommitAttributes("dir/.gitattributes", "* eol=crlf\n");
  ExpectAsInAClone(converting);
  EXPECT_THAT(Must(CheckOut(converting)).files.layers(), SizeIs(2));

  const std::string removed = "edits { delete_file { path: 'dir/.gitattributes' } }";
  EXPECT_EQ(Read(Must(CheckOut(converting, removed)), "dir/a"), "1\n");
}

TEST_F(AttributesTest, SpliceOffsetsReferToTheStoredBytes) {
  repo_.Commit({{"a", "1\n2\n"}});
  const std::string commit = CommitAttributes(".gitattributes", "a text eol=crlf\n");
  const auto splice = [](int offset) {
    return fmt::format("edits {{ splice {{ path: 'a' offset: {} old_text: '2' new_text: '3' }} }}",
                       offset);
  };
  // An upload has the working copy's line ends.
  for (const std::string& edits : {splice(2), PutEdit("a", "1\r\n2\r\n") + splice(3)}) {
    const runner::Checkout checkout = Must(CheckOut(commit, edits));
    EXPECT_EQ(Read(checkout, "a"), "1\r\n3\r\n");
    EXPECT_EQ(GitInside(checkout, "status --porcelain"), "");
  }
}

TEST_F(AttributesTest, UncommittedAttributesAndSettingsAreIgnored) {
  repo_.Commit({{"a", "1\n"}});
  const std::string commit = CommitAttributes(".gitattributes", "a text ident\n");
  repo_.Git({"config", "core.autocrlf", "true"});
  repo_.Write({{".git/info/attributes", "* eol=crlf\n"}, {".gitattributes", "* eol=crlf\n"}});
  EXPECT_EQ(Read(Must(CheckOut(commit)), "a"), "1\n");
}

}  // namespace
}  // namespace faultline::testing
