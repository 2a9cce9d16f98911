/** The entry point for a Flink cluster. */
@NullMarked
package io.millrace.job;

import org.jspecify.annotations.NullMarked;
