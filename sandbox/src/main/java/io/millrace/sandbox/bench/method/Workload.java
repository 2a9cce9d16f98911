package io.millrace.sandbox.bench.method;

import java.util.List;

/** One row of the benchmark. */
public interface Workload {
  String name();

  List<Contender> contenders();

  /** Whether it is so large that it runs only when it is named. */
  default boolean isOptional() {
    return false;
  }

  /** Times one contender, and throws rather than report on a copy that differs from its source. */
  Result measure(Contender contender, Bench bench);
}
