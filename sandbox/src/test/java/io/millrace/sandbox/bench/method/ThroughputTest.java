package io.millrace.sandbox.bench.method;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.SharedSandbox;
import java.nio.file.Path;
import java.util.Iterator;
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

  private static Result measure(List<Double> emptyTimes, List<Double> fullTimes) {
    Iterator<Double> empty = emptyTimes.iterator();
    Iterator<Double> full = fullTimes.iterator();
    return new Throughput("scripted", 1_000, Map.of(Contender.STOCK, 25)) {
      @Override
      protected double time(Contender contender, long rows, Bench bench) {
        return (rows == 0 ? empty : full).next();
      }
    }.measure(Contender.STOCK, new Bench(SharedSandbox.sandbox(), Path.of(""), Path.of(""), 2, 3));
  }
}
