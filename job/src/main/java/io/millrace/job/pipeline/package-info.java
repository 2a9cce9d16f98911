/**
 * The pipeline file: one reader for each section, over {@link io.millrace.job.pipeline.Setting}.
 * Every command reads the file, so nothing here loads Flink, Jackson or CEL.
 */
@NullMarked
package io.millrace.job.pipeline;

import org.jspecify.annotations.NullMarked;
