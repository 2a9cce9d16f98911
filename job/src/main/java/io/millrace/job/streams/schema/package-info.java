/** JSON Schemas, as columns and as canaries. */
@NullMarked
package io.millrace.job.streams.schema;

import org.jspecify.annotations.NullMarked;
