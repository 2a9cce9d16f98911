package io.millrace.sandbox.servers;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Runs a few blocking tasks, a thread each. */
public final class SideBySide {
  private SideBySide() {}

  /** The common pool may have one thread, which Flink and the ends of processes need too. */
  public static CompletableFuture<Void> start(Runnable task) {
    return CompletableFuture.runAsync(task, Thread.ofPlatform()::start);
  }

  /** Returns when all have ended, and throws what one of them threw. */
  public static void run(List<Runnable> tasks) {
    try {
      CompletableFuture.allOf(
              tasks.stream().map(SideBySide::start).toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
