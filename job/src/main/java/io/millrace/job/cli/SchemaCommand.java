package io.millrace.job.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Prints the JSON Schema of the pipeline file, for editors.")
final class SchemaCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    try (InputStream schema =
        requireNonNull(SchemaCommand.class.getResourceAsStream("pipeline.schema.json"))) {
      schema.transferTo(System.out);
    }
    return 0;
  }
}
