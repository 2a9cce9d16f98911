package io.millrace.sandbox.bench.method;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.SharedSandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ThroughputTest {
  @Test
  void aRateIsTheRowsOverTheMedianTimeLessTheMedianStartUp() {
    Result result = measure(List.of(9.0, 4.0, 1.0), List.of(90.0, 20.0, 24.0));

    assertThat(result.rows()).isEqualTo(500);
    assertThat(result.rowsPerSecond()).isEqualTo(25.0);
    assertThat(result.notes()).containsExactly("given 25% of the data");
  }

  @Test
  void runsThatDrownInTheStartUpGiveNoRate() {
    Result result = measure(List.of(4.0, 4.0, 4.0), List.of(3.9, 4.0, 4.1));

    assertThat(result.rowsPerSecond()).isNull();
    assertThat(result.notes()).contains("under 10 s: raise --scale");
  }

  @Test
  void workloadsUnderEqualConditionsShareAMeasurement() {
    Bench bench = bench();
    new Scripted(1_000, List.of(4.0), List.of(24.0)).measure(Contender.STOCK, bench);

    Result larger =
        new Scripted(2_000, List.of(9.0), List.of(14.0)).measure(Contender.STOCK, bench);

    assertThat(larger.startUpSeconds()).isEqualTo(4.0);
    assertThat(larger.rowsPerSecond()).isEqualTo(100.0);
  }

  private static Result measure(List<Double> emptyTimes, List<Double> fullTimes) {
    return new Scripted(1_000, emptyTimes, fullTimes).measure(Contender.STOCK, bench());
  }

  private static Bench bench() {
    return new Bench(
        SharedSandbox.sandbox(), Path.of(""), Path.of(""), 2, 3, (workload, tool) -> true);
  }

  private static final class Scripted extends Throughput {
    private final List<Double> emptyTimes;
    private final List<Double> fullTimes;

    Scripted(long rows, List<Double> emptyTimes, List<Double> fullTimes) {
      super("scripted", rows, Map.of(Contender.STOCK, 25));
      this.emptyTimes = emptyTimes;
      this.fullTimes = fullTimes;
    }

    @Override
    protected List<Run> time(Contender contender, long rows, Bench bench) {
      return (rows == 0 ? emptyTimes : fullTimes)
          .stream().map(seconds -> new Run(seconds, Map.of())).toList();
    }
  }
}
