package io.millrace.job.cli;

import picocli.CommandLine;

/** Reads an option that says how many, such as {@code --limit}. */
final class PositiveCount implements CommandLine.ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    if (!text.matches("[1-9][0-9]{0,17}")) {
      throw new CommandLine.TypeConversionException("give a whole number above 0.");
    }
    return Long.valueOf(text);
  }
}
