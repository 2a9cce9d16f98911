package io.millrace.sandbox.servers;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Runs a few blocking tasks, a thread each. */
public final class SideBySide {
  private SideBySide() {}

  /** Returns when all have ended, and throws what one of them threw. */
  public static void run(List<Runnable> tasks) {
    try {
      CompletableFuture.allOf(
              tasks.stream()
                  .map(task -> CompletableFuture.runAsync(task, work -> new Thread(work).start()))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
