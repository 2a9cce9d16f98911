/** Turns the tuples of a PostgreSQL table into the rows of the tables that it feeds. */
@NullMarked
package io.millrace.connectors.postgres.feed;

import org.jspecify.annotations.NullMarked;
