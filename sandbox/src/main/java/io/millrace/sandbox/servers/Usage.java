package io.millrace.sandbox.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * What a process and its descendants have used, as Linux's {@code /proc} tells. Elsewhere it is 0.
 *
 * @param memoryBytes resident, and not backed by a file or shared
 */
public record Usage(double cpuSeconds, long memoryBytes) {
  public static final Usage NONE = new Usage(0, 0);

  private static final double TICKS_A_SECOND = 100;
  private static final long PAGE_BYTES = 4096;

  static Usage of(ProcessHandle root) {
    return Stream.concat(Stream.of(root), root.descendants())
        .map(Usage::alone)
        .reduce(
            NONE,
            (one, other) ->
                new Usage(one.cpuSeconds + other.cpuSeconds, one.memoryBytes + other.memoryBytes));
  }

  /** Its own time, and that of the children that it has waited for. */
  private static Usage alone(ProcessHandle process) {
    Path proc = Path.of("/proc", Long.toString(process.pid()));
    try {
      String stat = Files.readString(proc.resolve("stat"));
      long ticks =
          Arrays.stream(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
              .skip(11)
              .limit(4)
              .mapToLong(Long::parseLong)
              .sum();
      String[] pages = Files.readString(proc.resolve("statm")).split(" ", -1);
      return new Usage(
          ticks / TICKS_A_SECOND,
          PAGE_BYTES * (Long.parseLong(pages[1]) - Long.parseLong(pages[2])));
    } catch (IOException ended) {
      return NONE;
    }
  }
}
