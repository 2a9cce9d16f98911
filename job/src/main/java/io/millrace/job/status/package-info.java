/** How a pipeline stands: for `status`, the page and the metrics alike. */
@NullMarked
package io.millrace.job.status;

import org.jspecify.annotations.NullMarked;
