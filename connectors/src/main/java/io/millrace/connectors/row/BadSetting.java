package io.millrace.connectors.row;

/** A table's setting that does not fit its source. The caller knows where it was written. */
public final class BadSetting extends Refusal {
  private static final long serialVersionUID = 1L;

  private final String table;
  private final String setting;
  private final String problem;

  /** The setting is a key of the table's entry in the pipeline file, such as {@code order-by}. */
  public BadSetting(String table, String setting, String problem) {
    super("table \"" + table + "\": " + problem);
    this.table = table;
    this.setting = setting;
    this.problem = problem;
  }

  public String table() {
    return table;
  }

  public String setting() {
    return setting;
  }

  public String problem() {
    return problem;
  }
}
