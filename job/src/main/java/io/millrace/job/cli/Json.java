package io.millrace.job.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The output of {@code --json}. */
final class Json {
  private Json() {}

  static void print(Object report) {
    try {
      System.out.writeBytes(
          new ObjectMapper()
              .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
              .writeValueAsBytes(report));
      System.out.println();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
