package io.millrace.job.check;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.catalog.Outlook;
import io.millrace.job.streams.catalog.StreamSettings;
import java.util.List;

/** The preflight of streams. */
final class StreamCheck {
  /** It keeps some stream from its table. A job that has run before starts all the same. */
  static final class Tolerable extends Refusal {
    private static final long serialVersionUID = 1L;

    Tolerable(String message) {
      super(message);
    }
  }

  private StreamCheck() {}

  /** Returns the streams' tables. */
  static List<Table> run(Pipeline pipeline, Findings findings) {
    StreamSettings settings = pipeline.streams();
    if (settings == null) {
      return List.of();
    }
    Outlook outlook = Outlook.of(settings);
    outlook
        .problems()
        .forEach(it -> findings.add(outlook.begun() ? new Tolerable(it) : new Refusal(it)));
    for (EventStream stream : outlook.streams()) {
      if (!stream.missingTopics().isEmpty()) {
        findings.note(
            "stream \"%s\" will wait for the topics %s, which do not exist or may not be read."
                .formatted(stream.name(), stream.missingTopics()));
      }
    }

    return outlook.streams().stream().map(stream -> stream.feed().table()).toList();
  }
}
