/** The read-only page of `millrace ui`. */
@NullMarked
package io.millrace.job.ui;

import org.jspecify.annotations.NullMarked;
