package io.millrace.sandbox.launch;

import io.millrace.sandbox.servers.Resources;
import java.util.Arrays;
import java.util.List;

/** The JVM options that {@code ./millrace} uses, read from the files that it reads. */
public final class Jvm {
  private Jvm() {}

  /** For a JVM that runs a Flink job. */
  public static List<String> forJob() {
    return read("job.jvm");
  }

  static List<String> fromUser() {
    return Arrays.stream(System.getenv().getOrDefault("MILLRACE_JAVA_OPTS", "").split("\\s+"))
        .filter(option -> !option.isEmpty())
        .toList();
  }

  private static List<String> read(String name) {
    return Resources.text(Jvm.class, name).lines().filter(line -> line.startsWith("-")).toList();
  }
}
