package io.millrace.job.cli;

import com.google.common.base.Throwables;
import io.millrace.job.run.EmbeddedJob;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.util.SerializedThrowable;
import org.postgresql.util.PSQLException;

/** Says in one line why the job restarts, and then nothing while the reason stays the same. */
final class RestartLog {
  private static final Duration REPEAT_AFTER = Duration.ofMinutes(5);

  private long failedAt;
  private long toldAt;
  private String told = "";

  void look(EmbeddedJob job) throws InterruptedException {
    try {
      job.lastFailure()
          .filter(failure -> failure.getTimestamp() != failedAt && !job.outcome().isDone())
          .ifPresent(this::tell);
    } catch (ExecutionException e) {
      // The job has just ended, or its manager is busy. The next look tells.
    }
  }

  private void tell(ErrorInfo failure) {
    failedAt = failure.getTimestamp();
    Throwable cause =
        SerializedThrowable.get(failure.getException(), RestartLog.class.getClassLoader());
    String reason = reason(cause);
    if (Millrace.refusalIn(cause).isEmpty()
        && (!reason.equals(told) || failedAt - toldAt > REPEAT_AFTER.toMillis())) {
      Logs.of(RestartLog.class)
          .warn("Restarting from the last checkpoint: {} (flink.log has more)", reason);
      told = reason;
      toldAt = failedAt;
    }
  }

  /** A driver's words say more than those of the socket below it. */
  private static String reason(Throwable failure) {
    Throwable telling =
        Throwables.getCausalChain(failure).stream()
            .filter(SQLException.class::isInstance)
            .findFirst()
            .orElseGet(() -> Throwables.getRootCause(failure));
    return (telling instanceof PSQLException ? "PostgreSQL: " : "")
        + Objects.toString(telling.getMessage(), telling.toString()).lines().findFirst().orElse("");
  }
}
