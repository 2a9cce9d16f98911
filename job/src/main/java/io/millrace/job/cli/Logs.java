package io.millrace.job.cli;

import java.net.URI;
import java.nio.file.Path;
import org.apache.logging.log4j.core.config.Configurator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Millrace's own lines go to standard error. Flink's go to a file, and only under {@code run}. */
final class Logs {
  private Logs() {}

  /**
   * SLF4J prints a complaint if two threads are the first to ask it for a logger. Under {@code
   * flink run}, Flink has started it.
   */
  static void start() {
    LoggerFactory.getILoggerFactory();
  }

  static Logger of(Class<?> type) {
    return LoggerFactory.getLogger(type);
  }

  static void keepFlinkLogIn(Path folder) {
    System.setProperty("millrace.state", folder.toAbsolutePath().toString());
    Configurator.reconfigure(URI.create("classpath:io/millrace/job/cli/run-log4j2.properties"));
  }
}
