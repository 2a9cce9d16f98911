/** The job graph, and the Flink settings that it needs. */
@NullMarked
package io.millrace.job.graph;

import org.jspecify.annotations.NullMarked;
