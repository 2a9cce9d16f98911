/** What flows between the operators: tables as data, and their rows as bytes. */
@NullMarked
package io.millrace.connectors.row;

import org.jspecify.annotations.NullMarked;
