/** PostgreSQL's types, one small decoder each. Loads and the WAL share them. */
@NullMarked
package io.millrace.connectors.postgres.type;

import org.jspecify.annotations.NullMarked;
