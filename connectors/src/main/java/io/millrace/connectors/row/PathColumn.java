package io.millrace.connectors.row;

import java.io.Serializable;
import java.util.List;

/**
 * The column that holds a row's path.
 *
 * @param owners the first of these that is neither NULL nor 0 decides
 */
public record PathColumn(String name, List<Owner> owners) implements Serializable {
  /**
   * A column that names a row's owner.
   *
   * @param ids the name of the hierarchy table, of nodes or of links, whose ids the column holds
   */
  public record Owner(String column, String ids) implements Serializable {}

  /** All that decides a row's path. State holds this text. */
  public String describe() {
    return name + " by " + owners.stream().map(it -> it.column() + " in " + it.ids()).toList();
  }
}
