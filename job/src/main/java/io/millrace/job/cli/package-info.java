/** The commands. */
@NullMarked
package io.millrace.job.cli;

import org.jspecify.annotations.NullMarked;
