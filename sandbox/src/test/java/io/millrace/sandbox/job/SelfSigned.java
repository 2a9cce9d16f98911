package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A new key, and its certificate for loopback. */
public final class SelfSigned {
  private static final String PASSWORD = "only-for-tests";

  private final KeyStore keys;
  private final Path certificate;

  public SelfSigned(Path dir) throws Exception {
    Path store = dir.resolve("keys.p12");
    var keytool =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-keystore",
            store.toString(),
            "-storepass",
            PASSWORD);
    keytool
        .command()
        .addAll(
            List.of(
                "-genkeypair -alias server -keyalg EC -dname CN=127.0.0.1 -ext san=ip:127.0.0.1"
                    .split(" ")));
    assertThat(keytool.start().waitFor()).isZero();
    keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    certificate =
        Files.writeString(
            dir.resolve("root.crt"),
            pem("CERTIFICATE", keys.getCertificate("server").getEncoded()));
  }

  /** A PEM file. */
  public Path certificate() {
    return certificate;
  }

  /** As PEM. */
  public String privateKey() throws Exception {
    return pem("PRIVATE KEY", keys.getKey("server", PASSWORD.toCharArray()).getEncoded());
  }

  /** A server with this key, not yet bound. */
  public HttpsServer server() throws Exception {
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(keys, PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    return server;
  }

  private static String pem(String kind, byte[] content) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
  }
}
