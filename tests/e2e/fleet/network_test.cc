// TLS, client certificates and proxies.

#include "tests/e2e/fleet/operator.h"

namespace faultline::testing {
namespace {

// A self-signed certificate, which also serves as its own CA.
struct Certificate {
  Certificate(const fs::path& folder, const std::string& name)
      : file(folder / (name + ".pem")), key(folder / (name + ".key")) {
    const Arguments words =
        Arguments{"openssl", "req", "-x509", "-noenc", "-keyout", key, "-out", file} +
        Arguments{"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", "/CN=" + name} +
        Arguments{"-addext", "subjectAltName=DNS:localhost,DNS:coordinator.test"};
    const ProcessOutput made = Must(RunAndCapture({.argv = words}, absl::Minutes(1)));
    if (made.exit_code != 0) Must(Fault("openssl: {}", made.err));
  }

  Arguments ToServe() const { return {"--tls-cert", file, "--tls-key", key}; }

  std::string file;
  std::string key;
};

class Network : public ::testing::Test {
 protected:
  Output Coordinator(const Arguments& flags) {
    const Arguments words = {"faultline-coordinator", "--data-dir", "data"};
    return ChildProgram(words + flags, repo_.scratch()).Wait();
  }

  GitRepo repo_;
  const Certificate server_{repo_.scratch(), "server"};
  const Certificate other_{repo_.scratch(), "other"};
};

TEST_F(Network, TokensDoNotLeaveLoopbackUnencrypted) {
  EXPECT_TRUE(Refused(Coordinator({"--listen", "0.0.0.0:0"}), "without TLS"));
  EXPECT_TRUE(Refused(Faultline(repo_, {"jobs", "list", "--server", "grpc://coordinator.test:1"}),
                      "only for loopback"));
}

TEST_F(Network, UnusableCertificatesAreRefusedAtTheStart) {
  EXPECT_TRUE(Refused(Coordinator({"--tls-cert", server_.file}), "go together"));
  EXPECT_TRUE(Refused(Coordinator({"--tls-cert", server_.file, "--tls-key", other_.key}),
                      "is not the key of"));
  EXPECT_TRUE(Refused(Coordinator({"--tls-cert", server_.key, "--tls-key", server_.key}),
                      "holds no certificate"));
  EXPECT_TRUE(Refused(Coordinator({"--client-ca", other_.file}), "needs --tls-cert"));
}

TEST_F(Network, ARenewedCertificateIsServedWithNoRestartAndConnectionsStay) {
  const Arguments prove = CommitQuickFix(repo_);
  Fleet fleet(repo_, server_.ToServe());
  fleet.env["FAULTLINE_CA_FILE"] = server_.file;
  const ChildProgram& runner = fleet.AddRunner();

  // Replacing only one of the certificate and its key changes nothing.
  fs::rename(other_.key, server_.key);
  EXPECT_THAT(fleet.coordinator().AwaitLog("keeping the earlier"), HasSubstr("is not the key of"));
  EXPECT_EQ(fleet.Run({"jobs", "list"}).exit_code, 0);

  fs::copy_file(other_.file, server_.file, fs::copy_options::overwrite_existing);
  fleet.env["FAULTLINE_CA_FILE"] = other_.file;
  ASSERT_TRUE(Eventually([&] { return fleet.Run({"jobs", "list"}).exit_code == 0; }));
  EXPECT_TRUE(Concluded(fleet.Run(prove), v1::VERDICT_PROVEN, 0));
  EXPECT_THAT(runner.err(), Not(HasSubstr("warning")));
}

TEST_F(Network, AClientThatDoesNotTrustTheServerIsToldWhatToCheck) {
  const Fleet fleet(repo_, server_.ToServe());
  EXPECT_TRUE(
      ExitedInconclusive(fleet.Run({"jobs", "list", "--ca-file", other_.file}), "--ca-file"));
}

TEST_F(Network, ClientCertificatesAreNeededBesideTokens) {
  const Certificate client(repo_.scratch(), "client");
  Fleet fleet(repo_, server_.ToServe() + Arguments{"--client-ca", client.file});
  fleet.env["FAULTLINE_CA_FILE"] = server_.file;
  ChildProgram without = fleet.Start({"jobs", "list"});
  ChildProgram stranger =
      fleet.Start({"jobs", "list", "--client-cert", other_.file, "--client-key", other_.key});
  EXPECT_TRUE(ExitedInconclusive(without.Wait(), "--client-cert"));
  EXPECT_TRUE(ExitedInconclusive(stranger.Wait(), "--client-cert"));

  fleet.env["FAULTLINE_CLIENT_CERT"] = client.file;
  fleet.env["FAULTLINE_CLIENT_KEY"] = client.key;
  fleet.AddRunner();
  EXPECT_THAT(RunnersOf(fleet), SizeIs(1));
  repo_.Write({{"wrong.token", "flt.default.0.0"}});
  EXPECT_TRUE(Refused(fleet.Run({"jobs", "list", "--token-file", "wrong.token"}), "does not know"));
}

TEST_F(Network, ARunnerWorksThroughAnHttpProxy) {
  const Arguments prove = CommitQuickFix(repo_);
  Fleet fleet(repo_, server_.ToServe());
  fleet.env["FAULTLINE_CA_FILE"] = server_.file;
  const ChildProgram proxy(
      {"/usr/bin/python3", SourceFolder() / "tests/e2e/fleet/connect_proxy.py", "me:sesame"},
      repo_.scratch());

  Environment settings = fleet.RunnerSettings("cache");
  settings["FAULTLINE_TOKEN_FILE"] = fleet.Save({"runners", "token"});
  settings["FAULTLINE_SERVER"] = "grpcs://coordinator.test:" + fleet.port();
  settings["HTTPS_PROXY"] = "me:sesame@127.0.0.1:" + proxy.AwaitLog("listening on port ");
  settings["https_proxy"] = settings["no_proxy"] = settings["NO_PROXY"] = "";
  const ChildProgram runner({"faultline-runner"}, repo_.scratch(), settings);

  EXPECT_TRUE(Concluded(fleet.Run(prove), v1::VERDICT_PROVEN, 0));
  EXPECT_THAT(proxy.err(), HasSubstr("tunnel to coordinator.test"));
  EXPECT_THAT(runner.err(), Not(HasSubstr("sesame")));

  settings["HTTPS_PROXY"] = "socks5://me:sesame@127.0.0.1:1";
  const Output refusal = ChildProgram({"faultline-runner"}, repo_.scratch(), settings).Wait();
  EXPECT_TRUE(Refused(refusal, "http://HOST:PORT"));
  EXPECT_THAT(refusal.err, Not(HasSubstr("sesame")));
}

}  // namespace
}  // namespace faultline::testing
