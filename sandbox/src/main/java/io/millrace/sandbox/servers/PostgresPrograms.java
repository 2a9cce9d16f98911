package io.millrace.sandbox.servers;

import com.sun.security.auth.module.UnixSystem;
import io.millrace.connectors.row.Refusal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.tukaani.xz.XZInputStream;

/**
 * Finds PostgreSQL's programs, and runs them on a data folder.
 *
 * <p>They refuse to run as root, so root runs them as {@code nobody}. That user may be unable to
 * walk to the data folder, and reaches it through an inherited file descriptor instead.
 */
final class PostgresPrograms {
  private static final String OVERRIDE = "MILLRACE_POSTGRES_BIN";
  private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");
  private static final String VERSION = ARM ? "18.7.0" : "19.0.0";
  private static final boolean ROOT = new UnixSystem().getUid() == 0;
  private static final String AS_NOBODY =
      """
      chown nobody . && exec 9<. && cd / && export PGDATA=/proc/self/fd/9 &&
      exec setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
      """;

  private PostgresPrograms() {}

  static ProcessBuilder command(String program, Path data, List<String> arguments)
      throws IOException {
    List<String> words = new ArrayList<>(ROOT ? List.of("sh", "-c", AS_NOBODY, "sh") : List.of());
    words.add(bin().resolve(program).toString());
    words.addAll(arguments);
    ProcessBuilder command = new ProcessBuilder(words).directory(data.toFile());
    command.environment().keySet().removeIf(name -> name.startsWith("PG"));
    command.environment().put("PGDATA", data.toString());
    command.environment().put("LC_ALL", "C");
    return command;
  }

  private static Path bin() throws IOException {
    String override = System.getenv().getOrDefault(OVERRIDE, "");
    if (override.isEmpty()) {
      String machine = ARM ? "arm_64" : "x86_64";
      Cache cache = ROOT ? Cache.ofSystem() : Cache.ofUser();
      return cache
          .get("postgres-" + VERSION + "-" + machine, (folder, log) -> unpack(machine, folder, log))
          .resolve("bin");
    }
    Path bin = Path.of(override).toAbsolutePath();
    if (!Files.isExecutable(bin.resolve("initdb"))) {
      throw new Refusal(
          "%s is %s, which holds no initdb. Set it to PostgreSQL's bin folder, or unset it."
              .formatted(OVERRIDE, bin));
    }
    return bin;
  }

  private static void unpack(String machine, Path folder, Path log) throws IOException {
    String system = System.getProperty("os.name");
    InputStream archive =
        PostgresPrograms.class.getResourceAsStream("/postgres-linux-" + machine + ".txz");
    if (archive == null || !system.equals("Linux")) {
      throw new Refusal(
          "The sandbox has no PostgreSQL for %s on %s. Install one, and set %s to its bin folder."
              .formatted(system, machine, OVERRIDE));
    }
    var untar = new ProcessBuilder("tar", "-xpof", "-").directory(folder.toFile());
    try (var tar = new XZInputStream(new BufferedInputStream(archive));
        ChildProcess unpacking = ChildProcess.start("Unpacking PostgreSQL", untar, log)) {
      unpacking.feed(tar);
      unpacking.awaitSuccess();
    }
  }
}
