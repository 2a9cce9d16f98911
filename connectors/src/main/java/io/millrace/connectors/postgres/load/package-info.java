/** Copies tables in chunks beside the stream, and knows when a load has ended. */
@NullMarked
package io.millrace.connectors.postgres.load;

import org.jspecify.annotations.NullMarked;
