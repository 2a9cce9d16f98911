package io.millrace.job.verify;

import java.util.List;

/** Which of a subject's rows to compare. */
sealed interface Scope {
  Subject subject();

  record All(Subject subject) implements Scope {}

  record Buckets(Subject subject, Checksum checksum, List<String> buckets) implements Scope {
    String list() {
      return String.join(", ", buckets);
    }
  }

  record Keys(Subject subject, List<Suspect> suspects) implements Scope {}
}
