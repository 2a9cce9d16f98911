package io.millrace.sandbox.bench.method;

import java.util.List;

/** One row of the benchmark. */
public interface Workload {
  String name();

  List<Contender> contenders();

  /** Times one contender, and throws rather than report on a copy that differs from its source. */
  Result measure(Contender contender, Bench bench);
}
