/** PostgreSQL's protocol, for the messages that carry rows. */
@NullMarked
package io.millrace.connectors.postgres.wire;

import org.jspecify.annotations.NullMarked;
