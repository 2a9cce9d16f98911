/** Reads the WAL through pgoutput, on a thread of its own. */
@NullMarked
package io.millrace.connectors.postgres.stream;

import org.jspecify.annotations.NullMarked;
