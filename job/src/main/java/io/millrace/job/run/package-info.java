/** Runs a pipeline on a Flink of its own, in this JVM. */
@NullMarked
package io.millrace.job.run;

import org.jspecify.annotations.NullMarked;
